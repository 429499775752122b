#pragma once

#include <vector>

#include "mesh/mesh.hpp"

namespace taiflow {

/// A cell of this rank that holds a point, and the boundary face that the point is on, if any.
struct PointSite {
  static constexpr Index no_face = -1;

  Index point = 0;
  Index cell = 0;
  Index face = no_face;  ///< Its place in `Mesh::boundary`.
};

struct LocatedPoints {
  std::vector<PointSite> sites;  ///< A point on a face, edge or corner has several.
  std::vector<bool> is_inside;   ///< By point, and the same on every rank.
};

/// Finds every cell that holds each of `points`, which all ranks give alike. A point that misses by
/// under a twentieth of a cell's width, as one on a curved wall does, goes to the nearest cells.
LocatedPoints locate_points(const Mesh& mesh, const std::vector<Point>& points);

}  // namespace taiflow
