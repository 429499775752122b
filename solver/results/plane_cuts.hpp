#pragma once

#include <vector>

#include "mesh/load.hpp"

namespace taiflow {

/// Parallel planes, at rising `distances` from `origin` along the unit vector `normal`.
struct ParallelPlanes {
  Point origin;
  Point normal;
  std::vector<double> distances;
};

/// What a plane has in common with a cell or a boundary face of this rank.
struct PlaneCut {
  Index plane = 0;
  Index item = 0;   ///< The cell, or the place in `Mesh::boundary`.
  double size = 0;  ///< An area in a cell, and a length in a face. It is 0 for a near miss.
  Point centre;
  double extent = 0;  ///< Of the whole item, along the normal.
};

/// A face that lies in a plane counts for the cell before it. Collective.
std::vector<PlaneCut> cut_cells(const LoadedMesh& loaded, const ParallelPlanes& planes);

struct Segment {
  Point from, to;
};

/// The cuts through the boundary faces that this rank draws, which run on from face to face. In 2D
/// they are those faces themselves. Collective.
std::vector<Segment> cut_boundary(const Drawing& drawing, const ParallelPlanes& planes,
                                  const Communicator& ranks);

/// Divides each face of `patch` among the slabs between the planes. A cut's `size` is the fraction
/// of the face's area that lies between its plane and the one before. Collective.
std::vector<PlaneCut> split_patch(const LoadedMesh& loaded, Index patch,
                                  const ParallelPlanes& planes);

/// Lists the near misses too: the faces that are within `reach` of their own extents from a plane.
/// Collective.
std::vector<PlaneCut> cut_patch(const LoadedMesh& loaded, Index patch, const ParallelPlanes& planes,
                                double reach);

}  // namespace taiflow
