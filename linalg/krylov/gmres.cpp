#include "linalg/krylov/gmres.hpp"

#include <limits>
#include <numeric>

namespace taiflow {
namespace {

/// A vector that shrinks by more than this in being orthogonalised is no longer quite orthogonal.
constexpr double most_cancellation = 30;

}  // namespace

template <class Real>
SolveReport RestartedGmres<Real>::iterate(Preconditioner<Real>& preconditioner, const Vector& x,
                                          double norm) {
  iterations_ = 0;
  combine(rows_, item(basis_, 0), 0, {{1, &r_}});
  if (const auto report = this->verdict(0, norm)) return *report;
  for (;;) {
    lengths_ = {norm};
    HessenbergLeastSquares problem(norm);
    run_cycle(preconditioner, problem);
    if (problem.columns() == 0) return this->ending(Outcome::breakdown, iterations_, norm);
    iterations_ += problem.columns();

    const std::vector<double> y = problem.solution();
    if (preconditioner.varies()) {
      combine(rows_, x, 1, terms(1, y, preconditioned_));
    } else {
      const Vector& spare = basis_[problem.columns()];
      combine(rows_, spare, 0, terms(1, y, basis_));
      preconditioner.apply(spare, z_);
      combine(rows_, x, 1, {{1, &z_}});
    }
    if (const auto report = this->verdict(iterations_, problem.residual())) return *report;

    matrix_.residual(r_, x, basis_[0]);
    const double before =
        std::exchange(norm, std::sqrt(this->all_dots(basis_[0], {&basis_[0]})[0]));
    if (const auto report = this->verdict(iterations_, norm)) return *report;
    if (norm >= before) return this->ending(Outcome::stagnated, iterations_, norm);
  }
}

template <class Real>
bool RestartedGmres<Real>::ends_cycle(HessenbergLeastSquares& problem,
                                      const std::vector<double>& column, double below) const {
  return !problem.add_column(column, below, std::numeric_limits<Real>::epsilon()) ||
         problem.columns() == restart_ ||
         this->verdict(iterations_ + problem.columns(), problem.residual());
}

template <class Real>
Array<Real>& RestartedGmres<Real>::item(std::deque<Vector>& vectors, int j) const {
  if (j == count_of(vectors)) vectors.push_back(matrix_.make_vector());
  return vectors[j];
}

template <class Real>
std::vector<const Array<Real>*> RestartedGmres<Real>::basis_so_far() const {
  std::vector<const Vector*> vectors;
  for (std::size_t j = 0; j < lengths_.size(); ++j) vectors.push_back(&basis_[j]);
  return vectors;
}

template <class Real>
std::vector<Term<Real>> RestartedGmres<Real>::terms(double sign,
                                                    const std::vector<double>& coefficients,
                                                    const std::deque<Vector>& vectors) const {
  std::vector<Term<Real>> all;
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    all.push_back({sign * coefficients[j] / lengths_[j], &vectors[j]});
  }
  return all;
}

template <class Real>
void Gmres<Real>::run_cycle(Preconditioner<Real>& preconditioner, HessenbergLeastSquares& problem) {
  for (int j = 0;; ++j) {
    Array<Real>& z = preconditioner.varies() ? this->item(this->preconditioned_, j) : z_;
    const Array<Real>& w = this->item(basis_, j + 1);
    preconditioner.apply(basis_[j], z);
    matrix_.multiply(z, w);

    std::vector<double> column(j + 1, 0.0);
    double length = project_out(w, 1 / lengths_[j], column);
    const double removed = std::inner_product(column.begin(), column.end(), column.begin(), 0.0);
    if (std::sqrt(removed) > most_cancellation * length) length = project_out(w, 1, column);
    if (this->ends_cycle(problem, column, length)) return;
    lengths_.push_back(length);
  }
}

/// Scales w, and moves its parts along the basis into `column`. Returns the length that is left.
template <class Real>
double Gmres<Real>::project_out(const Array<Real>& w, double scale,
                                std::vector<double>& column) const {
  std::vector<double> parts = this->all_dots(w, this->basis_so_far());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] *= scale / lengths_[i];
    column[i] += parts[i];
  }
  return this->norm_of(combine(rows_, w, scale, this->terms(-1, parts, basis_)));
}

template <class Real>
void PipelinedGmres<Real>::run_cycle(Preconditioner<Real>& preconditioner,
                                     HessenbergLeastSquares& problem) {
  const auto find_image = [&](const Array<Real>& of, int j) {
    preconditioner.apply(of, z_);
    matrix_.multiply(z_, this->item(images_, j));
  };
  find_image(basis_[0], 0);
  std::vector<double> column;
  double square = 0;
  for (int j = 0;; ++j) {
    std::vector<double> sums = dots(rows_, images_[j], this->basis_so_far());
    sums.push_back(square);
    this->ranks_.sum_during(sums, [&] { find_image(images_[j], j + 1); });
    if (j > 0) {
      lengths_[j] = std::sqrt(sums.back());
      if (this->ends_cycle(problem, column, lengths_[j])) return;
    }

    column.resize(j + 1);
    for (int i = 0; i <= j; ++i) column[i] = sums[i] / (lengths_[i] * lengths_[j]);
    std::vector<Term<Real>> next = this->terms(-1, column, basis_);
    next.push_back({1 / lengths_[j], &images_[j]});
    square = combine(rows_, this->item(basis_, j + 1), 0, next);
    combine(rows_, images_[j + 1], 1 / lengths_[j], this->terms(-1, column, images_));
    lengths_.push_back(0);  // Until the next reduction.
  }
}

template class RestartedGmres<float>;
template class RestartedGmres<double>;
template class Gmres<float>;
template class Gmres<double>;
template class PipelinedGmres<float>;
template class PipelinedGmres<double>;

}  // namespace taiflow
