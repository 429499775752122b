#include "solver/run/set_up_heap.hpp"

#include <malloc.h>

#include <cstdlib>

#include "manycore/loops/huge_pages.hpp"

namespace taiflow {
namespace {

/// Large arrays that find no room in it are mapped one by one, as usual.
constexpr int heap_bytes = 256 << 20;
/// The first call of mallopt stops malloc from adapting its thresholds, which would end at these.
constexpr int least_mapped_bytes = 32 << 20;
constexpr int most_idle_bytes = 64 << 20;

}  // namespace

SetUpHeap::SetUpHeap() {
  constexpr int usual_most_mappings = 65536;
  mallopt(M_MMAP_THRESHOLD, least_mapped_bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * heap_bytes);
  mallopt(M_MMAP_MAX, 0);
  void* room = std::malloc(heap_bytes);
  mallopt(M_MMAP_MAX, usual_most_mappings);
  if (room != nullptr) prefer_huge_pages(room, heap_bytes);
  std::free(room);
}

SetUpHeap::~SetUpHeap() {
  mallopt(M_TRIM_THRESHOLD, most_idle_bytes);
  malloc_trim(0);
}

}  // namespace taiflow
