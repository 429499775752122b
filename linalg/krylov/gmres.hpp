// Restarted GMRES on B = A M^-1, for any matrix.
#pragma once

#include <deque>

#include "linalg/krylov/krylov.hpp"
#include "linalg/krylov/least_squares.hpp"

namespace taiflow {

/// What both forms share. The basis is orthogonal, but no pass through memory is spent on
/// normalising it: its lengths go into the coefficients.
template <class Real>
class RestartedGmres : public Krylov<Real> {
 public:
  using Vector = Array<Real>;

  RestartedGmres(const Matrix<Real>& matrix, NullSpace null_space, int restart)
      : Krylov<Real>(matrix, null_space), restart_(restart) {}

 protected:
  using Krylov<Real>::matrix_, Krylov<Real>::rows_, Krylov<Real>::r_;

  /// Extends the basis from its first vector, and the problem with it, until `ends_cycle`.
  virtual void run_cycle(Preconditioner<Real>& preconditioner, HessenbergLeastSquares& problem) = 0;
  /// Adds a column, and says whether it is the cycle's last.
  bool ends_cycle(HessenbergLeastSquares& problem, const std::vector<double>& column,
                  double below) const;

  /// Vectors are made as they are first needed, so a long restart costs only what it uses.
  Vector& item(std::deque<Vector>& vectors, int j) const;
  /// Of the basis vectors that have a length so far.
  std::vector<const Vector*> basis_so_far() const;
  /// sign coefficients[j] vectors[j] / lengths_[j]
  std::vector<Term<Real>> terms(double sign, const std::vector<double>& coefficients,
                                const std::deque<Vector>& vectors) const;

  std::deque<Vector> basis_;
  std::vector<double> lengths_;
  std::deque<Vector> preconditioned_;  // M^-1 of the basis, kept only if M varies.
  Vector z_ = matrix_.make_vector();

 private:
  SolveReport iterate(Preconditioner<Real>& preconditioner, const Vector& x, double norm) final;

  int restart_;
  int iterations_ = 0;
};

/// Orthogonalises by classical Gram-Schmidt, twice where most of a vector cancels. It is flexible
/// if the preconditioner varies.
template <class Real>
class Gmres final : public RestartedGmres<Real> {
 public:
  using RestartedGmres<Real>::RestartedGmres;

 private:
  using Base = RestartedGmres<Real>;
  using Base::matrix_, Base::rows_, Base::basis_, Base::lengths_, Base::z_;
  void run_cycle(Preconditioner<Real>& preconditioner, HessenbergLeastSquares& problem) override;
  double project_out(const Array<Real>& w, double scale, std::vector<double>& column) const;
};

/// Ghysels' p1-GMRES. It keeps B times the basis too, one step ahead, and learns each length one
/// step late. So an iteration has one reduction, which runs behind the next product with B.
template <class Real>
class PipelinedGmres final : public RestartedGmres<Real> {
 public:
  using RestartedGmres<Real>::RestartedGmres;

 private:
  using Base = RestartedGmres<Real>;
  using Base::matrix_, Base::rows_, Base::basis_, Base::lengths_, Base::z_;
  void run_cycle(Preconditioner<Real>& preconditioner, HessenbergLeastSquares& problem) override;

  std::deque<Array<Real>> images_;  // B times the basis.
};

}  // namespace taiflow
