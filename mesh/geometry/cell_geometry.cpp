#include "mesh/geometry/cell_geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/geometry/face_geometry.hpp"

namespace taiflow {
namespace {

constexpr double least_thickness = 1e-11;  ///< Of a cell, relative to its width.

/// Sums over the cones from one apex to each face of a cell, with positions taken from the apex:
/// V = 1/3 int x.n dA and int x dV = 1/4 int x (x.n) dA.
class Cones {
 public:
  Cones(const Point* points, Element cell) : points_(points), apex_(points[cell.first_corner()]) {
    for_each_face(cell, [&](Corners face) { add(face); });
  }

  double volume() const { return volume_; }
  Point centroid() const { return apex_ + moment_ / volume_; }

  bool is_open() const { return is_wide_gap(gap_, squared_areas_); }
  /// Positive unless the cell is flat.
  double spare_volume(int dimension) const {
    const double area = std::sqrt(squared_areas_);
    return std::abs(volume_) - least_thickness * width_of(area, dimension) * area;
  }

 private:
  Point at(Index corner) const { return points_[corner] - apex_; }

  void add(Corners face) {
    if (face.size() == 2) return add_edge(at(face[0]), at(face[1]));
    if (face.size() == 3) return add_triangle(at(face[0]), at(face[1]), at(face[2]));
    if (face.size() == 4) return add_bilinear({at(face[0]), at(face[1]), at(face[2]), at(face[3])});
    Point hub;
    for (const Index corner : face) hub += at(corner) / face.size();
    for (Index k = 0; k < face.size(); ++k) add_triangle(hub, at(face[k]), at(face.after(k)));
  }

  void add_cone(const Point& area, double volume, const Point& moment) {
    gap_ += area;
    squared_areas_ += dot(area, area);
    volume_ += volume;
    moment_ += moment;
  }

  void add_edge(const Point& a, const Point& b) {
    const Point area = edge_area(a, b);
    const double volume = 0.5 * dot(area, a);
    add_cone(area, volume, volume / 3 * (a + b));
  }

  void add_triangle(const Point& a, const Point& b, const Point& c) {
    const Point area = triangle_area(a, b, c);
    const double volume = (1.0 / 3) * dot(area, a);
    add_cone(area, volume, 0.25 * volume * (a + b + c));
  }

  /// Here x.n = middle.(normal + u normal_u + v normal_v) - u v twist.normal.
  void add_bilinear(const BilinearSurface& s) {
    const double height = dot(s.middle, s.normal);
    const Point lean = dot(s.middle, s.normal_u) * s.a + dot(s.middle, s.normal_v) * s.b;
    const Point warp = dot(s.twist, s.normal) * s.twist;
    add_cone(4 * s.normal, (4.0 / 3) * height, height * s.middle + lean / 3 - warp / 9);
  }

  const Point* points_;
  Point apex_;
  double volume_ = 0;
  Point moment_;
  Point gap_;
  double squared_areas_ = 0;
};

constexpr Index batch_size = 16;

/// The measures of consecutive cells.
struct Batch {
  using Values = std::array<double, batch_size>;
  Values x, y, z, volume, spare_volume;

  void set(Index k, const Cones& cones, int dimension) {
    const Point centre = cones.centroid();
    x[k] = centre.x;
    y[k] = centre.y;
    z[k] = centre.z;
    volume[k] = cones.volume();
    spare_volume[k] = cones.spare_volume(dimension);
  }
};

/// With one shape throughout and the corners at hand, the compiler gives each cell a SIMD lane.
template <Shape shape, std::size_t... corner>
[[gnu::flatten]] Batch measure_alike(const Index* corners, const std::vector<Point>& points,
                                     std::index_sequence<corner...> /*corners*/) {
  constexpr std::size_t count = sizeof...(corner);
  std::array<Batch::Values, count> x, y, z;
  for (Index k = 0; k < batch_size; ++k) {
    for (std::size_t c = 0; c < count; ++c) {
      const Point& point = points[*corners++];
      x[c][k] = point.x;
      y[c][k] = point.y;
      z[c][k] = point.z;
    }
  }
  static constexpr std::array<Index, count> in_order = {corner...};
  Batch batch;
  for (Index k = 0; k < batch_size; ++k) {
    const std::array<Point, count> own = {Point{x[corner][k], y[corner][k], z[corner][k]}...};
    batch.set(k, Cones(own.data(), {shape, in_order.data()}), facts_of(shape).dimension);
  }
  return batch;
}

template <Shape shape>
Batch measure_alike(const ElementMesh& mesh, Index first) {
  return measure_alike<shape>(mesh.cells[first].entries, mesh.points,
                              std::make_index_sequence<facts_of(shape).corners>());
}

Batch measure_batch(const ElementMesh& mesh, Index first, Index count) {
  const Shape* shapes = &mesh.cells.shapes[first];
  if (std::count(shapes, shapes + count, *shapes) == batch_size) {
    if (*shapes == Shape::hexahedron) return measure_alike<Shape::hexahedron>(mesh, first);
    if (*shapes == Shape::prism) return measure_alike<Shape::prism>(mesh, first);
    if (*shapes == Shape::tetrahedron) return measure_alike<Shape::tetrahedron>(mesh, first);
  }
  Batch batch{};
  for (Index k = 0; k < count; ++k) {
    const Cones cones(mesh.points.data(), mesh.cells[first + k]);
    if (shapes[k] == Shape::polyhedron && cones.is_open()) {
      throw InputError(mesh.describe_cell(first + k) +
                       " is not closed: a face is missing or turned the wrong way; mend the mesh "
                       "there or export it again");
    }
    batch.set(k, cones, mesh.dimension);
  }
  return batch;
}

}  // namespace

CellMeasures orient_and_measure_cells(ElementMesh& mesh) {
  CellMeasures geometry;
  // With room for padding, one rank can take these arrays over as they are.
  reserve_large(geometry.centres, padded(mesh.cells.size()));
  reserve_large(geometry.volumes, padded(mesh.cells.size()));
  for (Index first = 0; first < mesh.cells.size(); first += batch_size) {
    const Index count = std::min(batch_size, mesh.cells.size() - first);
    const Batch batch = measure_batch(mesh, first, count);
    Point* centres = extend(geometry.centres, count);
    double* volumes = extend(geometry.volumes, count);
    for (Index k = 0; k < count; ++k) {
      if (!(batch.spare_volume[k] > 0)) {
        throw InputError(mesh.describe_cell(first + k) + " has no volume; mend the mesh there");
      }
      if (batch.volume[k] < 0) mesh.cells.mirror(first + k);
      centres[k] = {batch.x[k], batch.y[k], batch.z[k]};
      volumes[k] = std::abs(batch.volume[k]);
    }
  }
  return geometry;
}

}  // namespace taiflow
