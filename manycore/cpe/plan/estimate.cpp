// The time that a plan is expected to take, by which the planners choose between plans.
#include <algorithm>

#include "manycore/cpe/plan/step.hpp"

namespace taiflow::cpe {
namespace {

double transfer_seconds(const Footprint& footprint, const Step& step) {
  const Machine& machine = machine_in_use();
  double seconds = machine.transfer_seconds(0, step.plan_bytes(), false);
  for (const JobArray& array : footprint.arrays) {
    const auto move = [&](int flag, Range range) {
      if ((array.moves & flag) == 0 || range.begin == range.end || array.twin != 0) return;
      const std::size_t item_bytes = array.item_bytes;
      seconds += machine.transfer_seconds(range.begin * item_bytes,
                                          (range.end - range.begin) * item_bytes, flag != MOVES_IN);
    };
    if (array.indexed == BY_TARGET) {
      for (const Move& get : step.gets) {
        if (!get.is_new || (array.moves & FROM_ZERO) == 0)
          move(MOVES_IN, {get.first, get.first + get.count});
      }
      for (const Move& put : step.puts) move(MOVES_OUT, {put.first, put.first + put.count});
      move(SWEPT, step.items);
    } else {
      const Range range = array.indexed == BY_ITEM ? step.items : footprint.entries_of(step.items);
      move(MOVES_IN, range);
      move(MOVES_OUT, range);
    }
  }
  return seconds;
}

/// Each phase lasts as long as its longest batch. With RMA the busiest holder sets the pace.
double exchange_seconds(const Footprint& footprint, const Round& round) {
  const Machine& machine = machine_in_use();
  std::vector<int> longest(round[0].head.phase_count + 1, 0);
  for (const Step& step : round) {
    for (const Phase& phase : step.phases) {
      longest[phase.number] = std::max<int>(longest[phase.number], phase.held.count);
    }
    int held = 0;
    for (const HeldParcel& parcel : step.held_parcels) held += parcel.held.count;
    longest.back() = std::max(longest.back(), held);
  }
  double cycles = 0;
  for (const int count : longest) {
    cycles += machine.barrier_cycles + 2 * machine.message_latency_cycles;
    for (const JobArray& array : footprint.arrays) {
      if (array.indexed != BY_TARGET) continue;
      const int messages = machine.has_rma ? 0 : divide_up(count * array.item_bytes, MESSAGE_BYTES);
      cycles += count * (machine.ldm_scalar_load_cycles + 2 * machine.ldm_access_cycles) +
                messages * machine.message_latency_cycles;
    }
  }
  return machine.seconds(cycles);
}

}  // namespace

/// What a round moves in overlaps the work of the round before it. A plan cannot know a kernel's
/// arithmetic, and takes it to last a third as long as its transfers, if all tiles are equal.
double expected_seconds(const Footprint& footprint, const std::vector<Round>& rounds) {
  const Stencil& stencil = *footprint.stencil;
  const double seconds_an_item =
      footprint.demand(stencil.items(), count_targets(stencil)).seconds_by_dma() / stencil.items();
  double seconds = 0;
  double work = 0;
  for (const Round& round : rounds) {
    double transfers = 0;
    Index longest = 0;
    int stages = 1;
    for (const Step& step : round) {
      transfers += transfer_seconds(footprint, step);
      longest = std::max(longest, step.items.end - step.items.begin);
      if (footprint.is_strict_sweep() && !step.stages.empty())
        stages = std::max(stages, step.stages.rbegin()->first + 1);
    }
    seconds += std::max(transfers, work) + 2e-9 * machine_in_use().dma_latency_nanoseconds;
    work = exchange_seconds(footprint, round) +
           1.0 * stages * int{CPE_COUNT} * longest * seconds_an_item / 3;
  }
  return seconds + work;
}

}  // namespace taiflow::cpe
