#pragma once

#include <algorithm>
#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/point.hpp"

namespace taiflow {

/// Along a direction with which no mesh is likely to be aligned. Two heights differ by no more
/// than the distance between their points.
inline double height_of(const Point& point) {
  return dot(point, {0.4871, 0.5813, 0.6517});
}

/// Cuts space by height into a layer for each rank, so that things in one place can meet.
class Layers {
 public:
  /// Each layer gets about as many of the `heights` of all ranks. Collective.
  Layers(const std::vector<double>& heights, const Communicator& ranks);

  int rank_at(double height) const {
    return static_cast<int>(std::upper_bound(tops_.begin(), tops_.end(), height) - tops_.begin());
  }

  /// Calls `visit(rank)` for each layer within `reach` of `height`.
  template <class Visit>
  void for_each_near(double height, double reach, Visit visit) const {
    const int last = rank_at(height + reach);
    for (int rank = rank_at(height - reach); rank <= last; ++rank) visit(rank);
  }

 private:
  std::vector<double> tops_;  ///< Of all layers but the last.
};

}  // namespace taiflow
