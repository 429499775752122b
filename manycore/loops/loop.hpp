#pragma once

#include <array>
#include <cstddef>

#include "manycore/loops/kernel.hpp"
#include "manycore/loops/stencil.hpp"

namespace taiflow {

/// How a kernel uses an array.
enum class Access {
  read,           ///< At the loop's own items.
  write,          ///< At all of them, without reading.
  update,         ///< Both.
  read_entries,   ///< At the entries of the stencil.
  write_entries,  ///< At all of them.
  gather,         ///< At the stencil's targets.
  add,            ///< Into the stencil's targets.
  sweep,          ///< Gathers, and writes its own items for the items after them to gather.
  sum,            ///< Adds into targets that start from zero.
};

enum class Direction { forwards, backwards };

/// A triangular solve needs its items strictly in order. A smoother needs only some order, the
/// reverse of it backwards, and that lets more of them be worked on at once.
enum class Order { strict, loose };

struct Binding {
  Access access = Access::read;
  std::size_t member_offset = 0;  ///< Of its pointer within the kernel's arguments.
  void* data = nullptr;
  int item_bytes = 0;
  int number_bytes = 0;
  bool refresh_halo = false;  ///< Before any item gathers from that halo.
};

using Totals = std::array<double, 16>;

/// One call of a kernel, as a back end sees it. Pointers that no binding names are null.
struct Loop {
  const KernelCode* kernel = nullptr;
  Index items = 0;  ///< Whole slices.
  const Stencil* stencil = nullptr;
  const void* arguments = nullptr;
  std::size_t argument_bytes = 0;
  std::array<Binding, 24> binding_store;
  int binding_count = 0;
  Direction direction = Direction::forwards;  ///< Of a sweep, from tile to tile.
  Order order = Order::strict;

  const Binding* begin() const { return binding_store.data(); }
  const Binding* end() const { return begin() + binding_count; }

  /// Returns whether there is an exchange to finish.
  bool start_halo_exchange() const;
  void exchange_halos() const;
  bool has(Access access) const;
  /// Zeroes the arrays that it sums into, and returns a loop that adds into them.
  Loop with_sums_zeroed() const;
};

/// Runs on the back end in use. The totals are this rank's own.
Totals execute(const Loop& loop);

}  // namespace taiflow
