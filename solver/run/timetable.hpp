#pragma once

#include "solver/case/case.hpp"

namespace taiflow {

/// What a run must do before its next step, in order of urgency.
enum class Due { nothing, checkpoint, stop };

/// When the count of steps and the time call for a checkpoint or a stop. Each `now` is in seconds
/// from the start of the process.
class Timetable {
 public:
  /// At the end of set-up.
  Timetable(const CheckpointSettings& settings, double now)
      : settings_(settings), step_began_(now), saved_at_(now), longest_writing_(now) {}

  Due after_step(GlobalId step, double now);
  /// To be called when a checkpoint is whole.
  void note_checkpoint(double now);

 private:
  CheckpointSettings settings_;
  double step_began_;
  double saved_at_;
  double longest_step_ = 0;
  double longest_writing_;  ///< Until a checkpoint has been timed, set-up stands in for it.
  bool has_saved_ = false;
};

}  // namespace taiflow
