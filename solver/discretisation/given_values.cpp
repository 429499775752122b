// What a grid is given: boundary values, body forces and sources, in the flow's units.
#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/discretisation/grid_parts.hpp"
#include "solver/discretisation/turning.hpp"

namespace taiflow {
namespace {

/// The weight of a wall's fixed value among the limiter's bounds. It fades where the mesh is too
/// coarse for the boundary layer. The value would otherwise steepen the convection out of a cell
/// that it hardly reaches, and closed streamlines would have several steady states.
double compute_wall_bound_weight(double diffusivity, double conductance, double area,
                                 const Units& units) {
  constexpr double max_resolved_peclet = 20;  // On the distance from the wall to the cell's centre.
  return std::min(
      1.0, max_resolved_peclet * diffusivity * conductance * units.length / (units.speed * area));
}

Array<float> bounding_entries(const Domain& domain, const Scalar& scalar, const Units& units,
                              const Grid& grid) {
  const Stencil& neighbours = grid.cells.neighbours;
  Array<float> bounding(neighbours.entries());
  for (Index entry = 0; entry < neighbours.entries(); ++entry) {
    const Index face = neighbours.target(entry) - grid.first_boundary_value();
    const bool is_padding = norm(vector_at(grid.cells.gradient_weight, entry)) == 0;
    const bool is_fixed =
        face >= 0 && std::isinf(scalar.conditions[face].transfer) && !is_outlet(domain.kind(face));
    bounding[entry] = !is_padding && (face < 0 || is_fixed) ? 1 : 0;
    if (!is_padding && is_fixed && domain.kind(face) == BoundaryKind::wall) {
      bounding[entry] = static_cast<float>(
          compute_wall_bound_weight(scalar.diffusivity, grid.boundary.conductance[face],
                                    norm(domain.faces[face].area), units));
    }
  }
  return bounding;
}

Quads<float> centres_of(const Domain& domain, const Units& units, const Grid& grid) {
  Quads<float> centres(grid.field_size());
  const auto set = [&](Index item, const Point& centre) {
    set_vector(centres, item, (centre - units.origin) / units.length);
  };
  for (Index cell = 0; cell < grid.graph().extent(); ++cell)
    set(cell, domain.mesh->cell_centre[cell]);
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    set(grid.first_boundary_value() + f, domain.faces[f].centre);
  }
  return centres;
}

void set_boundary(const Domain& domain, const Units& units, const BoundaryFaces& boundary) {
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const BoundaryValue& value = domain.values[f];
    if (gives_pressure(domain.kind(f))) {
      boundary.given(f, 3) = (value.pressure - units.pressure_level) / units.pressure();
      boundary.dynamic_share[f] = static_cast<float>(value.dynamic_share);
    } else if (domain.kind(f) == BoundaryKind::wall || domain.kind(f) == BoundaryKind::inlet) {
      set_vector(boundary.given, f, value.velocity / units.speed);
      boundary.given_flux[f] = value.flux / units.flux();
    }
  }
}

void set_scalar(const Domain& domain, const Units& units, Grid& grid, std::size_t s) {
  const Scalar& scalar = domain.scalars[s];
  const ScalarUnit& unit = units.scalars[s];
  ScalarData& data = grid.scalars[s];
  std::vector<double> pull(domain.faces.size());
  bool firmness_is_new = data.extrapolation.pulls.empty();
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const ScalarCondition& condition = scalar.conditions[f];
    const double area = is_outlet(domain.kind(f)) ? 0 : norm(domain.faces[f].area);
    const double friction = scalar.diffusivity * grid.boundary.conductance[f] * units.length;
    const bool transfers = area > 0 && condition.transfer > 0;
    const auto firmness =
        static_cast<float>(transfers ? 1 / (1 + friction / (area * condition.transfer)) : 0);
    firmness_is_new |= std::exchange(data.firmness[f], firmness) != firmness;
    data.given[f] = condition.transfer > 0 ? (condition.value - unit.level) / unit.size : 0;
    data.given_flux[f] = area * condition.flux / (unit.size * units.flux());
    data.admits[f] = std::isinf(condition.transfer) ? 1 : 0;
    const double pushed = friction > 0 ? area * condition.flux / (friction * unit.size) : 0;
    pull[f] = firmness * data.given[f] + (1 - firmness) * pushed;
  }
  if (firmness_is_new) data.extrapolation = extrapolation_of(domain, grid, data.firmness);
  data.offset.clear();
  for (const Extrapolation::Pull& term : data.extrapolation.pulls) {
    data.offset[term.face] += term.weight * pull[term.pulling_face];
  }
  for (Index cell = 0; cell < count_of(scalar.source); ++cell) {
    data.source[cell] = static_cast<float>(scalar.source[cell] * units.time() / unit.size);
  }
}

/// A boundary face takes its cell's.
void set_body_force(const Domain& domain, const Units& units, const Grid& grid) {
  const Quads<float>& force = grid.forces.given;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    set_vector(force, cell, domain.body_force[cell] / units.acceleration());
  }
  if (!refresh_turned(grid, &force, 1)) grid.graph().halo.start(force.data(), force.item_bytes);
  grid.graph().halo.finish();
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    set_vector(force, grid.first_boundary_value() + f, vector_at(force, domain.faces[f].cell));
  }
}

}  // namespace

void make_room_for_given_values(const Domain& domain, const Units& units, Grid& grid) {
  const Index faces = count_of(domain.faces);
  grid.boundary.given = Quads<double>(faces);
  grid.boundary.given_flux = Array<double>(faces);
  grid.boundary.dynamic_share = Array<float>(faces);
  for (const Scalar& scalar : domain.scalars) {
    ScalarData& data = grid.scalars.emplace_back();
    for (Array<double>* array : {&data.given, &data.offset, &data.given_flux})
      *array = Array<double>(faces);
    for (Array<float>* array : {&data.firmness, &data.admits}) {
      *array = Array<float>(faces);
    }
    if (!domain.is_coarse) data.bounding = bounding_entries(domain, scalar, units, grid);
    data.source = Array<float>(count_of(scalar.source));
  }
  const bool is_given = !domain.is_coarse && grid.ranks().any(!domain.body_force.empty());
  if (is_given) grid.forces.given = Quads<float>(grid.field_size());
  if (is_given || domain.buoyancy) grid.forces.centre = centres_of(domain, units, grid);
}

void set_given_values(const Domain& domain, const Units& units, Grid& grid) {
  set_boundary(domain, units, grid.boundary);
  set_flow_rates(domain, units, grid.ranks(), grid.openings);
  grid.forces.hydrostatic_gradient = domain.hydrostatic_gradient / units.acceleration();
  for (std::size_t s = 0; s < domain.scalars.size(); ++s) set_scalar(domain, units, grid, s);
  if (grid.forces.given.size() > 0) set_body_force(domain, units, grid);
}

}  // namespace taiflow
