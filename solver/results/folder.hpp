#pragma once

#include <functional>
#include <string>

#include "manycore/ranks/communicator.hpp"
#include "solver/results/files.hpp"

namespace taiflow {

constexpr const char* solution_file = "solution.xdmf";
constexpr const char* solution_data_file = "solution.h5";
constexpr const char* history_file = "history.csv";
constexpr const char* summary_file = "summary.json";
constexpr const char* checkpoint_file = "checkpoint.h5";

/// A folder in which a file appears whole or not at all. Every member but the accessors is
/// collective.
class ResultFolder {
 public:
  /// Makes the folder, and throws an InputError if it cannot be written to.
  ResultFolder(std::string path, const Communicator& ranks);

  const Communicator& ranks() const { return ranks_; }
  const std::string& path() const { return path_; }
  std::string path_of(const std::string& file) const { return path_ + "/" + file; }

  /// Only the root calls `text`.
  void write_text(const std::string& file, const std::function<std::string()>& text) const;
  /// All ranks call `write` with the path of a draft, which then takes the file's place.
  void write_together(const std::string& file,
                      const std::function<void(const std::string&)>& write) const;

 private:
  std::string path_;
  Communicator ranks_;
};

/// `collectively`, for work that only the root does.
void on_root(const Communicator& ranks, const std::function<void()>& work);

}  // namespace taiflow
