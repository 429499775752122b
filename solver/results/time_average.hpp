#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "solver/flow/state.hpp"

namespace taiflow {

/// The mean in time of rows of numbers, and their root mean square about it, by the trapezoidal
/// rule. Welford's update keeps a small fluctuation on a large mean.
class TimeAverage {
 public:
  using Rows = std::function<std::vector<double>()>;

  /// Averages `rows()`, of `width` numbers each, after the time `from`. It goes on with the average
  /// that `state` holds, if that is of the same rows and from the same time.
  TimeAverage(Rows rows, int width, double from, double now, const FlowState& state);

  /// To be called after each step.
  void advance_to(double time);
  void add_to(FlowState& state);

  /// How long it has averaged.
  double span() const { return span_ + owed_; }
  std::vector<double> mean();
  std::vector<double> rms();

 private:
  void settle();

  Rows rows_;
  int width_;
  double from_;
  double time_;
  std::vector<double> latest_;
  bool has_latest_ = false;
  double owed_ = 0;  ///< The weight of `latest_` that is not yet in the sums.
  double span_ = 0;
  std::vector<double> mean_;
  std::vector<double> spread_;  ///< The integral of the squared deviation.
};

/// The `from` of the average that `state` holds, if it holds one.
std::optional<double> start_of_average(const FlowState& state);

}  // namespace taiflow
