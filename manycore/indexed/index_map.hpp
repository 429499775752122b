#pragma once

#include <vector>

#include "manycore/loops/array.hpp"
#include "manycore/loops/stencil.hpp"

namespace taiflow {

/// Gathers and scatters through one fixed index, on the back end in use, for float or double.
/// The CPEs plan each on its first use. An array that is too short is a std::invalid_argument.
class IndexMap {
 public:
  /// Any order, with any repeats; none may be negative.
  explicit IndexMap(const std::vector<Index>& index);

  /// values[i] = x[index[i]]
  template <class Real>
  void gather(const Array<Real>& x, const Array<Real>& values) const;

  /// sums[index[i]] += values[i], in an order that repeats from run to run. Zeroes the padding of
  /// `values`.
  template <class Real>
  void scatter_add(const Array<Real>& values, const Array<Real>& sums) const;

 private:
  void check_sizes(Index values, Index targets) const;

  Index count_;
  Stencil stencil_;
};

}  // namespace taiflow
