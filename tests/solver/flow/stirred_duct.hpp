#pragma once

#include <cmath>

#include "mesh/generate/generate.hpp"
#include "mesh/load.hpp"
#include "solver/flow/equations.hpp"
#include "tests/support/random.hpp"

namespace taiflow {

/// A small duct with every kind of boundary, and a state in it that solves nothing. Its units are
/// those of the mesh, and its ceiling is a symmetry plane.
class StirredDuct {
 public:
  static constexpr double viscosity = 0.03;

  static constexpr double diffusivity = 0.02;
  static constexpr Inertia inertia{3, 1};
  static constexpr Buoyancy buoyancy{{0.3, -1, 0.5}, 0.2};

  /// If it is `busy`, the flow is within a time step, and has a temperature and forces.
  StirredDuct(const Meshing& meshing, Convection convection, bool precise,
              const Communicator& ranks, bool busy = false)
      : mesh(distribute(make_duct(meshing, {2, 1, 4, 0, 2}), ranks).mesh),
        domain(domain_of(mesh, busy)),
        equations(make_grid(domain, flow_of(busy).units, make_pattern(mesh.graph)), flow_of(busy),
                  convection) {
    if (precise) equations.raise_precision();
    if (busy) equations.set_inertia(inertia);
  }

  /// Makes the state `flow(centre)`: the velocity, and the pressure.
  template <class Flow>
  void set_state(Flow flow) const {
    equations.with_fields([&](const auto& fields) {
      for (Index cell = 0; cell < mesh.cells(); ++cell) {
        const auto [velocity, pressure] = flow(mesh.cell_centre[cell]);
        for (int axis = 0; axis < 3; ++axis) fields.state(cell, axis) = velocity[axis];
        fields.state(cell, 3) = pressure;
      }
    });
    equations.evaluate();
  }

  /// Fluid crosses faces both ways, the outlet's too.
  void stir() const {
    Random random;
    const auto scatter = [&](const auto& array, Index items) {
      const auto width = static_cast<Index>(array.item_bytes / sizeof *array.data());
      for (Index i = 0; i < std::min(items, array.size()) * width; ++i) {
        array.data()[i] = random.between(-1, 1);
      }
    };
    equations.with_fields([&](const auto& fields) {
      for_each_unknown(
          [&](const auto& unknown) {
            for (const auto* array : {&unknown.state, &unknown.previous, &unknown.earlier})
              scatter(*array, mesh.cells());
          },
          fields);
      for (const auto* array : {&fields.damping.previous, &fields.damping.earlier}) {
        scatter(*array, array->size());
        for (Index face = 0; face < array->size(); ++face)
          (*array)[face] *= is_face(face) ? 0.01 : 0;
      }
    });
    set_state([](const Point& at) {
      return std::make_pair(Point{std::sin(5 * at.y + at.x), std::cos(4 * at.z), at.x * at.y - 1},
                            std::sin(3 * at.x + 2 * at.z));
    });
  }

  /// The numbers of `pick(fields)`, whatever their precision.
  template <class Pick>
  std::vector<std::array<double, 4>> records(Pick pick) const {
    std::vector<std::array<double, 4>> values;
    equations.with_fields([&](const auto& fields) {
      const auto& array = pick(fields);
      for (Index i = 0; i < array.size(); ++i) {
        values.push_back({array(i, 0), array(i, 1), array(i, 2), array(i, 3)});
      }
    });
    return values;
  }
  /// The same for an array of single numbers.
  template <class Pick>
  std::vector<double> numbers(Pick pick) const {
    return equations.with_fields([&](const auto& fields) {
      return std::vector<double>(pick(fields).data(), pick(fields).data() + pick(fields).size());
    });
  }
  auto state() const {
    return records([](const auto& fields) -> auto& { return fields.state; });
  }
  auto imbalance() const {
    return records([](const auto& fields) -> auto& { return fields.imbalance; });
  }
  auto pressure_gradient() const {
    return records([](const auto& fields) -> auto& { return fields.pressure_gradient; });
  }

  Mesh mesh;
  Domain domain;
  Equations equations;

 private:
  bool is_face(Index item) const {
    const Array<float>& conductance = equations.grid().faces.conductance;
    return item >= conductance.size() || conductance[item] > 0;
  }

  static FlowExtent flow_of(bool busy) {
    FlowExtent flow;
    flow.viscosity = viscosity;
    flow.closed = false;
    if (!busy) return flow;
    flow.in_time = true;
    flow.units.scalars = {{"temperature"}};
    flow.diffusivities = {diffusivity};
    flow.buoyancy = buoyancy;
    return flow;
  }

  static void make_busy(Domain& domain) {
    domain.buoyancy = buoyancy;
    domain.scalars = {{"temperature", diffusivity, 1, {}, {}}};
    Scalar& scalar = domain.scalars.front();
    for (Index cell = 0; cell < domain.mesh->cells(); ++cell) {
      const Point& at = domain.mesh->cell_centre[cell];
      domain.body_force.push_back({at.y, at.x * at.z, 1});
      scalar.source.push_back(at.x);
    }
    for (Index f = 0; f < count_of(domain.faces); ++f) {
      const Point& at = domain.faces[f].centre;
      const bool is_wall = domain.kind(f) == BoundaryKind::wall;
      scalar.conditions.push_back(
          {at.y - at.z, is_wall ? 0.1 * at.x : HUGE_VAL, is_wall ? at.z : 0});
      if (domain.kind(f) == BoundaryKind::symmetry) scalar.conditions.back() = {};
    }
  }

  /// The mode changes sign, so that some faces have a developed inflow.
  static void add_opening_and_curvature(Domain& domain) {
    domain.openings.resize(1);
    for (Index f = 0; f < count_of(domain.faces); ++f) {
      const Point& at = domain.faces[f].centre;
      OpeningFace& face = domain.opening_faces.emplace_back();
      if (domain.kind(f) == BoundaryKind::outlet) face = {0, {at.y - 0.3}};
      domain.curvature.emplace_back().add_outer({0.5, at.x / 4, 0}, {0.5, at.x / 4, 0});
    }
  }

  static Domain domain_of(const Mesh& mesh, bool busy) {
    Domain result{&mesh, {}, {}, mesh.boundary, {}};
    for (const std::string& name : mesh.patch_names) {
      result.kinds.push_back(name == "inlet"    ? BoundaryKind::inlet
                             : name == "outlet" ? BoundaryKind::outlet
                                                : BoundaryKind::wall);
    }
    result.kinds.push_back(BoundaryKind::symmetry);
    for (BoundaryFace& face : result.faces) {
      if (face.centre.z > 1 - 1e-9) face.patch = count_of(mesh.patch_names);
      BoundaryValue& value = result.values.emplace_back();
      const BoundaryKind kind = result.kinds[face.patch];
      const double speed = face.centre.y < 0.7 ? 1 : -3;  // Fluid leaves there too.
      if (kind == BoundaryKind::inlet) value = {{speed, 0.2, 0}, speed * face.area.x, 0};
      if (kind == BoundaryKind::wall) value.velocity.x = face.centre.y;
      if (kind == BoundaryKind::outlet) value = {{}, 0, face.centre.y, 0.5};
    }
    if (busy) make_busy(result);
    if (busy) add_opening_and_curvature(result);
    return result;
  }
};

inline Point first_three(const std::array<double, 4>& record) {
  return {record[0], record[1], record[2]};
}

inline std::vector<Meshing> awkward_meshings() {
  return {{1, Shape::hexahedron},         {5, Shape::hexahedron, 3},
          {4, Shape::hexahedron, 1, 0.3}, {4, Shape::hexahedron, 8, 0.1},
          {3, Shape::prism, 1, 0.2},      {3, Shape::tetrahedron, 1, 0.2}};
}

}  // namespace taiflow
