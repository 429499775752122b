#include "linalg/formats/row_order.hpp"

#include <algorithm>
#include <utility>

#include "manycore/graph/compressed_rows.hpp"

namespace taiflow {
namespace {

/// With fewer rows a vector lies in the cache, whatever their order.
constexpr Index fewest_rows = 1 << 15;

/// The columns of a rank's own block, by row.
using Block = CompressedRows<Index>;

Block own_block(const Entries& entries, GlobalId first_row) {
  const auto for_each_entry = [&](auto visit) {
    for (std::size_t e = 0; e < entries.row.size(); ++e) {
      const GlobalId column = entries.column[e] - first_row;
      if (column < 0 || column >= entries.own_rows) continue;
      visit(static_cast<Index>(entries.row[e] - first_row), static_cast<Index>(column));
    }
  };
  return {entries.own_rows, for_each_entry};
}

/// Whether most entries of a sample of rows have another just down their diagonal, as on a grid.
/// Such rows need no gathers as they stand.
bool lies_on_diagonals(const Entries& entries, GlobalId first_row) {
  constexpr GlobalId stride = 251;
  std::vector<std::pair<GlobalId, GlobalId>> upper;
  std::vector<std::pair<GlobalId, GlobalId>> lower;
  for (std::size_t e = 0; e < entries.row.size(); ++e) {
    const GlobalId row = entries.row[e];
    const GlobalId phase = (row - first_row) % stride;
    if (phase > 1 || entries.column[e] == row) continue;
    (phase == 0 ? upper : lower).emplace_back(row - phase, entries.column[e] - phase);
  }
  std::sort(lower.begin(), lower.end());
  const std::size_t in_step = std::count_if(upper.begin(), upper.end(), [&](const auto& entry) {
    return std::binary_search(lower.begin(), lower.end(), entry);
  });
  return 4 * in_step >= 3 * upper.size();
}

/// Each row's neighbours then lie in the front before its own and in the one after it.
std::vector<Index> breadth_first(const Block& block) {
  std::vector<Index> order;
  order.reserve(block.rows());
  std::vector<char> seen(block.rows(), 0);
  const auto meet = [&](Index row) {
    if (seen[row] == 0) order.push_back(row);
    seen[row] = 1;
  };
  for (Index seed = 0, next = 0; seed < block.rows(); ++seed) {
    for (meet(seed); next < count_of(order); ++next) {
      std::for_each(block.begin(order[next]), block.end(order[next]), meet);
    }
  }
  return order;
}

/// A slice is as wide as its longest row, so rows of like length share one where that saves a
/// tenth.
void sort_by_length(const Block& block, std::vector<Index>& order) {
  constexpr Index window = 16 * slice_size;
  const auto shorter = [&](Index a, Index b) { return block.size(a) < block.size(b); };
  for (auto first = order.begin(); order.end() - first >= window; first += window) {
    GlobalId entries = 0;
    GlobalId stored = 0;
    for (auto row = first; row < first + window; ++row) entries += block.size(*row);
    for (auto row = first; row < first + window; row += slice_size) {
      stored +=
          GlobalId{slice_size} * block.size(*std::max_element(row, row + slice_size, shorter));
    }
    if (10 * entries < 9 * stored) std::stable_sort(first, first + window, shorter);
  }
}

}  // namespace

std::vector<Index> fast_places(const Entries& entries, GlobalId first_row) {
  if (entries.own_rows < fewest_rows || lies_on_diagonals(entries, first_row)) return {};
  const Block block = own_block(entries, first_row);
  std::vector<Index> order = breadth_first(block);
  sort_by_length(block, order);
  std::vector<Index> place(order.size());
  for (Index i = 0; i < block.rows(); ++i) place[order[i]] = i;
  return place;
}

}  // namespace taiflow
