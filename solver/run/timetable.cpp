#include "solver/run/timetable.hpp"

#include <algorithm>

namespace taiflow {

Due Timetable::after_step(GlobalId step, double now) {
  longest_step_ = std::max(longest_step_, now - step_began_);
  step_began_ = now;

  if (settings_.time_limit) {
    // Another step, a checkpoint and the results must fit with room to spare. The share of the
    // limit is for the launch, which no clock here has seen.
    const double for_writing = 0.99 * *settings_.time_limit - now - 2 * longest_step_;
    // Set-up can be far slower than a checkpoint, and must not end each of a row of jobs at its
    // first step. So while there is room for one more step, a first checkpoint is saved and timed.
    const bool may_try = !has_saved_ && for_writing > longest_step_;
    if (for_writing <= 4 * longest_writing_) return may_try ? Due::checkpoint : Due::stop;
  }
  const bool is_due = now - saved_at_ >= settings_.every_seconds ||
                      (settings_.every_iterations && step % *settings_.every_iterations == 0);
  return is_due ? Due::checkpoint : Due::nothing;
}

void Timetable::note_checkpoint(double now) {
  longest_writing_ = std::max(has_saved_ ? longest_writing_ : 0, now - step_began_);
  has_saved_ = true;
  step_began_ = saved_at_ = now;
}

}  // namespace taiflow
