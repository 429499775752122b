#include "manycore/cpe/plan/tiling.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "manycore/cpe/plan/claims.hpp"

namespace taiflow::cpe {
namespace {

/// Two slices of single precision fill a DMA line, so tiles come in pairs of slices where they can.
constexpr Index pair = 2 * slice_size;

/// Of a StepPlan with its moves and phases. A sweep has phases after each stage.
long likely_plan_bytes(const Footprint& footprint) {
  return footprint.sweeps ? 4096 : 1280;
}

}  // namespace

long work_in(const Footprint& footprint, Range items) {
  const Range entries = footprint.entries_of(items);
  return long{items.end - items.begin} + entries.end - entries.begin;
}

Tiling::Tiling(const Footprint& footprint, std::vector<Range> ranges)
    : footprint_(footprint), ranges_(std::move(ranges)) {
  std::reverse(ranges_.begin(), ranges_.end());
  for (const Range& range : ranges_) {
    items_ += range.end - range.begin;
    work_ += work_in(footprint, range);
    stream_bytes_ += footprint.stream_bytes(range);
    for (Index item = range.begin; item < range.end; item += slice_size) {
      const Range slice{item, item + slice_size};
      largest_slice_bytes_ = std::max(
          largest_slice_bytes_, footprint.stream_bytes(slice) + 3 * work_in(footprint, slice));
    }
  }
  work_left_ = work_;
  slice_work_ = divide_up(work_, items_ / slice_size);
  cpes_ = CPE_SIDE * std::clamp<int>(items_ / (pair * CPE_SIDE), 2, CPE_SIDE);
}

Split Tiling::split_for(Index slices) const {
  const Stencil& stencil = *footprint_.stencil;
  const double share = static_cast<double>(slices * slice_work_) / static_cast<double>(work_);
  // Besides its stencil, a tile lists about one held target for every other entry.
  const double index_bytes =
      0.5 * static_cast<double>(stencil.bytes()) / std::max(stencil.entries(), 1) + 1;
  const double bytes = share * (static_cast<double>(stream_bytes_) +
                                index_bytes * static_cast<double>(work_ - items_));
  const long buffer_bytes =
      std::max(static_cast<long>(bytes), largest_slice_bytes_) + likely_plan_bytes(footprint_);
  const long left = space_bytes() - SIGNAL_BYTES - 2 * buffer_bytes;
  const long targets = std::clamp<long>(left / std::max(footprint_.target_bytes, 1), 0, SHRT_MAX);
  return {slices * slice_work_, buffer_bytes, static_cast<int>(targets - targets % whole_register)};
}

Index Tiling::likely_slices() const {
  const Stencil& stencil = *footprint_.stencil;
  const Index all_slices = stencil.items() / slice_size;
  Numbering numbering(footprint_, true);
  const auto fits = [&](Index slices) {
    constexpr int samples = 4;
    long touched = 0;
    for (int sample = 0; sample < samples; ++sample) {
      const Index first = (all_slices - slices) / (2 * samples) * (2 * sample + 1) * slice_size;
      for (const Claim& claim : numbering.claims_of({first, first + slices * slice_size}))
        touched += claim.count();
    }
    // A CPE also holds groups for later tiles, and fetches the next step's.
    const double held =
        footprint_.target_bytes > 0
            ? (footprint_.owns ? 2.2 : 3.2) * count_targets(stencil) * slices / all_slices
            : 0;
    const double needed =
        (machine_in_use().has_rma ? 1.6 : 1) * static_cast<double>(touched) / samples + held;
    return needed < split_for(slices).targets;
  };
  Index slices = std::min(all_slices, 2 * divide_up(items_, pair * cpes_) + 2);
  slices = std::min<long>(slices, space_bytes() * all_slices / (2 * stream_bytes_ + work_) + 1);
  while (slices > 1 && !fits(slices)) slices = std::max((slices - slices / 16 - 1) / 2 * 2, 1);
  return slices;
}

std::vector<Range> Tiling::next_round(long most_work) const {
  std::vector<Range> tiles(cpes_);
  const long in_use = std::clamp<long>(cpes_ * most_work / slice_work_, 1, cpes_);
  long left = work_left_;
  long tiles_left = divide_up(left, std::max(most_work, slice_work_) * in_use) * in_use;
  auto range = ranges_.rbegin();
  Index begin = range->begin;
  for (int c = 0; c < in_use && left > 0; ++c, --tiles_left) {
    if (begin == range->end) begin = (++range)->begin;
    const long share = divide_up(left, tiles_left);
    const Index unit = 2 * share > 3 * slice_work_ ? pair : slice_size;
    Index end = begin + slice_size;
    while (end < range->end && (end % unit != 0 || work_in(footprint_, {begin, end}) < share)) {
      const Index further = std::min((end / unit + 1) * unit, range->end);
      if (work_in(footprint_, {begin, further}) > most_work) break;
      end = further;
    }
    tiles[c] = {std::exchange(begin, end), end};
    left -= work_in(footprint_, tiles[c]);
  }
  return tiles;
}

bool Tiling::is_all_that_is_left(const std::vector<Range>& tiles) const {
  return std::any_of(tiles.begin(), tiles.end(),
                     [&](Range tile) { return tile.end == ranges_.front().end; });
}

void Tiling::advance(const std::vector<Range>& tiles) {
  for (const Range& tile : tiles) {
    if (tile.begin == tile.end) continue;
    work_left_ -= work_in(footprint_, tile);
    ranges_.back().begin = tile.end;
    if (tile.end == ranges_.back().end) ranges_.pop_back();
  }
}

}  // namespace taiflow::cpe
