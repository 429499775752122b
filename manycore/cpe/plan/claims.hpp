#pragma once

#include <cstdint>
#include <vector>

#include "manycore/cpe/plan/schedule.hpp"

namespace taiflow::cpe {

/// A tile's use of one group of targets.
struct Claim {
  int count() const { return __builtin_popcount(touched); }

  Index group = 0;
  std::uint32_t touched = 0;  ///< A bit for each target.
  int entries = 0;

  // The planner fills these in.
  int holder = 0;
  int held_at = 0;  ///< The holder's number for the group's first target.
  int block = 0;    ///< Zero for a group that is in LDM when the kernel runs.
};

/// From the loop's numbers for targets to each tile's own.
class Numbering {
 public:
  /// Without `shares_lists`, every entry has an index of its own.
  Numbering(const Footprint& footprint, bool shares_lists);

  /// In the order of their groups.
  std::vector<Claim> claims_of(Range items);

  /// How many targets each tile of a round needs beside those that it holds: its copies, and with
  /// RMA its mailbox.
  static std::vector<int> room_needed(const std::vector<std::vector<Claim>>& claims);

  /// Numbers a tile's copies from `step.head.first_copy` on, and writes its part of the stencil in
  /// its own numbers. Adds the batches that bring the copies from their holders.
  void number(int tile, const std::vector<Claim>& claims, Step& step, std::vector<Batch>& batches);

 private:
  void write_stencil(Step& step) const;

  const Footprint& footprint_;
  bool shares_lists_;
  int shift_;
  std::vector<int> claim_of_group_;      // Stale, unless that claim is for that group.
  std::vector<short> number_of_target_;  // For the tile that is being numbered.
};

}  // namespace taiflow::cpe
