#pragma once

#include <array>
#include <memory>
#include <vector>

#include "manycore/index.hpp"
#include "manycore/kernel/tile.h"
#include "manycore/ranks/halo.hpp"

namespace taiflow {

static_assert(SLICE == slice_size);

/// Items begin .. end-1.
struct Range {
  Index begin = 0;
  Index end = 0;
};

/// Appends `more`, as a part of the last range if it follows that.
void extend(std::vector<Range>& ranges, Range more);

/// The interior is the items that reach no halo, and so need not wait for an exchange. The border
/// is all the others.
enum class StencilPart { whole, interior, border };

/// What a back end has worked out about a stencil, kept for as long as the stencil lives.
struct StencilPlans {
  virtual ~StencilPlans() = default;
};

/// Which items of another set each item of a loop reaches: the two cells of a face, the columns of
/// a matrix row, the members of an aggregate. All items of a slice have the same number of targets.
/// Those that are only padding are valid indices, and kernels give them a coefficient of zero.
class Stencil {
 public:
  using Targets = std::array<Index, slice_size>;

  /// With no slices yet. `halo`, if the targets have one, must outlive the stencil.
  explicit Stencil(const Halo* halo = nullptr);

  /// `width` targets for each of `items`, given by `target(item, k)`.
  template <class Target>
  static Stencil uniform(Index items, int width, const Halo* halo, Target target) {
    Stencil stencil(halo);
    for (Index first = 0; first < items; first += slice_size) {
      for (int k = 0; k < width; ++k) {
        Targets targets;
        for (Index l = 0; l < slice_size; ++l)
          targets[l] = target(std::min(first + l, items - 1), k);
        stencil.add_slot(targets);
      }
      stencil.end_slice();
    }
    return stencil;
  }

  /// The items 0 .. groups-1 reach the members of their group; `group[member]` may be -1 for none.
  /// Padding reaches `spare`, where arrays must hold zero.
  static Stencil of_groups(const std::vector<Index>& group, Index groups, Index spare);

  void add_slot(const Targets& targets);
  void end_slice();
  /// Gives consecutive slots a list like any other if they are rare, when a loop would lose more by
  /// guessing wrongly which slots they are than it gains on them.
  void list_rare_runs();

  /// Padding included, here and in `entries`.
  Index items() const { return (count_of(first_slot_) - 1) * slice_size; }
  Index entries() const { return count_of(slots_) * slice_size; }
  /// One more than the greatest target.
  Index reach() const { return reach_; }
  std::size_t bytes() const;

  int width(Index item) const {
    return first_slot_[item / slice_size + 1] - first_slot_[item / slice_size];
  }
  Index entry(Index item, int k) const {
    return (first_slot_[item / slice_size] + k) * slice_size + item % slice_size;
  }
  Index target(Index entry) const {
    const Slot& slot = slots_[entry / slice_size];
    return slot.base + lists_[slot.list + entry % slice_size];
  }
  /// Those of the whole slot that `entry` lies in.
  Targets targets(Index entry) const {
    const Slot slot = slots_[entry / slice_size];
    Targets all;
    for (Index l = 0; l < slice_size; ++l) all[l] = slot.base + lists_[slot.list + l];
    return all;
  }

  bool is_consecutive(Index entry) const { return slots_[entry / slice_size].list == 0; }

  const Halo* halo() const { return halo_; }
  std::vector<Range> ranges_of(StencilPart part) const;
  bool has_interior_and_border() const { return !interior_.empty() && !border_.empty(); }

  Tile tile(Range range, double* totals) const {
    return {range.begin, range.end, first_slot_.data(), slots_.data(), lists_.data(), totals};
  }

  std::unique_ptr<StencilPlans>& cpe_plans() const { return cpe_plans_; }
  std::unique_ptr<StencilPlans>& host_plans() const { return host_plans_; }

 private:
  int list_of(const Targets& offsets);

  const Halo* halo_;
  std::vector<int> first_slot_{0};
  std::vector<Slot> slots_;
  std::vector<int> lists_;
  std::vector<int> recent_lists_;  // By hash. A regular mesh repeats a few lists over and over.
  Index reach_ = 0;
  bool slice_reaches_halo_ = false;
  std::vector<Range> interior_;
  std::vector<Range> border_;
  mutable std::unique_ptr<StencilPlans> cpe_plans_;
  mutable std::unique_ptr<StencilPlans> host_plans_;
};

}  // namespace taiflow
