// What passes through the domain as a whole: pressure drops, flow split and balances.
#pragma once

#include <optional>

#include "solver/results/summary.hpp"

namespace taiflow {

/// Each patch adds its net rate to `inflow` or to `outflow`, which are both 0 or more.
struct DomainBalance {
  double inflow = 0;
  double outflow = 0;
  double source = 0;

  void add_patch(double net_inflow);
  double compute_net_gain() const { return inflow + source - outflow; }
};

/// From the openings with net inflow to those with net outflow, whatever their types.
struct ThroughFlow {
  DomainBalance balance;
  double pressure_drop = 0;
  double total_pressure_drop = 0;

  /// Of the inflow if `patch_flow` is negative, and else of the outflow.
  double compute_fraction(double patch_flow) const;
};

/// Empty unless fluid flows from some opening to another.
std::optional<ThroughFlow> compute_through_flow(const RunSummary& run);

/// Convection counts from the bulk value of the entering fluid, so the result does not depend on
/// the scalar's zero. The source is 0 in a transient run, whose net gain omits sources.
DomainBalance compute_scalar_balance(const RunSummary& run, std::size_t scalar);

/// The total on all walls, or empty if there is none.
std::optional<Point> compute_wall_force(const RunSummary& run);

/// The volume integral of each scalar's source; that of temperature is in watts. Collective.
std::vector<double> integrate_scalar_sources(const Mesh& mesh, const FlowProblem& problem);

}  // namespace taiflow
