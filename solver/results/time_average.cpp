#include "solver/results/time_average.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace taiflow {
namespace {

// In a checkpoint.
constexpr const char* mean_name = "average: mean";
constexpr const char* spread_name = "average: spread";
constexpr const char* from_name = "average: from";
constexpr const char* span_name = "average: span";

}  // namespace

TimeAverage::TimeAverage(Rows rows, int width, double from, double now, const FlowState& state)
    : rows_(std::move(rows)), width_(width), from_(from), time_(now) {
  const auto stored = state.fields.find(mean_name);
  if (stored != state.fields.end() && stored->second.width == width &&
      start_of_average(state) == from) {
    mean_ = stored->second.values;
    spread_ = state.fields.at(spread_name).values;
    span_ = state.numbers.at(span_name);
  }
  advance_to(now);
}

void TimeAverage::advance_to(double time) {
  const double step = time - std::max(std::exchange(time_, time), from_);
  if (step < 0) return;
  // The part of a step that opens the window has only its end to go by.
  const double for_start = has_latest_ ? step / 2 : 0;
  owed_ += for_start;
  settle();
  latest_ = rows_();
  has_latest_ = true;
  owed_ = step - for_start;
}

void TimeAverage::settle() {
  const double weight = std::exchange(owed_, 0);
  if (weight == 0) return;
  span_ += weight;
  const double share = weight / span_;
  mean_.resize(latest_.size());
  spread_.resize(latest_.size());
  for (std::size_t i = 0; i < latest_.size(); ++i) {
    const double deviation = latest_[i] - mean_[i];
    mean_[i] += share * deviation;
    spread_[i] += weight * (1 - share) * deviation * deviation;
  }
}

void TimeAverage::add_to(FlowState& state) {
  settle();
  if (span_ == 0) return;
  state.fields[mean_name] = {width_, mean_};
  state.fields[spread_name] = {width_, spread_};
  state.numbers[from_name] = from_;
  state.numbers[span_name] = span_;
}

std::vector<double> TimeAverage::mean() {
  settle();
  return mean_;
}

std::vector<double> TimeAverage::rms() {
  settle();
  std::vector<double> rms = spread_;
  for (double& value : rms) value = std::sqrt(value / span_);
  return rms;
}

std::optional<double> start_of_average(const FlowState& state) {
  const auto from = state.numbers.find(from_name);
  if (from == state.numbers.end()) return std::nullopt;
  return from->second;
}

}  // namespace taiflow
