#pragma once

#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/elements/index_set.hpp"
#include "mesh/point.hpp"

namespace taiflow {

/// Carries rows of numbers between the ranks that use them and the ranks that hold their places in
/// a list, which is cut into consecutive slabs. Every member is collective.
class SlabRoute {
 public:
  /// For this rank's rows at `places`. Its slab has `length` places.
  SlabRoute(const std::vector<GlobalId>& places, Index length, const Communicator& ranks);

  std::vector<double> to_slab(const double* rows, int width) const;
  std::vector<double> from_slab(const double* slab, int width) const;

 private:
  /// One end of the route: the rows that pass, in the order of the ranks at the other end, and
  /// those that stay on this rank.
  struct End {
    Index length = 0;
    std::vector<Index> rows;
    std::vector<int> counts;
    std::vector<Index> staying;
  };

  std::vector<double> carry(const double* values, int width, const End& from, const End& to) const;

  Communicator ranks_;
  End users_;
  End holders_;
};

/// Some of the points that the ranks hold in consecutive slabs.
class FetchedPoints {
 public:
  /// `slab` has three coordinates for each of this rank's `count`. Collective.
  FetchedPoints(const std::vector<Index>& wanted, const double* slab, Index count,
                const Communicator& ranks);

  Point operator[](Index point) const {
    const double* x = &coordinates_[std::size_t{3} * wanted_.place_of(point)];
    return {x[0], x[1], x[2]};
  }

 private:
  IndexSet wanted_;
  std::vector<double> coordinates_;
};

}  // namespace taiflow
