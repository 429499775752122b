#pragma once

#include "mesh/point.hpp"

namespace taiflow {

/// A 3 x 3 matrix, by rows.
struct Tensor {
  Point x;
  Point y;
  Point z;

  static Tensor identity() { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; }

  /// Adds a b^T.
  void add_outer(const Point& a, const Point& b) {
    x += a.x * b;
    y += a.y * b;
    z += a.z * b;
  }

  double determinant() const { return dot(x, cross(y, z)); }

  Tensor inverse() const {
    const double s = 1 / determinant();
    const Point a = s * cross(y, z), b = s * cross(z, x), c = s * cross(x, y);
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
  }

  Point operator*(const Point& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

}  // namespace taiflow
