// The file system, for one rank.
#pragma once

#include <string>
#include <vector>

namespace taiflow {

bool exists(const std::string& path);
/// Under any names. False if either is missing.
bool is_same_file(const std::string& a, const std::string& b);
/// Absolute and without links; or `path` itself, if nothing is there.
std::string real_path(const std::string& path);
std::string folder_above(const std::string& path);
/// Of the files and folders in a folder.
std::vector<std::string> names_in_folder(const std::string& folder);
/// Those in a folder and in the folders below it, by their paths from there.
std::vector<std::string> files_below(const std::string& folder);

/// Throws an InputError if it cannot.
void make_writable_folder(const std::string& path);
void write_file(const std::string& path, const std::string& text);
/// In one step, over any file at `to`. Makes the folders above that.
void move_file(const std::string& from, const std::string& to);
/// Removes `top`/`file`, and the folders within `top` that this empties.
void remove_file(const std::string& top, std::string file);
/// Says that `path` could not be written, with the reason that `errno` holds.
[[noreturn]] void throw_write_failure(const std::string& path);

}  // namespace taiflow
