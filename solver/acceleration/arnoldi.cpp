#include "solver/acceleration/arnoldi.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace taiflow {
namespace {

/// A step with less than this fraction of its norm outside the basis adds only rounding error.
constexpr double min_independent_fraction = 1e-4;
/// A step that amplifies its start more than this has diverged, or left the linear range.
constexpr double max_amplification = 50;
/// An imaginary part below this fraction of the eigenvalue is rounding error of the QR algorithm.
constexpr double min_imaginary_fraction = 1e-6;

using Columns = std::vector<std::vector<double>>;

/// a^T b
ComplexMatrix multiply_transposed(const Columns& a, const Columns& b) {
  ComplexMatrix product(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const std::vector<double>& column : b) {
      product[i].emplace_back(std::inner_product(a[i].begin(), a[i].end(), column.begin(), 0.0));
    }
  }
  return product;
}

ComplexVector multiply(const Columns& a, const ComplexVector& x) {
  ComplexVector product(a.front().size());
  for (std::size_t j = 0; j < a.size(); ++j) {
    for (std::size_t i = 0; i < product.size(); ++i) product[i] += a[j][i] * x[j];
  }
  return product;
}

}  // namespace

RationalArnoldi::RationalArnoldi(PerturbedFlow& flow, Perturbation start) : flow_(flow) {
  flow_.normalise(start);
  basis_.push_back(std::move(start));
}

std::vector<double> RationalArnoldi::project(const Perturbation& perturbation) const {
  std::vector<const Array<float>*> vectors;
  vectors.reserve(basis_.size());
  for (const Perturbation& vector : basis_) vectors.push_back(&vector.numbers);
  std::vector<double> components = dots(perturbation.numbers.size(), perturbation.numbers, vectors);
  flow_.get_equations().grid().ranks().sum(components.data(), count_of(components));
  return components;
}

std::vector<Term<float>> RationalArnoldi::make_terms(double sign,
                                                     const std::vector<double>& factors) const {
  std::vector<Term<float>> terms;
  terms.reserve(factors.size());
  for (std::size_t j = 0; j < factors.size(); ++j) {
    terms.push_back({sign * factors[j], &basis_[j].numbers});
  }
  return terms;
}

void RationalArnoldi::extend_basis(int step_count, const Level::Cycle& cycle, int cycle_count) {
  for (int step = 0; step < step_count; ++step) {
    if (!try_step(cycle, cycle_count)) return;
  }
}

bool RationalArnoldi::try_step(const Level::Cycle& cycle, int cycle_count) {
  PerturbedFlow::LinearStep step = flow_.take_linear_step(basis_.back(), cycle, cycle_count);
  const Array<float>& end = step.end.numbers;
  const double initial_norm = flow_.compute_norm(step.end);
  if (!(initial_norm < max_amplification)) return false;
  std::vector<double> components(basis_.size(), 0);
  // Gram-Schmidt needs two passes in single precision.
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<double> parts = project(step.end);
    combine(end.size(), end, 1, make_terms(-1, parts));
    for (std::size_t j = 0; j < parts.size(); ++j) components[j] += parts[j];
  }
  const double norm = flow_.compute_norm(step.end);
  if (!(norm > min_independent_fraction * initial_norm)) return false;
  combine(end.size(), end, 1 / norm, {});
  components.push_back(norm);
  steps_.push_back(
      {flow_.get_equations().inertia().rate, std::move(components), std::move(step.start)});
  basis_.push_back(std::move(step.end));
  return true;
}

std::vector<RationalArnoldi::RitzPair> RationalArnoldi::compute_ritz_pairs(
    std::size_t max_count) const {
  if (steps_.empty()) return {};
  // The Rayleigh-Ritz method on the span of the steps' ends W, in components along the basis.
  Columns ends, images;  // W and A W.
  for (const Step& step : steps_) {
    std::vector<double> end = step.end, image = project(step.start);
    end.resize(basis_.size(), 0);
    for (std::size_t i = 0; i < end.size(); ++i) image[i] = step.rate * (end[i] - image[i]);
    ends.push_back(std::move(end));
    images.push_back(std::move(image));
  }
  const ComplexMatrix projection =
      solve_dense(multiply_transposed(ends, ends), multiply_transposed(ends, images));
  ComplexVector eigenvalues;
  for (Complex eigenvalue : compute_eigenvalues(projection)) {
    if (std::abs(eigenvalue.imag()) < min_imaginary_fraction * std::abs(eigenvalue))
      eigenvalue.imag(0);
    if (eigenvalue.imag() >= 0 && std::isfinite(eigenvalue.real()))
      eigenvalues.push_back(eigenvalue);
  }
  std::sort(eigenvalues.begin(), eigenvalues.end(),
            [](Complex a, Complex b) { return a.real() > b.real(); });
  eigenvalues.resize(std::min(eigenvalues.size(), max_count));

  std::vector<RitzPair> pairs;
  for (const Complex eigenvalue : eigenvalues) {
    const ComplexVector weights = compute_eigenvector(projection, eigenvalue);
    ComplexVector vector = multiply(ends, weights);
    const ComplexVector image = multiply(images, weights);
    double square = 0, residual_square = 0;
    for (std::size_t i = 0; i < vector.size(); ++i) {
      square += std::norm(vector[i]);
      residual_square += std::norm(image[i] - eigenvalue * vector[i]);
    }
    pairs.push_back({{eigenvalue.real(), eigenvalue.imag(), std::sqrt(residual_square / square)},
                     std::move(vector)});
  }
  return pairs;
}

Perturbation RationalArnoldi::compute_ritz_vector(const RitzPair& pair) const {
  std::vector<double> factors;
  factors.reserve(pair.coefficients.size());
  for (const Complex coefficient : pair.coefficients) factors.push_back(coefficient.real());
  Perturbation vector = flow_.make_zero_perturbation();
  combine(vector.numbers.size(), vector.numbers, 0, make_terms(1, factors));
  flow_.normalise(vector);
  return vector;
}

}  // namespace taiflow
