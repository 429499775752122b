#pragma once

#include "generated/linalg/kernels/sweep.hpp"
#include "linalg/preconditioners/preconditioner.hpp"
#include "linalg/vector.hpp"

namespace taiflow {

/// One Gauss-Seidel sweep on A x = b, for one right-hand side or for records of four. Other ranks'
/// rows keep the values that the halo has, after a refresh if that is asked for.
template <class Real, int Sides>
void gauss_seidel(const Matrix<Real>& matrix, const Array<Real, Sides>& b,
                  const Array<Real, Sides>& x, Direction direction, bool refresh_halo,
                  Order order = Order::loose) {
  using K = SweepKernels<Real>;
  using A = typename K::Sweep;
  static_assert(Sides == 1 || Sides == 4);
  for_each(Sides == 1 ? K::gauss_seidel() : K::gauss_seidel4(), matrix.pattern().columns,
           reads_entries(&A::weight, matrix.weights()),
           reads(&A::inverse_diagonal, matrix.inverse_diagonal()), reads(&A::b, b),
           sweeps(&A::x, x, direction, order, refresh_halo),
           sets(&A::backwards, direction == Direction::backwards));
}

/// A sweep each way. The halo stays as it is between them, which keeps the whole symmetric.
template <class Real>
class SymmetricGaussSeidel final : public Smoother<Real> {
 public:
  explicit SymmetricGaussSeidel(const Matrix<Real>& matrix) : matrix_(matrix) {}

  void apply(const Array<Real>& r, Array<Real>& z) override {
    set_zero(matrix_.pattern().vector_size(), z);
    sweep_both_ways(r, z, false);
  }

  void improve(const Array<Real>& r, Array<Real>& z) override { sweep_both_ways(r, z, true); }

 private:
  void sweep_both_ways(const Array<Real>& r, const Array<Real>& z, bool refresh_halo) const {
    gauss_seidel(matrix_, r, z, Direction::forwards, refresh_halo);
    gauss_seidel(matrix_, r, z, Direction::backwards, false);
  }

  const Matrix<Real>& matrix_;
};

}  // namespace taiflow
