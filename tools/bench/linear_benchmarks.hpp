// Benchmarks of the linear solvers. Each is collective, and returns its figures as JSON.
#pragma once

#include <string>

#include "linalg/linear_solver.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {

/// HPCG with size^3 points on each rank, by taiflow's kernels and by the reference's algorithm.
Json bench_hpcg(Index size, const Communicator& ranks);

/// GMRES and its pipelined form on a convected stencil with `points` along each of `dimensions`.
/// Where memory is short it gives only the sizes.
Json bench_gmres(int dimensions, Index points, const Communicator& ranks);

/// PETSc's KSP example 5: two systems on a grid of `lines` by twice the ranks, with one solver.
Json bench_ksp(Index lines, bool nonsymmetric, const SolverSettings& settings,
               const Communicator& ranks);

/// The product with the matrix of a Matrix Market file.
Json bench_spmv(const std::string& path, const Communicator& ranks);

}  // namespace taiflow
