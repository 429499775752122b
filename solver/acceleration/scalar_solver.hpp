#pragma once

#include <deque>
#include <memory>

#include "linalg/krylov/krylov.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {

/// Solves one steady scalar equation on frozen face fluxes. It is for the errors that the flow's
/// cycle hardly reduces: the level of a weakly anchored scalar, and the values on closed
/// streamlines at a high Peclet number. Each correction is a defect correction by algebraic
/// multigrid on the upwind matrix, and a uniform shift that restores the global balance, under
/// Anderson acceleration.
class ScalarSolver {
 public:
  /// `equations` must outlive it, be in double precision, and have just been evaluated. Collective.
  ScalarSolver(Equations& equations, std::size_t scalar_index);
  ScalarSolver(const ScalarSolver&) = delete;
  ScalarSolver& operator=(const ScalarSolver&) = delete;
  ~ScalarSolver() = default;

  std::size_t get_scalar_index() const { return scalar_index_; }
  /// Takes 20 to 60 corrections, and returns the root mean square of their total change.
  /// `convected_mean` is that of the `ScalarBalance`. Collective.
  double improve(double convected_mean);

 private:
  using Vector = Array<float>;

  void assemble_matrix();
  void apply_map(double convected_mean);
  void compute_correction(double convected_mean);
  void add_correction() const;
  void extend_history();
  void extrapolate();
  std::vector<double> compute_projections(const Vector& vector) const;

  Equations& equations_;
  const Grid& grid_;
  std::size_t scalar_index_;
  Index row_count_;
  Matrix<float> matrix_;
  std::unique_ptr<Preconditioner<float>> preconditioner_;
  std::unique_ptr<Krylov<float>> krylov_;
  Vector ones_;                  // Zero in the padding.
  Vector boundary_conductance_;  // By cell, the loss through the boundary of a unit rise there.
  double total_conductance_ = 0;

  Vector residual_;
  Vector correction_;
  Vector map_change_;  // G(x) - x, for the map G that is accelerated.
  Vector last_map_change_;
  Vector step_;  // From the last argument of G to the next.
  bool has_stepped_ = false;
  int map_count_ = 0;                      // Of the last step.
  std::deque<Vector> change_differences_;  // Of G(x) - x between steps, made orthonormal.
  std::deque<Vector> image_differences_;   // Of G(x), in the same combinations.
};

}  // namespace taiflow
