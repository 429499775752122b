#pragma once

#include <string>

#include "solver/results/checkpoint.hpp"
#include "solver/results/summary.hpp"
#include "solver/run/run.hpp"

namespace taiflow {

/// What lets a run outlast its process: its folder and its checkpoint. Every member but the
/// accessors is collective.
class RunRecord {
 public:
  /// Takes the folder, and changes no result in it.
  RunRecord(const RunRequest& request, const Case& setup, const Communicator& ranks);

  /// Reads what the run starts from: a checkpoint, other results, or nothing. It sets the count of
  /// steps and the time in `run`, and adds to its notes.
  Checkpoint load(LoadedMesh loaded, RunSummary& run);
  /// Sets aside what an earlier run has left, and this one would overwrite.
  void make_room(RunSummary& run);
  void save(const RunSummary& run, Checkpoint checkpoint);
  /// Puts the drafted results in their places.
  void publish_results(const RunSummary& run);

  RunFolder& folder() { return folder_; }
  const SolutionLayout& layout() const { return layout_; }
  /// Whether a checkpoint of this run exists, which would be stale unless it is saved again.
  bool has_checkpoint() const { return has_checkpoint_; }

 private:
  Checkpoint load_checkpoint(RunSummary& run);
  /// Whether the run goes on from the checkpoint in its own folder, and so will replace it.
  bool continues_here() const;

  std::string resumed_;  ///< The file to restart from, or empty.
  bool has_checkpoint_;
  RunFolder folder_;
  SolutionLayout layout_;
};

}  // namespace taiflow
