// Fused operations on the first `rows` entries of any number of vectors. Their sums are this
// rank's own, so that a method can gather several into one reduction.
#pragma once

#include <vector>

#include "manycore/loops/array.hpp"

namespace taiflow {

template <class Real>
struct Term {
  double factor;
  const Array<Real>* vector;
};

/// x . y for each y of `others`.
template <class Real>
std::vector<double> dots(Index rows, const Array<Real>& x,
                         const std::vector<const Array<Real>*>& others);

/// result = own_factor result + the terms, none of which is the result. Returns result . result.
template <class Real>
double combine(Index rows, const Array<Real>& result, double own_factor,
               const std::vector<Term<Real>>& terms);

}  // namespace taiflow
