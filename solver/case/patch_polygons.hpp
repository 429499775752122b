// The corners of this rank's boundary faces, which the finite-volume mesh does not keep.
#pragma once

#include <functional>
#include <vector>

#include "mesh/load.hpp"

namespace taiflow {

/// Calls `visit(index, corners)` for each face of a slab, with its index in the whole patch.
template <class Visit>
void for_each_drawn_face(const ElementSlab& slab, Visit visit) {
  auto index = static_cast<Index>(slab.first);
  const Index* entries = slab.corners.data();
  for (const Shape shape : slab.shapes) {
    const Corners face = Element{shape, entries}.corners();
    visit(index++, face);
    entries = face.end();
  }
}

struct PatchPolygon {
  Index face;       ///< In `Mesh::boundary`.
  Polygon corners;  ///< Indices of points of the global mesh.
};

/// This rank's faces of `patches`, which must be sorted, in the order of `Mesh::boundary`.
/// Collective.
std::vector<PatchPolygon> fetch_polygons(const LoadedMesh& loaded,
                                         const std::vector<Index>& patches);

/// For each point of this rank's slab, whether it is a corner of a selected patch. Collective.
std::vector<char> mark_patch_points(const LoadedMesh& loaded,
                                    const std::function<bool(Index patch)>& is_selected);

/// The corners of all polygons, with repeats.
std::vector<Index> list_corners(const std::vector<PatchPolygon>& polygons);

}  // namespace taiflow
