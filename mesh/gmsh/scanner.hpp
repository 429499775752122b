#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "manycore/index.hpp"

namespace taiflow {

/// Takes the numbers and lines of a Gmsh file in turn. Whatever is amiss is an InputError.
class GmshScanner {
 public:
  explicit GmshScanner(const std::string& path);

  /// Whether the numbers that follow are stored as bytes. A binary file has text in places too.
  void set_binary(bool is_binary) { is_binary_ = is_binary; }
  /// The next line that is not blank, without the space round it; empty at the end of the file.
  std::string line();
  void expect_line(const std::string& expected);
  void skip_past(const std::string& marker);

  /// What the format calls an int, a size_t and a double.
  int integer();
  GlobalId size() { return is_binary_ ? bytes<GlobalId>() : digits(); }
  double real();

  /// Refuses a number of items that the rest of the file has no room for.
  Index checked_count(GlobalId count) const;
  [[noreturn]] void refuse(const std::string& fault,
                           const std::string& remedy = "export the mesh again") const;

 private:
  template <class T>
  T bytes() {
    if (left() < sizeof(T)) refuse_number();
    T value;
    std::memcpy(&value, at_, sizeof value);
    at_ += sizeof value;
    return value;
  }
  GlobalId digits();
  void skip_space();
  std::size_t left() const { return end_ - at_; }
  [[noreturn]] void refuse_number() const;

  std::vector<char> content_;  ///< Ends with a zero, which stops every scan.
  const char* at_;
  const char* end_;
  bool is_binary_ = false;
};

}  // namespace taiflow
