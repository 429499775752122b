#include "manycore/cpe/rehearsal.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <memory>
#include <vector>

#include "manycore/host/run.hpp"

namespace taiflow::cpe {
namespace {

using Clock = std::chrono::steady_clock;

struct Gaps {
  double mean() const { return count > 0 ? seconds / count : 0; }

  double seconds = 0;
  int count = 0;
};

struct Rehearsal {
  std::vector<Totals> totals;
  bool repeats = false;
  bool has_queued = false;
  Gaps after_wait;
  Gaps after_queueing;
  Clock::time_point resumed;
};

Rehearsal* under_way = nullptr;

}  // namespace

Interludes rehearse(const std::function<void()>& step) {
  constexpr int timed_steps = 6;
  Rehearsal rehearsal;
  const auto end = [](Rehearsal* /*ended*/) { under_way = nullptr; };
  const std::unique_ptr<Rehearsal, decltype(end)> guard(under_way = &rehearsal, end);
  step();
  rehearsal.repeats = true;
  Interludes least{std::numeric_limits<double>::max(), std::numeric_limits<double>::max()};
  for (int timed = 0; timed < timed_steps; ++timed) {
    rehearsal.after_wait = rehearsal.after_queueing = {};
    rehearsal.resumed = Clock::now();
    step();
    least = {std::min(least.after_wait, rehearsal.after_wait.mean()),
             std::min(least.after_queueing, rehearsal.after_queueing.mean())};
  }
  return least;
}

bool is_rehearsing() {
  return under_way != nullptr;
}

void rehearse_job(const Loop& loop, Totals& totals, bool is_queued) {
  Rehearsal& rehearsal = *under_way;
  const Clock::time_point now = Clock::now();
  const std::size_t number = rehearsal.after_wait.count + rehearsal.after_queueing.count;
  Gaps& gaps = rehearsal.has_queued ? rehearsal.after_queueing : rehearsal.after_wait;
  gaps.seconds += std::chrono::duration<double>(now - rehearsal.resumed).count();
  ++gaps.count;
  if (rehearsal.repeats) {
    totals = rehearsal.totals[number % rehearsal.totals.size()];
  } else {
    run_tile(loop.with_sums_zeroed(), {0, loop.items}, totals);
    rehearsal.totals.push_back(totals);
  }
  rehearsal.has_queued = is_queued;
  rehearsal.resumed = now;
}

void rehearse_wait() {
  if (under_way != nullptr) under_way->has_queued = false;
}

}  // namespace taiflow::cpe
