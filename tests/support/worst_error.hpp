#pragma once

#include <cmath>
#include <limits>

namespace taiflow {

/// The largest difference between results and their references. Not a number, if any is not.
class WorstError {
 public:
  void compare(double result, double reference) {
    const double error = std::abs(result - reference);
    if (error > worst_ || std::isnan(error)) worst_ = error;
  }

  double value() const { return worst_; }

  /// In roundings of a number of type T near 1.
  template <class T>
  double roundings() const {
    return worst_ / std::numeric_limits<T>::epsilon();
  }

 private:
  double worst_ = 0;
};

}  // namespace taiflow
