#include "solver/results/folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "manycore/ranks/failure.hpp"

namespace taiflow {

void on_root(const Communicator& ranks, const std::function<void()>& work) {
  collectively(ranks, [&] {
    if (ranks.is_root()) work();
  });
}

ResultFolder::ResultFolder(std::string path, const Communicator& ranks)
    : path_(std::move(path)), ranks_(ranks) {
  while (path_.size() > 1 && path_.back() == '/') path_.pop_back();
  on_root(ranks_, [&] { make_writable_folder(path_); });
  collectively(ranks_, [&] {
    if (access(path_.c_str(), W_OK) == 0) return;
    throw InputError(
        fmt::format("{}: rank {} cannot write results here: {}. Choose a folder that all nodes "
                    "share with --out.",
                    path_, ranks_.rank(), std::strerror(errno)));
  });
}

void ResultFolder::write_text(const std::string& file,
                              const std::function<std::string()>& text) const {
  write_together(
      file, [&](const std::string& draft) { on_root(ranks_, [&] { write_file(draft, text()); }); });
}

void ResultFolder::write_together(const std::string& file,
                                  const std::function<void(const std::string&)>& write) const {
  const std::string draft = path_of(file.substr(file.rfind('/') + 1)) + ".part";
  try {
    write(draft);
  } catch (const Failure&) {
    if (ranks_.is_root()) unlink(draft.c_str());
    throw;
  }
  on_root(ranks_, [&] { move_file(draft, path_of(file)); });
}

}  // namespace taiflow
