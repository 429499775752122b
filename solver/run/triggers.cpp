#include "solver/run/triggers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdlib>

#include "solver/run/usage.hpp"

namespace taiflow {
namespace {

struct StopSignal {
  int number;
  const char* name;
};

/// Schedulers give the first three as early warnings.
constexpr std::array<StopSignal, 6> stop_signals{{{SIGUSR1, "SIGUSR1"},
                                                  {SIGUSR2, "SIGUSR2"},
                                                  {SIGXCPU, "SIGXCPU"},
                                                  {SIGHUP, "SIGHUP"},
                                                  {SIGINT, "SIGINT"},
                                                  {SIGTERM, "SIGTERM"}}};

/// The ranks agree on the greatest of their calls: a Due, or this + k for signal k.
constexpr int first_signal = static_cast<int>(Due::stop) + 1;

std::atomic<int> signalled{0};
std::atomic<double> interrupted_at{HUGE_VAL};

extern "C" void note_signal(int number) {
  if (number == SIGINT) {
    // A second Ctrl-C does not wait. But wrappers such as `timeout` send one signal twice over.
    const double now = seconds_since_process_start();
    if (now > interrupted_at + 1) std::_Exit(128 + SIGINT);
    interrupted_at = std::min<double>(interrupted_at, now);
  }
  for (int k = 0; k < count_of(stop_signals); ++k) {
    if (stop_signals[k].number == number) signalled = std::max<int>(signalled, first_signal + k);
  }
}

void catch_stop_signals() {
  for (const StopSignal& stop : stop_signals) {
    struct sigaction action{};
    sigaction(stop.number, nullptr, &action);
    const bool under_nohup = stop.number == SIGHUP && action.sa_handler == SIG_IGN;
    if (under_nohup) continue;
    action = {};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    sigaction(stop.number, &action, nullptr);
  }
  // Ctrl-C also ends the `tee` that a run prints through.
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace

CheckpointTriggers::CheckpointTriggers(const CheckpointSettings& settings,
                                       const Communicator& ranks)
    : timetable_(settings, seconds_since_process_start()),
      time_limit_(settings.time_limit.value_or(0)),
      ranks_(ranks) {
  catch_stop_signals();
}

Due CheckpointTriggers::after_step(GlobalId step) {
  const Due own = timetable_.after_step(step, seconds_since_process_start());
  const auto call = static_cast<int>(ranks_.max(std::max<int>(static_cast<int>(own), signalled)));
  if (call < first_signal) {
    if (static_cast<Due>(call) == Due::stop)
      reason_ = fmt::format("before the time limit of {:g} s", time_limit_);
    return static_cast<Due>(call);
  }
  const StopSignal& received = stop_signals[call - first_signal];
  reason_ = fmt::format("on {}", received.name);
  is_kill_imminent_ = received.number == SIGTERM;
  return Due::stop;
}

void CheckpointTriggers::note_checkpoint() {
  timetable_.note_checkpoint(seconds_since_process_start());
}

}  // namespace taiflow
