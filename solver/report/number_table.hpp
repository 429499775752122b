#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/report/plot.hpp"

namespace taiflow {

/// Columns of a CSV file that a run wrote. Unlike a user's table, it may be long or hold NaNs.
class NumberTable {
 public:
  /// Keeps the columns whose names are `wanted`. A missing file has none. A last line that is cut
  /// short is left out.
  explicit NumberTable(const std::string& path,
                       const std::function<bool(const std::string&)>& wanted = {});

  const std::vector<std::string>& names() const { return names_; }
  bool has(const std::string& name) const { return !(*this)[name].empty(); }
  /// Empty if there is no such column.
  const std::vector<double>& operator[](const std::string& name) const;
  void add(const std::string& name, const std::vector<double>& values);

  /// Column `y` over column `x`. Of a long one it keeps the extremes of each stretch of rows.
  Curve curve(const std::string& x, const std::string& y, const std::string& name,
              Curve::Style style = Curve::line) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<double>> columns_;
};

}  // namespace taiflow
