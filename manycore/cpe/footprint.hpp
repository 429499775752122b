#pragma once

#include <array>
#include <vector>

#include "manycore/cpe/job.h"
#include "manycore/loops/loop.hpp"
#include "manycore/machine/machine.hpp"

namespace taiflow::cpe {

/// What a job may take of a CPE's LDM. The rest is for the stack and for static data.
inline long space_bytes() {
  return static_cast<long>(machine_in_use().ldm_bytes) / 1024 * 1024 - 6L * 1024;
}

/// The least that a loop asks of main memory: each number that it uses, once each way.
struct Demand {
  double bytes_in = 0;
  double bytes_out = 0;
  double indexed_accesses = 0;

  double seconds_by_dma() const;
  double seconds_on_mpe() const;
};

/// A short list, since one is made for every loop and the MPE is slow to allocate.
template <class T>
class Few {
 public:
  void push_back(T value) { values_[size_++] = value; }
  const T& operator[](int i) const { return values_[i]; }
  const T* begin() const { return values_.data(); }
  const T* end() const { return begin() + size_; }

 private:
  std::array<T, MOST_ARRAYS> values_;
  int size_ = 0;
};

/// A loop's arrays, as the CPEs move them.
struct Footprint {
  /// Without `twins`, an array that is both read and gathered comes in twice.
  explicit Footprint(const Loop& loop, bool twins = true);

  bool is_strict_sweep() const { return sweeps && order == Order::strict; }
  /// Of the items and entries in this range.
  long stream_bytes(Range items) const;
  Range entries_of(Range items) const;
  /// The bytes of an array that a loop of so many items reaches.
  long extent_of(const JobArray& array, Index items) const;
  /// `targets` is how many different ones the stencil has.
  Demand demand(Index items, Index targets) const;
  /// Equal for loops over one stencil that can share a plan.
  using Key = std::array<int, MOST_ARRAYS + 1>;
  Key key() const;

  const Stencil* stencil;
  Few<JobArray> arrays;
  int item_bytes = 0;
  int entry_bytes = 0;
  int target_bytes = 0;
  Index group = 1;       ///< So many targets move together.
  Index target_end = 0;  ///< What lies beyond may be written meanwhile, or be no array at all.
  bool gathers = false;
  bool sums = false;  ///< Adds from zero.
  bool adds = false;
  bool sweeps = false;
  bool owns = false;  ///< Whether each tile holds its own items as targets, in order.
  Order order;
};

}  // namespace taiflow::cpe
