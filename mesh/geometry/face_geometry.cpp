#include "mesh/geometry/face_geometry.hpp"

#include <algorithm>
#include <tuple>

namespace taiflow {

FaceMeasures measure_fan(Corners face, const std::vector<Point>& points) {
  const Point hub = mean_of(face, points);
  Point area;
  for (Index k = 0; k < face.size(); ++k) {
    area += triangle_area(hub, points[face[k]], points[face.after(k)]);
  }
  Point moment;
  for (Index k = 0; k < face.size(); ++k) {
    const Point a = points[face[k]] - hub;
    const Point b = points[face.after(k)] - hub;
    moment += dot(triangle_area({}, a, b), area) * (a + b);
  }
  const double weight = 3 * dot(area, area);
  return {area, weight > 0 ? hub + moment / weight : hub};
}

Point mean_of(Corners corners, const std::vector<Point>& points) {
  Point sum;
  for (const Index corner : corners) sum += points[corner];
  return sum / corners.size();
}

FaceMeasures measure_shared_face(Corners face, const std::vector<Point>& points) {
  if (face.size() == 2) return measure_face(face, points);
  const auto comes_first = [&](const Polygon& a, const Polygon& b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(),
                                        [&](Index i, Index j) {
                                          return std::tie(points[i].x, points[i].y, points[i].z) <
                                                 std::tie(points[j].x, points[j].y, points[j].z);
                                        });
  };
  Polygon listing(face.begin(), face.end());
  Polygon standard = listing;
  double sign = 1;
  for (const double winding : {1.0, -1.0}) {
    for (Index turn = 0; turn < face.size(); ++turn) {
      std::rotate(listing.begin(), listing.begin() + 1, listing.end());
      if (!comes_first(listing, standard)) continue;
      standard = listing;
      sign = winding;
    }
    std::reverse(listing.begin(), listing.end());
  }
  const FaceMeasures geometry = measure_face(Corners(standard), points);
  return {sign * geometry.area, geometry.centre};
}

}  // namespace taiflow
