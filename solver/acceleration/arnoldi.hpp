#pragma once

#include <cmath>
#include <deque>
#include <vector>

#include "linalg/many_vectors.hpp"
#include "solver/acceleration/dense_eigen.hpp"
#include "solver/acceleration/perturbed_flow.hpp"

namespace taiflow {

/// An approximate eigenvalue of the linearised equations, in the flow's units.
struct RitzValue {
  double growth_rate = 0;
  double angular_frequency = 0;  ///< Not negative.
  double residual = 0;           ///< |A x - eigenvalue x| / |x|, as far as the basis shows it.

  double get_magnitude() const { return std::hypot(growth_rate, angular_frequency); }
};

/// The rational Arnoldi method for the eigenvalues of a linearised flow. Each implicit step extends
/// the basis. The projection uses the equations that the steps really solved, so a step may be
/// rough. Every member is collective.
class RationalArnoldi {
 public:
  /// `flow` must outlive it. `start` should be free of divergence.
  RationalArnoldi(PerturbedFlow& flow, Perturbation start);

  /// Takes `step_count` steps at the rate for which `flow` is linearised, each of `cycle_count`
  /// cycles. It stops at a step that is not finite or adds no new direction.
  void extend_basis(int step_count, const Level::Cycle& cycle, int cycle_count);

  struct RitzPair {
    RitzValue value;
    ComplexVector coefficients;  ///< Of the basis.
  };
  /// Returns up to `max_count` pairs, by falling growth rate, with one of each conjugate pair.
  std::vector<RitzPair> compute_ritz_pairs(std::size_t max_count) const;
  /// Returns the real part of the Ritz vector, with a norm of 1.
  Perturbation compute_ritz_vector(const RitzPair& pair) const;

 private:
  bool try_step(const Level::Cycle& cycle, int cycle_count);
  std::vector<double> project(const Perturbation& perturbation) const;
  std::vector<Term<float>> make_terms(double sign, const std::vector<double>& factors) const;

  struct Step {
    double rate;
    std::vector<double> end;  // Its components along the basis.
    Perturbation start;
  };

  PerturbedFlow& flow_;
  std::deque<Perturbation> basis_;  // Orthonormal.
  std::vector<Step> steps_;
};

}  // namespace taiflow
