#include "mesh/faces/hanging_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "mesh/faces/face_key.hpp"
#include "mesh/faces/holes.hpp"
#include "mesh/faces/rewriting.hpp"

namespace taiflow {
namespace {

using Edge = std::pair<Index, Index>;

/// Finds the smaller faces that lie back to back with a face.
class CoverFinder {
 public:
  CoverFinder(const ElementMesh& mesh, const Exterior& exterior, const std::vector<Index>& loose)
      : mesh_(mesh), exterior_(exterior) {
    for (const Index face : loose) {
      for (const Index corner : corners(face)) faces_at_.emplace_back(corner, face);
    }
    std::sort(faces_at_.begin(), faces_at_.end());
  }

  /// Spreads from a corner of `large` through the corners of the faces found.
  std::vector<Index> cover_of(Index large) const {
    std::vector<Index> cover;
    const auto search_at = [&](Index point) {
      auto at = std::lower_bound(faces_at_.begin(), faces_at_.end(), std::make_pair(point, 0));
      for (; at != faces_at_.end() && at->first == point; ++at) {
        if (lies_on(at->second, large) && std::count(cover.begin(), cover.end(), at->second) == 0) {
          cover.push_back(at->second);
        }
      }
    };
    search_at(corners(large)[0]);
    for (std::size_t searched = 0; searched < cover.size();) {
      for (const Index corner : corners(cover[searched++])) search_at(corner);
    }
    return cover;
  }

 private:
  Corners corners(Index face) const { return exterior_.faces[face].corners(); }

  bool lies_on(Index small, Index large) const {
    const FaceMeasures& piece = exterior_.geometry[small];
    const FaceMeasures& whole = exterior_.geometry[large];
    const double area = norm(whole.area);
    const Point normal = whole.area / area;
    const Point offset = piece.centre - whole.centre;
    if (dot(piece.area, normal) > -0.8 * norm(piece.area) || norm(piece.area) >= area ||
        std::abs(dot(offset, normal)) > 0.1 * width_of(area, mesh_.dimension)) {
      return false;
    }
    if (mesh_.dimension == 2) return norm(offset) < 0.5 * area;
    const Corners rim = corners(large);
    for (Index k = 0; k < rim.size(); ++k) {
      const Point turn =
          triangle_area(mesh_.points[rim[k]], mesh_.points[rim.after(k)], piece.centre);
      if (dot(turn, normal) <= 0) return false;
    }
    return true;
  }

  const ElementMesh& mesh_;
  const Exterior& exterior_;
  std::vector<std::pair<Index, Index>> faces_at_;  ///< Point and face.
};

/// The faces and edges that hanging nodes divide.
class Divisions {
 public:
  explicit Divisions(const ElementMesh& mesh) : mesh_(mesh) {}

  Index count() const { return count_of(faces_); }

  /// Records that `pieces` make up `face`, if their outline leads from each corner to the next.
  void try_to_add(Corners face, const std::vector<Polygon>& pieces) {
    std::multimap<Index, Index> outline = outline_of(pieces);
    std::map<Edge, Polygon> found;
    for (Index k = 0; k < face.edges(); ++k) {
      const Edge edge = {face[k], face.after(k)};
      Polygon path = {edge.first};
      while (path.back() != edge.second) {
        const auto step = outline.find(path.back());
        if (step == outline.end()) return;
        if (*step != std::pair<const Index, Index>(edge) && length(*step) >= length(edge)) return;
        path.push_back(step->second);
        outline.erase(step);
      }
      if (path.size() == 2) continue;
      found[edge] = path;
      found[{edge.second, edge.first}] = Polygon(path.rbegin(), path.rend());
    }
    if (!outline.empty()) return;
    edges_.insert(found.begin(), found.end());
    faces_[key_of(face)] = pieces;
  }

  bool affect(Element cell) const {
    std::size_t divided = 0;
    for_each_face(cell, [&](Corners face) { divided += faces_.count(key_of(face)); });
    for_each_edge(cell, [&](Index from, Index to) { divided += edges_.count({from, to}); });
    return divided > 0;
  }

  std::vector<Polygon> pieces_of(Corners face) const {
    std::vector<Polygon> pieces;
    if (face.size() == 2) {
      const Polygon path = with_hanging_nodes(face);
      for (Index k = 0; path[k] != face[1]; ++k) pieces.push_back({path[k], path[k + 1]});
      return pieces;
    }
    const auto divided = faces_.find(key_of(face));
    if (divided == faces_.end()) return {with_hanging_nodes(face)};
    for (const Polygon& piece : divided->second) {
      pieces.push_back(with_hanging_nodes(Corners(piece)));
    }
    return pieces;
  }

 private:
  double length(const Edge& edge) const {
    return norm(mesh_.points[edge.second] - mesh_.points[edge.first]);
  }

  /// The parts of an edge may be divided in their turn. They are shorter, so this ends.
  Polygon with_hanging_nodes(Corners face) const {
    Polygon polygon(face.begin(), face.end());
    for (Index k = 0; k < count_of(polygon);) {
      const auto path = edges_.find({polygon[k], Corners(polygon).after(k)});
      if (path == edges_.end()) {
        ++k;
      } else {
        polygon.insert(polygon.begin() + k + 1, path->second.begin() + 1, path->second.end() - 1);
      }
    }
    return polygon;
  }

  const ElementMesh& mesh_;
  std::map<FaceKey, std::vector<Polygon>> faces_;
  std::map<Edge, Polygon> edges_;  ///< The points along each, with both ends.
};

/// Tries to divide `face`, and returns the faces that lie on it.
std::vector<Polygon> try_cover(Index face, const Exterior& exterior, const CoverFinder& finder,
                               Divisions& divisions) {
  std::vector<Polygon> pieces;
  for (const Index small : finder.cover_of(face)) {
    const Corners corners = exterior.faces[small].corners();
    pieces.emplace_back(corners.begin(), corners.end());
    std::reverse(pieces.back().begin(), pieces.back().end());
  }
  if (pieces.size() > 1) divisions.try_to_add(exterior.faces[face].corners(), pieces);
  return pieces;
}

}  // namespace

CoverSearch search_covers(const ElementMesh& mesh, const Exterior& loose, Index judged) {
  std::vector<Index> all(loose.faces.size());
  std::iota(all.begin(), all.end(), 0);
  const CoverFinder finder(mesh, loose, all);
  Divisions divisions(mesh);
  CoverSearch search;
  for (Index face = 0; face < judged && divisions.count() == 0; ++face) {
    for (const Polygon& piece : try_cover(face, loose, finder, divisions)) {
      search.corners.insert(search.corners.end(), piece.begin(), piece.end());
    }
  }
  search.has_hanging_nodes = divisions.count() > 0;
  return search;
}

bool resolve_hanging_nodes(ElementMesh& mesh, const Exterior& exterior,
                           const std::vector<Index>& loose) {
  const CoverFinder finder(mesh, exterior, loose);
  Divisions divisions(mesh);
  for (const Index face : loose) try_cover(face, exterior, finder, divisions);
  if (divisions.count() == 0) return false;

  replace_faces(
      mesh, [&](Element cell) { return divisions.affect(cell); },
      [&](Corners face) { return divisions.pieces_of(face); });
  mesh.note(fmt::format("The mesh has hanging nodes; {} faces are split to match smaller cells.",
                        divisions.count()));
  return true;
}

}  // namespace taiflow
