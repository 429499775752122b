#include "linalg/linear_solver.hpp"

#include <cmath>
#include <limits>

#include "linalg/vector.hpp"
#include "manycore/ranks/failure.hpp"

namespace taiflow {
namespace {

using Kind = PreconditionerKind;

/// After its recurrence has ended, a method starts again while it gains at least this much.
constexpr double worthwhile_gain = 0.9;

bool needs_symmetry(Method method) {
  return method == Method::cg || method == Method::flexible_cg || method == Method::pipelined_cg;
}

/// Restarts cost multigrid and GMRES little, and they must restart to gain many digits in single.
bool suits_single(const Recipe& recipe, const SparseMatrix& matrix) {
  // Beyond this ratio of diagonals, single precision loses a stiff region's small differences.
  constexpr double widest_range = 1e7;
  // A smaller system lies in the cache, where bytes cost little.
  constexpr GlobalId fewest_rows = 10'000;
  const MatrixTraits& traits = matrix.traits();
  const bool bears_restarts = recipe.kind == Kind::multigrid
                                  ? is_flexible(recipe.method)
                                  : recipe.method == Method::gmres && traits.dominant_m_matrix;
  return bears_restarts && traits.diagonal_range < widest_range &&
         matrix.ranks().sum(GlobalId{matrix.own_rows()}) >= fewest_rows;
}

/// Whether a pass in single precision has earned another: it must `gain` on the true residual half
/// of the digits that it claims. The first is excused, since rounding a large and smooth answer
/// leaves a rough residual, which the next pass soon removes.
bool single_holds(const SolveReport& pass, double gain, bool is_first) {
  const bool ended_well =
      pass.outcome == Outcome::converged || pass.outcome == Outcome::iteration_limit;
  return ended_well && (is_first || gain < std::min(std::sqrt(pass.reduction), 0.999));
}

/// The norm of the part of b that no x can give: its mean, if the columns sum to zero.
double norm_out_of_reach(const SparseMatrix& matrix, const Array<double>& b) {
  if (!matrix.traits().symmetric || !matrix.traits().rows_sum_to_zero) return 0;
  const double rows = matrix.ranks().sum(static_cast<double>(matrix.own_rows()));
  return std::abs(dot_and_sum(matrix.ranks(), matrix.own_rows(), b, b).sum) / std::sqrt(rows);
}

void check(const SolverSettings& settings, Method method, Kind kind, const MatrixTraits& traits) {
  if (!(settings.stop.reduction >= 0) || settings.stop.max_iterations < 0 || settings.restart < 1 ||
      settings.degree < 0) {
    throw InputError("the restart must be positive, and no other setting may be negative.");
  }
  if (!traits.symmetric && needs_symmetry(method)) {
    throw InputError(name_of(method) + " needs a symmetric matrix. Use gmres or bicgstab.");
  }
  if (!traits.symmetric && kind == Kind::ic0) {
    throw InputError("ic0 needs a symmetric matrix. Use ilu0.");
  }
  if (!traits.positive_diagonal && (kind == Kind::ic0 || kind == Kind::multigrid)) {
    throw InputError(name_of(kind) + " needs a diagonal of one sign, with no zero. Use ilu0.");
  }
}

}  // namespace

LinearSolver::LinearSolver(SparseMatrix& matrix, const SolverSettings& settings)
    : matrix_(matrix), settings_(settings) {
  choose(true);
  set_up();
}

void LinearSolver::choose(bool may_be_definite) {
  const MatrixTraits& traits = matrix_.traits();
  const bool definite = may_be_definite && traits.symmetric && traits.positive_diagonal;
  const Kind kind = settings_.preconditioner.value_or(
      definite || traits.dominant_m_matrix ? Kind::multigrid : Kind::ilu0);
  const Method conjugate = kind == Kind::multigrid ? Method::flexible_cg : Method::cg;
  const Method method = settings_.method.value_or(definite ? conjugate : Method::gmres);
  check(settings_, method, kind, traits);
  recipe_ = {method, kind, settings_.restart, settings_.degree};
  recipe_.in_single = settings_.mixed_precision && suits_single(recipe_, matrix_);
}

void LinearSolver::set_up() {
  set_up_for_ = matrix_.traits();
  corrector_.reset();
  corrector_ = make_corrector(matrix_, recipe_);
  corrector_->update();
}

void LinearSolver::update() {
  const MatrixTraits& now = matrix_.traits();
  const MatrixTraits& then = set_up_for_;
  // Neumann's dampings follow the spectrum, so they are always chosen again.
  if (recipe_.kind != Kind::neumann && now.symmetric == then.symmetric &&
      now.positive_diagonal == then.positive_diagonal &&
      now.dominant_m_matrix == then.dominant_m_matrix &&
      now.rows_sum_to_zero == then.rows_sum_to_zero &&
      now.diagonal_range <= 10 * then.diagonal_range) {
    return corrector_->update();
  }
  choose(true);
  set_up();
}

SolveReport LinearSolver::solve(const std::vector<double>& b, std::vector<double>& x) {
  const Index rows = matrix_.own_rows();
  const bool from_zero = !matrix_.ranks().any(!x.empty());
  const Array<double> right = matrix_.stored_vector(b, "b");
  const Array<double> answer =
      from_zero ? matrix_.stored().make_vector() : matrix_.stored_vector(x, "x");
  double greatest = 0;
  for (const double value : b) greatest = std::max(greatest, std::abs(value));
  greatest = matrix_.ranks().max(greatest);
  if (greatest == 0) {
    x.assign(rows, 0.0);
    return {Outcome::converged, 0, 0};
  }

  // Powers of two keep squares and single precision in range, and round nothing.
  const double b_scale =
      std::ldexp(1.0, -std::ilogb(std::max(greatest, std::numeric_limits<double>::min())));
  const double x_scale = b_scale / matrix_.scale();
  combine(rows, right, b_scale, {});
  if (!from_zero) combine(rows, answer, x_scale, {});
  SolveReport report = refine(right, answer, from_zero);
  combine(rows, answer, 1 / x_scale, {});
  x = matrix_.given_vector(answer);
  const bool overflows =
      !std::all_of(x.begin(), x.end(), [](double v) { return std::isfinite(v); });
  if (matrix_.ranks().any(overflows)) report.outcome = Outcome::not_finite;
  return report;
}

/// Runs the method on the true residual, and again for as long as that is too large and falling.
SolveReport LinearSolver::refine(const Array<double>& b, const Array<double>& x, bool from_zero) {
  const Matrix<double>& a = matrix_.stored();
  const StoppingRule& stop = settings_.stop;
  const Array<double> r = a.make_vector();
  const auto norm_of = [&](const Array<double>& v) {
    return std::sqrt(a.ranks().sum(dots(a.rows(), v, {&v})[0]));
  };
  const double b_norm = norm_of(b);
  const double least_reduction = norm_out_of_reach(matrix_, b) / b_norm;
  const auto true_reduction = [&] {
    a.residual(b, x, r);
    return norm_of(r) / b_norm;
  };

  SolveReport report{Outcome::converged, 0, from_zero ? 1 : true_reduction()};
  for (bool is_first = true; !(report.reduction <= stop.reduction); is_first = false) {
    // Another pass would chase the rounding of the mean, and spoil x.
    if (least_reduction > stop.reduction && report.reduction < 1.0001 * least_reduction) {
      report.outcome = Outcome::stagnated;
      break;
    }
    const SolveReport pass = corrector_->correct(
        is_first && from_zero ? b : r, report.reduction * b_norm, x,
        {stop.reduction / report.reduction, stop.max_iterations - report.iterations});
    report.iterations += pass.iterations;
    const double before = std::exchange(report.reduction, true_reduction());
    if (report.reduction <= stop.reduction) break;

    if (recipe_.in_single) {
      if (report.iterations >= stop.max_iterations) {
        report.outcome = Outcome::iteration_limit;
        break;
      }
      if (single_holds(pass, report.reduction / before, is_first)) continue;
      recipe_.in_single = false;
      set_up();
    } else if (pass.outcome == Outcome::breakdown && !settings_.method &&
               needs_symmetry(recipe_.method)) {
      choose(false);  // The matrix has turned out to be indefinite.
      set_up();
    } else if (pass.outcome == Outcome::iteration_limit ||
               !(report.reduction < worthwhile_gain * before)) {
      report.outcome = pass.outcome == Outcome::converged ? Outcome::stagnated : pass.outcome;
      break;
    }
  }
  return report;
}

std::vector<LevelSize> LinearSolver::levels() const {
  std::vector<LevelSize> sizes;
  const Pattern* level = recipe_.kind == Kind::multigrid ? &matrix_.stored().pattern() : nullptr;
  for (; level != nullptr; level = level->coarser ? level->coarser->pattern.get() : nullptr) {
    GlobalId entries = level->rows();
    for (const Link& link : level->graph->links) entries += link.second < level->rows() ? 2 : 1;
    sizes.push_back({level->ranks().sum(GlobalId{level->rows()}), level->ranks().sum(entries)});
  }
  matrix_.ranks().broadcast(sizes);  // Only the root holds a part of every level.
  return sizes;
}

}  // namespace taiflow
