#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "manycore/loops/backend.hpp"
#include "solver/case/case.hpp"
#include "solver/flow/flow.hpp"
#include "solver/results/duct_inlets.hpp"
#include "solver/results/folder.hpp"
#include "solver/results/observer.hpp"
#include "solver/results/rank_figures.hpp"
#include "solver/results/signal.hpp"
#include "solver/results/wedge_frame.hpp"

namespace taiflow {

/// Wall time on the root, from the start of its process.
struct PhaseSeconds {
  double setup = 0;
  double solve = 0;
  double output = 0;
  double report = 0;       ///< Within set-up and output, and for the page after those.
  double latest_step = 0;  ///< When it ended.

  double total() const { return setup + solve + output; }
};

/// The cross-section of a periodic duct, on average.
struct DuctShape {
  double area = 0;
  double hydraulic_diameter = 0;
};

/// By axis.
using ForceInTime = std::array<SignalFigures, 3>;

/// The figures of a run, over all ranks and in the user's units.
struct RunSummary {
  Case setup;  ///< With the solver's own choices filled in.
  Backend backend = Backend::host;
  int ranks = 1;
  int dimension = 3;
  std::vector<GlobalId> level_sizes;  ///< The first is the mesh's number of cells.
  FlowScales scales;
  std::vector<DuctInlet> duct_inlets;  ///< The first gives `scales` their length.
  std::optional<WedgeFrame> wedge;
  bool has_moving_wall = false;  ///< At t = 0.
  std::vector<std::string> patch_names;
  std::vector<BoundaryKind> patch_kinds;
  std::vector<std::string> scalar_names;
  std::vector<double> scalar_sources;  ///< Volume integrals at t = 0.
  double temperature_range = 0;        ///< Of those that the boundaries give.
  std::optional<DuctShape> duct;
  std::vector<std::string> notes;

  int iterations = 0;  ///< Or time steps. Those before a restart included.
  int restarted_at = 0;
  std::string stopped;  ///< Why the run ended early, if it did: "on SIGTERM".
  bool is_kill_imminent = false;
  GlobalId pressure_iterations = 0;
  FlowProgress last;
  double max_cell_peclet = 0;
  bool is_at_rest = false;  ///< At its end, so that it has no speed to scale forces by.
  std::vector<PatchFigures> patches;
  std::vector<std::vector<ScalarOnPatch>> patch_scalars;  ///< By scalar, then by patch.
  std::vector<PatchMetrics> patch_metrics;                ///< Set after the last step.
  DriveFigures drive;
  double window_start = 0;                  ///< Of `forces_in_time`.
  std::vector<ForceInTime> forces_in_time;  ///< By patch, on the root. Empty in a steady run.

  PhaseSeconds seconds;
  GlobalId peak_memory_bytes = 0;
  std::vector<KernelProfile> kernels;
  bool shows_kernel_timings = false;  ///< In the terminal and the report.
  RankFigures by_rank;

  const char* step_name() const { return setup.time ? "step" : "iteration"; }
  bool converged() const { return last.status == FlowStatus::converged; }
  bool diverged() const { return last.status == FlowStatus::diverged; }
};

const char* name_of(Backend backend);

/// Writes summary.json. Collective.
void write_summary(const ResultFolder& folder, const RunSummary& summary);

}  // namespace taiflow
