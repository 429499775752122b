#include "solver/acceleration/scalar_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "generated/solver/kernels/correction.hpp"
#include "generated/solver/kernels/prediction.hpp"
#include "linalg/many_vectors.hpp"
#include "linalg/multigrid/multigrid.hpp"
#include "solver/flow/scalar_balance.hpp"

namespace taiflow {
namespace {

using Correction = CorrectionKernels<double>;

/// The limiter can make the equation respond twice as strongly as the matrix.
constexpr double relaxation = 0.7;
/// Of GMRES. A V-cycle alone can diverge where convection dominates.
constexpr StoppingRule linear_stopping_rule{0.1, 10};
/// The map that is accelerated is this many corrections.
constexpr int corrections_per_map = 4;
/// Frequent extrapolation stalls at the limiter's kinks, so a step extrapolates once, at its end.
/// The first has this many maps, as it is often only a check, and each has as many more, up to a
/// limit.
constexpr int first_step_map_count = 5;
constexpr int max_step_map_count = 15;
/// The history restarts at this length. Each entry takes 8 bytes a cell.
constexpr std::size_t max_history_length = 20;
/// A change with less than this fraction of its norm outside the history is mostly rounding error.
constexpr double min_independent_fraction = 1e-3;
/// The fraction of the diagonal that is added to it, so that single precision can invert the matrix
/// however weakly the boundaries anchor it.
constexpr float regularisation = 1e-6F;

std::vector<Term<float>> make_terms(double sign, const std::vector<double>& factors,
                                    const std::deque<Array<float>>& vectors) {
  std::vector<Term<float>> terms;
  terms.reserve(factors.size());
  for (std::size_t j = 0; j < factors.size(); ++j)
    terms.push_back({sign * factors[j], &vectors[j]});
  return terms;
}

}  // namespace

ScalarSolver::ScalarSolver(Equations& equations, std::size_t scalar_index)
    : equations_(equations),
      grid_(equations.grid()),
      scalar_index_(scalar_index),
      row_count_(grid_.cell_count()),
      matrix_(grid_.pattern),
      ones_(matrix_.make_vector()),
      boundary_conductance_(matrix_.make_vector()),
      residual_(matrix_.make_vector()),
      correction_(matrix_.make_vector()),
      map_change_(matrix_.make_vector()),
      last_map_change_(matrix_.make_vector()),
      step_(matrix_.make_vector()) {
  std::fill_n(ones_.data(), row_count_, 1.0F);
  assemble_matrix();
  PreconditionerSettings settings;
  settings.smoother = SmootherKind::gauss_seidel;
  preconditioner_ = std::make_unique<Multigrid<float>>(
      matrix_, settings, CycleShape{CoarseWeights::galerkin, false, false});
  preconditioner_->update();
  krylov_ =
      make_krylov(Method::gmres, matrix_, NullSpace::none, linear_stopping_rule.max_iterations);
}

void ScalarSolver::assemble_matrix() {
  using K = PredictionKernels<float>;
  const TransportWeights& weights = equations_.scalar_weights(scalar_index_);
  for_each(K::add_to_cells(), grid_.boundary.cells,
           reads(&K::Deposit::by_face, weights.by_boundary_face),
           adds_into(&K::Deposit::by_cell, boundary_conductance_));
  total_conductance_ = grid_.ranks().sum(dots(row_count_, ones_, {&boundary_conductance_})[0]);
  matrix_.assemble(weights.by_link);
  for (Index row = 0; row < row_count_; ++row) {
    const float inverse = matrix_.inverse_diagonal()[row];
    matrix_.row_sums()[row] =
        boundary_conductance_[row] + (inverse > 0 ? regularisation / inverse : 0);
  }
  matrix_.assemble(weights.by_link);
  // The matrix has convection on the side where fluid enters, but it is lost where fluid leaves.
  const Stencil& cells = grid_.boundary.cells;
  for (Index f = 0; f < cells.items(); ++f) {
    boundary_conductance_[cells.target(cells.entry(f, 0))] +=
        static_cast<float>(equations_.double_fields().load(f, 3));
  }
}

double ScalarSolver::improve(double convected_mean) {
  std::vector<bool> is_frozen(grid_.scalars.size(), true);
  is_frozen[scalar_index_] = false;
  equations_.freeze_scalars(std::move(is_frozen));
  const Vector total_change = matrix_.make_vector();
  double squared_change = 0;
  map_count_ = std::min(map_count_ + first_step_map_count, max_step_map_count);
  for (int map = 1; map <= map_count_; ++map) {
    apply_map(convected_mean);
    if (std::exchange(has_stepped_, true)) extend_history();
    combine(row_count_, step_, 0, {{1, &map_change_}});
    if (map == map_count_) extrapolate();
    squared_change = combine(row_count_, total_change, 1, {{1, &step_}});
  }
  const Communicator& ranks = grid_.ranks();
  return std::sqrt(ranks.sum(squared_change) / ranks.sum(static_cast<double>(row_count_)));
}

void ScalarSolver::apply_map(double convected_mean) {
  std::swap(map_change_, last_map_change_);
  for (int i = 0; i < corrections_per_map; ++i) {
    equations_.evaluate_scalars();
    compute_correction(convected_mean);
    add_correction();
    combine(row_count_, map_change_, i > 0 ? 1 : 0, {{1, &correction_}});
  }
}

void ScalarSolver::compute_correction(double convected_mean) {
  using A = Correction::ScalarRelaxation;
  for_each(Correction::relax_scalar(), row_count_,
           reads(&A::imbalance, equations_.double_fields().scalars[scalar_index_].imbalance),
           updates(&A::inverse_diagonal, matrix_.inverse_diagonal()),
           writes(&A::residual, residual_), writes(&A::change, correction_),
           sets(&A::relaxation, 1));
  static_cast<void>(krylov_->solve(*preconditioner_, residual_, correction_, linear_stopping_rule));
  const double outflow =
      relaxation * grid_.ranks().sum(dots(row_count_, correction_, {&boundary_conductance_})[0]);
  const double gain = measure_net_gain(equations_, scalar_index_, convected_mean) - outflow;
  const double shift = total_conductance_ > 0 ? gain / total_conductance_ : 0;
  combine(row_count_, correction_, relaxation, {{shift, &ones_}});
}

void ScalarSolver::add_correction() const {
  using A = Correction::ScalarCorrection;
  for_each(Correction::correct_scalar(), row_count_, reads(&A::change, correction_),
           updates(&A::state, equations_.double_fields().scalars[scalar_index_].state));
}

std::vector<double> ScalarSolver::compute_projections(const Vector& vector) const {
  std::vector<const Vector*> basis;
  basis.reserve(change_differences_.size());
  for (const Vector& change : change_differences_) basis.push_back(&change);
  std::vector<double> projections = dots(row_count_, vector, basis);
  grid_.ranks().sum(projections.data(), count_of(projections));
  return projections;
}

void ScalarSolver::extend_history() {
  Vector change = matrix_.make_vector(), image_change = matrix_.make_vector();
  const auto get_norm = [&](double square) { return std::sqrt(grid_.ranks().sum(square)); };
  const double initial_norm =
      get_norm(combine(row_count_, change, 0, {{1, &map_change_}, {-1, &last_map_change_}}));
  combine(row_count_, image_change, 0, {{1, &change}, {1, &step_}});
  double norm = initial_norm;
  // Gram-Schmidt needs two passes in single precision.
  for (int pass = 0; pass < 2 && !change_differences_.empty(); ++pass) {
    const std::vector<double> parts = compute_projections(change);
    norm = get_norm(combine(row_count_, change, 1, make_terms(-1, parts, change_differences_)));
    combine(row_count_, image_change, 1, make_terms(-1, parts, image_differences_));
  }
  if (!(norm > min_independent_fraction * initial_norm) ||
      change_differences_.size() == max_history_length) {
    change_differences_.clear();
    image_differences_.clear();
    return;
  }
  combine(row_count_, change, 1 / norm, {});
  combine(row_count_, image_change, 1 / norm, {});
  change_differences_.push_back(std::move(change));
  image_differences_.push_back(std::move(image_change));
}

void ScalarSolver::extrapolate() {
  combine(row_count_, correction_, 0,
          make_terms(-1, compute_projections(map_change_), image_differences_));
  add_correction();
  combine(row_count_, step_, 1, {{1, &correction_}});
}

}  // namespace taiflow
