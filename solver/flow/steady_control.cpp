#include "solver/flow/steady_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/flow/yardsticks.hpp"

namespace taiflow {
namespace {

/// The global balance may be off by this many tolerances: one for the scalar's own imbalance, and
/// one for that of mass.
constexpr double max_balance_error = 2;
/// A scalar's root mean square error may be this many tolerances of its standard deviation, which
/// is about three tolerances of its range.
constexpr double max_value_error = 10;
/// An error whose root mean square is 1 leaves at least about this much imbalance, over diffusivity
/// times volume: pi squared, as between two walls.
constexpr double min_diffusive_imbalance = 10;

/// The flow's cycle must halve a lagging scalar's error within this many steps.
constexpr int coupled_scalar_timeout = 3;
/// A `ScalarSolver` must halve it within this many.
constexpr int scalar_solver_timeout = 30;
/// A `ScalarSolver` gives way to the flow when the mass error is this many tolerances. It starts at
/// one, and the margin keeps the two from alternating.
constexpr double max_mass_error = 10;

double get_flow_residual(const Residuals& residuals) {
  return worse_of({residuals.momentum, residuals.continuity, 0});
}

}  // namespace

SteadyControl::SteadyControl(FlowSolver& solver, double tolerance)
    : solver_(solver), tolerance_(tolerance), scalars_(solver.equations().grid().scalars.size()) {
  reset_monitors();
}

void SteadyControl::continue_from_state() {
  scalar_solver_.reset();
  scalars_.assign(scalars_.size(), {});
  must_start_ = false;
  reset_monitors();
  apply_frozen_scalars();
  solver_.take_up_state();
}

std::vector<bool> SteadyControl::get_passive_scalars() const {
  std::vector<bool> is_passive(scalars_.size(), true);
  if (solver_.equations().flow().buoyancy) is_passive.front() = false;
  return is_passive;
}

void SteadyControl::restore_evaluation() {
  apply_frozen_scalars();
  solver_.take_up_state();
  solver_.measure();
  measure_progress();
}

void SteadyControl::reset_monitors() {
  solver_.watch_afresh();
  stagnation_monitor_ = StagnationMonitor(compute_stagnation_window(solver_.get_cells_across()));
  scalar_watch_ = ProgressWatch(coupled_scalar_timeout);
}

void SteadyControl::apply_frozen_scalars() {
  solver_.get_finest_level().freeze_scalars(are_passive_scalars_frozen_ ? get_passive_scalars()
                                                                        : std::vector<bool>());
}

void SteadyControl::freeze_passive_scalars() {
  if (std::exchange(are_passive_scalars_frozen_, true)) return;
  reset_monitors();
  apply_frozen_scalars();
  solver_.take_up_state();
  solver_.measure();
}

FlowProgress SteadyControl::take_step() {
  ++step_count_;
  FlowProgress progress = scalar_solver_ ? take_scalar_step() : take_flow_step();
  progress.in_single = solver_.equations().is_single();
  return progress;
}

FlowProgress SteadyControl::take_flow_step() {
  if (std::exchange(must_start_, false)) {
    solver_.start();
    solver_.take_up_state();
  }
  const int pressure_iterations = solver_.improve();
  FlowProgress progress = measure_progress();
  progress.pressure_iterations = pressure_iterations;
  plan_next_step(progress);
  return progress;
}

FlowProgress SteadyControl::take_scalar_step() {
  const std::size_t s = scalar_solver_->get_scalar_index();
  ScalarStatus& scalar = scalars_[s];
  const double change = scalar_solver_->improve(scalar.balance.convected_mean);
  FlowProgress progress = measure_progress();
  const double error = std::max(scalar.balance.get_residual(),
                                change / (max_value_error * scalar.balance.standard_deviation));
  const bool is_solved = error <= tolerance_ || scalar.balance.is_at_rounding;
  const bool needs_flow =
      !is_flow_at_rounding() && compute_mass_error(s) > max_mass_error * tolerance_;
  const bool has_stalled = scalar_watch_.observe(error) != Trend::progress;
  if (!is_solved && !needs_flow && !has_stalled) return progress;

  scalar_solver_.reset();
  scalar.is_verified = !needs_flow;
  if (needs_flow) scalar.error_at_last_solve = HUGE_VAL;
  reset_monitors();
  apply_frozen_scalars();
  solver_.take_up_state();
  solver_.measure();
  progress = measure_progress();
  if (!is_solved && !needs_flow && get_passive_scalars()[s]) {
    progress.status = FlowStatus::stalled;
  } else {
    plan_next_step(progress);
  }
  return progress;
}

FlowProgress SteadyControl::measure_progress() {
  FlowProgress progress = solver_.progress();
  if (scalars_.empty()) return progress;
  Equations& equations = solver_.equations();
  if (are_passive_scalars_frozen_) {
    equations.freeze_scalars({});
    equations.evaluate_scalars();
  }
  const Balance balance = are_passive_scalars_frozen_ ? equations.balance() : solver_.balance();
  double& residual = progress.residuals.scalars;
  residual = 0;
  for (std::size_t s = 0; s < scalars_.size(); ++s) {
    scalars_[s].balance = measure_scalar_balance(equations, balance, s);
    residual = worse_of({residual, scalars_[s].balance.get_residual(), 0});
  }
  if (are_passive_scalars_frozen_) apply_frozen_scalars();
  return progress;
}

bool SteadyControl::is_flow_at_rounding() const {
  return !solver_.equations().is_single() && solver_.is_at_rounding();
}

double SteadyControl::compute_mass_error(std::size_t s) const {
  const ScalarBalance& balance = scalars_[s].balance;
  return solver_.balance().mass * balance.gain_per_mass_imbalance / balance.exchange;
}

bool SteadyControl::is_scalar_converged(std::size_t s) const {
  const ScalarBalance& balance = scalars_[s].balance;
  if (!(balance.get_residual() <= tolerance_)) return false;
  const double gain =
      std::max(std::abs(balance.net_gain), std::abs(balance.net_gain + balance.offset_gain));
  const bool is_balanced = gain <= max_balance_error * tolerance_ * balance.exchange;
  if (scalars_[s].is_verified) {
    return is_balanced || is_flow_at_rounding() || compute_mass_error(s) <= tolerance_;
  }
  return is_balanced && balance.imbalance <= min_diffusive_imbalance * balance.diffusion_rate *
                                                 max_value_error * tolerance_ *
                                                 balance.standard_deviation;
}

void SteadyControl::plan_next_step(FlowProgress& progress) {
  if (is_flow_at_rounding() && get_flow_residual(progress.residuals) > tolerance_) {
    // Fluid that the given pressures hold at rest has no speed of its own to be measured by.
    const Residuals expected = expected_residuals(solver_.balance(), solver_.equations().flow());
    progress.residuals = {expected.momentum, expected.continuity, progress.residuals.scalars};
  }
  if (!(get_flow_residual(progress.residuals) <= tolerance_)) return continue_flow(progress);
  for (std::size_t s = 0; s < scalars_.size(); ++s) {
    if (!is_scalar_converged(s)) return plan_scalar_step(s, progress);
  }
  progress.status = FlowStatus::converged;
}

/// For a converged flow, and the first scalar that has not converged.
void SteadyControl::plan_scalar_step(std::size_t s, FlowProgress& progress) {
  ScalarStatus& scalar = scalars_[s];
  const bool is_passive = get_passive_scalars()[s];
  const double error = std::max(scalar.balance.get_residual(), compute_mass_error(s));
  const bool is_coupled = !(is_passive && are_passive_scalars_frozen_);
  if (is_coupled && error > tolerance_ && !is_flow_at_rounding()) {
    // On frozen fluxes, temperature can undo the flow's convergence. So each solve must gain on the
    // last.
    const bool may_solve = error < scalar.error_at_last_solve / 2;
    if (scalar_watch_.observe(error) == Trend::progress || !may_solve)
      return continue_flow(progress);
  }
  if (scalar.is_verified && scalar.balance.is_at_rounding &&
      scalar.balance.get_residual() > tolerance_) {
    progress.status = FlowStatus::at_rounding;
    return;
  }
  freeze_passive_scalars();
  if (compute_mass_error(s) > tolerance_ && !is_flow_at_rounding()) return continue_flow(progress);
  solver_.raise_precision();
  scalar.error_at_last_solve = error;
  scalar_watch_ = ProgressWatch(scalar_solver_timeout);
  measure_progress();
  scalar_solver_ = std::make_unique<ScalarSolver>(solver_.equations(), s);
}

/// Raises the precision or changes the strategy, if the next step of the flow needs that.
void SteadyControl::continue_flow(FlowProgress& progress) {
  if (is_flow_at_rounding()) {
    progress.status = FlowStatus::at_rounding;
    return;
  }
  if (solver_.is_at_rounding()) solver_.raise_precision();
  const Residuals residuals = expected_residuals(solver_.balance(), solver_.equations().flow());
  Trend trend = solver_.observe(worse_of(residuals), step_count_);
  if (trend == Trend::progress && solver_.tactic().patience == 0) {
    stagnation_monitor_.add_sample(worse_of(residuals), solver_.balance().energy);
    if (stagnation_monitor_.is_stagnant()) trend = Trend::stalled;
  }
  if (trend == Trend::progress) return;

  const std::vector<bool> is_passive = get_passive_scalars();
  if (!are_passive_scalars_frozen_ && std::count(is_passive.begin(), is_passive.end(), true) > 0) {
    // A passive scalar may be all that has failed, so the strategy gets a second try without them.
    must_start_ = solver_.is_astray();
    return freeze_passive_scalars();
  }
  change_strategy(trend, progress);
}

void SteadyControl::change_strategy(Trend trend, FlowProgress& progress) {
  // A strategy that has diverged from another's state is given a start of its own.
  const bool tries_again = has_inherited_state_ && solver_.is_astray();
  if (!tries_again && !solver_.has_more_tactics()) {
    progress.status = trend == Trend::stalled ? FlowStatus::stalled : FlowStatus::diverged;
    return;
  }

  const std::string failed = solver_.tactic().description;
  must_start_ = solver_.is_astray();
  has_inherited_state_ = !must_start_;
  solver_.use_tactic(solver_.tactic_number() + (tries_again ? 0 : 1));
  reset_monitors();
  if (!must_start_) {
    solver_.raise_precision();
    solver_.take_up_state();
  }
  progress.note =
      fmt::format("At step {} {} {}; {} with {}.", step_count_, failed,
                  trend == Trend::stalled ? "stalled" : "diverged",
                  must_start_ ? "starting again" : "going on", solver_.tactic().description);
}

}  // namespace taiflow
