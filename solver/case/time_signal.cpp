#include "solver/case/time_signal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace taiflow {
namespace {

/// Enclosures do not shrink where terms cancel, as in `abs(t) > t`. After this many, a search goes
/// on with the values at the ends of its intervals. Locating one event takes about 100.
constexpr int max_search_enclosures = 2000;
/// Bounds the survey of a signal that has thousands of periods, whose samples then suffice.
constexpr std::size_t max_survey_intervals = 20000;

constexpr double step_accuracy = 0.02;      ///< Relative.
constexpr double extremum_accuracy = 0.01;  ///< Relative to the signal's range.
constexpr double area_accuracy = 0.05;      ///< Relative.

enum class SearchVerdict { excluded, undecided, found };

/// Bisects `span` until `classify` finds a subinterval, and returns the earliest such.
template <class Classify>
std::optional<Interval> find_first_interval(const Interval& span, const Classify& classify) {
  const SearchVerdict verdict = classify(span);
  if (verdict == SearchVerdict::found) return span;
  if (verdict == SearchVerdict::excluded) return std::nullopt;
  const auto earlier = find_first_interval({span.low, span.midpoint()}, classify);
  return earlier ? earlier : find_first_interval({span.midpoint(), span.high}, classify);
}

/// A partition of a time span, from which the interval of the highest priority is removed first.
class IntervalQueue {
 public:
  struct Entry {
    double priority;
    Interval span;

    bool operator<(const Entry& other) const { return priority < other.priority; }
  };

  const std::vector<Entry>& get_entries() const { return heap_; }

  void push(double priority, const Interval& span) {
    heap_.push_back({priority, span});
    std::push_heap(heap_.begin(), heap_.end());
  }

  Entry pop() {
    std::pop_heap(heap_.begin(), heap_.end());
    const Entry entry = heap_.back();
    heap_.pop_back();
    return entry;
  }

 private:
  std::vector<Entry> heap_;
};

}  // namespace

bool TimeSignal::changes_branch(const Interval& span) const {
  return enclose({span.low, span.low}).branch_hash != enclose({span.high, span.high}).branch_hash;
}

std::optional<double> TimeSignal::find_event(const Interval& span) const {
  if (span.width() <= 0) return std::nullopt;
  // The intervals overlap, since a kink at a common end would be inside neither.
  const double min_width = resolution_ / 8;
  const Interval overlap{-min_width, min_width};
  int enclosure_count = 0;
  auto found = find_first_interval(span, [&](const Interval& part) {
    const bool may_switch = ++enclosure_count > max_search_enclosures
                                ? changes_branch(part)
                                : enclose(part + overlap).may_switch;
    if (!may_switch) return SearchVerdict::excluded;
    if (part.width() > min_width) return SearchVerdict::undecided;
    return changes_branch(part) ? SearchVerdict::found : SearchVerdict::excluded;
  });
  if (!found) return std::nullopt;
  // These reach the last bit, so that the time does not depend on `span`.
  constexpr int final_bisections = 32;
  for (int i = 0; i < final_bisections; ++i) {
    const double midpoint = found->midpoint();
    if (midpoint == found->low || midpoint == found->high) break;
    (changes_branch({found->low, midpoint}) ? found->high : found->low) = midpoint;
  }
  // Of the two neighbouring numbers, the one with fewer digits is the one that the formula names.
  const auto count_digits = [](double time) { return fmt::formatted_size("{}", time); };
  return count_digits(found->high) < count_digits(found->low) ? found->high : found->low;
}

double TimeSignal::find_max_step(const Interval& span, double max_change, double max_area) const {
  if (span.width() <= 0) return HUGE_VAL;
  const double start_value = evaluate(span.low);
  if (!std::isfinite(start_value)) return HUGE_VAL;
  int enclosure_count = 0;
  const auto found = find_first_interval(span, [&](const Interval& part) {
    const double step = part.high - span.low, limit = std::min(max_change, max_area / step);
    const Interval band{start_value - limit, start_value + limit};
    const bool is_resolved = part.width() <= resolution_;
    if (!band.contains(evaluate(part.high))) {
      return is_resolved || part.width() <= step_accuracy * step ? SearchVerdict::found
                                                                 : SearchVerdict::undecided;
    }
    if (is_resolved || ++enclosure_count > max_search_enclosures) return SearchVerdict::excluded;
    const Interval range = enclose(part).range;
    return band.contains(range.low) && band.contains(range.high) ? SearchVerdict::excluded
                                                                 : SearchVerdict::undecided;
  });
  return found ? found->high - span.low : HUGE_VAL;
}

/// By branch and bound.
void TimeSignal::find_extrema(const Interval& span, SignalSurvey& result) const {
  Interval& range = result.range;
  const auto sample_at = [&](double time) {
    const double value = evaluate(time);
    if (!std::isfinite(value)) return;
    if (value < range.low) result.time_of_minimum = time;
    if (value > range.high) result.time_of_maximum = time;
    range = compute_hull(range, {value, value});
  };
  sample_at(span.low);
  sample_at(span.high);
  for (const double sign : {1, -1}) {
    IntervalQueue queue;
    queue.push(HUGE_VAL, span);
    for (std::size_t i = 0; i < max_survey_intervals && !queue.get_entries().empty(); ++i) {
      const auto [bound, part] = queue.pop();
      const double excess = bound - (sign > 0 ? range.high : -range.low);
      if (excess <= extremum_accuracy * range.width()) break;
      const double midpoint = part.midpoint();
      sample_at(midpoint);
      if (part.width() <= resolution_) continue;
      for (const Interval& half : {Interval{part.low, midpoint}, Interval{midpoint, part.high}}) {
        const Interval values = enclose(half).range;
        queue.push(sign > 0 ? values.high : -values.low, half);
      }
    }
  }
}

/// By the trapezoidal rule, on intervals that are bisected where the area is least certain.
void TimeSignal::compute_integrals(const Interval& span, SignalSurvey& result) const {
  const Interval& range = result.range;
  const auto clamp_value = [&](double value) { return std::clamp(value, range.low, range.high); };
  const auto compute_end_values = [&](const Interval& part) {
    return std::make_pair(clamp_value(evaluate(part.low)), clamp_value(evaluate(part.high)));
  };
  const auto compute_area = [&](const Interval& part) {
    const auto [first, last] = compute_end_values(part);
    return part.width() * ((first + last) / 2 - range.low);
  };
  IntervalQueue queue;
  double area = 0, uncertainty = 0;
  const auto add_interval = [&](const Interval& part) {
    const Interval values = enclose(part).range;
    const double bound = part.width() * (clamp_value(values.high) - clamp_value(values.low));
    queue.push(bound, part);
    uncertainty += bound;
    area += compute_area(part);
  };
  for (add_interval(span);;) {
    result.pulse_area = std::min(area, span.width() * range.width() - area);
    if (uncertainty <= area_accuracy * result.pulse_area) break;
    if (queue.get_entries().size() == max_survey_intervals) break;
    if (queue.get_entries().front().span.width() <= resolution_) break;
    const auto [bound, part] = queue.pop();
    uncertainty -= bound;
    area -= compute_area(part);
    add_interval({part.low, part.midpoint()});
    add_interval({part.midpoint(), part.high});
  }
  double rising = 0, falling = 0;
  for (const IntervalQueue::Entry& entry : queue.get_entries()) {
    const auto [first, last] = compute_end_values(entry.span);
    result.magnitude_integral += entry.span.width() * (std::abs(first) + std::abs(last)) / 2;
    if (enclose(entry.span).may_switch) continue;
    (last > first ? rising : falling) += std::sqrt(entry.span.width() * std::abs(last - first));
  }
  result.root_slope_integral = std::max(rising, falling);
}

SignalSurvey TimeSignal::survey(const Interval& span) const {
  SignalSurvey result;
  find_extrema(span, result);
  if (result.range.width() >= 0) compute_integrals(span, result);
  return result;
}

}  // namespace taiflow
