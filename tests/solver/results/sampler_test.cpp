#include "solver/results/sampler.hpp"

#include <catch2/catch.hpp>

#include "mesh/generate/generate.hpp"
#include "mesh/load.hpp"
#include "solver/flow/figures.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

Mesh unit_box(Index cells, Shape shape, double distortion = 0) {
  return distribute(make_cavity({cells, shape, 1, distortion}), Communicator::world()).mesh;
}

std::vector<BoundaryCondition> all_of_kind(BoundaryKind kind) {
  BoundaryCondition condition;
  condition.kind = kind;
  return {condition, condition};
}

/// Samples the field that has `value(position)` as its u and its p, with the gradient given.
template <class Value, class Gradient>
std::vector<FlowValue> sample_field(const Mesh& mesh, BoundaryKind kind,
                                    const std::vector<Coordinates>& points, Value value,
                                    Gradient gradient) {
  SampleRequest request;
  request.points = points;
  Complaints complaints;
  const Sampler sampler(mesh, all_of_kind(kind), {}, {request}, complaints);
  complaints.raise();

  LocalFlow cells;
  std::vector<double> faces;
  for (const BoundaryFace& face : mesh.boundary)
    faces.insert(faces.end(), {value(face.centre), 0, 0, value(face.centre)});
  for (const Index cell : sampler.cells()) {
    const Point& x = mesh.cell_centre[cell];
    cells.rows.insert(cells.rows.end(), {value(x), 0, 0, value(x)});
    cells.gradients.insert(cells.gradients.end(), {gradient(x), Point{}, Point{}, gradient(x)});
  }
  const std::vector<double> rows = sampler.interpolate(cells, faces).front().rows;
  std::vector<FlowValue> values;
  for (std::size_t i = 0; i < rows.size(); i += 4) values.push_back({{rows[i], 0, 0}, rows[i + 3]});
  return values;
}

Point no_slope(const Point&) {
  return {};
}

}  // namespace

TEST_CASE("samples are of second order, inside and on the boundary", "[ranks]") {
  const Shape shape =
      GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::prism, Shape::triangle);
  const double depth = shape == Shape::triangle ? 0 : 1;
  Random random;
  std::vector<Coordinates> points(3000);
  for (Coordinates& point : points) {
    for (const double size : {1.0, 1.0, depth}) {
      point.push_back(size * std::clamp(random.between(-0.1, 1.1), 0.0, 1.0));
    }
  }
  const auto square = [](const Point& x) { return dot(x, x); };

  const auto mean_error = [&](Index cells) {
    const auto values = sample_field(unit_box(cells, shape, 0.2), BoundaryKind::symmetry, points,
                                     square, [](const Point& x) { return 2 * x; });
    double sum = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double exact = square({points[i][0], points[i][1], points[i][2]});
      sum += std::abs(values[i].pressure - exact) + std::abs(values[i].velocity.x - exact);
    }
    return sum / static_cast<double>(points.size());
  };
  CHECK(std::log2(mean_error(6) / mean_error(12)) > 1.8);
}

TEST_CASE("a point between cells takes the mean of them all", "[ranks]") {
  const auto product = [](const Point& x) { return x.x * x.y * x.z; };
  std::vector<Coordinates> points;
  for (const double x : {0.25, 0.375, 0.5, 0.75}) {
    for (const double y : {0.25, 0.375, 0.5, 0.75}) points.push_back({x, y, 0.5});
  }
  const auto values =
      sample_field(unit_box(4, Shape::hexahedron), BoundaryKind::wall, points, product, no_slope);
  WorstError error;
  for (std::size_t i = 0; i < points.size(); ++i) {
    error.compare(values[i].pressure, points[i][0] * points[i][1] * 0.5);
  }
  CHECK(error.value() < 1e-14);
}

TEST_CASE("a point on a wall, or just off it, takes the wall's own velocity", "[ranks]") {
  const auto values = sample_field(
      unit_box(4, Shape::tetrahedron), BoundaryKind::wall, {{0.4, 1, 0.3}, {0.4, 1.001, 0.3}},
      [](const Point& x) { return x.y > 1 - 1e-9 ? 5.0 : 0.0; },
      [](const Point&) { return Point{9, 9, 9}; });
  CHECK(values[0].velocity.x == Approx(5).epsilon(1e-14));
  CHECK(values[1].velocity.x == Approx(5).epsilon(1e-14));
}

TEST_CASE("a point outside the mesh is refused on every rank", "[ranks]") {
  const Mesh mesh = unit_box(4, GENERATE(Shape::hexahedron, Shape::tetrahedron));
  CHECK_THROWS_WITH(
      sample_field(
          mesh, BoundaryKind::wall, {{0.5, 0.5, 0.5}, {0.4, 1.03, 0.3}, {9, 9, 9}},
          [](const Point&) { return 0.0; }, no_slope),
      Catch::Contains("2 of its 3 points outside the mesh, the first at (0.4, 1.03, 0.3)"));
}

}  // namespace taiflow
