#pragma once

#include <optional>
#include <vector>

#include "mesh/mesh.hpp"
#include "solver/flow/problem.hpp"

namespace taiflow {

/// A sector of a body of revolution, between two flat symmetry or periodic sides.
struct WedgeFrame {
  /// From mesh coordinates to axial, radial and normal ones, in the plane that bisects the sector.
  Motion motion;
  double angle = 0;  ///< Between the sides, in radians.
};

/// Empty if the mesh is no such sector. `kinds` is by patch. Collective.
std::optional<WedgeFrame> find_wedge_frame(const Mesh& mesh,
                                           const std::vector<BoundaryKind>& kinds);

}  // namespace taiflow
