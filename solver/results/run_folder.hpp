#pragma once

#include <set>
#include <string>
#include <vector>

#include "solver/results/folder.hpp"

namespace taiflow {

/// The folder of a run, which no other run can have while this lives. Files are written as drafts,
/// and then take their places by renaming. It lists the files that runs have written, and replaces
/// or removes no other. Every member but the accessors is collective.
class RunFolder {
 public:
  /// `planned` are the files that the run will write. Throws an InputError if the folder cannot be
  /// written to, is in use, or has a stranger's file under one of those names. If the run
  /// `continues` one here, and the folder was copied without its list, they count as that run's.
  RunFolder(const std::string& path, const std::vector<std::string>& planned, bool continues,
            const Communicator& ranks);
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  using Choice = std::function<bool(const std::string& file)>;

  const Communicator& ranks() const { return folder_.ranks(); }
  const std::string& path() const { return folder_.path(); }
  std::string path_of(const std::string& file) const { return folder_.path_of(file); }
  const ResultFolder& drafts() const { return drafts_; }
  /// False on a file system that has no locks.
  bool is_locked() const { return is_locked_; }

  /// If the folder has a checkpoint, frames or probes, moves them and the results that go with them
  /// to a new numbered folder. Returns that folder's path, or nothing.
  std::string spare_earlier_run();
  /// The same for the files of runs that the root finds `is_chosen`.
  std::string spare(const Choice& is_chosen);
  /// Whether it has one now. After `spare_earlier_run`, that is this run's.
  bool has_checkpoint() const;
  /// Moves the earlier results to previous/, for a run that will replace them as it goes. A
  /// solution that is there already does not give way.
  void set_results_aside();
  /// Makes an earlier run's file one of this run's results, if it is there. For the root alone.
  bool keep(const std::string& file);
  /// Puts a draft in its place now, and makes it one of this run's results.
  void publish(const std::string& file);
  /// Returns once the drafted checkpoint has its place, and would outlast a cut of power, as
  /// would all that was published before it.
  void publish_checkpoint();
  /// Publishes every draft, the summary last, and removes the results of earlier runs. But a run
  /// that has not `succeeded` keeps one earlier set of results, in previous/.
  void publish_results(bool succeeded);

 private:
  void lock();
  void refuse_strangers(const std::vector<std::string>& files) const;
  void claim(const std::vector<std::string>& files);
  std::string move_to_new_folder(const Choice& is_chosen);
  bool has_results_to_keep() const;
  void move_to_previous(const std::string& file);
  void remove(const std::string& file);
  void remove_drafts() const;

  ResultFolder folder_;
  ResultFolder drafts_;
  bool is_locked_ = true;
  // The rest is the root's alone.
  int lock_ = -1;
  std::set<std::string> own_;        ///< Of any run.
  std::set<std::string> published_;  ///< By this run.
  std::set<std::string> unflushed_;  ///< Of those.
};

}  // namespace taiflow
