#pragma once

#include <algorithm>
#include <cmath>

#include "generated/linalg/kernels/sparse.hpp"
#include "linalg/krylov/krylov.hpp"

namespace taiflow {

/// The first step of conjugate gradients, for a caller that wants no more. It forms no residual,
/// so it needs two loops and one reduction besides the preconditioner, where CG needs five of each.
template <class Real>
class SingleStep {
 public:
  /// The matrix must outlive it.
  SingleStep(const Matrix<Real>& matrix, NullSpace null_space)
      : matrix_(matrix),
        per_row_(null_space == NullSpace::constant ? 1 / matrix.ranks().sum(1.0 * matrix.rows())
                                                   : 0) {}

  /// Sets x, and its halo, to the multiple of M^-1 b that leaves the least energy in the error.
  /// The report's reduction is good to the square root of the rounding. With constants in the null
  /// space, the mean of b counts for neither; but M sees it, so it should be small.
  SolveReport take(Preconditioner<Real>& preconditioner, const Array<Real>& b,
                   const Array<Real>& x) {
    using K = SparseKernels<Real>;
    preconditioner.apply(b, z_);
    Totals sums = matrix_.try_direction(b, z_);
    matrix_.ranks().sum(sums.data(), K::TRIAL_TOTALS);

    const double mean = sums[K::SUM_B] * per_row_;
    const double before = sums[K::B_DOT_B] - mean * sums[K::SUM_B];
    const double slope = sums[K::B_DOT_X] - mean * sums[K::SUM_X];
    const double alpha = sums[K::X_DOT_AX] <= 0 ? 0 : std::max(slope, 0.0) / sums[K::X_DOT_AX];
    combine(matrix_.pattern().graph->extent(), x, 0, {{alpha, &z_}});
    const double after = before - alpha * (2 * sums[K::B_DOT_AX] - alpha * sums[K::AX_DOT_AX]);
    const double reduction = before <= 0 ? 0 : std::sqrt(std::max(after, 0.0) / before);
    return {std::isfinite(reduction) ? Outcome::iteration_limit : Outcome::not_finite, 1,
            reduction};
  }

 private:
  const Matrix<Real>& matrix_;
  double per_row_;  // One over all rows if the mean is taken out, and else zero.
  Array<Real> z_ = matrix_.make_vector();
};

}  // namespace taiflow
