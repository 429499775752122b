#pragma once

#include <numeric>
#include <vector>

#include "manycore/index.hpp"

namespace taiflow {

/// Items sorted into rows, by counting. Those of one row keep the order in which they were listed.
template <class Item>
class CompressedRows {
 public:
  /// `list(put)` calls `put(row, item)` for each item. It is called twice, and must repeat itself.
  template <class List>
  CompressedRows(Index rows, List list) : start_(rows + 2, 0) {
    // The counts are shifted by one, so that filling a row moves the next one's start into place.
    list([&](Index row, const Item& /*item*/) { ++start_[row + 2]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    items_.resize(start_.back());
    list([&](Index row, const Item& item) { items_[start_[row + 1]++] = item; });
  }

  Index rows() const { return count_of(start_) - 2; }
  Index items() const { return count_of(items_); }
  Index size(Index row) const { return start_[row + 1] - start_[row]; }
  const Item& at(Index row, Index k) const { return items_[start_[row] + k]; }

  const Item* begin(Index row) const { return items_.data() + start_[row]; }
  const Item* end(Index row) const { return begin(row + 1); }
  Item* begin(Index row) { return items_.data() + start_[row]; }
  Item* end(Index row) { return begin(row + 1); }

 private:
  std::vector<Index> start_;
  std::vector<Item> items_;
};

}  // namespace taiflow
