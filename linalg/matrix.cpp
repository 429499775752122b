#include "linalg/matrix.hpp"

#include <utility>

#include "linalg/half_matrix.hpp"
#include "linalg/transfer.hpp"

namespace taiflow {
namespace {

template <class Real>
using Product = typename SparseKernels<Real>::Product;

template <class Real>
using Assemble = typename SparseKernels<Real>::Assemble;

template <class Real, class... Uses>
Totals for_each_product(const Kernel<Product<Real>>& kernel, const Matrix<Real>& matrix,
                        const Array<Real>& x, const Array<Real>& result, const Uses&... uses) {
  using A = Product<Real>;
  const Array<Real> row_sums =
      matrix.rows_sum_to_zero() ? Array<Real>() : matrix.row_sums().from(0);
  return for_each(kernel, matrix.pattern().columns, reads_entries(&A::weight, matrix.weights()),
                  reads(&A::row_sum, row_sums), exchanges(&A::x, x), reads(&A::own_x, x),
                  writes(&A::result, result), uses...);
}

template <class Real>
void merge_weights(const Stencil& members, const Array<float>& per_member, const Array<Real>& fine,
                   const Array<Real>& coarse, CoarseWeights kind) {
  using A = typename SparseKernels<Real>::Merge;
  for_each(SparseKernels<Real>::merge_weights(), members, gathers(&A::fine, fine),
           reads(&A::per_member, per_member),
           sets(&A::least_share, kind == CoarseWeights::galerkin ? 1 : 0.4),
           writes(&A::coarse, coarse));
}

}  // namespace

template <class Real>
Matrix<Real>::Matrix(std::shared_ptr<const Pattern> pattern)
    : pattern_(std::move(pattern)),
      weights_(pattern_->columns.entries() + slice_size),
      row_sums_(make_vector()),
      inverse_diagonal_(rows()) {}

template <class Real>
void Matrix<Real>::assemble(const LinkWeights<Real>& weights) {
  using A = Assemble<Real>;
  for_each(SparseKernels<Real>::assemble_rows(), pattern_->links,
           gathers(&A::by_link, weights.all()), reads(&A::row_sum, row_sums_),
           writes_entries(&A::weight, weights_), writes(&A::inverse_diagonal, inverse_diagonal_));
}

template <class Real>
void Matrix<Real>::assemble_from_finer(const Matrix& fine, CoarseWeights kind) {
  using A = Assemble<Real>;
  const Pattern::Coarser& coarser = *fine.pattern().coarser;
  rows_sum_to_zero_ = fine.rows_sum_to_zero_;
  const auto& moving = coarser.moving_entries;
  if (moving && moving_weights_.size() == 0) moving_weights_ = Array<Real>(moving->array_size());
  merge_weights(coarser.entry_members, coarser.per_member_by_entry, fine.weights_,
                moving ? moving_weights_ : weights_, kind);
  merge_weights(coarser.members, coarser.per_member, fine.row_sums_, row_sums_, kind);
  if (moving) {
    coarser.funnel.collect(row_sums_);
    moving->funnel.collect(moving_weights_);
    sum_members(moving->sources, moving_weights_, weights_);
  }
  for_each(SparseKernels<Real>::assemble_rows(), pattern_->columns,
           reads_entries(&A::known_weight, weights_), reads(&A::row_sum, row_sums_),
           writes(&A::inverse_diagonal, inverse_diagonal_));
}

template <class Real>
void Matrix<Real>::prepare_products(bool symmetric) {
  if (!symmetric || !runs_on_local_stores()) return half_.reset();
  if (!half_) half_ = std::make_shared<HalfMatrix<Real>>(*pattern_);
  half_->update(*this);
}

template <class Real>
double Matrix<Real>::multiply(const Vector& x, const Vector& result) const {
  if (half_) return half_->multiply(x, result);
  return for_each_product(SparseKernels<Real>::spmv(), *this, x, result)[0];
}

template <class Real>
Totals Matrix<Real>::try_direction(const Vector& b, const Vector& x) const {
  using A = Product<Real>;
  return for_each_product(SparseKernels<Real>::spmv_trial(), *this, x, Vector(), reads(&A::b, b),
                          reads(&A::inverse_diagonal, inverse_diagonal_));
}

template <class Real>
void Matrix<Real>::residual(const Vector& b, const Vector& x, const Vector& result) const {
  for_each_product(SparseKernels<Real>::spmv_residual(), *this, x, result,
                   reads(&Product<Real>::b, b));
}

template <class Real>
void Matrix<Real>::jacobi_step(const Vector& b, const Vector& x, double damping,
                               const Vector& result) const {
  using A = Product<Real>;
  for_each_product(SparseKernels<Real>::spmv_neumann(), *this, x, result, reads(&A::b, b),
                   reads(&A::inverse_diagonal, inverse_diagonal_), sets(&A::damping, damping));
}

template class Matrix<float>;
template class Matrix<double>;

}  // namespace taiflow
