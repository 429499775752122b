#pragma once

#include <memory>
#include <optional>

#include "solver/case/interval_formula.hpp"

namespace taiflow {

/// The extrema and integrals of a signal g(t) over a time span.
struct SignalSurvey {
  Interval range{HUGE_VAL, -HUGE_VAL};
  double time_of_minimum = 0;
  double time_of_maximum = 0;
  double magnitude_integral = 0;  ///< Of |g|.
  /// The smaller of the areas between g and its minimum and between g and its maximum.
  double pulse_area = 0;
  /// The integral of sqrt|dg/dt| where g rises smoothly or, if greater, where it falls smoothly.
  double root_slope_integral = 0;
};

/// A formula as a function of time alone. Times closer than `resolution` are not distinguished.
class TimeSignal {
 public:
  TimeSignal(std::shared_ptr<const IntervalFormula> formula, const SpatialRegion& region,
             double resolution)
      : formula_(std::move(formula)), region_(region), resolution_(resolution) {}

  /// The first time in `span` at which the formula has a jump or a kink throughout the region.
  std::optional<double> find_event(const Interval& span) const;

  /// The longest step from `span.low` within which the signal changes by at most `max_change`, and
  /// by at most `max_area` over the step. It is infinite if all of `span` qualifies. The region
  /// must be a point.
  double find_max_step(const Interval& span, double max_change, double max_area) const;

  /// The region must be a point.
  SignalSurvey survey(const Interval& span) const;

 private:
  Enclosure enclose(const Interval& time) const { return formula_->enclose(region_, time); }
  double evaluate(double time) const { return enclose({time, time}).range.low; }
  bool changes_branch(const Interval& span) const;
  void find_extrema(const Interval& span, SignalSurvey& result) const;
  void compute_integrals(const Interval& span, SignalSurvey& result) const;

  std::shared_ptr<const IntervalFormula> formula_;
  SpatialRegion region_;
  double resolution_;
};

}  // namespace taiflow
