#include "manycore/loops/stencil.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "manycore/batches.hpp"

namespace taiflow {
namespace {

constexpr int hash_bits = 10;

/// A shorter run of interior items would cost more in broken prefetching than its overlap gains.
constexpr Index shortest_interior = 512;

}  // namespace

void extend(std::vector<Range>& ranges, Range more) {
  if (!ranges.empty() && ranges.back().end == more.begin) {
    ranges.back().end = more.end;
  } else {
    ranges.push_back(more);
  }
}

Stencil::Stencil(const Halo* halo)
    : halo_(halo), lists_(slice_size), recent_lists_(1 << hash_bits, 0) {
  std::iota(lists_.begin(), lists_.end(), 0);
}

Stencil Stencil::of_groups(const std::vector<Index>& group, Index groups, Index spare) {
  const Index items = padded(groups);
  std::vector<Index> next(items + slice_size, 0);
  using Member = std::pair<Index, Index>;
  const auto with_group = [&](Index member) {
    return Member{member, or_spare(group[member], items, member)};
  };
  in_batches(count_of(group), with_group, [&](Member member) { ++next[member.second]; });

  // From here on, `next` is the entry that a group fills next.
  std::vector<Index> ends;
  Index entries = 0;
  for (auto slice = next.begin(); slice < next.end(); slice += slice_size) {
    const Index width = *std::max_element(slice, slice + slice_size);
    std::iota(slice, slice + slice_size, entries);
    if (slice < next.begin() + items) ends.push_back(entries += width * slice_size);
  }
  std::vector<Index> members(entries + slice_size, spare);
  in_batches(
      count_of(group), with_group,
      [&](Member member) {
        Index& entry = next[member.second];
        const Index step = slice_size * static_cast<Index>(member.second < items);
        return Member{member.first, std::exchange(entry, entry + step)};
      },
      [&](Member member) { members[member.second] = member.first; });

  Stencil stencil;
  stencil.slots_.reserve(entries / slice_size);
  for (const Index end : ends) {
    while (stencil.entries() < end) {
      Targets targets;
      std::copy_n(&members[stencil.entries()], slice_size, targets.begin());
      stencil.add_slot(targets);
    }
    stencil.end_slice();
  }
  return stencil;
}

void Stencil::add_slot(const Targets& targets) {
  Targets offsets;
  Index greatest = 0;
  for (Index l = 0; l < slice_size; ++l) {
    offsets[l] = targets[l] - targets[0];
    greatest = std::max(greatest, targets[l]);
  }
  slots_.push_back({targets[0], list_of(offsets)});
  reach_ = std::max(reach_, greatest + 1);

  if (halo_ != nullptr && greatest >= halo_->first()) {
    slice_reaches_halo_ |= std::any_of(targets.begin(), targets.end(), [&](Index target) {
      return target >= halo_->first() && target < halo_->end();
    });
  }
}

int Stencil::list_of(const Targets& offsets) {
  const auto matches = [&](int list) {
    int differences = 0;
    for (Index l = 0; l < slice_size; ++l) differences |= offsets[l] ^ lists_[list + l];
    return differences == 0;
  };
  if (matches(0)) return 0;

  std::uint32_t hash = 0;
  for (std::uint32_t l = 0; l < slice_size; ++l) {
    hash += static_cast<std::uint32_t>(offsets[l]) * (2 * l * l * l + 1);
  }
  int& recent = recent_lists_[hash * 2654435761U >> (32 - hash_bits)];
  if (!matches(recent)) {
    recent = count_of(lists_);
    lists_.insert(lists_.end(), offsets.begin(), offsets.end());
  }
  return recent;
}

void Stencil::end_slice() {
  Range slice{items(), items() + slice_size};
  first_slot_.push_back(count_of(slots_));
  if (!slice_reaches_halo_) return extend(interior_, slice);

  slice_reaches_halo_ = false;
  if (!interior_.empty() && interior_.back().end == slice.begin &&
      slice.begin - interior_.back().begin < shortest_interior) {
    slice.begin = interior_.back().begin;
    interior_.pop_back();
  }
  extend(border_, slice);
}

std::vector<Range> Stencil::ranges_of(StencilPart part) const {
  if (part == StencilPart::whole) return {{0, items()}};
  return part == StencilPart::interior ? interior_ : border_;
}

void Stencil::list_rare_runs() {
  const auto is_run = [](const Slot& slot) { return slot.list == 0; };
  if (4 * std::count_if(slots_.begin(), slots_.end(), is_run) >= count_of(slots_)) return;
  const int copy = count_of(lists_);
  for (int l = 0; l < slice_size; ++l) lists_.push_back(l);
  for (Slot& slot : slots_) slot.list = is_run(slot) ? copy : slot.list;
}

std::size_t Stencil::bytes() const {
  return (first_slot_.size() + lists_.size()) * sizeof(int) + slots_.size() * sizeof(Slot);
}

}  // namespace taiflow
