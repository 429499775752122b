#include "manycore/loops/huge_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <memory>

namespace taiflow {
namespace {

void advise(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

/// Some virtual machines hand their free huge pages back to the host. A fresh one then takes 4 ms
/// in place of 0.1, which doubles a short run, while a few hundred MB of small pages stay cheap.
bool huge_pages_are_dear() {
  constexpr std::size_t bytes = 9 * huge_page;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return false;
  advise(memory, bytes);
  bool dear = false;
  for (std::size_t at = huge_page; at < bytes && !dear; at += huge_page) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<volatile char*>(memory)[at] = 1;
    dear = std::chrono::steady_clock::now() - start > std::chrono::milliseconds(1);
  }
  munmap(memory, bytes);
  return dear;
}

}  // namespace

void prefer_huge_pages(void* memory, std::size_t bytes) {
  static std::size_t left_on_small_pages = huge_pages_are_dear() ? 300 * huge_page : 0;
  const std::size_t small = std::min(bytes, left_on_small_pages);
  left_on_small_pages -= small;
  advise(static_cast<char*>(memory) + small, bytes - small);
}

}  // namespace taiflow
