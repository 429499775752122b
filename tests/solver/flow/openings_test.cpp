#include <catch2/catch.hpp>

#include "solver/flow/equations.hpp"
#include "tests/solver/flow/box_flow.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

/// The equations of a box in the mesh's own units, with `velocity(centre)` and no pressure.
template <class Velocity>
Equations make_equations(const BoxFlow& box, const Domain& domain, bool is_double,
                         Velocity velocity) {
  FlowExtent flow;
  flow.viscosity = box.problem.viscosity;
  flow.buoyancy = domain.buoyancy;
  for (const Scalar& scalar : domain.scalars) {
    flow.units.scalars.push_back({scalar.name});
    flow.diffusivities.push_back(scalar.diffusivity);
  }
  Equations equations(make_grid(domain, flow.units, make_pattern(box.mesh.graph)), flow,
                      Convection::linear_upwind);
  if (is_double) equations.raise_precision();
  equations.with_fields([&](const auto& fields) {
    for (Index cell = 0; cell < box.mesh.cells(); ++cell) {
      set_vector(fields.state, cell, velocity(box.mesh.cell_centre[cell]));
    }
  });
  equations.evaluate();
  return equations;
}

/// Makes the east side an opening, whose one mode is `mode(centre)`.
template <class Mode>
void add_opening(BoxFlow& box, const Opening& opening, Mode mode) {
  box.problem.openings = {opening};
  for (const BoundaryFace& face : box.mesh.boundary) {
    box.problem.opening_faces.push_back(face.patch == east ? OpeningFace{0, {mode(face.centre)}}
                                                           : OpeningFace{});
  }
}

}  // namespace

TEST_CASE("A flow-rate outlet adds a uniform speed to the profile of its cells", "[ranks]") {
  ON_EVERY_BACKEND();
  BoxFlow box({GENERATE(1, 5), Shape::hexahedron}, {2, 1, 4, 0, 2}, 0.1);
  box.move(east, BoundaryKind::inlet, [](const Point&) { return Point{3, 0, 0}; });
  box.problem.kinds[east] = BoundaryKind::flow_rate_outlet;
  add_opening(box, {true, false}, [](const Point&) { return 1.0; });
  const Domain domain = finest_domain(box.mesh, box.problem).domain;
  const Equations equations = make_equations(box, domain, GENERATE(false, true),
                                             [](const Point& at) { return Point{at.y, at.z, 0}; });

  WorstError error;
  equations.with_fields([&](const auto& fields) {
    for (Index f = 0; f < count_of(domain.faces); ++f) {
      const BoundaryFace& face = domain.faces[f];
      error.compare(fields.load(f, 3),
                    face.patch == east ? (face.centre.y + 2.5) * face.area.x : 0);
    }
  });
  CHECK(error.roundings<float>() < 16);
}

TEST_CASE("An opening has a hydrostatic pressure, less that of inflow beyond the developed",
          "[ranks]") {
  ON_EVERY_BACKEND();
  BoxFlow box({6, Shape::hexahedron, GENERATE(1.0, 4.0)}, {2, 1, 4, 0, 2}, 0.1);
  box.press(east, BoundaryKind::outlet, 7, 0.5);
  box.add_scalar("temperature", 0.1,
                 [](const BoundaryFace& face) { return fixed_at(face.centre.y); });
  box.problem.buoyancy = Buoyancy{{0, 2, 0}, 0.25};
  add_opening(box, {false, true}, [](const Point& at) { return at.z; });
  const Domain domain = finest_domain(box.mesh, box.problem).domain;
  const Equations equations = make_equations(box, domain, GENERATE(false, true),
                                             [](const Point&) { return Point{-1, 0, 0}; });

  const auto get_hydrostatic = [](const Point& at) { return at.y * (at.y - 0.5); };
  std::array<double, 3> integrals{};
  for (const BoundaryFace& face : domain.faces) {
    if (face.patch != east) continue;
    integrals[0] += face.area.x * get_hydrostatic(face.centre);
    integrals[1] += face.area.x * face.centre.z;
    integrals[2] += face.area.x * face.centre.z * face.centre.z;
  }
  box.mesh.ranks().sum(integrals.data(), 3);
  WorstError error;
  equations.with_fields([&](const auto& fields) {
    for (Index f = 0; f < count_of(domain.faces); ++f) {
      const BoundaryFace& face = domain.faces[f];
      if (face.patch != east) continue;
      const double developed = integrals[1] / integrals[2] * face.centre.z;
      error.compare(fields.developed_speed[f], developed);
      error.compare(fields.state(equations.grid().first_boundary_value() + f, 3),
                    7 + get_hydrostatic(face.centre) - integrals[0] -
                        0.5 * std::pow(std::max(1 - developed, 0.0), 2));
    }
  });
  CHECK(error.roundings<float>() < 16);
}

TEST_CASE("A cell between two symmetry faces has no velocity or imbalance across them", "[ranks]") {
  ON_EVERY_BACKEND();
  // A bend one cell long is a wedge, here of 10 degrees.
  Duct wedge{0, 1, 1, 10, 2};
  wedge.length = 2 * 10 * M_PI / 180;
  BoxFlow box({5, Shape::hexahedron}, wedge, 0.1);
  box.problem.kinds[west] = box.problem.kinds[east] = BoundaryKind::symmetry;
  const Domain domain = finest_domain(box.mesh, box.problem).domain;
  const Point velocity{1, 2, 3}, across{std::cos(5 * M_PI / 180), std::sin(5 * M_PI / 180), 0};
  const Equations equations =
      make_equations(box, domain, GENERATE(false, true), [&](const Point&) { return velocity; });

  WorstError error;
  equations.with_fields([&](const auto& fields) {
    for (Index cell = 0; cell < box.mesh.cells(); ++cell) {
      error.compare(norm(vector_at(fields.state, cell) - velocity + dot(velocity, across) * across),
                    0);
      error.compare(dot(vector_at(fields.imbalance, cell), across), 0);
    }
  });
  CHECK(error.roundings<float>() < 16);
}

}  // namespace taiflow
