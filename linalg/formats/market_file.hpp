#pragma once

#include <string>
#include <vector>

#include "linalg/formats/entries.hpp"

namespace taiflow {

/// Reads one Matrix Market file on one rank. Whatever is amiss is an InputError that names the
/// line.
class MarketFile {
 public:
  /// Reads as far as the sizes.
  explicit MarketFile(std::string path);

  GlobalId rows() const { return rows_; }
  GlobalId columns() const { return columns_; }
  /// The most entries that there can be, with their mirror images.
  GlobalId most_entries() const { return listed_ * (mirror_ != 0 ? 2 : 1); }
  /// All of them, counted from zero, with those that symmetry implies.
  Entries read_entries();
  [[noreturn]] void refuse(const std::string& fault) const;

 private:
  void load();
  void read_banner();
  void read_sizes();
  bool find_content();
  void skip_blanks();
  std::string word();
  GlobalId whole_number(const char* what, GlobalId least, GlobalId most);
  double real_number();
  void end_line();

  std::string path_;
  std::string text_;
  char* at_ = nullptr;
  GlobalId line_ = 1;
  bool is_array_ = false;
  bool is_pattern_ = false;
  int mirror_ = 0;  // The factor of each entry's image across the diagonal.
  GlobalId rows_ = 0;
  GlobalId columns_ = 0;
  GlobalId listed_ = 0;
};

}  // namespace taiflow
