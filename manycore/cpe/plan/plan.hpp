#pragma once

#include <array>
#include <memory>
#include <vector>

#include "manycore/cpe/footprint.hpp"

namespace taiflow::cpe {

struct alignas(DMA_LINE_BYTES) Line {
  std::array<char, DMA_LINE_BYTES> bytes;
};

/// How the CPEs run the loops of one footprint over one stencil.
struct Plan {
  explicit operator bool() const { return cpes > 0; }

  int cpes = 0;  ///< Zero if there is no such plan.
  bool has_twins = true;
  bool overlaps = true;
  int first_plan_bytes = 0;  ///< These four as in a Job.
  int space_bytes = 0;
  int buffer_bytes = 0;
  int targets = 0;
  int rounds = 0;           ///< Steps with tiles.
  double seconds = 0;       ///< Expected of its transfers and messages.
  std::vector<Line> lines;  ///< What Job::plans points to.
  std::vector<Range> tiles;
  std::vector<Range> order;  ///< Their pieces, in an order that gives the same results one by one.
  std::unique_ptr<Plan> backwards;  ///< Of a sweep: the same tiles in the reverse order.
};

/// Made on first use, and kept with the stencil. False if even one slice is too large for the LDM.
const Plan& plan_for(const Loop& loop, const Footprint& footprint, StencilPart part);

/// How many different targets a stencil has.
Index count_targets(const Stencil& stencil);

/// What a CPE's share of a block may take. The rest is for its tiles.
inline long block_share_bytes() {
  return space_bytes() * 3 / 4;
}

// The two planners.
Plan plan_in_groups(const Footprint& footprint, const std::vector<Range>& ranges);
Plan plan_in_blocks(const Loop& loop, bool as_published);

}  // namespace taiflow::cpe
