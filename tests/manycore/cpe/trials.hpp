#pragma once

#include <vector>

#include "manycore/cpe/options.hpp"
#include "manycore/cpe/queue.hpp"
#include "manycore/emulator/core_group.hpp"
#include "manycore/loops/stencil.hpp"
#include "tests/manycore/on_machine.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {

/// What the CPEs did for the slowest kernel in `work`.
template <class Work>
CpeTraffic traffic_of(Work work, const emulator::Settings& settings = {},
                      const cpe::Options& options = {}) {
  const OnBackend on_cpes(Backend::cpe);
  cpe::dismiss();
  emulator::core_group().configure(settings);
  cpe::options = options;
  reset_kernel_profiles();
  work();
  cpe::options = {};
  cpe::dismiss();
  emulator::core_group().configure({});
  return kernel_profiles().at(0).cpe;
}

/// Slice s has `widths[s % widths.size()]` targets for each item, no more than `spread` items on.
inline Stencil random_stencil(Index items, const std::vector<int>& widths, Index spread) {
  Random random;
  Stencil stencil;
  for (Index first = 0; first < items; first += slice_size) {
    for (int k = 0; k < widths[first / slice_size % widths.size()]; ++k) {
      Stencil::Targets targets;
      for (Index& target : targets) target = first + random.below(spread);
      stencil.add_slot(targets);
    }
    stencil.end_slice();
  }
  return stencil;
}

/// Not a number, if any is not.
inline double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  REQUIRE(a.size() == b.size());
  WorstError error;
  for (std::size_t i = 0; i < a.size(); ++i) error.compare(a[i], b[i]);
  return error.value();
}

}  // namespace taiflow
