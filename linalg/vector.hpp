// Operations on the first `rows` entries of vectors.
#pragma once

#include "generated/linalg/kernels/vector.hpp"

namespace taiflow {

template <class Real>
void set_zero(Index rows, const Array<Real>& x) {
  using A = typename VectorKernels<Real>::Combine;
  for_each(VectorKernels<Real>::set_zero(), rows, writes(&A::result, x));
}

/// Of one number or one record for each node. It saves exchanging zeros.
template <class Real, int Width>
void set_halo_zero(const Halo& halo, const Array<Real, Width>& x) {
  if (halo.neighbours().empty()) return;
  set_zero(Width * padded(halo.end() - halo.first()), x.from(halo.first()).numbers());
}

struct DotAndSum {
  double dot = 0;
  double sum = 0;
};

/// x . y and the sum of x, over all ranks.
template <class Real>
DotAndSum dot_and_sum(const Communicator& ranks, Index rows, const Array<Real>& x,
                      const Array<Real>& y) {
  using A = typename VectorKernels<Real>::Combine;
  Totals totals =
      for_each(VectorKernels<Real>::dot_and_sum(), rows, reads(&A::x, x), reads(&A::y, y));
  ranks.sum(totals.data(), 2);
  return {totals[0], totals[1]};
}

/// result = factor x y, entry by entry
template <class Real>
void scaled_product(Index rows, double factor, const Array<Real>& x, const Array<Real>& y,
                    const Array<Real>& result) {
  using A = typename VectorKernels<Real>::Combine;
  for_each(VectorKernels<Real>::scaled_product(), rows, sets(&A::factor, factor), reads(&A::x, x),
           reads(&A::y, y), writes(&A::result, result));
}

/// y = x + factor y
template <class Real>
void scale_and_add(Index rows, const Array<Real>& x, double factor, const Array<Real>& y) {
  using A = typename VectorKernels<Real>::Combine;
  for_each(VectorKernels<Real>::scale_and_add(), rows, sets(&A::factor, factor), reads(&A::x, x),
           updates(&A::result, y));
}

}  // namespace taiflow
