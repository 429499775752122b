// Linear finite elements, on the triangles between each face's centroid and its edges; in 2D, on
// the two halves of each face. Each rank assembles those of its own faces.
#include "solver/case/duct_section.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/loans.hpp"
#include "solver/case/patch_polygons.hpp"

namespace taiflow {
namespace {

/// A rank's unknowns are the centroids of its faces, and then those of their corners that are on no
/// wall and on no face of a lower rank. The constructor is collective.
class PoissonSystem {
 public:
  PoissonSystem(const LoadedMesh& loaded, const std::vector<char>& wall_points,
                const std::vector<PatchPolygon>& faces)
      : ranks_(loaded.mesh.ranks()),
        points_(count_of(loaded.drawing.points), list_corners(faces), ranks_),
        positions_(points_.borrow(loaded.drawing.points)) {
    number_rows(count_of(faces), points_.borrow(wall_points));
    const SlabHolders holders(ranks_, entries.own_rows);
    touches_wall.resize(faces.size());
    for (Index f = 0; f < count_of(faces); ++f) {
      add_face(f, loaded.mesh.boundary[faces[f].face].centre, Corners(faces[f].corners), holders);
    }
    unit_load.resize(entries.own_rows);
    for (const Term& term : terms_.exchange()) {
      entries.add(term.row, term.column, term.value);
      unit_load[term.row - first_row_] += term.load;
    }
  }

  Entries entries;
  std::vector<double> unit_load;   ///< By owned row, for a source of 1.
  std::vector<char> touches_wall;  ///< By face.

 private:
  static constexpr GlobalId no_row = std::numeric_limits<GlobalId>::max();

  /// What an element adds to an entry of the matrix, and to the load of its row.
  struct Term {
    GlobalId row;
    GlobalId column;
    double value;
    double load;
  };

  void number_rows(Index faces, const std::vector<char>& is_on_wall) {
    const std::vector<int> owners =
        points_.least(std::vector<int>(positions_.size(), ranks_.rank()), ranks_.size());
    std::vector<Index> own;
    for (Index k = 0; k < count_of(owners); ++k) {
      if (owners[k] == ranks_.rank() && is_on_wall[k] == 0) own.push_back(k);
    }
    entries.own_rows = faces + count_of(own);
    first_row_ = ranks_.sum_before(entries.own_rows);
    std::vector<GlobalId> rows(owners.size(), no_row);
    for (Index k = 0; k < count_of(own); ++k) rows[own[k]] = first_row_ + faces + k;
    row_of_ = points_.least(rows, no_row);
  }

  void add_face(Index f, const Point& centroid, Corners corners, const SlabHolders& holders) {
    const GlobalId row = first_row_ + f;
    for (Index k = 0; k < corners.size(); ++k) {
      const Index from = points_.borrowed().place_of(corners[k]);
      const Index to = points_.borrowed().place_of(corners.after(k));
      if (row_of_[from] == no_row) touches_wall[f] = 1;
      const Point a = positions_[from] - centroid;
      const Point b = positions_[to] - centroid;
      if (corners.size() == 2) {
        add_element<2>({row, row_of_[from]}, {{{1 / norm(a)}, {-1 / norm(a)}}}, norm(a), holders);
      } else if (const double twice = norm(cross(a, b)); twice > 0) {
        // A corner's gradient is the opposite side over twice the area, turned by a right angle.
        add_element<3>({row, row_of_[from], row_of_[to]}, {(b - a) / twice, -b / twice, a / twice},
                       twice / 2, holders);
      }
    }
  }

  template <std::size_t corners>
  void add_element(const std::array<GlobalId, corners>& rows,
                   const std::array<Point, corners>& gradients, double size,
                   const SlabHolders& holders) {
    for (std::size_t i = 0; i < corners; ++i) {
      for (std::size_t j = 0; j < corners; ++j) {
        if (rows[i] == no_row || rows[j] == no_row) continue;
        terms_.add(holders.rank_of(rows[i]),
                   {rows[i], rows[j], size * dot(gradients[i], gradients[j]),
                    i == j ? size / corners : 0});
      }
    }
  }

  Communicator ranks_;
  Loans points_;
  std::vector<Point> positions_;  ///< These two are by borrowed point.
  std::vector<GlobalId> row_of_;
  GlobalId first_row_ = 0;
  RankMailbag<Term> terms_{ranks_};
};

}  // namespace

std::vector<char> mark_wall_points(const LoadedMesh& loaded,
                                   const std::vector<BoundaryKind>& kinds) {
  return mark_patch_points(loaded, [&](Index patch) { return kinds[patch] == BoundaryKind::wall; });
}

DuctSection::DuctSection(const LoadedMesh& loaded, const std::vector<char>& wall_points,
                         const std::vector<Index>& patches) {
  const Communicator& ranks = loaded.mesh.ranks();
  const PoissonSystem system(loaded, wall_points, fetch_polygons(loaded, patches));
  face_count_ = count_of(system.touches_wall);
  unit_load_ = system.unit_load;
  matrix_ = std::make_unique<SparseMatrix>(ranks, system.entries);

  const ConnectedRegions stored = connected_regions(*matrix_->stored().pattern().graph);
  const Array<double> stored_piece = matrix_->stored().make_vector();
  std::copy(stored.of_node.begin(), stored.of_node.end(), stored_piece.data());
  const std::vector<double> piece = matrix_->given_vector(stored_piece);
  pieces_ = {stored.count, {piece.begin(), piece.begin() + face_count_}};

  std::vector<double> wall_faces(pieces_.count);
  for (Index f = 0; f < face_count_; ++f) wall_faces[pieces_.of_node[f]] += system.touches_wall[f];
  ranks.sum(wall_faces.data(), pieces_.count);
  if (std::count(wall_faces.begin(), wall_faces.end(), 0) > 0) return;
  SolverSettings settings;
  settings.stop.reduction = 1e-9;
  solver_ = std::make_unique<LinearSolver>(*matrix_, settings);
}

std::vector<double> DuctSection::solve(std::vector<double> load) const {
  load.resize(unit_load_.size());
  return solve_rows(load);
}

std::vector<double> DuctSection::solve_rows(const std::vector<double>& load) const {
  std::vector<double> solution;
  const SolveReport report = solver_->solve(load, solution);
  // Thin faces can put the tolerance below what rounding allows.
  if (report.outcome != Outcome::converged && report.outcome != Outcome::stagnated) {
    throw Failure(std::string("the developed profile was not found: ") + name_of(report.outcome));
  }
  solution.resize(face_count_);
  return solution;
}

}  // namespace taiflow
