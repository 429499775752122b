#pragma once

#include <vector>

#include "mesh/elements/element_mesh.hpp"

namespace taiflow {

struct CellMeasures {
  std::vector<Point> centres;
  std::vector<double> volumes;
};

/// Whether the sum of a polyhedron's area vectors is too far from zero to come from rounded points.
inline bool is_wide_gap(const Point& gap, double squared_areas) {
  return dot(gap, gap) > 1e-6 * squared_areas;
}

/// Finds each cell's centroid and volume, and mirrors the cells that are listed inside out.
/// Refuses a cell that has no volume or that its faces do not close.
CellMeasures orient_and_measure_cells(ElementMesh& mesh);

}  // namespace taiflow
