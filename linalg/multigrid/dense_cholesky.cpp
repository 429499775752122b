#include "linalg/multigrid/dense_cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "generated/linalg/kernels/dense.hpp"

namespace taiflow {

template <class Real>
DenseCholesky<Real>::DenseCholesky(const Matrix<Real>& matrix)
    : matrix_(matrix),
      size_(static_cast<Index>(matrix.ranks().sum(GlobalId{matrix.rows()}))),
      place_(matrix.pattern().vector_size(), 0),
      factor_(std::size_t{1} * size_ * size_),
      work_(size_) {
  const auto first = static_cast<Index>(matrix.ranks().sum_before(matrix.rows()));
  std::iota(place_.begin(), place_.begin() + matrix.rows(), first);
  matrix.pattern().graph->halo.update(place_.data());
}

template <class Real>
void DenseCholesky<Real>::update() {
  collect_matrix();
  factorise();
  is_inverted_ = false;
}

/// Each entry gives half of its link, so the result is symmetric whatever the rounding.
template <class Real>
void DenseCholesky<Real>::collect_matrix() {
  std::fill(factor_.begin(), factor_.end(), 0.0);
  const Stencil& columns = matrix_.pattern().columns;
  for (Index row = 0; row < matrix_.rows(); ++row) {
    const Index i = place_[row];
    at(i, i) += matrix_.row_sums()[row];
    for (int k = 0; k < columns.width(row); ++k) {
      const Index entry = columns.entry(row, k);
      const Index j = place_[columns.target(entry)];
      if (j == i) continue;  // A periodic image of the row itself.
      const double half = 0.5 * matrix_.weights()[entry];
      at(i, i) += half;
      at(j, j) += half;
      at(std::max(i, j), std::min(i, j)) -= half;
    }
  }
  matrix_.ranks().sum(factor_.data(), count_of(factor_));
}

template <class Real>
void DenseCholesky<Real>::factorise() {
  constexpr double vanished_pivot = 1e-11;
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j <= i; ++j) {
      const double rest = at(i, j) - std::inner_product(&at(i, 0), &at(i, j), &at(j, 0), 0.0);
      if (j < i) {
        at(i, j) = rest * at(j, j);
      } else {
        at(i, i) = rest > vanished_pivot * at(i, i) ? 1 / std::sqrt(rest) : 0;
      }
    }
  }
}

template <class Real>
void DenseCholesky<Real>::apply(const Array<Real>& r, Array<Real>& z) {
  if (runs_on_local_stores() && can_be_loop()) return multiply_by_inverse(r, z);
  std::fill(work_.begin(), work_.end(), 0.0);
  for (Index row = 0; row < matrix_.rows(); ++row) work_[place_[row]] = r[row];
  matrix_.ranks().sum(work_.data(), size_);

  for (Index i = 0; i < size_; ++i) {
    work_[i] = (work_[i] - std::inner_product(&at(i, 0), &at(i, i), work_.data(), 0.0)) * at(i, i);
  }
  for (Index i = size_ - 1; i >= 0; --i) {
    const double x = work_[i] *= at(i, i);
    for (Index j = 0; j < i; ++j) work_[j] -= at(i, j) * x;
  }
  for (Index row = 0; row < matrix_.rows(); ++row) z[row] = static_cast<Real>(work_[place_[row]]);
}

template <class Real>
void DenseCholesky<Real>::invert() {
  if (inverse_.size() == 0) {
    every_column_ = Stencil::uniform(size_, size_, nullptr, [](Index /*row*/, int k) { return k; });
    inverse_ = Array<double>(every_column_.entries());
  }
  // With Y = L^-1, the inverse is Y^T Y. Both are sums of multiples of whole rows of Y.
  using Row = std::array<double, largest_inverse>;
  std::vector<Row> y(size_, Row{});
  const auto add_multiple = [&](Row& sum, double factor, Index row) {
    for (Index column = 0; column <= row; ++column) sum[column] += factor * y[row][column];
  };
  for (Index i = 0; i < size_; ++i) {
    y[i][i] = at(i, i);
    for (Index j = 0; j < i; ++j) add_multiple(y[i], -at(i, i) * at(i, j), j);
  }
  for (Index i = 0; i < size_; ++i) {
    Row sum{};
    for (Index j = i; j < size_; ++j) add_multiple(sum, y[j][i], j);
    for (Index j = 0; j < size_; ++j) inverse_[every_column_.entry(i, j)] = sum[j];
  }
  is_inverted_ = true;
}

template <class Real>
void DenseCholesky<Real>::multiply_by_inverse(const Array<Real>& r, const Array<Real>& z) {
  using A = DenseKernels<double>::DenseProduct;
  if (!is_inverted_) invert();
  const auto multiply = [&](const Real* A::* x, Real* A::* result) {
    for_each(DenseKernels<double>::dense_product(), every_column_,
             reads_entries(&A::weight, inverse_), gathers(x, r), writes(result, z));
  };
  if constexpr (std::is_same<Real, float>::value) {
    multiply(&A::single_x, &A::single_result);
  } else {
    multiply(&A::x, &A::result);
  }
}

template class DenseCholesky<float>;
template class DenseCholesky<double>;

}  // namespace taiflow
