#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "solver/acceleration/level.hpp"

namespace taiflow {

/// One way to take steps towards the steady flow.
struct Tactic {
  Level::Cycle cycle;
  bool mixes = false;  ///< By Anderson's method.
  /// It is given up after this many steps in which the residual has not halved. 0: never.
  int patience = 0;
  std::string description;
};

/// The tactics that the settings allow, boldest first. Unless the user has fixed the relaxation,
/// the last are plain iterations with less and less of it. `cells_across` sets their patience.
std::vector<Tactic> tactics_for(const FlowSettings& settings, double cells_across);

/// For the implicit steps of a stability analysis.
Level::Cycle make_perturbation_cycle(const FlowSettings& settings);

/// The window length of a `StagnationMonitor`.
int compute_stagnation_window(double cells_across);

/// For a time step that is short enough to need neither relaxation nor coarser levels.
/// `diffusion_number` is the ratio of diffusion to inertia on the diagonal.
Tactic brisk_iterations(const FlowSettings& settings, double diffusion_number);

enum class Trend { progress, stalled, blown_up };

/// Follows the residual under one tactic.
class ProgressWatch {
 public:
  explicit ProgressWatch(int patience) : patience_(patience) {}

  Trend observe(double residual);
  /// Whether the latest residual is well above the best, or is no number.
  bool is_astray() const;
  bool is_half_way_to_stall() const { return steps_ - last_halved_at_ == patience_ / 2; }

 private:
  int patience_;
  int steps_ = 0;
  int last_halved_at_ = 1;
  double last_halved_to_ = 0;
  double first_ = 0;
  double best_ = 0;
  double latest_ = 0;
};

/// Detects that plain iterations have stopped converging. They may need any number of steps to
/// halve the residual, so `ProgressWatch` cannot time them out. A window of steps counts as
/// progress if it lowers the best residual, or if the kinetic energy drifts one way, as in a slow
/// spin-up.
class StagnationMonitor {
 public:
  explicit StagnationMonitor(int window_length) : window_length_(window_length) {}

  void add_sample(double residual, double energy);
  bool is_stagnant() const;

 private:
  int window_length_;
  int sample_count_ = 0;
  int stagnant_window_count_ = 0;  // Consecutive ones.
  double min_residual_ = HUGE_VAL;
  double min_residual_before_window_ = HUGE_VAL;
  double last_energy_ = 0;
  double energy_drift_ = 0;      // The sum of the changes in this window.
  double energy_variation_ = 0;  // The sum of their magnitudes.
};

}  // namespace taiflow
