// Earlier runs lie in previous-1/, previous-2/ and so on, within a results folder. Each of those is
// a results folder itself. All of this is for one rank.
#pragma once

#include <string>
#include <vector>

namespace taiflow {

/// A run of up to so many seconds is quick, and so many of those are kept.
constexpr double longest_quick_run = 60;
constexpr int quick_runs_kept = 3;

/// The path after that with the highest number.
std::string next_earlier_folder(const std::string& folder);

/// Deletes what the quick runs wrote, but for the latest ones, and returns their folders. One that
/// is or holds the path `in_use` is kept for good.
std::vector<std::string> delete_old_quick_runs(const std::string& folder,
                                               const std::string& in_use);

}  // namespace taiflow
