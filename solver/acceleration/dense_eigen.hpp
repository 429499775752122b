// Eigenproblems of the small dense matrices that a Krylov method projects onto.
#pragma once

#include <complex>
#include <vector>

namespace taiflow {

using Complex = std::complex<double>;
using ComplexVector = std::vector<Complex>;
using ComplexMatrix = std::vector<ComplexVector>;  ///< Square, by row.

/// Returns a^-1 b, by Gaussian elimination with partial pivoting. `b` may have any number of
/// columns. A zero pivot is replaced by a rounding error, as inverse iteration needs.
ComplexMatrix solve_dense(ComplexMatrix a, ComplexMatrix b);

/// By the shifted QR algorithm, in no particular order.
ComplexVector compute_eigenvalues(ComplexMatrix a);

/// By inverse iteration. Its largest component is 1.
ComplexVector compute_eigenvector(ComplexMatrix a, Complex eigenvalue);

}  // namespace taiflow
