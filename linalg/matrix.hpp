#pragma once

#include <memory>

#include "linalg/pattern.hpp"
#include "manycore/loops/array.hpp"
#include "manycore/loops/loop.hpp"

namespace taiflow {

/// A matrix's weights by item of the pattern's link loop: in the row of each link's first node, and
/// in that of its second. Padding must hold zero.
template <class Real>
class LinkWeights {
 public:
  explicit LinkWeights(const Pattern& pattern)
      : half_(pattern.link_loop.ends.items()), all_(2 * half_ + slice_size) {}

  Array<Real> in_first() const { return all_.from(0); }
  Array<Real> in_second() const { return all_.from(half_); }
  const Array<Real>& all() const { return all_; }

 private:
  Index half_;
  Array<Real> all_;
};

/// `rescaled` weights are what the problem would have if it were discretised on the aggregates.
/// Galerkin's are the plain sums, P^T A P, which keep any positive matrix positive.
enum class CoarseWeights { rescaled, galerkin };

template <class Real>
class HalfMatrix;

/// A distributed sparse matrix, held as (A x)_i = s_i x_i + sum_k w_ik (x_i - x_k): the weights are
/// the negated off-diagonal entries and s is the row sums. In that form single precision keeps a
/// constant in the null space exactly, and loses nothing to cancellation on stretched meshes.
template <class Real>
class Matrix {
 public:
  using Vector = Array<Real>;

  explicit Matrix(std::shared_ptr<const Pattern> pattern);

  const Pattern& pattern() const { return *pattern_; }
  const std::shared_ptr<const Pattern>& shared_pattern() const { return pattern_; }
  Index rows() const { return pattern_->rows(); }
  const Communicator& ranks() const { return pattern_->ranks(); }
  Vector make_vector() const { return Vector(pattern_->vector_size()); }

  /// Fill these first, and then `assemble`.
  const Vector& row_sums() const { return row_sums_; }
  /// A promise about every rank's, which spares products from reading them.
  void set_rows_sum_to_zero(bool promise) { rows_sum_to_zero_ = promise; }
  bool rows_sum_to_zero() const { return rows_sum_to_zero_; }
  void assemble(const LinkWeights<Real>& weights);
  void assemble_from_finer(const Matrix& fine, CoarseWeights kind = CoarseWeights::rescaled);
  /// For a matrix that is multiplied many times, after each change of its numbers. If they are
  /// symmetric and the back end gains by it, `multiply` then reads a HalfMatrix.
  void prepare_products(bool symmetric);

  const Array<Real>& weights() const { return weights_; }
  /// Zero in padding and in empty rows.
  const Vector& inverse_diagonal() const { return inverse_diagonal_; }

  // Each of these refreshes the halo of x.

  /// result = A x. Returns this rank's part of x . A x.
  double multiply(const Vector& x, const Vector& result) const;
  /// Returns this rank's part of the totals of the kernel `spmv_trial`.
  Totals try_direction(const Vector& b, const Vector& x) const;
  /// result = b - A x
  void residual(const Vector& b, const Vector& x, const Vector& result) const;
  /// result = x + damping (b - A x) / D
  void jacobi_step(const Vector& b, const Vector& x, double damping, const Vector& result) const;

 private:
  std::shared_ptr<const Pattern> pattern_;
  Array<Real> weights_;
  Vector row_sums_;
  Vector inverse_diagonal_;
  std::shared_ptr<const HalfMatrix<Real>> half_;
  bool rows_sum_to_zero_ = false;
  Array<Real> moving_weights_;  // Of a coarse level that is on fewer ranks than the finer one.
};

}  // namespace taiflow
