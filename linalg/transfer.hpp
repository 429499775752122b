// Moving values between a level and its aggregates.
#pragma once

#include "generated/linalg/kernels/sparse.hpp"

namespace taiflow {

/// coarse = the sum of `fine` over each aggregate's members
template <class Real>
void sum_members(const Stencil& members, const Array<Real>& fine, const Array<Real>& coarse) {
  using A = typename SparseKernels<Real>::Transfer;
  for_each(SparseKernels<Real>::sum_members(), members, gathers(&A::from, fine),
           writes(&A::to, coarse));
}

/// fine += the value of its aggregate in `coarse`
template <class Real>
void add_from_aggregate(const Stencil& aggregate, const Array<Real>& coarse,
                        const Array<Real>& fine) {
  using A = typename SparseKernels<Real>::Transfer;
  for_each(SparseKernels<Real>::add_from_aggregate(), aggregate, gathers(&A::from, coarse),
           updates(&A::to, fine));
}

}  // namespace taiflow
