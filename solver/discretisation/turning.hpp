// Vectors in a halo whose periodic images are turned.
#pragma once

#include "manycore/loops/patterns.hpp"
#include "solver/discretisation/grid.hpp"

namespace taiflow {

/// If the grid has such images, refreshes the halos of `count` arrays, turns them, and returns
/// true. One array holds vectors, and three the gradients of a vector's components.
template <class Real>
bool refresh_turned(const Grid& grid, const Quads<Real>* arrays, int count);

/// As `exchanges`, for records that start with a vector.
template <class Arguments, class Real>
auto exchanges_vectors(const Real* Arguments::* member, const Quads<Real>& vectors,
                       const Grid& grid) {
  return bind(Access::gather, member, vectors, !refresh_turned(grid, &vectors, 1));
}

/// The same for the gradients of velocity, of which `count` is 3 or 0.
template <class Arguments, class Real>
auto exchanges_tensors(const Real* (Arguments::*member)[3], const std::array<Quads<Real>, 3>& rows,
                       int count, const Grid& grid) {
  return bind_each(Access::gather, member, rows, count, !refresh_turned(grid, rows.data(), count));
}

}  // namespace taiflow
