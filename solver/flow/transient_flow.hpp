#pragma once

#include <optional>

#include "solver/discretisation/domain.hpp"
#include "solver/flow/flow.hpp"
#include "solver/flow/problem_in_time.hpp"
#include "solver/flow/scalar_bounds.hpp"
#include "solver/flow/step_controller.hpp"
#include "solver/flow/step_schedule.hpp"
#include "solver/flow/time_history.hpp"
#include "solver/flow/time_settings.hpp"

namespace taiflow {

/// A step is one step in time. It can be read out from the start.
class TransientFlow final : public Flow {
 public:
  /// `problem` is that at t = 0. Keeps no reference to its arguments.
  TransientFlow(const Mesh& mesh, const FlowProblem& problem, ProblemInTime problem_in_time,
                const FlowSettings& settings, const TimeSettings& time_settings);

  double time() const { return time_; }

  FlowState state() const override;
  /// A state that has no time is taken to be at t = 0.
  void resume(const FlowState& state) override;

 private:
  FlowProgress take_step() override;
  FlowProgress take_fixed_step();
  FlowProgress take_controlled_step();
  double compute_pressure_datum() const;
  FlowProgress solve_step(double end);
  void impose_problem(double time);
  FlowProgress converge_step();
  bool back_off();
  double error() const;
  bool meets_steady_tolerance() const;

  TimeSettings settings_;
  double tolerance_;
  ProblemInTime problem_in_time_;
  StepSchedule schedule_;
  FlowProblem problem_;
  FinestDomain finest_;
  double cell_size_ = 0;

  double time_ = 0;
  int steps_ = 0;
  StepHistory history_;
  std::optional<StepController> controller_;  // Unless the step is fixed.
  std::vector<PastChanges> past_changes_;     // Empty if the step is fixed.
  int rejected_steps_ = 0;
  ScalarBounds bounds_;
  double throughput_ = 0;   // Of the cell that sets the Courant number.
  int brisk_again_at_ = 0;  // The step at which the first tactic is tried again.
  int back_offs_ = 0;
};

}  // namespace taiflow
