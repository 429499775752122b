#pragma once

#include <memory>

#include "solver/flow/flow.hpp"

namespace taiflow {

class SteadyControl;

/// A step is one SIMPLE iteration, one multigrid cycle, or one step of a `ScalarSolver`. The caller
/// keeps to `max_iterations`.
class SteadyFlow final : public Flow {
 public:
  /// Keeps no reference to its arguments.
  SteadyFlow(const Mesh& mesh, const FlowProblem& problem, const FlowSettings& settings);
  ~SteadyFlow() override;

  void resume(const FlowState& state) override;

 private:
  FlowProgress take_step() override;
  void check_stability(FlowProgress& progress);

  FlowSettings settings_;
  std::unique_ptr<SteadyControl> control_;
  int branch_switch_count_ = 0;  // How often an unstable steady flow has been left for another.
  double unstable_energy_ = -1;  // The kinetic energy of the last such flow.
};

}  // namespace taiflow
