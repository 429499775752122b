#pragma once

#include <cstddef>

namespace taiflow {

constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Asks the system to put untouched memory on huge pages, which spare faults and address look-ups.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace taiflow
