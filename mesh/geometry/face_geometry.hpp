#pragma once

#include <cmath>
#include <vector>

#include "mesh/elements/element_list.hpp"
#include "mesh/point.hpp"

// A face need not be flat. A quadrilateral is the bilinear surface through its corners, and a
// larger polygon is a fan of triangles round the mean of its corners. Both cells of a face see the
// same surface, so the cells fill the domain exactly.

namespace taiflow {

struct FaceMeasures {
  Point area;  ///< Normal times area, by the right-hand rule; to the right of an edge in 2D.
  Point centre;
};

inline Point edge_area(const Point& from, const Point& to) {
  return {to.y - from.y, from.x - to.x, 0};
}

inline Point triangle_area(const Point& a, const Point& b, const Point& c) {
  return 0.5 * cross(b - a, c - a);
}

/// x(u, v) = middle + u a + v b + u v twist for u and v in [-1, 1], whose area element is
/// (normal + u normal_u + v normal_v) du dv.
struct BilinearSurface {
  BilinearSurface(const Point& p0, const Point& p1, const Point& p2, const Point& p3)
      : middle(0.25 * ((p0 + p2) + (p1 + p3))),
        a(0.25 * ((p2 - p0) + (p1 - p3))),
        b(0.25 * ((p2 - p0) - (p1 - p3))),
        twist(0.25 * ((p0 + p2) - (p1 + p3))),
        normal(cross(a, b)),
        normal_u(cross(a, twist)),
        normal_v(cross(twist, b)) {}

  Point middle, a, b, twist;
  Point normal, normal_u, normal_v;
};

/// The side of a square face of this area.
inline double width_of(double area, int dimension) {
  return dimension == 2 ? area : std::sqrt(area);
}

Point mean_of(Corners corners, const std::vector<Point>& points);

inline FaceMeasures measure_quadrilateral(const BilinearSurface& s) {
  const double weight = 3 * dot(s.normal, s.normal);
  const Point moment = dot(s.normal_u, s.normal) * s.a + dot(s.normal_v, s.normal) * s.b;
  return {4 * s.normal, weight > 0 ? s.middle + moment / weight : s.middle};
}

FaceMeasures measure_fan(Corners face, const std::vector<Point>& points);

/// The centre is the centroid of the surface, weighted by area as seen along the mean normal.
inline FaceMeasures measure_face(Corners face, const std::vector<Point>& points) {
  const Point& a = points[face[0]];
  const Point& b = points[face[1]];
  if (face.size() == 2) return {edge_area(a, b), 0.5 * (a + b)};
  const Point& c = points[face[2]];
  if (face.size() == 3) return {triangle_area(a, b, c), (a + b + c) / 3};
  if (face.size() == 4) return measure_quadrilateral({a, b, c, points[face[3]]});
  return measure_fan(face, points);
}

/// The same to the last bit, but for the sign of the area, however the points are numbered,
/// wherever the corners start and whichever way they wind.
FaceMeasures measure_shared_face(Corners face, const std::vector<Point>& points);

/// Whether a face has shrunk to a line or a point, as on the axis of a polar grid, judged by the
/// `volume` beside it and a `span` across that volume.
inline bool is_collapsed(const Point& area, const Point& span, double volume) {
  return dot(area, area) * dot(span, span) <= 1e-24 * volume * volume;
}

}  // namespace taiflow
