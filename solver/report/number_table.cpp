#include "solver/report/number_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "solver/results/csv.hpp"

namespace taiflow {

NumberTable::NumberTable(const std::string& path,
                         const std::function<bool(const std::string&)>& wanted) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  if (!std::getline(file, line)) return;
  std::vector<bool> is_kept;
  for (const std::string& name : csv_fields(line)) {
    is_kept.push_back(!wanted || wanted(name));
    if (is_kept.back()) names_.push_back(name);
  }
  columns_.resize(names_.size());
  while (std::getline(file, line) && !file.eof()) {
    const char* field = line.c_str();
    auto column = columns_.begin();
    for (std::size_t k = 0; column != columns_.end(); ++k) {
      if (is_kept[k]) {
        char* end = nullptr;
        const double value = std::strtod(field, &end);
        (column++)->push_back(end == field ? NAN : value);
      }
      const char* const comma = std::strchr(field, ',');
      field = comma == nullptr ? "" : comma + 1;
    }
  }
}

const std::vector<double>& NumberTable::operator[](const std::string& name) const {
  static const std::vector<double> none;
  const auto found = std::find(names_.begin(), names_.end(), name);
  return found == names_.end() ? none : columns_[found - names_.begin()];
}

void NumberTable::add(const std::string& name, const std::vector<double>& values) {
  names_.push_back(name);
  columns_.push_back(values);
}

Curve NumberTable::curve(const std::string& x, const std::string& y, const std::string& name,
                         Curve::Style style) const {
  constexpr std::size_t stretches = 330;  // One for each pixel across a plot.
  const std::vector<double>&xs = (*this)[x], &ys = (*this)[y];
  const std::size_t rows = std::min(xs.size(), ys.size());
  const std::size_t length = rows / stretches + 1;
  Curve curve{name, {}, rows == 1 && style == Curve::line ? Curve::marked : style};
  std::vector<std::size_t> kept;
  for (std::size_t first = 0; first < rows; first += length) {
    const double* start = &ys[first];
    const auto [low, high] = std::minmax_element(start, start + std::min(length, rows - first));
    kept.push_back(std::min(low, high) - ys.data());
    kept.push_back(std::max(low, high) - ys.data());
  }
  if (rows > 0) kept.push_back(rows - 1);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  for (const std::size_t row : kept) curve.points.push_back({xs[row], ys[row]});
  return curve;
}

}  // namespace taiflow
