#include "solver/results/balances.hpp"

#include <algorithm>
#include <cmath>

namespace taiflow {

void DomainBalance::add_patch(double net_inflow) {
  (net_inflow > 0 ? inflow : outflow) += std::abs(net_inflow);
}

double ThroughFlow::compute_fraction(double patch_flow) const {
  return std::abs(patch_flow) / (patch_flow < 0 ? balance.inflow : balance.outflow);
}

std::optional<ThroughFlow> compute_through_flow(const RunSummary& run) {
  // Below this fraction of the faces' absolute flows, net flows are only the continuity residual.
  constexpr double min_net_fraction = 1e-4;
  if (run.is_at_rest) return std::nullopt;
  ThroughFlow through;
  double absolute_flow = 0;
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    if (!is_opening_kind(run.patch_kinds[patch])) continue;
    through.balance.add_patch(-run.patches[patch].flow);
    absolute_flow += run.patch_metrics[patch].absolute_flow;
  }
  const double net_flow = std::min(through.balance.inflow, through.balance.outflow);
  if (!(net_flow > min_net_fraction * absolute_flow)) return std::nullopt;

  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    if (!is_opening_kind(run.patch_kinds[patch])) continue;
    const double flow = run.patches[patch].flow;
    const double weight = std::copysign(through.compute_fraction(flow), -flow);
    through.pressure_drop += weight * run.patches[patch].pressure;
    through.total_pressure_drop += weight * run.patch_metrics[patch].total_pressure;
  }
  return through;
}

DomainBalance compute_scalar_balance(const RunSummary& run, std::size_t scalar) {
  const std::vector<ScalarOnPatch>& patches = run.patch_scalars[scalar];
  double inflow = 0, weighted_value = 0;
  for (std::size_t patch = 0; patch < patches.size(); ++patch) {
    const double patch_inflow = std::max(-run.patches[patch].flow, 0.0);
    inflow += patch_inflow;
    weighted_value += patch_inflow * run.patch_metrics[patch].bulk_values[scalar];
  }
  const Fluid& fluid = run.setup.fluid;
  const double capacity =
      run.scalar_names[scalar] == temperature_name ? fluid.density * fluid.specific_heat : 1;
  const double entering_content = inflow > 0 ? capacity * weighted_value / inflow : 0;

  DomainBalance balance;
  balance.source = run.setup.time ? 0 : run.scalar_sources[scalar];
  double periodic_inflow = 0;  // What leaves through one side enters through its partner.
  for (std::size_t patch = 0; patch < patches.size(); ++patch) {
    const double net_inflow = patches[patch].diffused + patches[patch].carried +
                              entering_content * run.patches[patch].flow;
    if (run.patch_kinds[patch] == BoundaryKind::periodic) {
      periodic_inflow += net_inflow;
    } else {
      balance.add_patch(net_inflow);
    }
  }
  balance.add_patch(periodic_inflow);
  return balance;
}

std::optional<Point> compute_wall_force(const RunSummary& run) {
  std::optional<Point> force;
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    if (run.patch_kinds[patch] == BoundaryKind::wall)
      force = force.value_or(Point{}) + run.patches[patch].force;
  }
  return force;
}

std::vector<double> integrate_scalar_sources(const Mesh& mesh, const FlowProblem& problem) {
  std::vector<double> integrals;
  for (const Scalar& scalar : problem.scalars) {
    double integral = 0;
    for (Index cell = 0; cell < count_of(scalar.source); ++cell)
      integral += scalar.source[cell] * mesh.cell_volume[cell];
    integrals.push_back(scalar.capacity * mesh.ranks().sum(integral));
  }
  return integrals;
}

}  // namespace taiflow
