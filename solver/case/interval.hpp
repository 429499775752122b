// Interval arithmetic. Each result contains the operation's values for all real arguments in the
// argument intervals, to within rounding. Arguments outside a function's domain are ignored.
#pragma once

#include <cmath>

namespace taiflow {

struct Interval {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
  double midpoint() const { return low + width() / 2; }
  bool is_point() const { return low == high; }
  bool contains(double value) const { return low <= value && value <= high; }
};

constexpr Interval real_line{-HUGE_VAL, HUGE_VAL};

/// The interval between `a` and `b`, in either order. It is `real_line` if either is NaN.
Interval make_interval(double a, double b);
/// The smallest interval that contains `a` and `b`.
Interval compute_hull(const Interval& a, const Interval& b);

Interval operator-(const Interval& a);
Interval operator+(const Interval& a, const Interval& b);
Interval operator-(const Interval& a, const Interval& b);
Interval operator*(const Interval& a, const Interval& b);
Interval operator/(const Interval& a, const Interval& b);

/// `function` must be monotonic on `domain`.
Interval enclose_monotonic(double (*function)(double), const Interval& a,
                           const Interval& domain = real_line);
Interval enclose_abs(const Interval& a);
Interval enclose_power(const Interval& base, const Interval& exponent);
Interval enclose_sin(const Interval& angle);
Interval enclose_cos(const Interval& angle);

}  // namespace taiflow
