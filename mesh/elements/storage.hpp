#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "manycore/loops/huge_pages.hpp"

namespace taiflow {

/// Refuses a mesh with an array of more entries than an Index can count.
void require_countable(double entries, const char* remedy = "use a smaller mesh");

/// Refuses a mesh that needs more memory than this process can have.
void require_memory(double bytes, const char* remedy = "use a smaller mesh or a larger machine");

/// Both, for loading cells that have this many corners between them.
void require_room_for_cells(
    double corners,
    const char* remedy = "use a smaller mesh, or read it as CGNS on more ranks and nodes");

/// Makes room for `count` items on huge pages: with small ones, faults take most of the set-up.
template <class T>
void reserve_large(std::vector<T>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  std::vector<T> larger;
  larger.reserve(std::max(count, 2 * items.size()));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
  larger.insert(larger.end(), items.begin(), items.end());
  items.swap(larger);
}

template <class T>
std::vector<T> large_vector(std::size_t count) {
  std::vector<T> items;
  reserve_large(items, count);
  items.resize(count);
  return items;
}

template <class T>
std::vector<T> large_vector(std::size_t count, const T& value) {
  std::vector<T> items;
  reserve_large(items, count);
  items.resize(count, value);
  return items;
}

/// Appends `count` zeroed items and returns the first of them.
template <class T>
T* extend(std::vector<T>& items, std::size_t count) {
  const std::size_t before = items.size();
  reserve_large(items, before + count);
  items.resize(before + count);
  return items.data() + before;
}

}  // namespace taiflow
