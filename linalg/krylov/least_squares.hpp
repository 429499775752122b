#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "manycore/index.hpp"

namespace taiflow {

/// Minimises |norm e_1 - H y| for a Hessenberg matrix H that grows by columns, by Givens rotations.
class HessenbergLeastSquares {
 public:
  explicit HessenbergLeastSquares(double norm) : right_side_{norm} {}

  int columns() const { return count_of(triangle_); }
  double residual() const { return std::abs(right_side_.back()); }

  /// `column` runs down to the diagonal, and `below` follows. It is left out, and the answer is
  /// false, if it depends on the others to within `rounding`.
  bool add_column(std::vector<double> column, double below, double rounding) {
    double greatest = 0;
    for (int j = 0; j < columns(); ++j) {
      rotate(rotations_[j], column[j], column[j + 1]);
      greatest = std::fmax(greatest, std::abs(column[j]));
    }
    const double length = std::hypot(column.back(), below);
    if (length <= rounding * greatest) return false;
    rotations_.push_back({column.back() / length, below / length});
    column.back() = length;
    right_side_.push_back(0);
    rotate(rotations_.back(), right_side_[columns()], right_side_.back());
    triangle_.push_back(std::move(column));
    return true;
  }

  std::vector<double> solution() const {
    std::vector<double> y(right_side_.begin(), right_side_.end() - 1);
    for (int j = columns() - 1; j >= 0; --j) {
      y[j] /= triangle_[j][j];
      for (int i = 0; i < j; ++i) y[i] -= triangle_[j][i] * y[j];
    }
    return y;
  }

 private:
  struct Rotation {
    double cosine;
    double sine;
  };

  static void rotate(Rotation by, double& upper, double& lower) {
    const double turned_upper = by.cosine * upper + by.sine * lower;
    lower = by.cosine * lower - by.sine * upper;
    upper = turned_upper;
  }

  std::vector<std::vector<double>> triangle_;
  std::vector<Rotation> rotations_;
  std::vector<double> right_side_;
};

}  // namespace taiflow
