#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "solver/acceleration/schedule.hpp"
#include "solver/flow/simple.hpp"

namespace taiflow {

/// One grid of nonlinear multigrid (the full approximation scheme), which owns the coarser ones.
/// A coarse level solves its own equations with a forcing that makes its imbalance, at the fine
/// state, the sum of the fine imbalances. So a converged flow gets no correction.
class Level {
 public:
  /// The finest level, with coarser ones if the settings ask for multigrid. Collective.
  static std::unique_ptr<Level> build(const Domain& domain, const FlowExtent& flow,
                                      const FlowSettings& settings);

  Level(Grid grid, const FlowExtent& flow, const FlowSettings& settings);

  Equations& equations() { return equations_; }
  void write_next_systems(const std::string& folder) { simple_->write_next_systems(folder); }
  Level* coarser() const { return coarser_.get(); }
  /// After this it can take no more steps.
  void free_all_but_equations() {
    coarser_.reset();
    simple_.reset();
  }

  /// What a step does. With these defaults it is one iteration.
  struct Cycle {
    Effort effort;
    int iterations = 1;     ///< On the finest level.
    int coarse_visits = 0;  ///< Of each level to the next: 1 for a V-cycle, 2 for a W-cycle.
    double trust = 1;       ///< The share of a correction that is taken.
    bool starts_from_coarse = false;
    double overshoot = 1;  ///< That of the effort in steady flow, on levels that are corrected.
    bool shares_matrices = false;  ///< Between the iterations of a step, on such a finest level.
  };

  /// Sets the fluid at rest, or as `set_initial_values` has it. For multigrid it goes on to a first
  /// guess: the flow that the coarser levels find, or else some iterations.
  void start(const Cycle& cycle, const std::function<void()>& set_initial_values = {});
  /// Of this level and the coarser ones.
  void set_inertia(const Inertia& inertia);
  /// After a divergence, so that nothing of it is reused.
  void forget();
  /// Evaluates as much of the equations as the next call of `improve` needs.
  void evaluate_for(const Cycle& cycle) const;
  /// Improves the state of equations that have just been evaluated. Returns this level's PCG
  /// iterations. The next level is given `gain` times the imbalance, and its correction is divided
  /// by as much, which keeps a small correction clear of that level's rounding.
  int improve(const Cycle& cycle, double gain = 1);
  /// See `Equations::freeze_scalars`. Applies to this level and the coarser ones.
  void freeze_scalars(const std::vector<bool>& is_frozen);
  /// Sets the state of the next coarser level to the restriction of this level's.
  void restrict_state() const { restrict_to(coarser_->equations_, 1); }
  /// Adds to the state what the next coarser level's state has gained since `restrict_state`.
  void prolong_change() const { prolong_from(coarser_->equations_, 1); }

 private:
  bool uses_coarser(const Cycle& cycle) const { return coarser_ && cycle.coarse_visits > 0; }
  Effort effort_in(const Cycle& cycle) const;
  void iterate(const Effort& effort, int times);
  void correct_from_coarser(const Cycle& cycle, double gain);
  void restrict_to(const Equations& coarse, double gain) const;
  void prolong_from(const Equations& coarse, double factor) const;

  Depth depth_ = Depth::shallow;
  Equations equations_;
  std::optional<Simple> simple_;
  std::unique_ptr<Level> coarser_;
  Vectors offsets_;  // From the centre of each cell's aggregate to its own.
};

}  // namespace taiflow
