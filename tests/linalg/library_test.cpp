#include <catch2/catch.hpp>

#include "linalg/linear_solver.hpp"
#include "manycore/ranks/failure.hpp"
#include "tests/linalg/box_matrix.hpp"
#include "tests/linalg/grid_system.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

using Kind = PreconditionerKind;

int iterations_for(const GridSystem& system, const SolverSettings& settings = {}) {
  SparseMatrix matrix(system.ranks, system.entries);
  std::vector<double> x;
  const SolveReport report = LinearSolver(matrix, settings).solve(system.b, x);
  CHECK(report.outcome == Outcome::converged);
  CHECK(system.reduction(x) < 1.01 * settings.stop.reduction);
  return report.iterations;
}

using Dense = std::vector<std::vector<double>>;

/// L below the diagonal and U on and above it, by the textbook's loops.
Dense plain_factors(Dense a, bool eliminates) {
  const Dense given = a;
  for (std::size_t k = 0; k < a.size(); ++k) {
    for (std::size_t i = k + 1; i < a.size(); ++i) {
      a[i][k] /= a[k][k];
      for (std::size_t j = k + 1; eliminates && a[i][k] != 0 && j < a.size(); ++j) {
        if (given[i][j] != 0) a[i][j] -= a[i][k] * a[k][j];
      }
    }
  }
  return a;
}

}  // namespace

TEST_CASE("Triangular factors match the textbook's on each rank's block", "[ranks]") {
  ON_EVERY_BACKEND();
  const Kind kind = GENERATE(Kind::ilu0, Kind::gauss_seidel);
  GridSystem system({20, 5, 4}, convected);
  const Index rows = system.entries.own_rows;
  const Index irregular_rows = GENERATE(0, 100);
  Random random;
  for (Index i = 0; i < irregular_rows; ++i) {
    system.entries.add(system.first + i, system.first + random.below(rows), 0.3);
  }
  const SparseMatrix matrix(system.ranks, system.entries);
  Dense block(rows, std::vector<double>(rows));
  for (std::size_t e = 0; e < system.entries.row.size(); ++e) {
    const GlobalId j = system.entries.column[e] - system.first;
    if (j < 0 || j >= rows) continue;
    block[system.entries.row[e] - system.first][j] += matrix.scale() * system.entries.value[e];
  }
  const Dense factors = plain_factors(block, kind == Kind::ilu0);
  std::vector<double> expected = system.b;
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < i; ++j) expected[i] -= factors[i][j] * expected[j];
  }
  for (Index i = rows - 1; i >= 0; --i) {
    for (Index j = i + 1; j < rows; ++j) expected[i] -= factors[i][j] * expected[j];
    expected[i] /= factors[i][i];
  }

  const auto preconditioner = make_preconditioner(matrix.stored(), {kind});
  preconditioner->update();
  Array<double> z = matrix.stored().make_vector();
  preconditioner->apply(matrix.stored_vector(system.b, "b"), z);
  WorstError error;
  for (Index i = 0; i < rows; ++i) error.compare(z[i], expected[i]);
  CHECK(error.value() < 1e-13);
}

TEST_CASE("Every method solves with every preconditioner that fits", "[ranks]") {
  const auto method = GENERATE(from_range(method_names()));
  const auto kind = GENERATE(from_range(preconditioner_names()));
  CAPTURE(method.first, kind.first);
  const SolverSettings settings{method.second, kind.second, {1e-10, 1000}, 9};
  CHECK(iterations_for(GridSystem({9, 8, 7}, uneven), settings) > 1);
  CHECK(iterations_for(GridSystem({9, 8, 7}, uneven, 0), settings) > 1);
  const GridSystem lopsided({9, 8, 7}, convected);
  if (method.first.find("cg") == method.first.size() - 2 || kind.second == Kind::ic0) {
    CHECK_THROWS_AS(iterations_for(lopsided, settings), InputError);
  } else {
    CHECK(iterations_for(lopsided, settings) > 1);
  }
}

TEST_CASE("The CPEs take the host's number of iterations", "[ranks]") {
  const Method method = GENERATE(from_range(method_names())).second;
  const Kind kind = method == Method::flexible_cg ? Kind::multigrid : Kind::ic0;
  const GridSystem system({9, 8, 7}, uneven);
  const int on_host = iterations_for(system, {method, kind, {1e-4, 100}});
  const OnBackend on_cpes(Backend::cpe);
  CHECK(iterations_for(system, {method, kind, {1e-4, 100}}) == on_host);
}

TEST_CASE("Pipelining leaves the iterations as they are", "[ranks]") {
  const auto count = [](Method method, const GridSystem& system) {
    return iterations_for(system, {method, Kind::jacobi});
  };
  const GridSystem symmetric({12, 11, 10}, uneven);
  const GridSystem lopsided({12, 11, 10}, convected);
  CHECK(std::abs(count(Method::pipelined_cg, symmetric) - count(Method::cg, symmetric)) <= 1);
  CHECK(std::abs(count(Method::pipelined_gmres, lopsided) - count(Method::gmres, lopsided)) <= 1);
}

TEST_CASE("Algebraic multigrid copes with size, anisotropy and jumps", "[ranks]") {
  const auto plain = [](GlobalId, GlobalId, int) { return 1.0; };
  const int small = iterations_for(GridSystem({12, 12, 12}, plain));
  CHECK(small <= 14);
  CHECK(iterations_for(GridSystem({48, 48, 48}, plain)) < 1.5 * small);

  const int strong_axis = GENERATE(0, 1, 2);
  const auto stretched = [=](GlobalId, GlobalId, int axis) {
    return axis == strong_axis ? 1e3 : 1;
  };
  // Ranks cut across z, and here in the middle of planes.
  const bool is_cut = strong_axis == 2 && Communicator::world().size() > 1;
  CHECK(iterations_for(GridSystem({25, 25, 25}, stretched)) <= (is_cut ? 40 : 20));
  const auto stiffness = [](GlobalId id) {
    return (id % 25 / 5 + id / 125 % 5 + id / 3125) % 2 == 0 ? 1 : 1e-5;
  };
  const auto chequered = [&](GlobalId i, GlobalId j, int) {
    return 2 / (1 / stiffness(i) + 1 / stiffness(j));
  };
  CHECK(iterations_for(GridSystem({25, 25, 25}, chequered)) <= 3 * small);
}

TEST_CASE("Multigrid bears strong anisotropy, though the ranks cut across it", "[ranks]") {
  const auto iterations = [](double strong) {
    const auto weight = [=](GlobalId, GlobalId, int axis) { return axis == 2 ? strong : 1; };
    return iterations_for(GridSystem({64, 64, 24}, weight));
  };
  const int isotropic = iterations(1);
  for (const double strong : {1e-6, 1e2, 1e4, 1e6}) {
    CAPTURE(strong);
    CHECK(iterations(strong) <= 2 * isotropic);
  }
}

TEST_CASE("Rows with only a diagonal do not stall the coarsening", "[ranks]") {
  const GridSystem system(
      {20, 20, 20}, [](GlobalId i, GlobalId j, int) { return std::min(i, j) < 4000 ? 0 : 1; },
      0.01);
  SparseMatrix matrix(system.ranks, system.entries);
  CHECK(LinearSolver(matrix).levels().back().rows <= 48);
}

TEST_CASE("New values reuse the plans, whatever their sign and size", "[ranks]") {
  const GridSystem before({9, 8, 7}, uneven);
  SparseMatrix matrix(before.ranks, before.entries);
  LinearSolver solver(matrix);
  const Pattern::Coarser* plans = matrix.stored().pattern().coarser.get();
  GridSystem after({9, 8, 7}, GENERATE(&uneven, &convected), 5);
  const double factor = GENERATE(1.0, -1e-60, 1e200);
  for (double& value : after.entries.value) value *= factor;
  matrix.update(after.entries.value);
  solver.update();

  std::vector<double> x;
  const SolveReport report = solver.solve(after.b, x);
  CHECK(report.iterations < 15);
  CHECK(after.reduction(x) == Approx(report.reduction).epsilon(1e-4));
  CHECK(report.reduction <= 1e-8);
  CHECK(matrix.stored().pattern().coarser.get() == plans);
  CHECK(solver.solve(after.b, x).iterations == 0);
}

TEST_CASE("Convergence is never claimed on the recurrence alone", "[ranks]") {
  const Method method = GENERATE(from_range(method_names())).second;
  const GridSystem system({9, 8, 7}, uneven);
  SparseMatrix matrix(system.ranks, system.entries);
  std::vector<double> x;
  const SolveReport report =
      LinearSolver(matrix, {method, Kind::ic0, {1e-19, 300}}).solve(system.b, x);
  CHECK(report.outcome != Outcome::converged);
  CHECK(report.reduction > 1e-18);
}

TEST_CASE("Single precision takes about the iterations of double, to any tolerance", "[ranks]") {
  const auto [method, kind] = GENERATE(table<Method, Kind>({{Method::flexible_cg, Kind::multigrid},
                                                            {Method::bicgstab, Kind::multigrid},
                                                            {Method::gmres, Kind::multigrid},
                                                            {Method::gmres, Kind::jacobi}}));
  const GridSystem system({22, 22, 22}, method == Method::flexible_cg ? uneven : convected);
  SolverSettings settings{method, kind, {1e-12, 2000}};
  SparseMatrix matrix(system.ranks, system.entries);
  LinearSolver solver(matrix, settings);
  std::vector<double> x;
  const int mixed = solver.solve(system.b, x).iterations;
  CHECK(solver.iterates_in_single());
  CHECK(system.reduction(x) < 1.01e-12);
  settings.mixed_precision = false;
  CHECK(mixed <= 1.15 * iterations_for(system, settings) + 2);
}

TEST_CASE("A solve that single precision cannot advance goes on in double", "[ranks]") {
  const GridSystem system({22, 22, 22}, uneven);
  SparseMatrix matrix(system.ranks, system.entries);
  LinearSolver solver(matrix, {{}, {}, {1e-19, 300}});
  REQUIRE(solver.iterates_in_single());
  std::vector<double> x;
  CHECK(solver.solve(system.b, x).outcome == Outcome::stagnated);
  CHECK_FALSE(solver.iterates_in_single());
  CHECK(system.reduction(x) < 1e-13);
}

TEST_CASE("A singular system with no solution soon ends at its least residual", "[ranks]") {
  GridSystem system({22, 22, 22}, uneven, 0);
  const double variation = GENERATE(0.0, 1.0);
  for (double& value : system.b) value = 1 + variation * value;
  const double square =
      system.ranks.sum(std::inner_product(system.b.begin(), system.b.end(), system.b.begin(), 0.0));
  SolverSettings settings;
  settings.mixed_precision = GENERATE(false, true);
  SparseMatrix matrix(system.ranks, system.entries);
  std::vector<double> x;
  const SolveReport report = LinearSolver(matrix, settings).solve(system.b, x);
  CHECK(report.outcome == Outcome::stagnated);
  CHECK(report.iterations < 50);
  CHECK(system.reduction(x) == Approx(std::sqrt(22 * 22 * 22 / square)).epsilon(2e-4));
}

TEST_CASE("Scattered rows are stored in a better order, which the caller never sees", "[ranks]") {
  GridSystem system({33, 32, GlobalId{32} * Communicator::world().size()}, uneven);
  const Index rows = system.entries.own_rows;
  CHECK(fast_places(system.entries, system.first).empty());
  const auto scatter = [&](GlobalId& id) {
    id += id % rows * (id % 2 == 0 ? 7919 : 101) % rows - id % rows;
  };
  std::for_each(system.entries.row.begin(), system.entries.row.end(), scatter);
  std::for_each(system.entries.column.begin(), system.entries.column.end(), scatter);

  const SparseMatrix matrix(system.ranks, system.entries);
  const Stencil& columns = matrix.stored().pattern().columns;
  Index bandwidth = 0;
  for (const Link& link : matrix.stored().pattern().graph->links) {
    if (link.second < rows) bandwidth = std::max(bandwidth, link.second - link.first);
  }
  CHECK(bandwidth < 2 * 33 * 32);
  CHECK(columns.entries() <= 6 * padded(rows));
  CHECK(matrix.traits().symmetric);
  CHECK(iterations_for(system) < 25);
}

TEST_CASE("A matrix whose rows stop summing to zero has its sums read again", "[ranks]") {
  const GridSystem floating({9, 8, 7}, uneven, 0);
  SparseMatrix matrix(floating.ranks, floating.entries);
  const std::vector<double> ones(matrix.own_rows(), 1.0);
  CHECK(matrix.multiply(ones).front() == 0);
  matrix.update(GridSystem({9, 8, 7}, uneven, 5).entries.value);
  CHECK(floating.ranks.max(matrix.multiply(ones).front()) == Approx(5));
}

TEST_CASE("Compressed rows and faces give the same matrix as coordinates", "[ranks]") {
  const Communicator ranks = Communicator::world();
  const GlobalId o = 3 * ranks.rank();
  const Entries csr = from_csr(ranks, {0, 2, 3, 5}, {o + 2, o, o + 1, o, o + 2}, {5, 1, 2, 7, 3});
  const Entries ldu = from_ldu(ranks, {0}, {2}, {7}, {1, 2, 3}, {5});
  for (const Entries& entries : {csr, ldu}) {
    CHECK(SparseMatrix(ranks, entries).multiply({1, 10, 100}) == std::vector<double>{501, 20, 307});
  }
  CHECK(SparseMatrix(ranks, from_ldu(ranks, {0}, {2}, {}, {1, 2, 3}, {5})).traits().symmetric);
  CHECK_THROWS_AS(from_csr(ranks, {0, 2, 1}, {o}, {1}), InputError);
  CHECK_THROWS_AS(SparseMatrix(ranks, from_csr(ranks, {0, 1}, {ranks.is_root() ? 99 : 0}, {1})),
                  InputError);
  CHECK_THROWS_AS(SparseMatrix(ranks, from_csr(ranks, {0, 1}, {0}, {NAN})), InputError);
}

TEST_CASE("One lopsided entry, between ranks too, makes a matrix unsymmetric", "[ranks]") {
  GridSystem system({4, 4, 6}, uneven);
  CHECK(SparseMatrix(system.ranks, system.entries).traits().symmetric);
  if (system.ranks.is_root()) system.entries.add(0, 95, 1e-9);
  CHECK_FALSE(SparseMatrix(system.ranks, system.entries).traits().symmetric);
}

}  // namespace taiflow
