// The loop patterns. A caller names a kernel, what it runs over, and how it uses each array:
//
//   for_each(Kernels::multiply(), pattern.columns, reads_entries(&Multiply::weight, weights),
//            exchanges(&Multiply::x, x), writes(&Multiply::y, y));
//
// Over a count, that is a loop over cells; over a stencil, one over faces or rows. `adds_into`
// makes it a scatter and `sweeps` a recurrence, and any loop may reduce into the totals that it
// returns.
#pragma once

#include <type_traits>

#include "manycore/loops/array.hpp"
#include "manycore/loops/loop.hpp"

namespace taiflow {

/// Points `member`, which lies within the loop's arguments, at `values`, unless they are empty.
template <class T, class Values>
void attach(Loop& loop, Access access, T*& member, const Values& values, bool refresh_halo) {
  static_assert(std::is_same<std::remove_const_t<T>, typename Values::Number>::value);
  if (values.size() == 0) return;
  member = values.data();
  const auto offset = static_cast<std::size_t>(reinterpret_cast<const char*>(&member) -
                                               static_cast<const char*>(loop.arguments));
  loop.binding_store.at(loop.binding_count++) = {
      access, offset, values.data(), Values::item_bytes, sizeof(T), refresh_halo};
}

template <class Arguments, class T, class Values>
auto bind(Access access, T* Arguments::* member, const Values& values, bool refresh_halo = false) {
  return [=, view = values.from(0)](Arguments& arguments, Loop& loop) {
    attach(loop, access, arguments.*member, view, refresh_halo);
  };
}

/// For a member that is an array of pointers: binds the first `count` of `arrays`.
template <class Arguments, class T, std::size_t N, class Arrays>
auto bind_each(Access access, T* (Arguments::*member)[N], const Arrays& arrays, std::size_t count,
               bool refresh_halo = false) {
  return [=, &arrays](Arguments& arguments, Loop& loop) {
    for (std::size_t i = 0; i < count; ++i) {
      attach(loop, access, (arguments.*member)[i], arrays[i], refresh_halo);
    }
  };
}

template <class Arguments, class T, class Values>
auto reads(const T* Arguments::* member, const Values& values) {
  return bind(Access::read, member, values);
}

template <class Arguments, class T, class Values>
auto writes(T* Arguments::* member, const Values& values) {
  return bind(Access::write, member, values);
}

template <class Arguments, class T, class Values>
auto updates(T* Arguments::* member, const Values& values) {
  return bind(Access::update, member, values);
}

template <class Arguments, class T, class Values>
auto reads_entries(const T* Arguments::* member, const Values& values) {
  return bind(Access::read_entries, member, values);
}

template <class Arguments, class T, class Values>
auto writes_entries(T* Arguments::* member, const Values& values) {
  return bind(Access::write_entries, member, values);
}

/// For an array whose halo is fresh, or that has none.
template <class Arguments, class T, class Values>
auto gathers(const T* Arguments::* member, const Values& values) {
  return bind(Access::gather, member, values);
}

/// Gathers, having refreshed the array's halo while the interior was worked on.
template <class Arguments, class T, class Values>
auto exchanges(const T* Arguments::* member, const Values& values) {
  return bind(Access::gather, member, values, true);
}

/// The sums repeat exactly from run to run. What lands in the halo is of no use.
template <class Arguments, class T, class Values>
auto adds_into(T* Arguments::* member, const Values& values) {
  return bind(Access::add, member, values);
}

/// Likewise, but from zero, so the array need not be read. The stencil must reach every target
/// from the first to its last.
template <class Arguments, class T, class Values>
auto sums_into(T* Arguments::* member, const Values& values) {
  return bind(Access::sum, member, values);
}

/// The kernel visits the items of a tile in an order of its own, and gathers what it has written.
/// Ranks see each other's values as they were before the sweep, if `refresh_halo`, and else as they
/// last were.
template <class Arguments, class T, class Values>
auto sweeps(T* Arguments::* member, const Values& values, Direction direction, Order order,
            bool refresh_halo) {
  return [=, use = bind(Access::sweep, member, values, refresh_halo)](Arguments& arguments,
                                                                      Loop& loop) {
    loop.direction = direction;
    loop.order = order;
    use(arguments, loop);
  };
}

template <class Arguments, class T, class Value>
auto sets(T Arguments::* member, Value value) {
  return [=](Arguments& arguments, Loop& /*loop*/) { arguments.*member = static_cast<T>(value); };
}

/// Runs `kernel` over `domain`: a count of items, or a Stencil.
template <class Arguments, class Domain, class... Uses>
Totals for_each(const Kernel<Arguments>& kernel, const Domain& domain, const Uses&... uses) {
  Arguments arguments{};
  Loop loop;
  loop.kernel = &kernel;
  if constexpr (std::is_same<Domain, Stencil>::value) {
    loop.items = domain.items();
    loop.stencil = &domain;
  } else {
    loop.items = padded(domain);
  }
  loop.arguments = &arguments;
  loop.argument_bytes = sizeof arguments;
  (uses(arguments, loop), ...);
  return execute(loop);
}

}  // namespace taiflow
