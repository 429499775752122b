#pragma once

#include <vector>

#include "mesh/elements/element_mesh.hpp"
#include "mesh/faces/sides.hpp"
#include "mesh/geometry/cell_geometry.hpp"
#include "mesh/geometry/face_geometry.hpp"

namespace taiflow {

/// What lies beyond each face of each cell, in the order of `for_each_face`.
struct CellAdjacency {
  static constexpr Index outside = -1;

  /// Cell c has the entries from `starts[c]` up to `starts[c + 1]`.
  std::vector<Index> starts = {0};
  std::vector<Index> beyond;  ///< An own cell, one of the halo, or `outside`.

  Index cells() const { return count_of(starts) - 1; }

  template <class Visit>
  void for_each_neighbour(Index cell, Visit visit) const {
    for (Index side = starts[cell]; side < starts[cell + 1]; ++side) {
      if (beyond[side] != outside) visit(beyond[side]);
    }
  }
};

/// The faces that have a cell on one side only, wound outwards, in the order of their cells.
struct Exterior {
  ElementList faces;
  std::vector<Index> cells;
  std::vector<FaceMeasures> geometry;
};

/// Pairs the faces that have the same corners. The cells must have positive volumes. Refuses a
/// face with three cells, or with two on the same side.
CellAdjacency match_faces(const ElementMesh& mesh);

/// The same for the sides of a piece, but for those whose least corners are `left_out`.
void match_own_faces(const ElementMesh& mesh, const Buckets& buckets,
                     const std::vector<Index>& left_out, CellAdjacency& adjacency);

/// Leaves out faces that have collapsed to a line or a point.
Exterior find_exterior(const ElementMesh& mesh, const CellMeasures& geometry,
                       const CellAdjacency& adjacency);

}  // namespace taiflow
