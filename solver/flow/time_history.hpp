#pragma once

#include <vector>

#include "manycore/loops/array.hpp"

namespace taiflow {

class Equations;
struct Inertia;

/// The lengths of the last steps, in the flow's units, and how much of their past may be trusted.
struct StepHistory {
  double latest = 0;
  double older = 0;
  /// Since the start, since a prescribed value last jumped, or since the length of the steps did.
  int smooth_steps = 0;
  int first_order_steps = 1;  ///< How many of those are of first order.
};

/// The changes of an unknown over the two steps before the present one. They let a step be repeated
/// and its error be estimated, for which single precision suffices.
struct PastChanges {
  Quads<float> older_flow;
  Array<float> older_scalar;
  Array<float> latest_scalar;  ///< Kept because the limiter alters a scalar's `earlier` values.
};

/// For the flow, and then for each scalar.
std::vector<PastChanges> allocate_past_changes(const Equations& equations);

/// Of the latest step: backward differences of first or second order.
Inertia inertia_of(const StepHistory& history);

/// Makes the state the past, and extrapolates a first guess at the end of a step of this `length`.
/// `datum` comes off the pressure. It fills `changes`, which may be empty.
void begin_step(const Equations& equations, StepHistory& history, double length, double datum,
                const std::vector<PastChanges>& changes);

/// Replaces the step that `begin_step` began by one of this `length`. `history` must be as it was
/// before that call, and `measure_step` must have been called since.
void repeat_step(const Equations& equations, StepHistory& history, double length,
                 const std::vector<PastChanges>& changes);

/// Takes the state back to where the step began.
void take_back_step(const Equations& equations);

/// What a step did to the velocity or to a scalar. The norms are 4-norms over the cells, unweighted
/// so that a feature of a few small cells counts.
struct StepMetrics {
  double error_norm = 0;  ///< Of the local truncation error. 0 if there are too few past steps.
  double change_norm = 0;
  double state_norm = 0;
  double diffusive_inflow = 0;   ///< Of a scalar, over the boundary faces where it diffuses in.
  double diffusive_outflow = 0;  ///< Of a scalar, over the boundary faces where it diffuses out.
  double convective_flux = 0;    ///< Of a scalar: in less out.

  double get_diffusive_flux() const { return diffusive_inflow + diffusive_outflow; }
};

/// Measures a step of this `length` that has been solved, for the flow and then for each scalar,
/// and undoes the limiter's change to the past. `history` is as it was before the step. `scales`
/// has the order of magnitude of each unknown. Collective.
std::vector<StepMetrics> measure_step(const Equations& equations, const StepHistory& history,
                                      double length, const std::vector<PastChanges>& changes,
                                      const std::vector<double>& scales);

/// The greatest flow through a cell over its volume: the Courant number of a step of length 1.
/// Collective.
double greatest_throughput(const Equations& equations);

}  // namespace taiflow
