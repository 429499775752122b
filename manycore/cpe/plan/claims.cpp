#include "manycore/cpe/plan/claims.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace taiflow::cpe {
namespace {

bool is_copied(const Claim& claim, int tile) {
  return claim.holder != tile || claim.block != 0;
}

}  // namespace

Numbering::Numbering(const Footprint& footprint, bool shares_lists)
    : footprint_(footprint),
      shares_lists_(shares_lists),
      shift_(__builtin_ctz(footprint.group)),
      claim_of_group_(divide_up(footprint.target_end, footprint.group), 0),
      number_of_target_(footprint.target_end, 0) {}

std::vector<Claim> Numbering::claims_of(Range items) {
  std::vector<Claim> claims;
  if (footprint_.target_bytes == 0) return claims;
  const Range entries = footprint_.entries_of(items);
  for (Index entry = entries.begin; entry < entries.end; ++entry) {
    const Index target = footprint_.stencil->target(entry), group = target >> shift_;
    int& place = claim_of_group_[group];
    if (place >= count_of(claims) || claims[place].group != group) {
      place = count_of(claims);
      claims.emplace_back().group = group;
    }
    claims[place].touched |= 1U << (target & (footprint_.group - 1));
    ++claims[place].entries;
  }
  std::sort(claims.begin(), claims.end(),
            [](const Claim& a, const Claim& b) { return a.group < b.group; });
  return claims;
}

std::vector<int> Numbering::room_needed(const std::vector<std::vector<Claim>>& claims) {
  std::vector<int> copies(claims.size(), 0), room(claims.size(), 0);
  for (int tile = 0; tile < count_of(claims); ++tile) {
    for (const Claim& claim : claims[tile]) {
      if (!is_copied(claim, tile)) continue;
      copies[tile] += claim.count();
      room[claim.holder] += claim.count();
    }
  }
  const bool has_mailbox = machine_in_use().has_rma;
  for (int tile = 0; tile < count_of(claims); ++tile) {
    room[tile] = round_up(copies[tile], whole_register) + (has_mailbox ? room[tile] : 0);
  }
  return room;
}

void Numbering::number(int tile, const std::vector<Claim>& claims, Step& step,
                       std::vector<Batch>& batches) {
  std::vector<const Claim*> by_holder;
  by_holder.reserve(claims.size());
  for (const Claim& claim : claims) by_holder.push_back(&claim);
  std::sort(by_holder.begin(), by_holder.end(), [](const Claim* a, const Claim* b) {
    return std::tie(a->block, a->holder, a->held_at) < std::tie(b->block, b->holder, b->held_at);
  });

  int next_copy = step.head.first_copy;
  for (const Claim* claim : by_holder) {
    const bool copied = is_copied(*claim, tile);
    if (copied &&
        (batches.empty() || batches.back().reader != tile ||
         batches.back().holder != claim->holder || batches.back().block != claim->block)) {
      batches.push_back({claim->holder, tile, claim->block, next_copy, {}});
    }
    for (std::uint32_t rest = claim->touched; rest != 0; rest &= rest - 1) {
      const int member = __builtin_ctz(rest);
      if (copied) batches.back().places.push_back(claim->held_at + member);
      const int number = copied ? next_copy++ : claim->held_at + member;
      number_of_target_[(claim->group << shift_) + member] =
          static_cast<short>(number - step.head.origin);
    }
  }
  step.head.copies = round_up(next_copy - step.head.first_copy, whole_register);
  write_stencil(step);
}

void Numbering::write_stencil(Step& step) const {
  if (step.items.begin == step.items.end) return;
  const Stencil& stencil = *footprint_.stencil;
  const Range entries = footprint_.entries_of(step.items);
  for (Index item = step.items.begin; item <= step.items.end; item += slice_size) {
    step.first_slot.push_back(
        static_cast<short>((stencil.entry(item, 0) - entries.begin) / slice_size));
  }
  if (footprint_.target_bytes == 0) return;

  using List = std::array<short, slice_size>;
  std::array<int, 256> recent{};  // Lists by hash, as in a Stencil.
  const auto stands_at = [&](const List& list, int place) {
    return std::equal(list.begin(), list.end(), step.lists.begin() + place);
  };
  step.lists.resize(slice_size);
  std::iota(step.lists.begin(), step.lists.end(), 0);
  for (Index entry = entries.begin; entry < entries.end; entry += slice_size) {
    const short base = number_of_target_[stencil.target(entry)];
    List list;
    unsigned hash = 0;
    for (Index l = 0; l < slice_size; ++l) {
      list[l] = static_cast<short>(number_of_target_[stencil.target(entry + l)] - base);
      hash = 31 * hash + list[l];
    }
    int& place = recent[hash * 2654435761U >> 24];
    if (shares_lists_ && stands_at(list, 0)) {
      place = 0;
    } else if (!shares_lists_ || !stands_at(list, place)) {
      place = count_of(step.lists);
      step.lists.insert(step.lists.end(), list.begin(), list.end());
    }
    step.slots.insert(step.slots.end(), {base, static_cast<short>(place)});
  }
}

}  // namespace taiflow::cpe
