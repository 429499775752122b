#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "mesh/mesh.hpp"

namespace taiflow {

/// Calls `visit(cell, outward area, centre, is_boundary)` for each face of each own cell.
template <class Visit>
void for_each_side(const Mesh& mesh, Visit visit) {
  const std::vector<Link>& links = mesh.graph->links;
  const Index cells = mesh.cells();
  for (std::size_t f = 0; f < links.size(); ++f) {
    visit(links[f].first, mesh.face_area[f], mesh.face_centre[f], false);
    if (links[f].second < cells) {
      visit(links[f].second, -mesh.face_area[f], mesh.face_centre[f], false);
    }
  }
  for (const BoundaryFace& face : mesh.boundary) visit(face.cell, face.area, face.centre, true);
}

/// How far each own cell may extend from its centre, along each axis of a `frame`.
class CellReaches {
 public:
  /// A simplex is the worst: its corners lie `dimension` times as far off as its faces' centres.
  explicit CellReaches(const Mesh& mesh, const Motion& frame = {})
      : factor_(mesh.dimension + 0.1), to_faces_(mesh.cells()) {
    const bool is_rotated = frame.turns();
    for_each_side(mesh, [&](Index cell, const Point&, const Point& centre, bool) {
      Point step = centre - mesh.cell_centre[cell];
      if (is_rotated) step = frame.turned(step);
      std::array<float, 3>& most = to_faces_[cell];
      for (int axis = 0; axis < 3; ++axis)
        most[axis] = std::max(most[axis], static_cast<float>(std::abs(step[axis])));
    });
  }

  Point operator[](Index cell) const {
    return factor_ * Point{to_faces_[cell][0], to_faces_[cell][1], to_faces_[cell][2]};
  }

 private:
  double factor_;
  std::vector<std::array<float, 3>> to_faces_;
};

}  // namespace taiflow
