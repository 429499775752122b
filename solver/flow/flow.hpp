#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mesh/mesh.hpp"
#include "solver/flow/figures.hpp"
#include "solver/flow/problem.hpp"
#include "solver/flow/settings.hpp"
#include "solver/flow/state.hpp"

namespace taiflow {

class FlowSolver;
class Readout;

/// What the flow's Reynolds number is made of.
struct FlowScales {
  double speed = 1;   ///< A wall's, an inlet's mean, or what the given pressures drive.
  double length = 1;  ///< The hydraulic diameter, the side of a cavity, or the size of a body.
  double reynolds = 0;
  bool is_of_body = false;
  /// As it is before the first step of a flow that pressures or forces drive.
  bool is_guess = false;
};

/// The imbalances of the discrete equations, summed in magnitude over the cells and made
/// dimensionless with the flow's scales.
struct Residuals {
  double momentum = 0;
  double continuity = 0;
  double scalars = 0;  ///< The worst of them.
};

/// A flow in time is `converged` at its end time. A steady flow has `stalled` when no solver
/// strategy reduces its residuals any further.
enum class FlowStatus { iterating, converged, diverged, at_rounding, stalled };

/// Whether small perturbations of a converged steady flow decay.
enum class Stability { not_checked, stable, unstable };

/// The flow as it stands after an iteration, a cycle or a time step. The same on every rank.
struct FlowProgress {
  FlowStatus status = FlowStatus::iterating;
  Residuals residuals;
  double kinetic_energy = 0;    ///< The volume mean of half the squared speed.
  int pressure_iterations = 0;  ///< Of PCG on the finest level, in this step.
  bool in_single = false;       ///< Whether the finest level is still in single precision.
  std::string note;             ///< Set when the solver has changed its tactics.
  Stability stability = Stability::not_checked;

  // Of a time step.
  double time = 0;
  double step = 0;
  double courant = 0;      ///< Of the worst cell.
  int iterations = 0;      ///< Or cycles.
  int rejected_steps = 0;  ///< Since t = 0.
};

/// Where a diverged run began to go wrong.
struct DivergenceSite {
  int iteration = 0;
  Point position;
};

/// A flow that is being solved for, one step at a time. Every member is collective.
class Flow {
 public:
  virtual ~Flow();
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;

  /// It writes its first linear systems on the mesh itself into `systems_folder`, if that is given.
  FlowProgress advance(const std::string& systems_folder = {});
  /// Frees the history of the steps, to make room for results. No step may follow.
  void stop();

  virtual FlowState state() const;
  /// Goes on from whatever `state` holds, in place of the solver's own first guess.
  virtual void resume(const FlowState& state) = 0;

  FlowScales scales() const;
  /// The settings given, with the solver's own choices filled in.
  FlowSettings settings() const;
  /// The number of cells on each multigrid level, over all ranks.
  std::vector<GlobalId> level_sizes() const;
  /// Whether no boundary fixes the pressure, so that it is given a mean of zero.
  bool is_closed() const;

  DivergenceSite divergence_site() const;
  /// The flow as it stands after a step.
  const Readout& readout() const;

 protected:
  Flow();

  std::unique_ptr<FlowSolver> solver_;

 private:
  virtual FlowProgress take_step() = 0;
};

}  // namespace taiflow
