#pragma once

#include <vector>

#include "manycore/cpe/footprint.hpp"

namespace taiflow::cpe {

/// Items and entries together: what tiles are made equal in.
long work_in(const Footprint& footprint, Range items);

/// How a CPE's space is split.
struct Split {
  long tile_work = 0;
  long buffer_bytes = 0;
  int targets = 0;
};

/// Cuts ranges of items into rounds of tiles, from the first item on.
class Tiling {
 public:
  Tiling(const Footprint& footprint, std::vector<Range> ranges);

  /// A short loop takes fewer rows of CPEs: tiles of one slice would mostly exchange.
  int cpes() const { return cpes_; }
  long fewest_rounds(long tile_work) const { return divide_up(work_, tile_work * cpes_); }
  bool done() const { return work_left_ == 0; }

  /// For tiles of so many average slices.
  Split split_for(Index slices) const;
  /// The most slices a tile whose targets are likely to fit too, judged by a few samples.
  Index likely_slices() const;

  /// The next round: a tile for each CPE, of which the last may be empty. A tile has at most
  /// `most_work`, unless it is one slice.
  std::vector<Range> next_round(long most_work) const;
  bool is_all_that_is_left(const std::vector<Range>& tiles) const;
  void advance(const std::vector<Range>& tiles);

 private:
  const Footprint& footprint_;
  std::vector<Range> ranges_;  // What is left, last first.
  Index items_ = 0;
  long work_ = 0;
  long work_left_ = 0;
  long slice_work_ = 0;
  long stream_bytes_ = 0;
  long largest_slice_bytes_ = 0;
  int cpes_ = 0;
};

}  // namespace taiflow::cpe
