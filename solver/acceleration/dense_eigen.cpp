#include "solver/acceleration/dense_eigen.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace taiflow {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

double compute_frobenius_norm(const ComplexMatrix& a) {
  double square = 0;
  for (const ComplexVector& row : a) {
    for (const Complex& entry : row) square += std::norm(entry);
  }
  return std::sqrt(square);
}

/// The unitary map of rows i and j that takes (x, y) to (length, 0).
class GivensRotation {
 public:
  GivensRotation(std::size_t i, std::size_t j, Complex x, Complex y) : i_(i), j_(j) {
    const double length = std::sqrt(std::norm(x) + std::norm(y));
    if (length == 0) return;
    cosine_ = x / length;
    sine_ = y / length;
  }

  /// a = G a G^H, in the leading block of this size.
  void transform(ComplexMatrix& a, std::size_t size) const {
    for (std::size_t k = 0; k < size; ++k) {
      const Complex x = a[i_][k], y = a[j_][k];
      a[i_][k] = std::conj(cosine_) * x + std::conj(sine_) * y;
      a[j_][k] = cosine_ * y - sine_ * x;
    }
    for (std::size_t k = 0; k < size; ++k) {
      const Complex x = a[k][i_], y = a[k][j_];
      a[k][i_] = cosine_ * x + sine_ * y;
      a[k][j_] = std::conj(cosine_) * y - std::conj(sine_) * x;
    }
  }

 private:
  std::size_t i_, j_;
  Complex cosine_ = 1, sine_ = 0;
};

/// Zeroes a[row][column] against the subdiagonal entry of that column.
void eliminate_entry(ComplexMatrix& a, std::size_t size, std::size_t row, std::size_t column) {
  GivensRotation(column + 1, row, a[column + 1][column], a[row][column]).transform(a, size);
  a[row][column] = 0;
}

/// The eigenvalue of the 2 x 2 block that ends at `last` which is nearer to its last entry.
Complex compute_wilkinson_shift(const ComplexMatrix& a, std::size_t last) {
  const Complex half_gap = 0.5 * (a[last - 1][last - 1] - a[last][last]);
  const Complex root = std::sqrt(half_gap * half_gap + a[last - 1][last] * a[last][last - 1]);
  const bool adds_root = std::norm(half_gap + root) < std::norm(half_gap - root);
  return a[last][last] + half_gap + (adds_root ? root : -root);
}

}  // namespace

ComplexMatrix solve_dense(ComplexMatrix a, ComplexMatrix b) {
  const std::size_t size = a.size();
  const double min_pivot = epsilon * std::max(compute_frobenius_norm(a), epsilon);
  const auto subtract_row = [](ComplexVector& row, Complex factor, const ComplexVector& other) {
    for (std::size_t k = 0; k < row.size(); ++k) row[k] -= factor * other[k];
  };
  for (std::size_t i = 0; i < size; ++i) {
    std::size_t pivot = i;
    for (std::size_t j = i + 1; j < size; ++j) {
      if (std::norm(a[j][i]) > std::norm(a[pivot][i])) pivot = j;
    }
    std::swap(a[i], a[pivot]);
    std::swap(b[i], b[pivot]);
    if (std::abs(a[i][i]) < min_pivot) a[i][i] = min_pivot;
    for (std::size_t j = i + 1; j < size; ++j) {
      const Complex factor = a[j][i] / a[i][i];
      subtract_row(a[j], factor, a[i]);
      subtract_row(b[j], factor, b[i]);
    }
  }
  for (std::size_t i = size; i-- > 0;) {
    for (std::size_t j = i + 1; j < size; ++j) subtract_row(b[i], a[i][j], b[j]);
    for (Complex& entry : b[i]) entry /= a[i][i];
  }
  return b;
}

ComplexVector compute_eigenvalues(ComplexMatrix a) {
  // Wilkinson's shift needs about three sweeps for an eigenvalue, but can cycle without end.
  constexpr int sweeps_per_exceptional_shift = 10;
  constexpr int max_sweeps = 100;
  std::size_t size = a.size();
  for (std::size_t column = 0; column + 2 < size; ++column) {
    for (std::size_t row = column + 2; row < size; ++row) eliminate_entry(a, size, row, column);
  }
  const double negligible = epsilon * compute_frobenius_norm(a);
  ComplexVector eigenvalues;
  for (int sweep = 1; size > 0; ++sweep) {
    const std::size_t last = size - 1;
    std::size_t first = last;
    while (first > 0 && std::norm(a[first][first - 1]) > negligible * negligible) --first;
    if (first == last || sweep > max_sweeps) {
      eigenvalues.push_back(a[last][last]);
      --size;
      sweep = 0;
      continue;
    }
    const Complex shift = sweep % sweeps_per_exceptional_shift == 0
                              ? a[last][last] + std::abs(a[last][last - 1])
                              : compute_wilkinson_shift(a, last);
    GivensRotation(first, first + 1, a[first][first] - shift, a[first + 1][first])
        .transform(a, size);
    for (std::size_t column = first; column + 2 < size; ++column) {
      eliminate_entry(a, size, column + 2, column);
    }
  }
  return eigenvalues;
}

ComplexVector compute_eigenvector(ComplexMatrix a, Complex eigenvalue) {
  ComplexMatrix start;
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i][i] -= eigenvalue;
    // Any vector serves that has a component along the eigenvector.
    start.push_back({std::polar(1.0, static_cast<double>(i * i))});
  }
  ComplexVector vector;
  Complex largest = 0;
  for (const ComplexVector& row : solve_dense(std::move(a), std::move(start))) {
    vector.push_back(row[0]);
    if (std::abs(row[0]) > std::abs(largest)) largest = row[0];
  }
  for (Complex& component : vector) component /= largest;
  return vector;
}

}  // namespace taiflow
