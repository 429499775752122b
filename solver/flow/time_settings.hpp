#pragma once

#include <cmath>
#include <optional>

namespace taiflow {

/// How to step through time, from 0 to `end`, in seconds.
struct TimeSettings {
  double end = 0;
  std::optional<double> step;  ///< If unset, each step follows `tolerance` and `courant`.
  double courant = 1;          ///< Of the worst cell.
  std::optional<double> max_step;
  /// The error that a step may leave in a field, over the field's change in that step.
  double tolerance = 0.004;
  /// Between the frames of the time series. Steps that are not fixed land on its multiples.
  std::optional<double> write_every;
  std::optional<double> average_from;
  double reduction = 0.02;  ///< Of the residual of its first guess, by each step.

  /// Times that are closer than this count as one. It is 450 roundings of `end`.
  double get_resolution() const { return 1e-13 * end; }
  /// The relative error allowed in the sum of an inflow times the step. That sum is of first order
  /// and the steps are of second, so with the square root all steps scale alike with `tolerance`.
  double get_dose_tolerance() const { return 0.1 * std::sqrt(tolerance); }
};

}  // namespace taiflow
