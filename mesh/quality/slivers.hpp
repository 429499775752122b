#pragma once

#include <vector>

#include "mesh/mesh.hpp"

namespace taiflow {

/// By owned cell: the largest interior angle, in degrees, between two faces of a triangle,
/// tetrahedron, pyramid or prism, and 0 for any other cell. It approaches 180 as the corners of a
/// cell fall into one plane, whereas a thin boundary-layer cell keeps its right angles.
std::vector<double> compute_sliver_angles(const Mesh& mesh);

struct Sliver {
  double angle = 0;
  Point centre;
};

/// The `max_count` cells of all ranks with the largest `angles` above `min_angle`, in descending
/// order. Collective.
std::vector<Sliver> find_worst_slivers(const Mesh& mesh, const std::vector<double>& angles,
                                       double min_angle, std::size_t max_count);

}  // namespace taiflow
