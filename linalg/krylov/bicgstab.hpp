#pragma once

#include <utility>

#include "linalg/krylov/krylov.hpp"

namespace taiflow {

/// Van der Vorst's method, preconditioned from the right. An iteration takes two products.
template <class Real>
class BiCgStab final : public Krylov<Real> {
 public:
  using Krylov<Real>::Krylov;

 private:
  using Krylov<Real>::matrix_, Krylov<Real>::rows_, Krylov<Real>::r_;

  SolveReport iterate(Preconditioner<Real>& preconditioner, const Array<Real>& x,
                      double norm) override {
    combine(rows_, shadow_, 0, {{1, &r_}});
    combine(rows_, p_, 0, {{1, &r_}});
    double rho = norm * norm;
    if (const auto report = this->verdict(0, norm)) return *report;
    for (int iteration = 1;; ++iteration) {
      preconditioner.apply(p_, z_);
      matrix_.multiply(z_, v_);
      const double slope = this->all_dots(shadow_, {&v_})[0];
      if (slope == 0) return this->ending(Outcome::breakdown, iteration, norm);
      const double alpha = rho / slope;
      norm = this->norm_of(this->advance(alpha, z_, v_, x));
      const auto halfway = this->verdict(iteration, norm);
      if (halfway && halfway->outcome != Outcome::iteration_limit) return *halfway;

      preconditioner.apply(r_, z_);
      matrix_.multiply(z_, t_);
      const std::vector<double> t_dot = this->all_dots(t_, {&r_, &t_});
      if (t_dot[0] == 0) return this->ending(Outcome::breakdown, iteration, norm);
      const double omega = t_dot[0] / t_dot[1];
      norm = this->norm_of(this->advance(omega, z_, t_, x));
      if (const auto report = this->verdict(iteration, norm)) return *report;

      const double old_rho = std::exchange(rho, this->all_dots(shadow_, {&r_})[0]);
      if (rho == 0) return this->ending(Outcome::breakdown, iteration, norm);
      const double beta = rho / old_rho * alpha / omega;
      combine(rows_, p_, beta, {{1, &r_}, {-beta * omega, &v_}});
    }
  }

  Array<Real> shadow_ = matrix_.make_vector();
  Array<Real> p_ = matrix_.make_vector();
  Array<Real> z_ = matrix_.make_vector();
  Array<Real> v_ = matrix_.make_vector();  // A M^-1 p
  Array<Real> t_ = matrix_.make_vector();  // A M^-1 r
};

}  // namespace taiflow
