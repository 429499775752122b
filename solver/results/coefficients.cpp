#include "solver/results/coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/case/wording.hpp"

namespace taiflow {

std::optional<DuctShape> duct_of(const Mesh& mesh, const FlowProblem& problem) {
  if (!problem.drive) return std::nullopt;
  const auto volumes = mesh.cell_volume.begin();
  const double volume = mesh.ranks().sum(std::accumulate(volumes, volumes + mesh.cells(), 0.0));
  double wetted = 0;
  for (const BoundaryFace& face : mesh.boundary) {
    if (problem.kinds[face.patch] == BoundaryKind::wall) wetted += norm(face.area);
  }
  return DuctShape{volume / norm(problem.drive->period), 4 * volume / mesh.ranks().sum(wetted)};
}

double given_range(const Scalar& scalar, const Communicator& ranks) {
  double least = HUGE_VAL, greatest = -HUGE_VAL;
  for (const ScalarCondition& condition : scalar.conditions) {
    if (condition.transfer == 0) continue;
    least = std::min(least, condition.value);
    greatest = std::max(greatest, condition.value);
  }
  least = ranks.min(least);
  return std::max(ranks.max(greatest) - least, 0.0);
}

bool shows_no_motion(const RunSummary& run, bool speed_was_guess) {
  constexpr double least_share_of_speed = 1e-6, least_share_of_stress = 1e-10;
  const double speed = std::sqrt(2 * run.last.kinetic_energy);
  if (!speed_was_guess && speed > least_share_of_speed * run.scales.speed) return false;
  double borne = 0;
  for (const PatchFigures& patch : run.patches)
    borne = std::max({borne, std::abs(patch.pressure), norm(patch.force) / patch.area});
  const Fluid& fluid = run.setup.fluid;
  const double of_motion =
      fluid.density * speed * (speed + fluid.kinematic_viscosity / run.scales.length);
  return of_motion <= least_share_of_stress * borne;
}

bool detect_moving_wall(const Mesh& mesh, const FlowProblem& problem) {
  bool is_moving = false;
  for (std::size_t f = 0; f < mesh.boundary.size() && !is_moving; ++f) {
    const Point& velocity = problem.values[f].velocity;
    is_moving =
        problem.kinds[mesh.boundary[f].patch] == BoundaryKind::wall && dot(velocity, velocity) > 0;
  }
  return mesh.ranks().any(is_moving);
}

double compute_bulk_speed(const DuctInlet& inlet, const RunSummary& run) {
  double flow = 0;
  for (const Index patch : inlet.patches) flow += run.patches[patch].flow;
  return std::abs(flow) / inlet.area;
}

FlowScales apply_geometric_scales(FlowScales scales, const RunSummary& run) {
  if (run.duct_inlets.empty()) {
    const double factor =
        scales.is_of_body && run.wedge ? std::sqrt(2 * M_PI / run.wedge->angle) : 1;
    scales.length *= factor;
    scales.reynolds *= factor;
    return scales;
  }
  const DuctInlet& inlet = run.duct_inlets.front();
  // A transient run keeps the greatest prescribed speed, as its flow may have stopped by the end.
  const bool is_speed_unknown = gives_pressure(run.patch_kinds[inlet.patches.front()]) &&
                                !run.has_moving_wall &&
                                (!run.setup.time || scales.is_guess || run.scales.is_guess);
  if (is_speed_unknown) {
    scales.is_guess = run.patches.empty();
    const double bulk_speed = scales.is_guess ? 0 : compute_bulk_speed(inlet, run);
    if (bulk_speed > 0) scales.speed = bulk_speed;
  }
  scales.length = inlet.hydraulic_diameter;
  scales.reynolds = scales.speed * scales.length / run.setup.fluid.kinematic_viscosity;
  scales.is_of_body = false;
  return scales;
}

std::string describe_reference_length(const RunSummary& run) {
  if (run.setup.reference.length) return "reference.length";
  if (!run.duct_inlets.empty()) {
    std::vector<std::string> names;
    for (const Index patch : run.duct_inlets.front().patches)
      names.push_back(in_quotes(run.patch_names[patch]));
    return "the hydraulic diameter of " + listed(names, "and");
  }
  if (run.scales.is_of_body) return "the diameter of a round body with the walls' area";
  if (run.duct && std::isfinite(run.duct->hydraulic_diameter))
    return "the hydraulic diameter of the periodic duct";
  return "the size of the domain, from its volume and surface";
}

References references_of(const RunSummary& run) {
  const ReferenceScales& given = run.setup.reference;
  const double length = given.length.value_or(run.scales.length);
  const double speed = given.speed.value_or(run.is_at_rest ? NAN : run.scales.speed);
  return {speed, length, speed * length / run.setup.fluid.kinematic_viscosity,
          given.area.value_or(run.dimension == 2 ? length : length * length),
          given.temperature_difference.value_or(run.temperature_range)};
}

double coefficient_per_force(const RunSummary& run) {
  const References scales = references_of(run);
  return 2 / (run.setup.fluid.density * scales.speed * scales.speed * scales.area);
}

double nusselt_per_flux(const RunSummary& run) {
  const References scales = references_of(run);
  const double conducted =
      run.setup.fluid.thermal_conductivity.value_or(0) * scales.temperature_difference;
  return conducted > 0 ? scales.length / conducted : 0;
}

DuctFriction friction_of(const DuctShape& duct, const RunSummary& run) {
  const Fluid& fluid = run.setup.fluid;
  const double speed = run.drive.flow / duct.area, diameter = duct.hydraulic_diameter;
  return {speed, std::abs(speed) * diameter / fluid.kinematic_viscosity,
          2 * run.drive.pressure_gradient * diameter / (fluid.density * speed * std::abs(speed))};
}

}  // namespace taiflow
