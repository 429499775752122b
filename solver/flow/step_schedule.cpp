#include "solver/flow/step_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace taiflow {
namespace {

/// Without `max_step`, so that a history has enough rows to plot.
constexpr double min_step_count = 100;
/// Of a step or of the interval between frames: a smaller difference in time is rounding.
constexpr double relative_rounding = 1e-6;
/// Events are searched for this many steps ahead, so that the steps before one can be equal.
constexpr double lookahead_step_count = 4;
/// In units of the resolution. A shorter step would be mostly rounding.
constexpr double min_input_step = 100;

}  // namespace

double StepWindow::find_step_end(double step) const {
  const double span = stop - start;
  const double step_count = std::ceil(span / std::min(step, max_step) - relative_rounding);
  return step_count <= 1 ? stop : start + span / step_count;
}

StepSchedule::StepSchedule(const TimeSettings& settings,
                           std::shared_ptr<const InputTimeline> timeline)
    : settings_(settings), timeline_(std::move(timeline)) {}

std::optional<InputEvent> StepSchedule::find_event_at(double time) const {
  if (!timeline_ || time == 0) return std::nullopt;
  const double margin =
      std::max(settings_.get_resolution(), relative_rounding * settings_.step.value_or(0));
  return timeline_->find_event(time - margin, time + margin);
}

double StepSchedule::find_evaluation_time(double time) const {
  const std::optional<InputEvent> event = find_event_at(time);
  return event ? event->time - settings_.get_resolution() : time;
}

/// Or the end, if that comes first.
double StepSchedule::find_next_frame(double time) const {
  if (!settings_.write_every) return settings_.end;
  const double interval = *settings_.write_every;
  const double frame = interval * (std::floor(time / interval + relative_rounding) + 1);
  return frame < settings_.end - relative_rounding * interval ? frame : settings_.end;
}

StepWindow StepSchedule::find_window(double start) const {
  const double end = settings_.end, resolution = settings_.get_resolution();
  StepWindow window{start, find_next_frame(start),
                    std::min(settings_.max_step.value_or(end / min_step_count), end), HUGE_VAL};
  if (!timeline_) return window;
  const double from = start + resolution;
  double horizon = std::min(start + lookahead_step_count * window.max_step, end - resolution);
  if (const std::optional<InputEvent> event = timeline_->find_event(from, horizon)) {
    horizon = event->time - resolution;
    if (horizon <= window.stop) window.stop = event->time;
    window.time_to_event = event->time - start;
    window.is_between_sampled_events =
        event->is_sampled && find_event_at(start).value_or(InputEvent{}).is_sampled;
  }
  const double input_step =
      timeline_->find_max_step(from, std::min(horizon, start + window.max_step));
  window.max_step = std::min(window.max_step, std::max(input_step, min_input_step * resolution));
  return window;
}

}  // namespace taiflow
