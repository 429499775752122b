#include "linalg/krylov/krylov.hpp"

#include <cmath>

#include "linalg/krylov/bicgstab.hpp"
#include "linalg/krylov/conjugate_gradient.hpp"
#include "linalg/krylov/gmres.hpp"
#include "linalg/vector.hpp"
#include "manycore/loops/fixed_entries.hpp"

namespace taiflow {

template <class Real>
Krylov<Real>::Krylov(const Matrix<Real>& matrix, NullSpace null_space)
    : matrix_(matrix),
      ranks_(matrix.ranks()),
      rows_(matrix.rows()),
      r_(matrix.make_vector()),
      null_space_(null_space),
      all_rows_(ranks_.sum(static_cast<double>(rows_))) {}

template <class Real>
SolveReport Krylov<Real>::solve(Preconditioner<Real>& preconditioner, const Vector& b,
                                const Vector& x, const StoppingRule& stop) {
  using A = typename VectorKernels<Real>::Start;
  const FixedEntries matrices_stay_as_they_are;
  const double mean =
      null_space_ == NullSpace::constant ? dot_and_sum(ranks_, rows_, b, b).sum / all_rows_ : 0;
  const Totals totals = for_each(VectorKernels<Real>::start_from_zero(), rows_, reads(&A::b, b),
                                 reads(&A::inverse_diagonal, matrix_.inverse_diagonal()),
                                 sets(&A::mean, mean), writes(&A::x, x), writes(&A::r, r_));
  stop_ = stop;
  first_norm_ = norm_of(totals[0]);
  if (first_norm_ == 0) return {Outcome::converged, 0, 0};
  return iterate(preconditioner, x, first_norm_);
}

template <class Real>
std::optional<SolveReport> Krylov<Real>::verdict(int iteration, double norm) const {
  const double reduction = norm / first_norm_;
  if (!std::isfinite(reduction)) return ending(Outcome::not_finite, iteration, norm);
  if (reduction <= stop_.reduction) return ending(Outcome::converged, iteration, norm);
  if (iteration >= stop_.max_iterations) return ending(Outcome::iteration_limit, iteration, norm);
  return std::nullopt;
}

template <class Real>
double Krylov<Real>::advance(double alpha, const Vector& p, const Vector& q,
                             const Vector& x) const {
  using A = typename VectorKernels<Real>::Advance;
  return for_each(VectorKernels<Real>::update_solution_and_residual(), rows_,
                  sets(&A::alpha, alpha), reads(&A::p, p), reads(&A::q, q), updates(&A::x, x),
                  updates(&A::r, r_))[0];
}

template <class Real>
double Krylov<Real>::norm_of(double square) const {
  return std::sqrt(ranks_.sum(square));
}

template <class Real>
std::vector<double> Krylov<Real>::all_dots(const Vector& x,
                                           const std::vector<const Vector*>& others) const {
  std::vector<double> sums = dots(rows_, x, others);
  ranks_.sum(sums.data(), count_of(sums));
  return sums;
}

template <class Real>
std::unique_ptr<Krylov<Real>> make_krylov(Method method, const Matrix<Real>& matrix,
                                          NullSpace null_space, int restart) {
  switch (method) {
    case Method::cg:
      return std::make_unique<ConjugateGradient<Real>>(matrix, null_space);
    case Method::flexible_cg:
      return std::make_unique<FlexibleConjugateGradient<Real>>(matrix, null_space);
    case Method::pipelined_cg:
      return std::make_unique<PipelinedConjugateGradient<Real>>(matrix, null_space);
    case Method::bicgstab:
      return std::make_unique<BiCgStab<Real>>(matrix, null_space);
    case Method::gmres:
      return std::make_unique<Gmres<Real>>(matrix, null_space, restart);
    case Method::pipelined_gmres:
      break;
  }
  return std::make_unique<PipelinedGmres<Real>>(matrix, null_space, restart);
}

template class Krylov<float>;
template class Krylov<double>;
template std::unique_ptr<Krylov<float>> make_krylov(Method, const Matrix<float>&, NullSpace, int);
template std::unique_ptr<Krylov<double>> make_krylov(Method, const Matrix<double>&, NullSpace, int);

}  // namespace taiflow
