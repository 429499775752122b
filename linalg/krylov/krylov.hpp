#pragma once

#include <memory>
#include <optional>

#include "linalg/krylov/report.hpp"
#include "linalg/many_vectors.hpp"
#include "linalg/preconditioners/preconditioner.hpp"

namespace taiflow {

enum class NullSpace { none, constant };

/// An iterative method for one matrix, which must outlive it.
template <class Real>
class Krylov {
 public:
  using Vector = Array<Real>;

  /// With constants in the null space, it takes the mean out of b and leaves the matrix unpinned;
  /// the level of x is then arbitrary.
  Krylov(const Matrix<Real>& matrix, NullSpace null_space);
  Krylov(const Krylov&) = delete;
  Krylov& operator=(const Krylov&) = delete;
  virtual ~Krylov() = default;

  /// Solves A x = b, starting from zero. Both are vectors of the matrix's.
  SolveReport solve(Preconditioner<Real>& preconditioner, const Vector& b, const Vector& x,
                    const StoppingRule& stop);

 protected:
  /// From x = 0 and the residual `r_`, whose norm is given.
  virtual SolveReport iterate(Preconditioner<Real>& preconditioner, const Vector& x,
                              double norm) = 0;

  /// The report, if the solve ends with this norm of the residual.
  std::optional<SolveReport> verdict(int iteration, double norm) const;
  SolveReport ending(Outcome outcome, int iteration, double norm) const {
    return {outcome, iteration, norm / first_norm_};
  }

  /// x += alpha p and r -= alpha q. Returns this rank's part of r . r.
  double advance(double alpha, const Vector& p, const Vector& q, const Vector& x) const;
  /// From this rank's part of a square.
  double norm_of(double square) const;
  /// Over all ranks.
  std::vector<double> all_dots(const Vector& x, const std::vector<const Vector*>& others) const;

  const Matrix<Real>& matrix_;
  const Communicator& ranks_;
  const Index rows_;
  Vector r_;

 private:
  NullSpace null_space_;
  double all_rows_;
  StoppingRule stop_;
  double first_norm_ = 0;
};

/// `restart` is the length of GMRES's cycles.
template <class Real>
std::unique_ptr<Krylov<Real>> make_krylov(Method method, const Matrix<Real>& matrix,
                                          NullSpace null_space, int restart = default_restart);

}  // namespace taiflow
