#pragma once

#include <string>

#include "manycore/ranks/communicator.hpp"
#include "solver/run/timetable.hpp"

namespace taiflow {

/// Watches the count of steps, the clock and the signals that ask a run to stop. Once one has been
/// made, those signals no longer end the process.
class CheckpointTriggers {
 public:
  CheckpointTriggers(const CheckpointSettings& settings, const Communicator& ranks);

  /// The same on every rank, though only one may have had a signal. Collective.
  Due after_step(GlobalId step);
  /// To be called when a checkpoint is whole.
  void note_checkpoint();
  /// Why the run must stop: "on SIGTERM".
  const std::string& reason() const { return reason_; }
  /// Whether that signal is one that launchers follow with SIGKILL, a second or so later.
  bool is_kill_imminent() const { return is_kill_imminent_; }

 private:
  Timetable timetable_;
  double time_limit_;
  Communicator ranks_;
  std::string reason_;
  bool is_kill_imminent_ = false;
};

}  // namespace taiflow
