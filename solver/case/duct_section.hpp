#pragma once

#include <memory>
#include <vector>

#include "linalg/linear_solver.hpp"
#include "mesh/load.hpp"
#include "solver/case/regions.hpp"
#include "solver/flow/problem.hpp"

namespace taiflow {

/// For each point of this rank's slab, whether it is a corner of a wall. Collective.
std::vector<char> mark_wall_points(const LoadedMesh& loaded,
                                   const std::vector<BoundaryKind>& kinds);

/// Some patches, as the cross-section of a straight duct. It solves -laplacian(u) = source, with
/// u = 0 where the section touches a wall and no gradient across the rest of its rim, to second
/// order. Values are by this rank's faces of the patches, in the order of `Mesh::boundary`. The
/// constructor and the solves are collective.
class DuctSection {
 public:
  /// `patches` must be sorted, and `wall_points` is the result of `mark_wall_points`.
  DuctSection(const LoadedMesh& loaded, const std::vector<char>& wall_points,
              const std::vector<Index>& patches);

  /// Its connected pieces, by face.
  const ConnectedRegions& get_pieces() const { return pieces_; }
  /// Whether each piece touches a wall. Otherwise there is no solution.
  bool has_walls() const { return solver_ != nullptr; }

  /// The profile of fully developed flow: the solution for a source of 1.
  std::vector<double> solve_developed_profile() const { return solve_rows(unit_load_); }
  /// `load` is the integral of the source over each face.
  std::vector<double> solve(std::vector<double> load) const;

 private:
  std::vector<double> solve_rows(const std::vector<double>& load) const;

  Index face_count_ = 0;
  std::vector<double> unit_load_;  // By row: the faces, and then the owned corners.
  ConnectedRegions pieces_;
  std::unique_ptr<SparseMatrix> matrix_;
  std::unique_ptr<LinearSolver> solver_;
};

}  // namespace taiflow
