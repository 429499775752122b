#include "solver/flow/readout.hpp"

#include <algorithm>
#include <cmath>

#include "solver/flow/equations.hpp"

namespace taiflow {
namespace {

/// The viscous stress is viscosity (grad u + grad u^T). With a constant viscosity the second term
/// has no divergence, so the equations leave it out. Where fluid slides along a boundary face at
/// `velocity`, its traction is -viscosity curvature velocity. In the flow's units.
Point compute_transposed_friction(const Equations& equations, Index face, const Point& velocity) {
  const BoundaryFaces& boundary = equations.grid().boundary;
  if (boundary.curvature[0].size() == 0) return {};
  const Point d = vector_at(boundary.curvature[0], face),
              o = vector_at(boundary.curvature[1], face);
  const Tensor curvature{{d.x, o.z, o.y}, {o.z, d.y, o.x}, {o.y, o.x, d.z}};
  return equations.flow().viscosity * boundary.conductance[face] * (curvature * velocity);
}

}  // namespace

Readout::Readout(const Equations& equations, const Mesh& mesh, const std::vector<Index>& place)
    : equations_(equations),
      grid_(equations.grid()),
      units_(equations.flow().units),
      patches_(mesh.patch_names.size()),
      first_centre_(mesh.cells() > 0 ? mesh.cell_centre[0] : Point{}),
      centres_(mesh.cells()) {
  boundary_.reserve(mesh.boundary.size());
  const Stencil& ends = grid_.face_cells();
  for (Index f = 0; f < count_of(mesh.boundary); ++f) {
    const BoundaryFace& face = mesh.boundary[f];
    const Index item = place[f] < 0 ? face.cell : grid_.first_boundary_value() + place[f];
    const Index link = mesh.motions.empty() ? -1 : grid_.periodic.face_of_boundary[f];
    const Index image = link < 0 ? item : ends.target(ends.entry(link, 1));
    boundary_.push_back({item, image, link, face.patch, face.area, face.centre});
  }
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    set_vector(centres_, cell, mesh.cell_centre[cell] - first_centre_);
  }
}

Point Readout::mean_gradient() const {
  const std::optional<Drive>& drive = equations_.flow().drive;
  Point gradient = grid_.forces.hydrostatic_gradient;
  if (drive) gradient -= equations_.drive_gradient() / norm(drive->period) * drive->period;
  return units_.acceleration() * gradient;
}

double Readout::image_share(const Face& face) const {
  return face.link < 0 ? 0 : 0.5 + grid_.faces.bias_of(face.link);
}

template <class Real>
FlowValue Readout::value_at(const Quads<Real>& state, Index item) const {
  return {units_.speed * vector_at(state, item),
          units_.pressure_level + units_.pressure() * (state(item, 3) - datum_)};
}

template <class Real>
FlowValue Readout::value_on(const Fields<Real>& fields, const Face& face) const {
  FlowValue value = value_at(fields.state, face.item);
  if (face.link >= 0) {
    const FlowValue beyond = value_at(fields.state, face.image);
    value.velocity += image_share(face) * (beyond.velocity - value.velocity);
    value.pressure += image_share(face) * (beyond.pressure - value.pressure);
  }
  value.pressure += dot(mean_gradient(), face.centre - units_.origin);
  return value;
}

template <class Real>
FaceLoad Readout::load_on(const Fields<Real>& fields, const Face& face) const {
  const Index f = face.item - grid_.first_boundary_value();
  if (f < 0) return {{}, face.link < 0 ? 0 : units_.flux() * fields.flux[face.link]};
  const Point friction =
      vector_at(fields.load, f) +
      compute_transposed_friction(equations_, f, vector_at(fields.state, face.item));
  return {units_.pressure() * units_.area() * friction, units_.flux() * fields.load(f, 3)};
}

std::vector<PatchFigures> Readout::patch_figures() const {
  std::vector<PatchFigures> figures(patches_);
  equations_.with_fields([&](const auto& fields) {
    for (const Face& face : boundary_) {
      PatchFigures& patch = figures[face.patch];
      const double pressure = this->value_on(fields, face).pressure;
      const FaceLoad load = this->load_on(fields, face);
      patch.area += norm(face.area);
      patch.pressure += norm(face.area) * pressure;
      patch.force += pressure * face.area;
      patch.flow += load.flow;
      patch.viscous_force += load.viscous_force;
    }
  });
  constexpr int numbers_each = sizeof(PatchFigures) / sizeof(double);
  grid_.ranks().sum(reinterpret_cast<double*>(figures.data()), count_of(figures) * numbers_each);
  for (PatchFigures& patch : figures) {
    if (patch.area > 0) patch.pressure /= patch.area;
    patch.force += patch.viscous_force;
  }
  return figures;
}

template <class CellOf>
std::vector<FlowValue> Readout::values_in(Index count, CellOf cell_of) const {
  std::vector<FlowValue> values;
  values.reserve(count);
  equations_.with_fields([&](const auto& fields) {
    for (Index k = 0; k < count; ++k) values.push_back(this->value_at(fields.state, cell_of(k)));
  });
  const Point fall = mean_gradient();
  for (Index k = 0; dot(fall, fall) > 0 && k < count; ++k) {
    values[k].pressure += dot(fall, centre_of(cell_of(k)) - units_.origin);
  }
  return values;
}

std::vector<FlowValue> Readout::cell_values() const {
  return values_in(grid_.cell_count(), [](Index k) { return k; });
}

std::vector<FlowValue> Readout::values_at(const std::vector<Index>& cells) const {
  return values_in(count_of(cells), [&](Index k) { return cells[k]; });
}

std::vector<FlowValue> Readout::boundary_values() const {
  std::vector<FlowValue> values;
  values.reserve(boundary_.size());
  equations_.with_fields([&](const auto& fields) {
    for (const Face& face : boundary_) values.push_back(this->value_on(fields, face));
  });
  return values;
}

std::vector<FaceLoad> Readout::boundary_loads() const {
  std::vector<FaceLoad> loads;
  loads.reserve(boundary_.size());
  equations_.with_fields([&](const auto& fields) {
    for (const Face& face : boundary_) loads.push_back(this->load_on(fields, face));
  });
  return loads;
}

DriveFigures Readout::drive_figures() const {
  return {equations_.drive_gradient() * units_.acceleration(),
          units_.flux() * grid_.ranks().sum(equations_.passage())};
}

template <class CellOf>
std::vector<double> Readout::scalar_in(int scalar, Index count, CellOf cell_of) const {
  const ScalarUnit& unit = units_.scalars[scalar];
  std::vector<double> values(count);
  equations_.with_fields([&](const auto& fields) {
    for (Index k = 0; k < count; ++k) {
      values[k] = unit.level + unit.size * fields.scalars[scalar].state[cell_of(k)];
    }
  });
  return values;
}

std::vector<double> Readout::cell_scalar(int scalar) const {
  return scalar_in(scalar, grid_.cell_count(), [](Index k) { return k; });
}

std::vector<double> Readout::scalar_at(int scalar, const std::vector<Index>& cells) const {
  return scalar_in(scalar, count_of(cells), [&](Index k) { return cells[k]; });
}

std::vector<ScalarOnFace> Readout::boundary_scalar(int scalar) const {
  const ScalarUnit& unit = units_.scalars[scalar];
  const double flux_unit = unit.size * units_.flux();
  std::vector<ScalarOnFace> values;
  values.reserve(boundary_.size());
  equations_.with_fields([&](const auto& fields) {
    const auto& q = fields.scalars[scalar];
    for (const Face& face : boundary_) {
      const Index f = face.item - grid_.first_boundary_value();
      const double flow = this->load_on(fields, face).flow;
      if (f >= 0) {
        values.push_back({unit.level + unit.size * q.load(f, 0), flux_unit * q.load(f, 1),
                          flux_unit * q.load(f, 2) - unit.level * flow});
        continue;
      }
      const double jump = q.state[face.image] - q.state[face.item];
      const double value = unit.level + unit.size * (q.state[face.item] + image_share(face) * jump);
      const double conductance = face.link < 0 ? 0 : grid_.faces.conductance[face.link];
      values.push_back({value,
                        flux_unit * equations_.flow().diffusivities[scalar] * conductance * jump,
                        -flow * value});
    }
  });
  return values;
}

std::vector<Point> Readout::scalar_gradients_at(int scalar, const std::vector<Index>& cells) const {
  std::vector<Point> gradients;
  equations_.with_fields([&](const auto& fields) {
    for (const Index cell : cells) {
      gradients.push_back(units_.scalars[scalar].size / units_.length *
                          vector_at(fields.scalars[scalar].gradient, cell));
    }
  });
  return gradients;
}

std::vector<FlowGradient> Readout::gradients_at(const std::vector<Index>& cells) const {
  std::vector<FlowGradient> gradients;
  gradients.reserve(cells.size());
  for (const Index cell : cells) gradients.push_back(gradient_at(cell));
  return gradients;
}

FlowGradient Readout::gradient_at(Index cell) const {
  const Stencil& stencil = grid_.cells.neighbours;
  FlowGradient gradient{};
  equations_.with_fields([&](const auto& fields) {
    for (int k = 0; k < stencil.width(cell); ++k) {
      const Index entry = stencil.entry(cell, k), other = stencil.target(entry);
      const Point weight = vector_at(grid_.cells.gradient_weight, entry);
      for (int c = 0; c < 4; ++c)
        gradient[c] += (double{fields.state(other, c)} - fields.state(cell, c)) * weight;
    }
  });
  const double rate = units_.speed / units_.length;
  for (int c = 0; c < 3; ++c) gradient[c] = rate * gradient[c];
  gradient[3] = rate * units_.speed * gradient[3] + mean_gradient();
  return gradient;
}

double Readout::max_cell_peclet() const {
  const Stencil& cells = grid_.face_cells();
  double greatest = 0;
  equations_.with_fields([&](const auto& fields) {
    for (Index face = 0; face < cells.items(); ++face) {
      const Point both = vector_at(fields.state, cells.target(cells.entry(face, 0))) +
                         vector_at(fields.state, cells.target(cells.entry(face, 1)));
      const double flux = std::abs(dot(both, vector_at(grid_.faces.area, face))) / 2;
      const double conductance = grid_.faces.conductance[face];
      if (flux > greatest * conductance) greatest = flux / conductance;
    }
  });
  return grid_.ranks().max(greatest) / equations_.flow().viscosity;
}

Point Readout::worst_place() const {
  struct Place {
    double imbalance = -1;
    Point centre;
  } worst;
  equations_.with_fields([&](const auto& fields) {
    for (Index cell = 0; cell < grid_.cell_count(); ++cell) {
      double imbalance = norm(vector_at(fields.imbalance, cell));
      if (std::isnan(imbalance)) imbalance = HUGE_VAL;
      if (imbalance > worst.imbalance) {
        worst = {imbalance, this->centre_of(cell)};
      }
    }
  });
  for (const Place& other : grid_.ranks().all_gather(std::vector<Place>{worst})) {
    if (other.imbalance >= worst.imbalance) worst = other;
  }
  return worst.centre;
}

}  // namespace taiflow
