#include "solver/flow/steady_flow.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/acceleration/stability.hpp"
#include "solver/discretisation/flow_measure.hpp"
#include "solver/flow/branch_switch.hpp"
#include "solver/flow/state_transfer.hpp"
#include "solver/flow/steady_control.hpp"

namespace taiflow {
namespace {

/// After leaving this many unstable states without finding a stable one, the search ends.
constexpr int max_branch_switches = 3;
/// Two steady flows are taken to be one if their kinetic energies differ by less than this
/// fraction.
constexpr double same_energy_tolerance = 1e-4;

std::string describe_instability(const RitzValue& eigenvalue, double time_unit) {
  const double frequency = eigenvalue.angular_frequency / (2 * std::acos(-1.0) * time_unit);
  return fmt::format(
      "The real flow is unsteady: a perturbation of this steady solution grows at {:.3g} 1/s, and "
      "oscillates at {:.3g} Hz. The results are those of the unstable steady flow, and differ from "
      "the real flow's averages. Add a [time] table to follow the real flow.",
      eigenvalue.growth_rate / time_unit, frequency);
}

}  // namespace

SteadyFlow::SteadyFlow(const Mesh& mesh, const FlowProblem& problem, const FlowSettings& settings)
    : settings_(settings) {
  const FinestDomain finest = finest_domain(mesh, problem);
  FlowMeasure measure(finest.domain, problem.viscosity, problem.initial);
  measure.use_steady_ranges();
  solver_ = std::make_unique<FlowSolver>(finest, measure.extent(), settings,
                                         measure.clamp_scalars(problem.initial));
  control_ = std::make_unique<SteadyControl>(*solver_, settings.tolerance);
}

SteadyFlow::~SteadyFlow() = default;

void SteadyFlow::resume(const FlowState& state) {
  write_state(state, solver_->equations());
  control_->continue_from_state();
}

FlowProgress SteadyFlow::take_step() {
  FlowProgress progress = control_->take_step();
  if (progress.status == FlowStatus::converged && settings_.check_stability)
    check_stability(progress);
  return progress;
}

void SteadyFlow::check_stability(FlowProgress& progress) {
  Level& finest = solver_->get_finest_level();
  finest.freeze_scalars(control_->get_passive_scalars());
  const StabilityResult result = analyse_stability(finest, settings_);
  const std::optional<UnstableMode>& mode = result.unstable_mode;
  const double time_unit = solver_->equations().flow().units.time();
  const bool is_stationary = mode && mode->eigenvalue.angular_frequency == 0;
  const bool has_returned = std::abs(progress.kinetic_energy - unstable_energy_) <=
                            same_energy_tolerance * progress.kinetic_energy;
  if (is_stationary && !has_returned && branch_switch_count_ < max_branch_switches) {
    unstable_energy_ = progress.kinetic_energy;
    ++branch_switch_count_;
    switch_branch(*solver_, *mode);
    control_->continue_from_state();
    control_->restore_evaluation();
    progress.status = FlowStatus::iterating;
    progress.note = fmt::format(
        "The steady flow that was found is unstable: a stationary perturbation grows at {:.3g} "
        "1/s. Going on to the flow that it leads to. That may be one of several, such as two "
        "mirror images.",
        mode->eigenvalue.growth_rate / time_unit);
    return;
  }
  control_->restore_evaluation();
  if (is_stationary) {
    progress.note =
        "The stability check is inconclusive: a stationary perturbation seems to grow, but led to "
        "no stable flow other than this. Add a [time] table to see whether the flow stays.";
  }
  if (is_stationary || !result.is_conclusive) return;
  progress.stability = mode ? Stability::unstable : Stability::stable;
  if (mode) progress.note = describe_instability(mode->eigenvalue, time_unit);
}

}  // namespace taiflow
