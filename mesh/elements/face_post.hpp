#pragma once

#include <functional>

#include "mesh/elements/element_list.hpp"
#include "mesh/elements/loans.hpp"

namespace taiflow {

/// Carries faces to ranks that the sender does not know: each is addressed to an item, and its
/// holder passes it on to all that borrow the item.
class FacePost {
 public:
  /// `loans` must outlive it.
  explicit FacePost(const Loans& loans) : loans_(loans), mail_(loans.ranks()) {}

  void add(Index item, Index tag, Corners face);
  /// Calls `visit(tag, face)` for those that come here. Collective.
  void deliver(const std::function<void(Index, Corners)>& visit);

 private:
  const Loans& loans_;
  RankMailbag<Index> mail_;
};

}  // namespace taiflow
