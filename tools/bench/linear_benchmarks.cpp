#include "tools/bench/linear_benchmarks.hpp"

#include <unistd.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "linalg/formats/matrix_market.hpp"
#include "tools/bench/stopwatch.hpp"

namespace taiflow {
namespace {

/// Diffusion, and centred convection along every axis with a cell Peclet number of 0.5. A point on
/// the boundary has only its diagonal.
Entries convected_stencil(int dimensions, Index points, GlobalId rows, const Communicator& ranks) {
  const GlobalId first = first_even_row(rows, ranks.rank(), ranks.size());
  Entries entries;
  entries.own_rows =
      static_cast<Index>(first_even_row(rows, ranks.rank() + 1, ranks.size()) - first);
  for (GlobalId row = first; row < first + entries.own_rows; ++row) {
    entries.add(row, row, 2 * dimensions);
    bool inside = true;
    for (GlobalId stride = 1; stride < rows; stride *= points) {
      inside &= (row / stride + 1) % points > 1;
    }
    for (GlobalId stride = 1; inside && stride < rows; stride *= points) {
      entries.add(row, row - stride, -1.25);
      entries.add(row, row + stride, -0.75);
    }
  }
  return entries;
}

Entries ksp_example(Index lines, double diagonal, bool nonsymmetric, const Communicator& ranks) {
  const GlobalId n = 2 * ranks.size();
  Entries entries;
  entries.own_rows = 2 * lines;
  const GlobalId first = GlobalId{entries.own_rows} * ranks.rank();
  for (GlobalId row = first; row < first + entries.own_rows; ++row) {
    const GlobalId i = row / n;
    const GlobalId j = row % n;
    entries.add(row, row, diagonal);
    if (i > 0) entries.add(row, row - n, -1);
    if (i < lines - 1) entries.add(row, row + n, -1);
    if (j > 0) entries.add(row, row - 1, -1);
    if (j < n - 1) entries.add(row, row + 1, -1);
    if (nonsymmetric && i > 1) entries.add(row, row - n - 1, -1.5);
  }
  return entries;
}

/// Solves for a known answer.
Json timed_solve(LinearSolver& solver, const SparseMatrix& matrix,
                 const std::vector<double>& exact) {
  const std::vector<double> b = matrix.multiply(exact);
  std::vector<double> x;
  Stopwatch watch(matrix.ranks());
  const SolveReport report = solver.solve(b, x);
  const double seconds = watch.lap();
  double square = 0;
  for (std::size_t i = 0; i < x.size(); ++i) square += (x[i] - exact[i]) * (x[i] - exact[i]);
  return {{"converged", report.outcome == Outcome::converged},
          {"iterations", report.iterations},
          {"relative_residual", report.reduction},
          {"error_norm", std::sqrt(matrix.ranks().sum(square))},
          {"seconds", seconds}};
}

}  // namespace

Json bench_gmres(int dimensions, Index points, const Communicator& ranks) {
  const double rows = std::pow(points, dimensions);
  const double nonzeros = rows + 2 * dimensions * std::pow(points - 2, dimensions);
  // Two bases, and the matrix as it is given, linked and stored. All ranks may be on one node.
  const double bytes = 8 * (2 * default_restart + 12 + 2 * dimensions) * rows + 70 * nonzeros;
  const double memory = 1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  Json figures{{"dimensions", dimensions}, {"points", points}, {"rows", rows},
               {"nonzeros", nonzeros},     {"bytes", bytes},   {"solves", Json::object()}};
  if (bytes > 0.8 * ranks.min(memory)) return figures;

  Entries entries = convected_stencil(dimensions, points, std::llround(rows), ranks);
  figures["nonzeros"] = ranks.sum(static_cast<GlobalId>(entries.row.size()));
  SparseMatrix matrix(ranks, std::exchange(entries, {}));
  const std::vector<double> ones(matrix.own_rows(), 1.0);
  for (const Method method : {Method::gmres, Method::pipelined_gmres}) {
    LinearSolver solver(matrix, {method, PreconditionerKind::jacobi, {1e-7, 10000}});
    figures["solves"][name_of(method)] = timed_solve(solver, matrix, ones);
  }
  return figures;
}

Json bench_ksp(Index lines, bool nonsymmetric, const SolverSettings& settings,
               const Communicator& ranks) {
  SparseMatrix matrix(ranks, ksp_example(lines, 4, nonsymmetric, ranks));
  std::vector<double> exact(matrix.own_rows());
  std::iota(exact.begin(), exact.end(), 100.0 * ranks.rank());
  LinearSolver solver(matrix, settings);
  Json solves{{"diagonal 4", timed_solve(solver, matrix, exact)}};
  matrix.update(ksp_example(lines, 6, nonsymmetric, ranks).value);
  solver.update();
  solves["diagonal 6"] = timed_solve(solver, matrix, exact);
  return {{"rows", GlobalId{2} * lines * ranks.size()}, {"solves", solves}};
}

Json bench_spmv(const std::string& path, const Communicator& ranks) {
  const SparseMatrix matrix(ranks, read_matrix(path, ranks));
  const Array<double> x = matrix.stored_vector(std::vector<double>(matrix.own_rows(), 1.0), "x");
  const Array<double> y = matrix.stored().make_vector();
  std::vector<double> seconds(50);
  Stopwatch watch(ranks);
  for (double& taken : seconds) {
    matrix.stored().multiply(x, y);
    taken = watch.lap();
  }
  std::sort(seconds.begin(), seconds.end());
  const GlobalId rows = ranks.sum(GlobalId{matrix.own_rows()});
  return {{"rows", rows},
          {"nanoseconds_per_row", 1e9 * seconds[seconds.size() / 2] / static_cast<double>(rows)}};
}

}  // namespace taiflow
