#pragma once

#include <string>
#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "solver/results/summary.hpp"

namespace taiflow {

/// Writes to standard output at once, on the root only.
void print_once(const Communicator& ranks, const std::string& text);

/// As one word for the shell.
std::string shell_word(const std::string& text);

std::string notes_text(const std::vector<std::string>& notes);
/// What is about to be solved, and how.
std::string setup_text(const RunSummary& run);

/// Shows a run's steps as plain lines, which suit a terminal and a log file alike. They thin out as
/// the run goes on, but a slow run is never silent for long.
class ProgressTable {
 public:
  /// Of `run`, which must outlive it.
  ProgressTable(const RunSummary& run, const Communicator& ranks);
  void add_row(bool is_last);

 private:
  const RunSummary& run_;
  Communicator ranks_;
  double last_shown_ = 0;
};

}  // namespace taiflow
