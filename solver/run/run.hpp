#pragma once

#include <string>
#include <vector>

#include "manycore/ranks/failure.hpp"

namespace taiflow {

struct RunRequest {
  std::string case_path;
  std::string out;                     ///< Empty for results/ beside the case file.
  std::vector<std::string> overrides;  ///< Each KEY=VALUE.
  bool restart = false;                ///< From the checkpoint in `out`.
  std::string checkpoint;              ///< Another one to restart from, or empty.
  std::string systems_folder;  ///< Where the linear systems of a step go; empty for nowhere.
  int systems_step = 1;
  bool shows_kernel_timings = false;

  bool is_restart() const { return restart || !checkpoint.empty(); }
};

/// The run diverged, was stopped or ran out of iterations. What it had to show has been written.
class NotConverged : public Failure {
 public:
  using Failure::Failure;
};

/// Solves a case on the back end in use, reports on standard output and writes the results.
/// Collective.
void run_case(const RunRequest& request, const Communicator& ranks);

}  // namespace taiflow
