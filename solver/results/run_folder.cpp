#include "solver/results/run_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "solver/results/earlier_runs.hpp"
#include "solver/results/folder_records.hpp"

namespace taiflow {
namespace {

constexpr const char* previous_folder = "previous/";

bool is_previous(const std::string& file) {
  return file.rfind(previous_folder, 0) == 0;
}

bool is_frame_or_probe(const std::string& file) {
  return file.rfind("series/", 0) == 0 || file.rfind("probes/", 0) == 0;
}

void flush_to_disk(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool flushed = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  if (descriptor >= 0) close(descriptor);
  if (!flushed) throw_write_failure(path);
}

std::string this_process() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("process {} on {}", getpid(), host.data());
}

}  // namespace

RunFolder::RunFolder(const std::string& path, const std::vector<std::string>& planned,
                     bool continues, const Communicator& ranks)
    : folder_(path, ranks), drafts_(folder_.path_of(drafts_folder), ranks) {
  on_root(ranks, [&] {
    lock();
    remove_drafts();
    own_ = read_file_list(folder_.path());
    const bool adopts = continues && !exists(path_of(list_file));
    for (const std::string& file : planned) {
      if (adopts && exists(path_of(file))) own_.insert(file);
    }
    // The names are only tried: a file that the user makes while the run goes on is theirs too.
    refuse_strangers(planned);
    write_file_list(folder_.path(), own_);
    std::set<std::string> folders;
    for (const std::string& file : planned) folders.insert(folder_above(path_of(file)));
    for (const std::string& inner : folders) make_writable_folder(inner);
  });
  is_locked_ = !ranks.any(!is_locked_);
}

RunFolder::~RunFolder() {
  if (lock_ < 0) return;
  remove_drafts();
  close(lock_);
}

/// The system lets go of the lock when the process ends, however it does.
void RunFolder::lock() {
  const std::string path = path_of(lock_file);
  lock_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) throw_write_failure(path);
  is_locked_ = flock(lock_, LOCK_EX | LOCK_NB) == 0;
  if (!is_locked_ && errno == EWOULDBLOCK) {
    close(lock_);
    refuse_folder_in_use(folder_.path());
  }
  const std::string holder = this_process() + "\n";
  if (pwrite(lock_, holder.data(), holder.size(), 0) < 0) throw_write_failure(path);
}

void RunFolder::refuse_strangers(const std::vector<std::string>& files) const {
  for (const std::string& file : files) {
    if (own_.count(file) == 0 && exists(path_of(file))) {
      throw InputError(
          fmt::format("{}: this run would replace that file, but no run in this folder wrote it. "
                      "Move it away, or choose another folder with --out.",
                      path_of(file)));
    }
  }
}

/// A file is listed before it is made, so that no kill leaves one unlisted.
void RunFolder::claim(const std::vector<std::string>& files) {
  refuse_strangers(files);
  std::ofstream list(path_of(list_file), std::ios::binary | std::ios::app);
  for (const std::string& file : files) {
    if (own_.insert(file).second) list << file << '\n';
  }
  if (!list.flush()) throw_write_failure(path_of(list_file));
}

void RunFolder::remove(const std::string& file) {
  remove_file(path(), file);
  own_.erase(file);
}

void RunFolder::remove_drafts() const {
  for (const std::string& file : files_below(path_of(drafts_folder)))
    unlink(drafts_.path_of(file).c_str());
}

/// Those that are in previous/ already have the better right: no run has succeeded since.
bool RunFolder::has_results_to_keep() const {
  return own_.count(solution_data_file) != 0 && published_.count(solution_data_file) == 0 &&
         own_.count(previous_folder + std::string(solution_data_file)) == 0;
}

void RunFolder::move_to_previous(const std::string& file) {
  claim({previous_folder + file});
  move_file(path_of(file), path_of(previous_folder + file));
}

bool RunFolder::has_checkpoint() const {
  return ranks().any(ranks().is_root() && exists(path_of(checkpoint_file)));
}

std::string RunFolder::spare_earlier_run() {
  std::string spared;
  on_root(ranks(), [&] {
    const bool has_checkpoint = exists(path_of(checkpoint_file));
    if (!has_checkpoint && std::none_of(own_.begin(), own_.end(), is_frame_or_probe)) return;
    spared = move_to_new_folder([](const std::string& file) { return !is_previous(file); });
    for (const char* file : {checkpoint_file, quick_mark_file}) {
      if (exists(path_of(file))) move_file(path_of(file), spared + "/" + file);
    }
  });
  ranks().broadcast(spared);
  return spared;
}

std::string RunFolder::spare(const Choice& is_chosen) {
  std::string spared;
  on_root(ranks(), [&] {
    if (std::any_of(own_.begin(), own_.end(), is_chosen)) spared = move_to_new_folder(is_chosen);
  });
  ranks().broadcast(spared);
  return spared;
}

std::string RunFolder::move_to_new_folder(const Choice& is_chosen) {
  std::set<std::string> chosen;
  std::copy_if(own_.begin(), own_.end(), std::inserter(chosen, chosen.end()), is_chosen);
  std::string spared = next_earlier_folder(path());
  make_writable_folder(folder_above(spared + "/" + list_file));
  write_file_list(spared, chosen);
  for (const std::string& file : chosen) {
    move_file(path_of(file), spared + "/" + file);
    remove(file);
  }
  write_file_list(path(), own_);
  return spared;
}

void RunFolder::set_results_aside() {
  on_root(ranks(), [&] {
    const bool keeps = has_results_to_keep();
    const std::set<std::string> earlier = own_;
    for (const std::string& file : earlier) {
      if (is_previous(file)) continue;
      // The history of these results may be there already, and then this is a later one.
      if (keeps && own_.count(previous_folder + file) == 0) move_to_previous(file);
      remove(file);
    }
    write_file_list(path(), own_);
  });
}

bool RunFolder::keep(const std::string& file) {
  if (own_.count(file) == 0) return false;
  published_.insert(file);
  unflushed_.insert(file);
  return true;
}

void RunFolder::publish(const std::string& file) {
  on_root(ranks(), [&] {
    claim({file});
    // The history that belongs to an earlier solution stays for as long as that does.
    const bool has_earlier = has_results_to_keep() && exists(path_of(file));
    if (file == history_file && has_earlier && own_.count(previous_folder + file) == 0) {
      move_to_previous(file);
    }
    move_file(drafts_.path_of(file), path_of(file));
    keep(file);
  });
}

void RunFolder::publish_checkpoint() {
  on_root(ranks(), [&] {
    for (const std::string& file : std::exchange(unflushed_, {})) {
      if (exists(path_of(file))) flush_to_disk(path_of(file));
      const bool grows = file.substr(file.rfind('.')) == ".csv";
      if (grows) unflushed_.insert(file);
    }
    flush_to_disk(drafts_.path_of(checkpoint_file));
    move_file(drafts_.path_of(checkpoint_file), path_of(checkpoint_file));
    flush_to_disk(path());
  });
}

void RunFolder::publish_results(bool succeeded) {
  on_root(ranks(), [&] {
    const bool keeps_earlier = !succeeded && has_results_to_keep();
    const std::vector<std::string> drafted = files_below(path_of(drafts_folder));
    std::vector<std::string> earlier;
    for (const std::string& file : own_) {
      if (published_.count(file) == 0 && (succeeded || !is_previous(file))) earlier.push_back(file);
    }
    claim(drafted);

    // There is no summary while files of two runs lie side by side.
    if (keeps_earlier) {
      if (exists(path_of(summary_file))) move_to_previous(summary_file);
      for (const std::string& file : earlier) {
        if (exists(path_of(file))) move_to_previous(file);
      }
    }
    unlink(path_of(summary_file).c_str());
    for (const std::string& file : drafted) {
      if (file != summary_file) move_file(drafts_.path_of(file), path_of(file));
      published_.insert(file);
    }
    for (const std::string& file : earlier) {
      if (published_.count(file) == 0) remove(file);
    }
    move_file(drafts_.path_of(summary_file), path_of(summary_file));
    write_file_list(folder_.path(), own_);
  });
}

}  // namespace taiflow
