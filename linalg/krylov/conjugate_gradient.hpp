// Conjugate gradients, for a symmetric and positive matrix and preconditioner.
#pragma once

#include "linalg/krylov/krylov.hpp"

namespace taiflow {

template <class Real>
class ConjugateGradient final : public Krylov<Real> {
 public:
  using Krylov<Real>::Krylov;

 private:
  using Krylov<Real>::matrix_, Krylov<Real>::ranks_, Krylov<Real>::rows_, Krylov<Real>::r_;
  SolveReport iterate(Preconditioner<Real>& preconditioner, const Array<Real>& x,
                      double norm) override;

  Array<Real> p_ = matrix_.make_vector();
  Array<Real> z_ = matrix_.make_vector();  // Also holds A p, once p has been made from it.
};

/// Makes each direction conjugate to the last explicitly, so the preconditioner may vary.
template <class Real>
class FlexibleConjugateGradient final : public Krylov<Real> {
 public:
  using Krylov<Real>::Krylov;

 private:
  using Krylov<Real>::matrix_, Krylov<Real>::ranks_, Krylov<Real>::rows_, Krylov<Real>::r_;
  SolveReport iterate(Preconditioner<Real>& preconditioner, const Array<Real>& x,
                      double norm) override;

  Array<Real> p_ = matrix_.make_vector();
  Array<Real> q_ = matrix_.make_vector();  // A p
  Array<Real> z_ = matrix_.make_vector();
};

/// Ghysels and Vanroose's form: one reduction an iteration, which runs behind the preconditioner
/// and the product. It pays with more vector updates.
template <class Real>
class PipelinedConjugateGradient final : public Krylov<Real> {
 public:
  using Krylov<Real>::Krylov;

 private:
  using Krylov<Real>::matrix_, Krylov<Real>::ranks_, Krylov<Real>::rows_, Krylov<Real>::r_;
  SolveReport iterate(Preconditioner<Real>& preconditioner, const Array<Real>& x,
                      double norm) override;

  // From r: u = M^-1 r, w = A u, m = M^-1 w, n = A m. And from p: s = A p, q = M^-1 s, z = A q.
  Array<Real> u_ = matrix_.make_vector();
  Array<Real> w_ = matrix_.make_vector();
  Array<Real> m_ = matrix_.make_vector();
  Array<Real> n_ = matrix_.make_vector();
  Array<Real> p_ = matrix_.make_vector();
  Array<Real> s_ = matrix_.make_vector();
  Array<Real> q_ = matrix_.make_vector();
  Array<Real> z_ = matrix_.make_vector();
};

}  // namespace taiflow
