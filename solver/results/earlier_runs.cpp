#include "solver/results/earlier_runs.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <set>

#include "solver/results/folder.hpp"
#include "solver/results/folder_records.hpp"

namespace taiflow {
namespace {

constexpr const char* earlier_stem = "previous-";

std::string earlier_folder(const std::string& folder, long number) {
  return fmt::format("{}/{}{}", folder, earlier_stem, number);
}

/// The latest first.
std::set<long, std::greater<>> earlier_numbers(const std::string& folder) {
  constexpr long greatest = 1'000'000'000;
  std::set<long, std::greater<>> numbers;
  for (const std::string& name : names_in_folder(folder)) {
    if (name.rfind(earlier_stem, 0) != 0) continue;
    const long number = std::strtol(name.c_str() + std::strlen(earlier_stem), nullptr, 10);
    if (number < greatest && name == earlier_stem + std::to_string(number)) numbers.insert(number);
  }
  return numbers;
}

void delete_run(const std::string& folder, const std::string& name) {
  for (const std::string& file : read_file_list(folder + "/" + name))
    remove_file(folder, name + "/" + file);
  for (const char* file : {checkpoint_file, list_file, quick_mark_file})
    remove_file(folder, name + "/" + file);
}

}  // namespace

std::string next_earlier_folder(const std::string& folder) {
  const auto numbers = earlier_numbers(folder);
  return earlier_folder(folder, numbers.empty() ? 1 : *numbers.begin() + 1);
}

std::vector<std::string> delete_old_quick_runs(const std::string& folder,
                                               const std::string& in_use) {
  std::vector<std::string> deleted;
  int quick_runs = 0;
  for (const long number : earlier_numbers(folder)) {
    const std::string earlier = earlier_folder(folder, number);
    // A lock shows that a later command has worked in there.
    if (!is_marked_as_quick(earlier) || exists(earlier + "/" + lock_file)) continue;
    if (is_same_file(earlier, in_use) || is_same_file(earlier, folder_above(in_use))) {
      remove_file(earlier, quick_mark_file);
    } else if (++quick_runs > quick_runs_kept) {
      delete_run(folder, earlier.substr(folder.size() + 1));
      deleted.push_back(earlier);
    }
  }
  return deleted;
}

}  // namespace taiflow
