#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>

namespace taiflow {

/// HDF5 crashes, or blames its file, when one of its own allocations fails. So this comes before a
/// call of it, and throws std::bad_alloc unless there is room for its tables and buffers.
inline void require_spare_memory() {
  constexpr std::size_t bytes = std::size_t{8} << 20;
  void* volatile trial = std::malloc(bytes);
  if (trial == nullptr) throw std::bad_alloc();
  std::free(trial);
}

}  // namespace taiflow
