#include "solver/results/folder_records.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "manycore/ranks/failure.hpp"
#include "solver/results/folder.hpp"

namespace taiflow {
namespace {

/// Renaming does not change it.
std::string identity_of_checkpoint(const std::string& folder) {
  struct stat facts{};
  if (stat((folder + "/" + checkpoint_file).c_str(), &facts) != 0) return "no checkpoint";
  return fmt::format("{} {} {}", facts.st_ino, facts.st_size, facts.st_mtime);
}

}  // namespace

std::set<std::string> read_file_list(const std::string& folder) {
  std::set<std::string> files;
  std::ifstream list(folder + "/" + list_file);
  for (std::string file; std::getline(list, file);) {
    const bool is_inside = ("/" + file).find("/../") == std::string::npos;
    if (!file.empty() && is_inside && exists(folder + "/" + file)) files.insert(file);
  }
  return files;
}

void write_file_list(const std::string& folder, const std::set<std::string>& files) {
  const std::string path = folder + "/" + list_file;
  write_file(path + ".part", fmt::format("{}\n", fmt::join(files, "\n")));
  move_file(path + ".part", path);
}

void refuse_if_in_use(const std::string& folder) {
  const std::string path = folder + "/" + lock_file;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  if (is_held) refuse_folder_in_use(folder);
}

void refuse_folder_in_use(const std::string& folder) {
  std::string holder;
  std::getline(std::ifstream(folder + "/" + lock_file), holder);
  throw InputError(fmt::format(
      "{}: another run ({}) is writing here. Wait for it, or choose another folder with --out.",
      folder, holder.empty() ? "just starting" : holder));
}

void mark_as_quick(const std::string& folder) {
  write_file(folder + "/" + quick_mark_file, identity_of_checkpoint(folder) + "\n");
}

bool is_marked_as_quick(const std::string& folder) {
  std::string mark;
  std::getline(std::ifstream(folder + "/" + quick_mark_file), mark);
  return mark == identity_of_checkpoint(folder);
}

}  // namespace taiflow
