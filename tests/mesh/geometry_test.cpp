#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/elements/lattice.hpp"
#include "mesh/geometry/face_geometry.hpp"
#include "tests/mesh/checks.hpp"
#include "tests/mesh/rearranging.hpp"

namespace taiflow {
namespace {

using Catch::Contains;

constexpr std::array<Shape, 5> generated_shapes = {
    Shape::hexahedron, Shape::prism, Shape::tetrahedron, Shape::quadrilateral, Shape::triangle};

ElementMesh one_cell(Shape shape, std::vector<Point> points) {
  ElementMesh mesh;
  mesh.dimension = facts_of(shape).dimension;
  mesh.points = std::move(points);
  Index* corners = mesh.cells.add_many(shape, 1);
  std::iota(corners, corners + facts_of(shape).corners, 0);
  return mesh;
}

/// Adds a block of n cubes a side, with points of its own.
void add_block(ElementMesh& mesh, Index n, const Point& origin) {
  const ElementMesh block =
      make_cavity({n, mesh.dimension == 2 ? Shape::quadrilateral : Shape::hexahedron});
  std::vector<Index> numbers(block.points.size());
  std::iota(numbers.begin(), numbers.end(), count_of(mesh.points));
  ElementList cells = block.cells;
  cells.renumber(numbers);
  for (Index cell = 0; cell < cells.size(); ++cell) mesh.cells.add_copy(cells, cell);
  for (const Point& point : block.points) mesh.points.push_back(point + origin);
  mesh.has_seams = true;
}

TEST_CASE("A warped hexahedron has the volume and centroid of its trilinear map", "[mesh]") {
  const std::vector<Point> p = {{0, 0, 0.2},   {1.3, 0.1, 0},  {1, 1.2, 0.3},   {-0.2, 0.9, -0.1},
                                {0.1, 0, 1.1}, {1, -0.2, 0.8}, {1.4, 1.1, 1.5}, {0, 1.3, 0.9}};
  const auto map = [&](const Point& u) {
    const auto mix = [](double w, const Point& a, const Point& b) { return a + w * (b - a); };
    return mix(u.z, mix(u.y, mix(u.x, p[0], p[1]), mix(u.x, p[3], p[2])),
               mix(u.y, mix(u.x, p[4], p[5]), mix(u.x, p[7], p[6])));
  };
  // Two Gauss points along each axis are exact here.
  double volume = 0;
  Point moment;
  for_each_index({}, {2, 2, 2}, [&](const LatticeIndex& at) {
    const auto gauss = [&](int axis) { return 0.5 + (at[axis] - 0.5) / std::sqrt(3.0); };
    const Point u = {gauss(0), gauss(1), gauss(2)};
    const auto slope = [&](const Point& step) { return map(u + step) - map(u); };
    const double weight = dot(slope({1, 0, 0}), cross(slope({0, 1, 0}), slope({0, 0, 1}))) / 8;
    volume += weight;
    moment += weight * map(u);
  });
  const Mesh mesh = distribute(one_cell(Shape::hexahedron, p), {}).mesh;
  CHECK(mesh.cell_volume[0] == Approx(volume).epsilon(1e-14));
  CHECK(norm(mesh.cell_centre[0] - moment / volume) < 1e-14);
}

TEST_CASE("A pyramid on a trapezium has true centroids", "[mesh]") {
  const Point apex = {0, 0, 3};
  const Point base = {7.0 / 9, 4.0 / 9, 0};
  const Mesh mesh =
      distribute(one_cell(Shape::pyramid, {{0, 0, 0}, {2, 0, 0}, {1, 1, 0}, {0, 1, 0}, apex}), {})
          .mesh;
  CHECK(mesh.cell_volume[0] == Approx(1.5).epsilon(1e-14));
  CHECK(norm(mesh.cell_centre[0] - (0.75 * base + 0.25 * apex)) < 1e-14);
  CHECK(norm(mesh.boundary[0].centre - base) < 1e-14);
  CHECK(norm(mesh.boundary[0].area - Point{0, 0, -1.5}) < 1e-14);
}

TEST_CASE("A concave face has its true centroid", "[mesh]") {
  const std::vector<Point> l = {{0, 0, 1}, {3, 0, 1}, {3, 1, 1}, {1, 1, 1}, {1, 3, 1}, {0, 3, 1}};
  const Polygon corners = {0, 1, 2, 3, 4, 5};
  const FaceMeasures face = measure_face(Corners(corners), l);
  CHECK(norm(face.area - Point{0, 0, 5}) < 1e-14);
  CHECK(norm(face.centre - Point{1.1, 1.1, 1}) < 1e-14);
}

TEST_CASE("Distorted cells fill the cavity in any order and orientation", "[mesh][ranks]") {
  for (const Shape shape : generated_shapes) {
    CAPTURE(facts_of(shape).plural);
    const ElementMesh elements = make_cavity({7, shape, 3, 0.25});
    const LoadedMesh loaded = on_all_ranks(shuffled(elements));
    const Mesh& mesh = loaded.mesh;
    check_mesh(loaded, elements.cells.size(), 1, {{"lid", 1}, {"walls", 2 * mesh.dimension - 1}});
    for (int axis = 0; axis < mesh.dimension; ++axis) {
      double moment = 0;
      for (Index c = 0; c < mesh.cells(); ++c)
        moment += mesh.cell_volume[c] * mesh.cell_centre[c][axis];
      CHECK(mesh.ranks().sum(moment) == Approx(0.5).epsilon(1e-13));
    }
  }
}

TEST_CASE("Renumbering, turning and splitting into zones change no figure", "[mesh][ranks]") {
  const int seed = GENERATE(1, 2, 3);
  for (const Shape shape : generated_shapes) {
    CAPTURE(seed, facts_of(shape).plural);
    const ElementMesh plain = make_duct({3, shape, 2, 0.2, seed}, {4, 1, 9, 60, 2});
    const MeshQuality expected = measure_quality(on_all_ranks(plain));
    Areas areas;
    for (const PatchSize& patch : expected.patches) areas[patch.name] = patch.area;
    for (const Index zones : {1, 4}) {
      const LoadedMesh loaded = on_all_ranks(shuffled(split_into_zones(plain, zones, seed), seed));
      check_mesh(loaded, expected.cells, expected.volume, areas);
      const MeshQuality quality = measure_quality(loaded);
      for (const auto measure :
           {&MeshQuality::non_orthogonality, &MeshQuality::skewness, &MeshQuality::aspect_ratio}) {
        CHECK((quality.*measure).mean == Approx((expected.*measure).mean).epsilon(1e-11));
        CHECK((quality.*measure).worst == Approx((expected.*measure).worst).epsilon(1e-11));
      }
    }
  }
}

TEST_CASE("Quality figures match a sheared box", "[mesh][ranks]") {
  ElementMesh elements = make_cavity({4});
  for (Point& p : elements.points) p = {p.x + p.y, p.y, 8 * p.z};
  elements.points.push_back({-50, 0, 0});
  const MeshQuality quality = measure_quality(on_all_ranks(elements));
  CHECK(quality.non_orthogonality.worst == Approx(45));
  CHECK(quality.non_orthogonality.mean == Approx(30));
  CHECK(quality.skewness.worst < 1e-14);
  CHECK(quality.aspect_ratio.worst == Approx(8));
  CHECK(norm(quality.extent.low) + norm(quality.extent.high - Point{2, 1, 8}) == 0);
  CHECK((quality.shapes.size() == 1 && quality.shapes[0].shape == "hexahedra"));

  ElementMesh kite = make_cavity({1, Shape::triangle});
  kite.points = {{0, 0}, {3, 0}, {-3, 0}, {0, 3}};
  const MeshQuality skewed = measure_quality(on_all_ranks(kite));
  CHECK(skewed.skewness.worst == Approx(0.25));
  CHECK(norm(skewed.skewness.where - Point{0, 1.5}) == 0);
}

TEST_CASE("Broken cells are refused with their place", "[mesh][ranks]") {
  ElementMesh mesh = make_cavity({2, Shape::tetrahedron});
  const auto message = [&] { return refusal([&] { on_all_ranks(mesh); }); };
  SECTION("flat") {
    for (Point& point : mesh.points) point.z = 0.3 * point.x;
    CHECK_THAT(message(), Contains("cell 1 near (0, 0, 0) has no volume"));
  }
  SECTION("collapsed") {
    mesh.cells.corners[5] = mesh.cells.corners[4];
    CHECK_THAT(message(), Contains("cell 2 near") && Contains("no volume"));
  }
  SECTION("inverted") {
    mesh.points[13] = {1.3, 0.6, 0.45};
    CHECK_THAT(message(), Contains("inverted") && Contains("near ("));
  }
  SECTION("three on a face") {
    mesh.points.push_back({0.1, 0.4, 0.1});
    const Polygon third = {0, 4, 13, 27};
    mesh.cells.add(Shape::tetrahedron, third.data());
    CHECK_THAT(message(), Contains("cell 49 near") && Contains("both cell 1 and cell 2"));
  }
  SECTION("not finite") {
    mesh.points[3].y = NAN;
    CHECK_THAT(message(), Contains("point 4"));
  }
}

TEST_CASE("A 2D mesh may lie in any coordinate plane", "[mesh][ranks]") {
  ElementMesh mesh = make_cavity({3, Shape::triangle});
  for (Point& p : mesh.points) p = {2 * p.x, 5, p.y};
  const LoadedMesh loaded = on_all_ranks(mesh);
  check_mesh(loaded, 18, 2, {{"lid", 2}, {"walls", 4}});
  CHECK(has_note(loaded, "x-z plane"));

  for (Point& p : mesh.points) p.y = p.x;
  CHECK_THAT(refusal([&] { on_all_ranks(mesh); }), Contains("do not lie in a plane"));
}

TEST_CASE("Hexahedra may repeat corners", "[mesh][ranks]") {
  ElementMesh wedge = make_cavity({2});
  for (Point& p : wedge.points) p.y *= p.x;
  wedge.has_seams = GENERATE(false, true);
  wedge.groups.clear();
  check_mesh(on_all_ranks(wedge), 8, 0.5, {{"unnamed", 3 + std::sqrt(2.0)}});
}

TEST_CASE("Blocks are joined, with or without hanging nodes", "[mesh][ranks]") {
  ElementMesh mesh;
  mesh.dimension = GENERATE(2, 3);
  const Index fine = GENERATE(2, 4, 6);
  add_block(mesh, 2, {0, 0, 0});
  add_block(mesh, fine, {1, 0, 0});
  add_block(mesh, 2, {0, 1, 0});
  const LoadedMesh loaded = on_all_ranks(shuffled(mesh));
  check_mesh(loaded, mesh.cells.size(), 3, {{"unnamed", mesh.dimension == 2 ? 8 : 14}});
  CHECK(has_note(loaded, "hanging nodes") == (fine > 2));

  add_block(mesh, 2, {0, 0, 0});
  CHECK_THAT(refusal([&] { on_all_ranks(mesh); }), Contains("same mesh twice"));
}

TEST_CASE("Cells stay closed when a hanging node is off its edge", "[mesh][ranks]") {
  ElementMesh mesh;
  add_block(mesh, 1, {0, 0, 0});
  add_block(mesh, 2, {1, 0, 0});
  mesh.points[8 + 3] += {0.02, 0, -0.03};
  const LoadedMesh loaded = on_all_ranks(mesh);
  CHECK(check_sound(loaded).patches.at(0).faces == 25);
}

TEST_CASE("Small faces across a narrow gap are no hanging nodes", "[mesh][ranks]") {
  // The blocks meet along one edge, and part like the two sides of a sharp fin.
  ElementMesh mesh;
  add_block(mesh, 1, {0, 0, 0});
  add_block(mesh, 6, {1, 0, 0});
  for (Index k = 8; k < count_of(mesh.points); ++k) mesh.points[k].x += 0.05 * mesh.points[k].y;
  const LoadedMesh loaded = on_all_ranks(mesh);
  CHECK(check_sound(loaded).patches.at(0).faces == 6 + 6 * 36);
  CHECK_FALSE(has_note(loaded, "hanging nodes"));
}

TEST_CASE("Points are welded along a chain of coincidences", "[mesh][ranks]") {
  // Four blocks round an edge. Its copies in the first and the last are 2.4% of an edge apart.
  ElementMesh mesh;
  for (const Point& origin : {Point{0, 0, 0}, {1, 0, 0.008}, {1, 1, 0.016}, {0, 1, 0.024}}) {
    add_block(mesh, 1, origin);
  }
  const LoadedMesh loaded = on_all_ranks(shuffled(mesh, GENERATE(1, 2, 3)));
  CHECK(loaded.mesh.ranks().sum(GlobalId{count_of(loaded.drawing.points)}) == 20);
  CHECK(check_sound(loaded).interior_faces == 3);
}

TEST_CASE("Only faces named on both sides make a thin wall", "[mesh][ranks]") {
  const auto with_plate = [](Index n, Index sides) {
    ElementMesh mesh;
    FaceGroup plate = {"plate", "", {}, {}};
    for (Index block = 0; block < 2; ++block) {
      const Index first = count_of(mesh.points);
      add_block(mesh, n, {1.0 * block, 0, 0});
      for (Index point = first; block < sides && point < count_of(mesh.points); ++point) {
        if (mesh.points[point].x == 1) plate.points.push_back(point);
      }
    }
    mesh.groups.push_back(plate);
    return on_all_ranks(mesh);
  };
  check_mesh(with_plate(2, 1), 16, 2, {{"unnamed", 10}});
  check_mesh(with_plate(2, 2), 16, 2, {{"plate", 2}, {"unnamed", 10}});
  CHECK(has_note(with_plate(2, 2), "4 pairs of faces lie back to back"));
  check_mesh(with_plate(1, 2), 2, 2, {{"plate", 2}, {"unnamed", 10}});
}

}  // namespace
}  // namespace taiflow
