#pragma once

#include <algorithm>
#include <vector>

#include "manycore/ranks/slabs.hpp"
#include "mesh/elements/index_set.hpp"

namespace taiflow {

/// The ranks hold consecutive slabs of a list, such as the points of a mesh, and each needs items
/// that others hold. This records who borrows which, so that whatever concerns an item can meet at
/// its holder. Making one, `borrow`, `lower_at_holders` and `least` are collective.
class Loans {
 public:
  /// `wanted` has places in the whole list, in any order and any number of times.
  Loans(Index held, const std::vector<Index>& wanted, const Communicator& ranks)
      : ranks_(ranks),
        holders_(ranks, held),
        first_held_(static_cast<Index>(holders_.first_of(ranks.rank()))),
        held_(held),
        borrowed_(wanted) {
    const auto start_of = [&](int rank) {
      return borrowed_.place_of(static_cast<Index>(holders_.first_of(rank)));
    };
    for (int rank = 0; rank < ranks.size(); ++rank) {
      borrowed_from_.push_back(start_of(rank + 1) - start_of(rank));
    }
    lent_to_ = swap_numbers(borrowed_from_, ranks);
    lent_ = ranks.all_to_all(borrowed_.members(), borrowed_from_);
    for (Index& item : lent_) item -= first_held_;
  }

  const Communicator& ranks() const { return ranks_; }
  const IndexSet& borrowed() const { return borrowed_; }
  int holder_of(Index place) const { return holders_.rank_of(place); }
  Index first_held() const { return first_held_; }
  Index held() const { return held_; }

  /// Calls `visit(borrower, item)` for each loan of an item, known by its place in this slab.
  template <class Visit>
  void for_each_lent(Visit visit) const {
    auto item = lent_.begin();
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      for (const auto end = item + lent_to_[rank]; item != end; ++item) visit(rank, *item);
    }
  }

  /// Takes a value for each held item, and returns that of each borrowed one.
  template <class T>
  std::vector<T> borrow(const std::vector<T>& held_values) const {
    std::vector<T> answers(lent_.size());
    for (std::size_t k = 0; k < lent_.size(); ++k) answers[k] = held_values[lent_[k]];
    return ranks_.all_to_all(answers, lent_to_);
  }

  /// Takes a value for each borrowed item, and lowers that of its holder to it.
  template <class T>
  void lower_at_holders(const std::vector<T>& values, std::vector<T>& held_values) const {
    const std::vector<T> offers = ranks_.all_to_all(values, borrowed_from_);
    for (std::size_t k = 0; k < lent_.size(); ++k) {
      held_values[lent_[k]] = std::min(held_values[lent_[k]], offers[k]);
    }
  }

  /// For each borrowed item, the least of the values that its borrowers have, and of `most`.
  template <class T>
  std::vector<T> least(const std::vector<T>& values, T most) const {
    std::vector<T> held_values(held_, most);
    lower_at_holders(values, held_values);
    return borrow(held_values);
  }

 private:
  Communicator ranks_;
  SlabHolders holders_;
  Index first_held_;
  Index held_;
  IndexSet borrowed_;
  std::vector<int> borrowed_from_;  ///< These two count items, for each rank.
  std::vector<int> lent_to_;
  std::vector<Index> lent_;  ///< By borrower.
};

}  // namespace taiflow
