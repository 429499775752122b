#include "linalg/krylov/conjugate_gradient.hpp"

#include <catch2/catch.hpp>

#include "linalg/krylov/single_step.hpp"
#include "tests/linalg/box_matrix.hpp"
#include "tests/support/backends.hpp"

namespace taiflow {
namespace {

constexpr PreconditionerSettings neumann(int degree) {
  return {PreconditionerKind::neumann, SmootherKind::neumann, degree};
}

constexpr PreconditionerSettings multigrid(SmootherKind smoother, int degree = 1) {
  return {PreconditionerKind::multigrid, smoother, degree};
}

template <class Real = double>
BoxMatrix<Real> laplacian(Index n, double anchor, std::array<double, 3> by_axis = {1, 1, 1}) {
  return {{n, n, n}, [=](Index, Index, int axis) { return by_axis[axis]; }, anchor};
}

struct Solved {
  SolveReport report;
  double true_reduction;
};

template <class Real>
Solved solve(const BoxMatrix<Real>& a, NullSpace null_space, const PreconditionerSettings& settings,
             const Array<Real>& b, StoppingRule stop = {}) {
  const auto preconditioner = make_preconditioner(a.matrix, settings);
  preconditioner->update();
  const auto x = a.matrix.make_vector();
  const SolveReport report =
      ConjugateGradient<Real>(a.matrix, null_space).solve(*preconditioner, b, x, stop);

  const Communicator& ranks = a.matrix.ranks();
  const double rows = ranks.sum(static_cast<double>(a.matrix.rows()));
  const double sum = ranks.sum(std::accumulate(b.data(), b.data() + a.matrix.rows(), 0.0));
  const double mean = null_space == NullSpace::constant ? sum / rows : 0;
  a.box.graph->halo.update(x.data());
  double before = 0;
  double after = 0;
  for (Index row = 0; row < a.matrix.rows(); ++row) {
    before += std::pow(b[row] - mean, 2);
    after += std::pow(b[row] - mean - a.product(row, x), 2);
  }
  return {report, std::sqrt(ranks.sum(after) / ranks.sum(before))};
}

int iterations_for(const BoxMatrix<double>& a, const PreconditionerSettings& settings) {
  const Solved solved = solve(a, NullSpace::constant, settings, a.vector(scrambled));
  CHECK(solved.true_reduction < 1.01e-8);
  return solved.report.iterations;
}

}  // namespace

TEST_CASE("PCG solves open and closed problems with every preconditioner", "[ranks]") {
  ON_EVERY_BACKEND();
  const PreconditionerSettings settings =
      GENERATE(neumann(0), neumann(1), neumann(4), multigrid(SmootherKind::neumann, 0),
               multigrid(SmootherKind::neumann, 2), multigrid(SmootherKind::gauss_seidel));
  const bool closed = GENERATE(false, true);
  const BoxMatrix<double> a(
      {9, 8, 7}, [](Index i, Index j, int) { return 1.1 + scrambled(i + j); }, closed ? 0 : 2);

  const Solved solved = solve(a, closed ? NullSpace::constant : NullSpace::none, settings,
                              a.vector([](Index id) { return 0.3 + scrambled(id); }));

  CHECK(solved.report.outcome == Outcome::converged);
  CHECK(solved.true_reduction < 1.01e-8);
}

TEST_CASE("A single step is the first of PCG, with a fresh halo", "[ranks]") {
  ON_EVERY_BACKEND();
  const bool closed = GENERATE(false, true);
  const NullSpace null_space = closed ? NullSpace::constant : NullSpace::none;
  const auto a = laplacian(9, closed ? 0 : 2, {1, 3, 0.5});
  const auto b = a.matrix.make_vector();
  a.matrix.multiply(a.vector(scrambled), b);  // So it has no mean if the box is closed.
  const auto preconditioner = make_preconditioner(a.matrix, multigrid(SmootherKind::neumann));
  preconditioner->update();

  const auto x = a.matrix.make_vector(), expected = a.matrix.make_vector();
  const SolveReport report = SingleStep<double>(a.matrix, null_space).take(*preconditioner, b, x);
  const SolveReport of_pcg =
      ConjugateGradient<double>(a.matrix, null_space).solve(*preconditioner, b, expected, {0, 1});

  CHECK(report.reduction == Approx(of_pcg.reduction).epsilon(1e-9));
  a.box.graph->halo.update(expected.data());
  double worst = 0;
  for (Index row = 0; row < a.box.graph->extent(); ++row)
    worst = std::max(worst, std::abs(x[row] - expected[row]));
  CHECK(worst < 1e-11);
}

TEST_CASE("A Neumann series of odd degree does not lose the checkerboard", "[ranks]") {
  const auto a = laplacian(12, 0);
  // D times the checkerboard: the residual that an undamped series maps to zero.
  const auto b = a.matrix.make_vector();
  for (Index row = 0; row < a.matrix.rows(); ++row) {
    const auto at = a.box.position(row);
    b[row] = (at[0] + at[1] + at[2]) % 2 == 0 ? a.diagonal[row] : -a.diagonal[row];
  }
  const Solved solved = solve(a, NullSpace::constant, neumann(GENERATE(1, 3, 21)), b);
  CHECK(solved.report.outcome == Outcome::converged);
  CHECK(solved.true_reduction < 1.01e-8);
}

TEST_CASE("A Neumann series of higher degree takes fewer iterations", "[ranks]") {
  const auto a = laplacian(16, 0);
  CHECK(iterations_for(a, neumann(1)) < 0.6 * iterations_for(a, neumann(0)));
  CHECK(iterations_for(a, neumann(7)) < 0.6 * iterations_for(a, neumann(1)));
}

TEST_CASE("Multigrid's iterations hardly grow with size or stretching", "[ranks]") {
  const auto settings = multigrid(GENERATE(SmootherKind::neumann, SmootherKind::gauss_seidel));
  const int small = iterations_for(laplacian(12, 0), settings);
  CHECK(small <= 14);
  CHECK(iterations_for(laplacian(48, 0), settings) <= 1.5 * small);
  CHECK(iterations_for(laplacian(24, 0, {1e4, 1, 1}), settings) <= 3 * small);
}

TEST_CASE("Single precision reaches what an outer iteration needs", "[ranks]") {
  const auto a = laplacian<float>(24, 0);
  const Solved solved = solve(a, NullSpace::constant, {}, a.vector(scrambled), {1e-4, 20});
  CHECK(solved.report.outcome == Outcome::converged);
  CHECK(solved.true_reduction < 1.1e-4);
}

TEST_CASE("PCG names the reason that it stops", "[ranks]") {
  const auto a = laplacian(8, 1);
  const auto outcome = [](const BoxMatrix<double>& matrix, const Array<double>& b, int limit) {
    return solve(matrix, NullSpace::none, neumann(0), b, {1e-8, limit}).report.outcome;
  };
  CHECK(outcome(a, a.vector(scrambled), 2) == Outcome::iteration_limit);
  CHECK(outcome(a, a.matrix.make_vector(), 2) == Outcome::converged);
  CHECK(outcome(a, a.vector([](Index id) { return id == 5 ? NAN : 1; }), 2) == Outcome::not_finite);
  const auto indefinite = laplacian(8, -2.5);
  CHECK(outcome(indefinite, indefinite.vector(scrambled), 99) == Outcome::breakdown);
}

}  // namespace taiflow
