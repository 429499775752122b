#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/results/summary.hpp"
#include "solver/results/tables.hpp"

namespace taiflow {

/// history.csv. All but its constructor is for the root alone.
class HistoryTable {
 public:
  /// Has the columns that suit `run`, which must outlive it. Goes on from `earlier`, the `text`
  /// that a checkpoint kept; a column that this lacks is nan there. Collective.
  HistoryTable(RunFolder& folder, const RunSummary& run, const std::string& earlier);

  /// Whether a row needs the figures of the boundaries. Any rank may ask.
  bool needs_patches() const { return needs_patches_; }
  /// Of the run as it stands.
  void add_row();
  const std::string& text() const { return text_; }

  /// Of each wall of a flow in time, after the time `from`; by patch.
  std::vector<ForceInTime> forces_in_time(double from) const;

 private:
  struct Column {
    std::string name;
    std::function<double()> value;
    const char* format = "{}";
  };

  std::vector<Column> choose_columns();
  std::string with_these_columns(const std::string& earlier) const;

  const RunSummary& run_;
  bool needs_patches_ = false;
  std::vector<Column> columns_;
  std::string text_;
  GrowingFile file_;
};

}  // namespace taiflow
