#include "solver/acceleration/tactics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace taiflow {
namespace {

/// What the user has left open is filled in for iterations that must do all the work themselves.
Effort full_effort(const FlowSettings& settings) {
  return {settings.relaxation.value_or(settings.algorithm == Algorithm::simple ? 0.7 : 0.9),
          settings.momentum_sweeps.value_or(4),
          {settings.pressure.reduction, settings.pressure.max_iterations.value_or(500)}};
}

/// Within multigrid they need only smooth, as coarser levels take the long waves.
Effort smoothing_effort(const FlowSettings& settings) {
  Effort effort = full_effort(settings);
  effort.momentum_sweeps = settings.momentum_sweeps.value_or(2);
  if (settings.pressure.preconditioner.kind == PreconditionerKind::multigrid) {
    effort.pressure.max_iterations = settings.pressure.max_iterations.value_or(1);
    effort.insists = !settings.pressure.max_iterations;
  }
  return effort;
}

Tactic bold_multigrid(const FlowSettings& settings, int patience) {
  Level::Cycle cycle{smoothing_effort(settings)};
  cycle.coarse_visits = 2;
  cycle.iterations = iterations_on_finest;
  cycle.starts_from_coarse = true;
  cycle.overshoot = settings.relaxation ? 1 : 1.3;
  cycle.shares_matrices = true;
  cycle.trust = 0.85;  // Whole corrections overshoot where the flow is fast.
  return {cycle, true, patience, "multigrid"};
}

/// Coarse levels can mislead where they cannot resolve the flow, as in a row of separation bubbles.
Tactic wary_multigrid(const FlowSettings& settings, int patience) {
  Level::Cycle cycle{full_effort(settings)};
  cycle.coarse_visits = 1;
  cycle.iterations = 4;
  cycle.trust = 0.5;
  cycle.effort.is_thorough = true;
  return {cycle, true, patience, "multigrid with half corrections"};
}

Tactic plain(const Effort& effort) {
  return {
      {effort}, false, 0, fmt::format("plain iterations at relaxation {:g}", effort.relaxation)};
}

/// Single-level iterations slow down as the mesh grows, so multigrid then gets a longer timeout.
int compute_cycle_timeout(double cells_across) {
  return std::max(16, static_cast<int>(cells_across / 6));
}

}  // namespace

Level::Cycle make_perturbation_cycle(const FlowSettings& settings) {
  if (settings.acceleration != Acceleration::multigrid) {
    Level::Cycle cycle{full_effort(settings)};
    cycle.iterations = 4;  // About the work of a multigrid cycle.
    return cycle;
  }
  // The inertia of a step does part of the coarse levels' work, so a V-cycle is enough.
  Level::Cycle cycle{smoothing_effort(settings)};
  cycle.coarse_visits = 1;
  cycle.iterations = iterations_on_finest;
  return cycle;
}

int compute_stagnation_window(double cells_across) {
  constexpr int iterations_per_cycle = 15;
  return iterations_per_cycle * compute_cycle_timeout(cells_across);
}

std::vector<Tactic> tactics_for(const FlowSettings& settings, double cells_across) {
  const int cycles = compute_cycle_timeout(cells_across);
  std::vector<Tactic> tactics;
  if (settings.acceleration == Acceleration::multigrid) {
    tactics = {bold_multigrid(settings, cycles), wary_multigrid(settings, 2 * cycles)};
  }
  Effort effort = full_effort(settings);
  if (settings.acceleration != Acceleration::none) {
    tactics.push_back({{effort}, true, 20 * cycles, "mixed iterations on the finest level"});
    tactics.back().cycle.effort.is_thorough = true;
  }
  tactics.push_back(plain(effort));
  for (int lower = 0; lower < 2 && !settings.relaxation; ++lower) {
    effort.relaxation -= 0.2;
    tactics.push_back(plain(effort));
  }
  return tactics;
}

Tactic brisk_iterations(const FlowSettings& settings, double diffusion_number) {
  Effort effort = full_effort(settings);
  if (settings.algorithm == Algorithm::simplec) effort.relaxation = settings.relaxation.value_or(1);
  // A sweep leaves (n / (1 + n))^2 of a long wave, and costs a tenth of an iteration.
  const auto pairs = static_cast<int>(std::clamp(1 + 0.75 * diffusion_number, 1.0, 8.0));
  effort.momentum_sweeps = settings.momentum_sweeps.value_or(2 * pairs);
  return {{effort}, false, 2, "plain iterations"};
}

Trend ProgressWatch::observe(double residual) {
  constexpr double greatest_growth = 1e5;
  latest_ = residual;
  if (++steps_ == 1) first_ = best_ = last_halved_to_ = residual;
  if (!(std::isfinite(residual) && residual <= greatest_growth * std::max(first_, 1.0))) {
    return Trend::blown_up;
  }
  best_ = std::min(best_, residual);
  if (residual <= last_halved_to_ / 2) {
    last_halved_to_ = residual;
    last_halved_at_ = steps_;
  }
  return patience_ > 0 && steps_ - last_halved_at_ > patience_ ? Trend::stalled : Trend::progress;
}

bool ProgressWatch::is_astray() const {
  return !(std::isfinite(latest_) && latest_ <= 5 * best_);
}

void StagnationMonitor::add_sample(double residual, double energy) {
  // A residual that falls more slowly than this needs over 200 windows for five digits.
  constexpr double max_residual_ratio = 0.95;
  // An oscillation reaches this only if its period is over twice the window.
  constexpr double min_drift_fraction = 0.95;
  const double change = sample_count_ > 0 ? energy - last_energy_ : 0;
  last_energy_ = energy;
  energy_drift_ += change;
  energy_variation_ += std::abs(change);
  min_residual_ = std::min(min_residual_, residual);
  if (++sample_count_ % window_length_ != 0) return;

  const bool has_progressed = min_residual_ < max_residual_ratio * min_residual_before_window_ ||
                              std::abs(energy_drift_) > min_drift_fraction * energy_variation_;
  stagnant_window_count_ = has_progressed ? 0 : stagnant_window_count_ + 1;
  min_residual_before_window_ = min_residual_;
  energy_drift_ = energy_variation_ = 0;
}

bool StagnationMonitor::is_stagnant() const {
  // One window may hold a turning point of a slow transient.
  constexpr int max_stagnant_windows = 2;
  return stagnant_window_count_ >= max_stagnant_windows;
}

}  // namespace taiflow
