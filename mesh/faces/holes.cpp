#include "mesh/faces/holes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "mesh/geometry/cell_geometry.hpp"
#include "mesh/geometry/face_geometry.hpp"

namespace taiflow {

std::multimap<Index, Index> outline_of(const std::vector<Polygon>& faces) {
  std::multiset<std::pair<Index, Index>> edges;
  for (const Polygon& polygon : faces) {
    const Corners face(polygon);
    for (Index k = 0; k < face.edges(); ++k) {
      const auto twin = edges.find({face.after(k), face[k]});
      twin == edges.end() ? edges.emplace(face[k], face.after(k)) : edges.erase(twin);
    }
  }
  return {edges.begin(), edges.end()};
}

bool cap_holes(std::vector<Polygon>& faces, const std::vector<Point>& points) {
  Point gap;
  double squared_areas = 0;
  for (const Polygon& face : faces) {
    const Point area = measure_face(Corners(face), points).area;
    gap += area;
    squared_areas += dot(area, area);
  }
  if (!is_wide_gap(gap, squared_areas)) return false;

  std::multimap<Index, Index> outline = outline_of(faces);
  if (std::adjacent_find(outline.begin(), outline.end()) != outline.end()) return false;
  while (!outline.empty()) {
    // As many edges leave each point as reach it, so every path comes back to its start.
    Polygon cap;
    for (auto edge = outline.begin(); edge != outline.end();) {
      cap.push_back(edge->second);
      outline.erase(edge);
      edge = outline.find(cap.back());
    }
    std::reverse(cap.begin(), cap.end());
    if (cap.size() >= 3) faces.push_back(cap);
  }
  return true;
}

}  // namespace taiflow
