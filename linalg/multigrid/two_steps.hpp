#pragma once

#include <cmath>
#include <memory>
#include <utility>

#include "linalg/many_vectors.hpp"
#include "linalg/preconditioners/preconditioner.hpp"

namespace taiflow {

/// Two steps of a Krylov method round a cycle, which on each coarse level make Notay's K-cycle.
/// They minimise the energy of the error if the matrix is symmetric, and else the residual.
template <class Real>
class TwoSteps final : public Preconditioner<Real> {
 public:
  TwoSteps(const Matrix<Real>& matrix, std::unique_ptr<Preconditioner<Real>> cycle, bool symmetric)
      : matrix_(matrix), cycle_(std::move(cycle)), symmetric_(symmetric) {}

  void update() override { cycle_->update(); }
  bool varies() const override { return true; }

  void apply(const Array<Real>& r, Array<Real>& z) override {
    const Index rows = matrix_.rows();
    cycle_->apply(r, first_);
    matrix_.multiply(first_, first_image_);
    std::vector<double> one = dots(rows, symmetric_ ? first_ : first_image_, {&r, &first_image_});
    matrix_.ranks().sum(one.data(), count_of(one));
    const double alpha = one[1] > 0 ? one[0] / one[1] : 0;
    combine(rows, rest_, 0, {{1, &r}, {-alpha, &first_image_}});

    cycle_->apply(rest_, z);
    matrix_.multiply(z, image_);
    std::vector<double> two = dots(rows, symmetric_ ? z : image_, {&rest_, &image_, &first_image_});
    matrix_.ranks().sum(two.data(), count_of(two));
    const double overlap = one[1] > 0 ? two[2] / one[1] : 0;
    const double novel = two[1] - overlap * two[2];
    const double beta = novel > least_novelty * std::abs(two[1]) ? two[0] / novel : 0;
    combine(rows, z, beta, {{alpha - beta * overlap, &first_}});
  }

 private:
  /// A second direction with less of its own than this is mostly rounding.
  static constexpr double least_novelty = 1e-4;

  const Matrix<Real>& matrix_;
  std::unique_ptr<Preconditioner<Real>> cycle_;
  bool symmetric_;
  Array<Real> first_ = matrix_.make_vector();
  Array<Real> first_image_ = matrix_.make_vector();
  Array<Real> rest_ = matrix_.make_vector();
  Array<Real> image_ = matrix_.make_vector();
};

}  // namespace taiflow
