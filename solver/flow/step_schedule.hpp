// The limits on time steps that are known in advance. Times are in seconds.
#pragma once

#include <memory>
#include <optional>

#include "solver/flow/problem_in_time.hpp"
#include "solver/flow/time_settings.hpp"

namespace taiflow {

/// The limits on a step from `start`.
struct StepWindow {
  double start = 0;
  double stop = 0;           ///< The next frame or event, or the end. A step must end there.
  double max_step = 0;       ///< By `TimeSettings::max_step` and by the prescribed values.
  double time_to_event = 0;  ///< Infinite if the next event is several steps away.
  bool is_between_sampled_events = false;

  /// The end of the first of the fewest equal steps to `stop` that are within `step` and
  /// `max_step`.
  double find_step_end(double step) const;
};

class StepSchedule {
 public:
  /// `timeline` may be null.
  StepSchedule(const TimeSettings& settings, std::shared_ptr<const InputTimeline> timeline);

  /// The event at `time`, to within the rounding of the steps.
  std::optional<InputEvent> find_event_at(double time) const;
  /// The time at which a step that ends at `time` takes its prescribed values: just before an event
  /// that it ends on, so that they are those of its own side of a jump.
  double find_evaluation_time(double time) const;
  StepWindow find_window(double start) const;

 private:
  double find_next_frame(double time) const;

  TimeSettings settings_;
  std::shared_ptr<const InputTimeline> timeline_;
};

}  // namespace taiflow
