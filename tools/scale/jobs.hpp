#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/scale/study.hpp"

namespace taiflow {

/// How the runs of a study are started. The launcher and the job options are the user's own words
/// for the shell or the scheduler; all else is quoted.
struct Launch {
  std::string launcher;   ///< With {ranks}, and perhaps {threads}. Empty for the usual one.
  std::string scheduler;  ///< Empty to run at once.
  std::vector<std::string> job_options;
  /// For a number of ranks: the program and its arguments, but for --out.
  std::function<std::vector<std::string>(int)> command;
};

std::vector<std::string> scheduler_names();

/// Throws an InputError if the launcher or an option cannot be used.
void check_launch(const Launch& launch);

/// Runs every point once, then every point again, so that a slow spell of the machine does not fall
/// on one alone. A point that fails is not repeated; the result says why the first such failed.
std::string run_study(const Study& study, const Launch& launch, const ResultFolder& folder);

/// Writes a job script for each point, and submit.sh, whose path it returns.
std::string write_jobs(const Study& study, const Launch& launch, const ResultFolder& folder);

/// Runs submit.sh.
void submit_jobs(const std::string& script);

}  // namespace taiflow
