#include "solver/case/interval.hpp"

#include <algorithm>

namespace taiflow {
namespace {

/// An infinite bound stands for finite numbers, so its product with 0 is 0.
double multiply_bounds(double a, double b) {
  return a == 0 || b == 0 ? 0 : a * b;
}

/// `function` must be monotonic in each argument, so that its extrema are at the corners.
template <class Function>
Interval enclose_corners(Function function, const Interval& a, const Interval& b) {
  return compute_hull(make_interval(function(a.low, b.low), function(a.low, b.high)),
                      make_interval(function(a.high, b.low), function(a.high, b.high)));
}

/// `function` has the period 2 pi, its maximum of 1 at `peak_angle`, and its minimum pi later.
Interval enclose_sinusoid(double (*function)(double), double peak_angle, const Interval& angle) {
  if (!(angle.width() < 2 * M_PI)) return {-1, 1};
  const auto passes_angle = [&](double phase) {
    return std::floor((angle.low - phase) / (2 * M_PI)) !=
           std::floor((angle.high - phase) / (2 * M_PI));
  };
  const Interval ends = make_interval(function(angle.low), function(angle.high));
  return {passes_angle(peak_angle + M_PI) ? -1 : ends.low,
          passes_angle(peak_angle) ? 1 : ends.high};
}

}  // namespace

Interval make_interval(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return real_line;
  return {std::min(a, b), std::max(a, b)};
}

Interval compute_hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval operator-(const Interval& a) {
  return {-a.high, -a.low};
}

Interval operator+(const Interval& a, const Interval& b) {
  return make_interval(a.low + b.low, a.high + b.high);
}

Interval operator-(const Interval& a, const Interval& b) {
  return a + -b;
}

Interval operator*(const Interval& a, const Interval& b) {
  return enclose_corners(multiply_bounds, a, b);
}

Interval operator/(const Interval& a, const Interval& b) {
  if (b.contains(0) && !b.is_point()) return real_line;
  return enclose_corners([](double x, double y) { return x / y; }, a, b);
}

Interval enclose_monotonic(double (*function)(double), const Interval& a, const Interval& domain) {
  return make_interval(function(std::clamp(a.low, domain.low, domain.high)),
                       function(std::clamp(a.high, domain.low, domain.high)));
}

Interval enclose_abs(const Interval& a) {
  return {std::max({a.low, -a.high, 0.0}), std::max(a.high, -a.low)};
}

Interval enclose_power(const Interval& base, const Interval& exponent) {
  const auto power = [](double x, double y) { return std::pow(x, y); };
  if (!exponent.is_point() || exponent.low != std::floor(exponent.low)) {
    // A negative base has a real power only where the exponent is an integer, as in (-1)^rint(t).
    if (base.low < 0 && !exponent.is_point()) {
      const double max_magnitude = enclose_corners(power, enclose_abs(base), exponent).high;
      return {-max_magnitude, max_magnitude};
    }
    return enclose_corners(power, {std::max(base.low, 0.0), std::max(base.high, 0.0)}, exponent);
  }
  if (exponent.low < 0) return Interval{1, 1} / enclose_power(base, -exponent);
  const bool is_even = std::fmod(exponent.low, 2) == 0;
  return enclose_corners(power, is_even ? enclose_abs(base) : base, exponent);
}

Interval enclose_sin(const Interval& angle) {
  return enclose_sinusoid(std::sin, M_PI / 2, angle);
}

Interval enclose_cos(const Interval& angle) {
  return enclose_sinusoid(std::cos, 0, angle);
}

}  // namespace taiflow
