// Block reconnection (Ye et al., Computer Science 49(6), 2022). A block of the targets is spread
// evenly over the 64 LDMs, and each CPE works through its own share of the items. Its requests are
// sorted by block, holder and offset, so that values travel in packed batches. If the targets fill
// more than one block, a round visits each block that it needs.
#include <algorithm>
#include <climits>
#include <set>

#include "manycore/cpe/plan/claims.hpp"

namespace taiflow::cpe {
namespace {

class BlockPlanner {
 public:
  BlockPlanner(const Footprint& footprint, Index share, bool shares_lists)
      : footprint_(footprint),
        share_(share),
        numbering_(footprint, shares_lists),
        rounds_(1, Round(CPE_COUNT)) {}

  /// Returns whether the round fits.
  bool add(const std::vector<Range>& tiles) {
    std::vector<std::vector<Claim>> claims;
    std::set<int> others;
    for (const Range& tile : tiles) {
      for (const Claim& claim : claims.emplace_back(numbering_.claims_of(tile)))
        others.insert(block_of(claim));
    }
    // The kernel runs under the last block to be visited, and the one in LDM is visited first.
    std::vector<int> blocks(others.begin(), others.end());
    std::stable_partition(blocks.begin(), blocks.end(),
                          [&](int block) { return block == loaded_; });
    if (blocks.empty() || footprint_.owns) blocks.assign(1, std::max(loaded_, 0));
    const int last = blocks.back();
    blocks.pop_back();

    Round round(CPE_COUNT);
    const std::vector<Batch> batches = number(tiles, last, claims, round);
    const auto visit = [&](int block, Round steps, bool gathers, bool scatters) {
      std::vector<Batch> of_block;
      std::copy_if(
          batches.begin(), batches.end(), std::back_inserter(of_block),
          [&](const Batch& batch) { return batch.block == (block == last ? 0 : block + 1); });
      // Only the kernel's step has a tile, and only it zeroes the copies.
      for (int c = 0; c < CPE_COUNT; ++c) {
        if (block != last) steps[c].head.first_copy = share_ + round[c].head.copies;
        steps[c].head.gathers = gathers;
        steps[c].head.scatters = scatters;
      }
      schedule(std::move(of_block), steps);
      load(block);
      rounds_.push_back(std::move(steps));
    };
    for (const int block : blocks) {
      if (footprint_.gathers) visit(block, Round(CPE_COUNT), true, false);
    }
    visit(last, round, footprint_.gathers, footprint_.adds);
    const bool fits =
        std::all_of(rounds_.back().begin(), rounds_.back().end(), [&](const Step& step) {
          return SIGNAL_BYTES + step.buffer_bytes(footprint_) +
                     long{step.targets} * footprint_.target_bytes <=
                 space_bytes();
        });
    for (const int block : blocks) {
      if (footprint_.adds) visit(block, Round(CPE_COUNT), false, true);
    }
    return fits;
  }

  Plan finish() {
    move_block(&Step::puts);
    return write_plan(footprint_, rounds_);
  }

 private:
  int block_of(const Claim& claim) const {
    return claim.group * footprint_.group / share_ / CPE_COUNT;
  }

  std::vector<Batch> number(const std::vector<Range>& tiles, int kernels_block,
                            std::vector<std::vector<Claim>>& claims, Round& round) {
    for (std::vector<Claim>& of_tile : claims) {
      for (Claim& claim : of_tile) {
        const Index first = claim.group * footprint_.group;
        claim.holder = first / share_ % CPE_COUNT;
        claim.held_at = first % share_;
        claim.block = block_of(claim) == kernels_block ? 0 : block_of(claim) + 1;
      }
    }
    const std::vector<int> room = Numbering::room_needed(claims);
    std::vector<Batch> batches;
    for (int c = 0; c < CPE_COUNT; ++c) {
      round[c].items = tiles[c];
      round[c].targets = share_ + room[c];
      round[c].head.first_copy = share_;
      round[c].head.origin = footprint_.owns ? tiles[c].begin % share_ : 0;
      numbering_.number(c, claims[c], round[c], batches);
    }
    return batches;
  }

  /// The old block leaves after the last step, and the new one comes in during an empty one.
  void load(int block) {
    if (block == loaded_) return;
    if (loaded_ >= 0) {
      move_block(&Step::puts);
      rounds_.emplace_back(CPE_COUNT);
    }
    loaded_ = block;
    move_block(&Step::gets);
  }

  void move_block(std::vector<Move> Step::* way) {
    if (way == &Step::puts && !footprint_.adds) return;
    const bool is_new = footprint_.sums && visited_.insert(loaded_).second;
    for (int c = 0; c < CPE_COUNT; ++c) {
      const long first = (long{loaded_} * CPE_COUNT + c) * share_;
      const long count = std::min<long>(share_, footprint_.target_end - first);
      if (count > 0)
        add_move(rounds_.back()[c].*way, static_cast<Index>(first), 0, static_cast<Index>(count),
                 is_new);
    }
  }

  const Footprint& footprint_;
  Index share_;
  Numbering numbering_;
  std::vector<Round> rounds_;
  int loaded_ = -1;
  std::set<int> visited_;
};

/// CPE c takes the items from c `chunk` on, `tile` at a time.
Plan plan_with(const Footprint& footprint, Index share, Index chunk, Index tile,
               bool shares_lists) {
  BlockPlanner planner(footprint, share, shares_lists);
  const Index items = footprint.stencil->items();
  for (Index done = 0; done < chunk; done += tile) {
    std::vector<Range> tiles;
    for (int c = 0; c < CPE_COUNT; ++c) {
      tiles.push_back({std::min(c * chunk + done, items),
                       std::min(c * chunk + std::min(done + tile, chunk), items)});
    }
    if (!planner.add(tiles)) return {};
  }
  return planner.finish();
}

}  // namespace

Plan plan_in_blocks(const Loop& loop, bool as_published) {
  const Footprint with_twins(loop);
  const Index even_share = round_up(divide_up(with_twins.target_end, CPE_COUNT), LINE_ITEMS);
  const long most = std::min<long>(block_share_bytes() / with_twins.target_bytes, SHRT_MAX / 2);
  const Index blocks = divide_up(even_share, std::max<long>(most / LINE_ITEMS, 1) * LINE_ITEMS);
  const Index share = round_up(divide_up(even_share, blocks), LINE_ITEMS);
  // With one block, a CPE can take as its items the targets that it holds.
  const Footprint footprint(loop, blocks == 1);
  const Index chunk =
      footprint.owns ? share : round_up(divide_up(loop.items, CPE_COUNT), LINE_ITEMS);

  const long room = space_bytes() - long{share} * footprint.target_bytes;
  const long entries = loop.stencil->entries();
  const long bytes = 2 * (footprint.stream_bytes({0, loop.items}) + 2 * entries) +
                     entries / 4 * footprint.target_bytes;
  for (long tile = std::clamp<long>(room * loop.items / (bytes + 1), slice_size, chunk);
       tile >= slice_size; tile = tile * 4 / 5) {
    tile -= tile % (tile >= LINE_ITEMS ? LINE_ITEMS : slice_size);
    if (Plan plan = plan_with(footprint, share, chunk, static_cast<Index>(tile), !as_published)) {
      plan.has_twins = footprint.owns;
      plan.overlaps = !as_published;
      return plan;
    }
  }
  return {};
}

}  // namespace taiflow::cpe
