#pragma once

#include <memory>
#include <vector>

#include "solver/acceleration/scalar_solver.hpp"
#include "solver/flow/flow_solver.hpp"
#include "solver/flow/scalar_balance.hpp"

namespace taiflow {

/// Decides what each step of a steady run does, and when the run has converged or failed.
///
/// The scalars are iterated with the flow for as long as that converges them. Otherwise the passive
/// ones are frozen until the flow has converged, and then a `ScalarSolver` takes each in turn. It
/// also takes a scalar whose residual is too weak a bound on its error. Every member is collective.
class SteadyControl {
 public:
  /// `solver` must outlive it.
  SteadyControl(FlowSolver& solver, double tolerance);

  FlowProgress take_step();
  /// Goes on from a state that has been set from outside.
  void continue_from_state();
  /// One flag for each scalar: whether it does not act on the flow.
  std::vector<bool> get_passive_scalars() const;
  /// Evaluates and measures the state, after a use of the levels that has left it unchanged.
  void restore_evaluation();

 private:
  struct ScalarStatus {
    ScalarBalance balance;
    bool is_verified = false;  ///< Whether a `ScalarSolver` has finished with it.
    /// Its error when a `ScalarSolver` last started on it.
    double error_at_last_solve = HUGE_VAL;
  };

  FlowProgress take_flow_step();
  FlowProgress take_scalar_step();
  FlowProgress measure_progress();
  void plan_next_step(FlowProgress& progress);
  void plan_scalar_step(std::size_t s, FlowProgress& progress);
  void continue_flow(FlowProgress& progress);
  void change_strategy(Trend trend, FlowProgress& progress);
  void reset_monitors();
  void freeze_passive_scalars();
  void apply_frozen_scalars();

  bool is_flow_at_rounding() const;
  bool is_scalar_converged(std::size_t s) const;
  /// How much of the scalar's exchange the mass imbalance may account for.
  double compute_mass_error(std::size_t s) const;

  FlowSolver& solver_;
  double tolerance_;
  int step_count_ = 0;
  bool must_start_ = true;
  bool has_inherited_state_ =
      false;  // Whether the strategy in use went on from the last one's state.
  StagnationMonitor stagnation_monitor_{1};

  std::vector<ScalarStatus> scalars_;
  bool are_passive_scalars_frozen_ = false;
  ProgressWatch scalar_watch_{0};  // Of the scalar that the run is waiting for.
  std::unique_ptr<ScalarSolver> scalar_solver_;
};

}  // namespace taiflow
