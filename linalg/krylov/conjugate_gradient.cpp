#include "linalg/krylov/conjugate_gradient.hpp"

#include <cmath>
#include <utility>

#include "linalg/vector.hpp"

namespace taiflow {

template <class Real>
SolveReport ConjugateGradient<Real>::iterate(Preconditioner<Real>& preconditioner,
                                             const Array<Real>& x, double norm) {
  double rho = 0;
  for (int iteration = 0;; ++iteration) {
    if (const auto report = this->verdict(iteration, norm)) return *report;
    preconditioner.apply(r_, z_);
    const double old_rho = std::exchange(rho, dot_and_sum(ranks_, rows_, r_, z_).dot);
    if (iteration == 0) {
      std::swap(p_, z_);
    } else {
      scale_and_add(rows_, z_, rho / old_rho, p_);
    }
    const double curvature = ranks_.sum(matrix_.multiply(p_, z_));
    if (rho <= 0 || curvature <= 0) return this->ending(Outcome::breakdown, iteration, norm);
    norm = this->norm_of(this->advance(rho / curvature, p_, z_, x));
  }
}

template <class Real>
SolveReport FlexibleConjugateGradient<Real>::iterate(Preconditioner<Real>& preconditioner,
                                                     const Array<Real>& x, double norm) {
  double curvature = 0;
  for (int iteration = 0;; ++iteration) {
    if (const auto report = this->verdict(iteration, norm)) return *report;
    preconditioner.apply(r_, z_);
    const std::vector<double> z_dot = this->all_dots(z_, {&r_, &q_});
    if (iteration == 0) {
      std::swap(p_, z_);
    } else {
      scale_and_add(rows_, z_, -z_dot[1] / curvature, p_);
    }
    curvature = ranks_.sum(matrix_.multiply(p_, q_));
    if (curvature <= 0) return this->ending(Outcome::breakdown, iteration, norm);
    norm = this->norm_of(this->advance(z_dot[0] / curvature, p_, q_, x));
  }
}

template <class Real>
SolveReport PipelinedConjugateGradient<Real>::iterate(Preconditioner<Real>& preconditioner,
                                                      const Array<Real>& x, double norm) {
  preconditioner.apply(r_, u_);
  matrix_.multiply(u_, w_);
  double square = ranks_.is_root() ? norm * norm : 0;
  double rho = 0;
  double curvature = 0;
  for (int iteration = 0;; ++iteration) {
    std::vector<double> sums = dots(rows_, u_, {&r_, &w_});
    sums.push_back(square);
    ranks_.sum_during(sums, [&] {
      preconditioner.apply(w_, m_);
      matrix_.multiply(m_, n_);
    });
    norm = std::sqrt(sums[2]);
    if (const auto report = this->verdict(iteration, norm)) return *report;

    const double beta = iteration == 0 ? 0 : sums[0] / rho;
    rho = sums[0];
    curvature = sums[1] - beta * beta * curvature;
    if (rho <= 0 || curvature <= 0) return this->ending(Outcome::breakdown, iteration, norm);
    const double alpha = rho / curvature;
    combine(rows_, p_, beta, {{1, &u_}});
    combine(rows_, s_, beta, {{1, &w_}});
    combine(rows_, q_, beta, {{1, &m_}});
    combine(rows_, z_, beta, {{1, &n_}});
    combine(rows_, u_, 1, {{-alpha, &q_}});
    combine(rows_, w_, 1, {{-alpha, &z_}});
    square = this->advance(alpha, p_, s_, x);
  }
}

template class ConjugateGradient<float>;
template class ConjugateGradient<double>;
template class FlexibleConjugateGradient<float>;
template class FlexibleConjugateGradient<double>;
template class PipelinedConjugateGradient<float>;
template class PipelinedConjugateGradient<double>;

}  // namespace taiflow
