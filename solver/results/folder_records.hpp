// What runs note about a results folder, in its .taiflow/. All of it is for one rank.
#pragma once

#include <set>
#include <string>

namespace taiflow {

constexpr const char* lock_file = ".taiflow/lock";
constexpr const char* list_file = ".taiflow/files";
constexpr const char* drafts_folder = ".taiflow/drafts";
constexpr const char* quick_mark_file = ".taiflow/quick";

/// The files that runs have written into `folder`, but for checkpoints, and that are still there.
std::set<std::string> read_file_list(const std::string& folder);
void write_file_list(const std::string& folder, const std::set<std::string>& files);

/// Throws an InputError if a run holds the folder's lock.
void refuse_if_in_use(const std::string& folder);
[[noreturn]] void refuse_folder_in_use(const std::string& folder);

/// Notes that the results in `folder` took little time to make.
void mark_as_quick(const std::string& folder);
/// The mark lapses if the checkpoint is replaced, or if the folder is copied.
bool is_marked_as_quick(const std::string& folder);

}  // namespace taiflow
