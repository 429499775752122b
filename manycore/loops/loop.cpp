#include "manycore/loops/loop.hpp"

#include <algorithm>
#include <cstring>

namespace taiflow {

bool Loop::start_halo_exchange() const {
  if (stencil == nullptr || stencil->halo() == nullptr) return false;
  bool started = false;
  for (const Binding& binding : *this) {
    if (!binding.refresh_halo) continue;
    stencil->halo()->start(binding.data, binding.item_bytes);
    started = true;
  }
  return started && !stencil->halo()->neighbours().empty();
}

void Loop::exchange_halos() const {
  if (start_halo_exchange()) stencil->halo()->finish();
}

bool Loop::has(Access access) const {
  return std::any_of(begin(), end(), [&](const Binding& b) { return b.access == access; });
}

Loop Loop::with_sums_zeroed() const {
  Loop adding = *this;
  for (Binding& binding : adding.binding_store) {
    if (binding.access != Access::sum) continue;
    std::memset(binding.data, 0, std::size_t{1} * padded(stencil->reach()) * binding.item_bytes);
    binding.access = Access::add;
  }
  return adding;
}

}  // namespace taiflow
