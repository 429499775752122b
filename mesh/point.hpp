#pragma once

#include <cmath>

namespace taiflow {

/// A position or a vector in space.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline Point operator+(const Point& a, const Point& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Point operator-(const Point& a, const Point& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Point operator-(const Point& a) {
  return {-a.x, -a.y, -a.z};
}
inline Point operator*(double s, const Point& a) {
  return {s * a.x, s * a.y, s * a.z};
}
inline Point operator/(const Point& a, double s) {
  return (1 / s) * a;
}
inline Point& operator+=(Point& a, const Point& b) {
  return a = a + b;
}
inline Point& operator-=(Point& a, const Point& b) {
  return a = a - b;
}
inline double dot(const Point& a, const Point& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(const Point& a) {
  return std::sqrt(dot(a, a));
}

}  // namespace taiflow
