#include "manycore/cpe/launch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <stdexcept>

#include "manycore/cpe/options.hpp"
#include "manycore/cpe/resident.hpp"

namespace taiflow::cpe {
namespace {

static_assert(std::tuple_size<decltype(Loop::binding_store)>::value <= MOST_ARRAYS);

Job& job_for(const Loop& loop, const Footprint& footprint) {
  if (loop.argument_bytes > sizeof(Job::room_for_arguments)) {
    throw std::logic_error("a kernel's arguments outgrow MOST_ARGUMENT_WORDS");
  }
  Job& job = next_job();
  std::memset(&job, 0, offsetof(Job, arrays));
  job.kernel = loop.kernel->on_cpe;
  job.uses_rma = machine_in_use().has_rma;
  job.overlaps = 1;
  job.array_count = static_cast<short>(loop.binding_count);
  std::copy(footprint.arrays.begin(), footprint.arrays.end(), job.arrays);
  const std::size_t before = offsetof(Job, arrays) + loop.binding_count * sizeof(JobArray);
  std::memcpy(reinterpret_cast<char*>(&job) + before, loop.arguments, loop.argument_bytes);
  job.bytes = static_cast<short>(round_up(before + loop.argument_bytes, sizeof(int)));
  return job;
}

}  // namespace

void launch(const Loop& loop, const Footprint& footprint, const Plan& plan, Totals& totals,
            const Meanwhile& meanwhile) {
  Job& job = plan.has_twins ? job_for(loop, footprint) : job_for(loop, Footprint(loop, false));
  job.first_plan_bytes = plan.first_plan_bytes;
  job.plans = const_cast<char*>(plan.lines[0].bytes.data());
  job.cpes = plan.cpes;
  job.space_bytes = plan.space_bytes;
  job.buffer_bytes = plan.buffer_bytes;
  job.targets = plan.targets;
  job.overlaps = plan.overlaps;
  job.meets = footprint.adds || footprint.sweeps;
  keep_entries_resident(job, footprint, &plan);
  submit(loop, plan.seconds, totals, meanwhile);
}

void launch(const Loop& loop, const Footprint& footprint, Index items, Totals& totals,
            const Meanwhile& meanwhile) {
  // Tiles are as long as two buffers allow. But the first cannot overlap with work, nor the last
  // with transfers, so a CPE gets four if they are still long enough for DMA's full rate.
  const long longest = (space_bytes() - SIGNAL_BYTES) / 2 / std::max(footprint.item_bytes, 1) /
                       LINE_ITEMS * LINE_ITEMS;
  const Index wanted =
      std::max(round_up(divide_up(items, 4L * CPE_COUNT), LINE_ITEMS), 2 * LINE_ITEMS);

  Job& job = job_for(loop, footprint);
  if (options.sharing == Sharing::drawn) {
    alignas(DMA_LINE_BYTES) static unsigned next_tile;
    finish_jobs();
    job.next_tile = &(next_tile = 0);
  }
  job.items = items;
  job.tile_items = static_cast<int>(std::clamp<long>(longest, slice_size, wanted));
  job.cpes = std::min<int>(divide_up(items, job.tile_items), CPE_COUNT);
  job.buffer_bytes = job.tile_items * footprint.item_bytes;
  job.space_bytes = SIGNAL_BYTES + 2 * job.buffer_bytes;
  keep_entries_resident(job, footprint, nullptr);
  submit(loop, footprint.demand(items, 0).seconds_by_dma(), totals, meanwhile);
}

}  // namespace taiflow::cpe
