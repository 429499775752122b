#include "mesh/slices/hanging_search.hpp"

#include <set>

#include "mesh/elements/face_post.hpp"
#include "mesh/faces/face_key.hpp"
#include "mesh/faces/hanging_nodes.hpp"

namespace taiflow {
namespace {

/// The `own` faces, and then those of other ranks that have a corner among the borrowed `points`.
ElementList with_faces_at(const Loans& points, const ElementList& own) {
  FacePost post(points);
  const int here = points.ranks().rank();
  for (Index face = 0; face < own.size(); ++face) {
    for (const Index corner : own[face].corners()) post.add(corner, here, own[face].corners());
  }
  ElementList faces = own;
  std::set<FaceKey> seen;
  post.deliver([&](int sender, Corners face) {
    if (sender != here && seen.insert(key_of(face)).second) faces.add_polygon(face);
  });
  return faces;
}

}  // namespace

bool has_hanging_nodes(const ElementMesh& slice, const ElementMesh& piece, const Exterior& exterior,
                       const std::vector<Index>& loose, const Communicator& ranks) {
  if (!ranks.any(!loose.empty())) return false;
  ElementList own;
  for (const Index face : loose) own.add_copy(exterior.faces, face);
  own.renumber(piece.point_ids);

  // The search spreads from corner to corner, and goes again if it reaches points that are new.
  std::vector<Index> reached = own.points();
  for (bool has_spread = true; ranks.any(has_spread);) {
    const Loans searched(count_of(slice.points), reached, ranks);
    Exterior near = {with_faces_at(searched, own), {}, {}};
    const Loans corners(count_of(slice.points), near.faces.points(), ranks);
    near.faces.renumber_by([&](Index point) { return corners.borrowed().place_of(point); });
    ElementMesh surface;
    surface.dimension = slice.dimension;
    surface.points = corners.borrow(slice.points);
    for (Index face = 0; face < near.faces.size(); ++face) {
      near.geometry.push_back(measure_face(near.faces[face].corners(), surface.points));
    }

    const CoverSearch search = search_covers(surface, near, own.size());
    if (ranks.any(search.has_hanging_nodes)) return true;
    has_spread = false;
    for (const Index corner : search.corners) {
      const Index point = corners.borrowed().members()[corner];
      if (searched.borrowed().has(point)) continue;
      reached.push_back(point);
      has_spread = true;
    }
  }
  return false;
}

}  // namespace taiflow
