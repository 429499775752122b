#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solver/acceleration/anderson.hpp"
#include "solver/acceleration/tactics.hpp"
#include "solver/flow/flow.hpp"
#include "solver/flow/readout.hpp"

namespace taiflow {

/// Drives the imbalances of the equations down, by one tactic after another. That is all of a
/// steady flow, and one step of a flow in time. Every member is collective.
class FlowSolver {
 public:
  FlowSolver(const FinestDomain& finest, const FlowExtent& flow, const FlowSettings& settings,
             FlowState initial);

  Equations& equations() const { return finest_->equations(); }
  Level& get_finest_level() const { return *finest_; }
  const Readout& readout() const { return readout_; }

  /// For the time step that follows.
  void set_inertia(const Inertia& inertia);
  /// Sets the state to the initial values, and goes on to the tactic's first guess.
  void start();
  /// Evaluates a state that has been set from outside, and mixes it with nothing before.
  void take_up_state();
  /// One iteration or cycle. Returns the iterations of PCG on the finest level.
  int improve();
  void write_next_systems(const std::string& folder) { systems_folder_ = folder; }
  /// After a divergence, so that nothing of it is reused.
  void forget() { finest_->forget(); }
  /// Frees what only further steps would need.
  void stop();

  /// Brings the next two up to date. `improve` does so too.
  void measure();
  const Balance& balance() const { return *balance_; }
  FlowProgress progress() const;

  /// Whether the imbalances are as small as the state's precision lets them become.
  bool is_at_rounding() const;
  void raise_precision();

  const Tactic& tactic() const { return tactics_[tactic_number_]; }
  std::size_t tactic_number() const { return tactic_number_; }
  bool has_more_tactics() const { return tactic_number_ + 1 < tactics_.size(); }
  void use_tactic(std::size_t number);
  /// Follows a residual under the tactic in use, and notes where it first goes astray.
  Trend observe(double residual, int step);
  void watch_afresh() { watch_ = ProgressWatch(tactic().patience); }
  bool is_astray() const { return watch_.is_astray(); }
  const DivergenceSite& divergence_site() const { return divergence_site_; }

  FlowSettings settings() const;
  std::vector<GlobalId> level_sizes() const;
  /// The side of a square or cube with as many cells as the mesh.
  double get_cells_across() const { return cells_across_; }
  FlowScales scales() const;

 private:
  FlowSettings settings_;
  FlowState initial_;
  std::unique_ptr<Level> finest_;
  Readout readout_;
  std::optional<Anderson> anderson_;
  std::string systems_folder_;

  double cells_across_;
  std::vector<Tactic> tactics_;
  std::size_t tactic_number_ = 0;
  ProgressWatch watch_{0};
  std::optional<Balance> balance_;
  double coarse_gain_ = 1;
  double diffusion_rate_ = 0;  // Within a cell: the volume mean, for what diffuses fastest.
  DivergenceSite divergence_site_;
};

}  // namespace taiflow
