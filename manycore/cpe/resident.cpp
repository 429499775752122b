#include "manycore/cpe/resident.hpp"

#include <algorithm>

#include "manycore/cpe/options.hpp"
#include "manycore/loops/fixed_entries.hpp"

namespace taiflow {
namespace cpe {
namespace {

struct Resident {
  const char* begin;
  const char* end;
  const Stencil* stencil;
  std::vector<Range> tiles;
  long place;  // In the space.
};

int promises = 0;
std::vector<Resident> residents;  // From the top of the space down.

void forget_those_written(const Job& job, const Footprint& footprint) {
  const Index items = footprint.stencil != nullptr ? footprint.stencil->items() : job.items;
  for (const JobArray& array : footprint.arrays) {
    if (array.moves == MOVES_IN) continue;
    const char* const end = array.memory + footprint.extent_of(array, items);
    const auto is_written = [&](const Resident& resident) {
      return resident.begin < end && array.memory < resident.end;
    };
    residents.erase(std::remove_if(residents.begin(), residents.end(), is_written),
                    residents.end());
  }
}

void find_or_leave(JobArray& array, const Footprint& footprint, const Plan& plan) {
  const std::vector<Range>& tiles = plan.tiles;
  const auto same = [](Range a, Range b) { return a.begin == b.begin && a.end == b.end; };
  for (const Resident& resident : residents) {
    if (resident.begin == array.memory && resident.stencil == footprint.stencil &&
        std::equal(tiles.begin(), tiles.end(), resident.tiles.begin(), resident.tiles.end(),
                   same)) {
      array.resident_line = static_cast<short>(resident.place / DMA_LINE_BYTES);
      array.moves = 0;
      return;
    }
  }
  long longest = 0;
  for (const Range& tile : tiles) {
    const Range entries = footprint.entries_of(tile);
    longest = std::max<long>(longest, entries.end - entries.begin);
  }
  const long place = (residents.empty() ? space_bytes() : residents.back().place) -
                     round_up(longest * array.item_bytes, DMA_LINE_BYTES);
  if (place < plan.space_bytes) return;
  array.resident_line = static_cast<short>(place / DMA_LINE_BYTES);
  residents.push_back({array.memory, array.memory + footprint.extent_of(array, 0),
                       footprint.stencil, tiles, place});
}

}  // namespace

void keep_entries_resident(Job& job, const Footprint& footprint, const Plan* plan) {
  if (promises == 0 || !options.keeps_entries) return forget_resident_entries();
  while (!residents.empty() && residents.back().place < job.space_bytes) residents.pop_back();
  for (int a = 0; plan != nullptr && plan->rounds == 1 && a < job.array_count; ++a) {
    JobArray& array = job.arrays[a];
    if (array.indexed == BY_ENTRY && array.moves == MOVES_IN)
      find_or_leave(array, footprint, *plan);
  }
  job.keeps_space = !residents.empty();
  if (job.keeps_space) job.space_bytes = static_cast<int>(space_bytes());
  forget_those_written(job, footprint);
}

void forget_resident_entries() {
  residents.clear();
}

}  // namespace cpe

FixedEntries::FixedEntries() {
  ++cpe::promises;
}

FixedEntries::~FixedEntries() {
  if (--cpe::promises == 0) cpe::forget_resident_entries();
}

}  // namespace taiflow
