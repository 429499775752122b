#include "solver/results/files.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "manycore/ranks/failure.hpp"

namespace taiflow {
namespace {

bool make_folder(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (mkdir(path.substr(0, end).c_str(), 0777) != 0 && errno != EEXIST) return false;
  }
  return true;
}

/// A link to one is none.
bool is_folder(const std::string& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode);
}

}  // namespace

bool exists(const std::string& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0;
}

bool is_same_file(const std::string& a, const std::string& b) {
  struct stat first{};
  struct stat second{};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  return realpath(path.c_str(), real.data()) == nullptr ? path : real.data();
}

std::string folder_above(const std::string& path) {
  return path.substr(0, path.rfind('/'));
}

std::vector<std::string> names_in_folder(const std::string& folder) {
  std::vector<std::string> names;
  DIR* const listing = opendir(folder.c_str());
  if (listing == nullptr) return names;
  while (const dirent* entry = readdir(listing)) {
    const std::string name = entry->d_name;
    if (name != "." && name != "..") names.push_back(name);
  }
  closedir(listing);
  return names;
}

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  for (const std::string& name : names_in_folder(folder)) {
    if (!is_folder(folder + "/" + name)) {
      files.push_back(name);
      continue;
    }
    for (const std::string& file : files_below(folder + "/" + name))
      files.push_back(name + "/" + file);
  }
  return files;
}

void make_writable_folder(const std::string& path) {
  std::string trial = path + "/.trialXXXXXX";
  const int descriptor = make_folder(path) ? mkstemp(trial.data()) : -1;
  if (descriptor < 0) {
    throw InputError(
        fmt::format("{}: cannot write results here: {}. Choose another folder with --out.", path,
                    std::strerror(errno)));
  }
  close(descriptor);
  unlink(trial.c_str());
}

void write_file(const std::string& path, const std::string& text) {
  std::ofstream stream(path, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream) throw_write_failure(path);
}

void move_file(const std::string& from, const std::string& to) {
  if (!make_folder(folder_above(to)) || std::rename(from.c_str(), to.c_str()) != 0) {
    throw_write_failure(to);
  }
}

void remove_file(const std::string& top, std::string file) {
  unlink((top + "/" + file).c_str());
  while (file.find('/') != std::string::npos) {
    file = folder_above(file);
    rmdir((top + "/" + file).c_str());
  }
}

void throw_write_failure(const std::string& path) {
  throw Failure(fmt::format("{}: cannot write this file: {}.", path, std::strerror(errno)));
}

}  // namespace taiflow
