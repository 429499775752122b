#pragma once

#include <map>
#include <string>

#include "solver/flow/state.hpp"
#include "solver/results/run_folder.hpp"
#include "solver/results/solution.hpp"

namespace taiflow {

/// All that a run needs to go on.
struct Checkpoint {
  GlobalId steps = 0;  ///< Iterations, cycles or time steps.
  FlowState state;
  std::map<std::string, std::string> texts;  ///< Such as the history. Only the root's count.
};

/// Replaces the folder's checkpoint, once the new one has been read back. `is_urgent` puts a low
/// latency before the root's memory. Collective.
void write_checkpoint(RunFolder& folder, const SolutionLayout& layout, Checkpoint checkpoint,
                      bool is_urgent);

/// Throws an InputError if the file is damaged, or of another format or mesh than `layout`, which
/// messages call `mesh_name`. Collective.
Checkpoint read_checkpoint(const std::string& path, const SolutionLayout& layout,
                           const std::string& mesh_name, const Communicator& ranks);

/// The same for a solution.h5, which has all the fields of a steady flow, but no count of steps.
Checkpoint read_solution_as_checkpoint(const std::string& path, const SolutionLayout& layout,
                                       const std::string& mesh_name,
                                       const std::vector<std::string>& scalar_names,
                                       const Communicator& ranks);

}  // namespace taiflow
