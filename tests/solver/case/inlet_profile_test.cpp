#include <unistd.h>

#include <catch2/catch.hpp>
#include <cstdio>
#include <fstream>
#include <random>

#include "solver/case/duct_section.hpp"
#include "solver/case/scattered_points.hpp"
#include "tests/mesh/rearranging.hpp"
#include "tests/solver/case/posed_problem.hpp"

namespace taiflow {
namespace {

using Catch::Contains;
using Profile = std::function<double(const Point&)>;

ElementMesh stub_of_duct(const Meshing& meshing, double aspect = 1) {
  Duct duct;
  duct.aspect = aspect;
  duct.length = 0.25;
  duct.cells_along = 2;
  return make_duct(meshing, duct);
}

/// Of radius 1, round the x axis.
ElementMesh stub_of_pipe(const Meshing& meshing) {
  ElementMesh pipe = stub_of_duct(meshing);
  for (Point& point : pipe.points) {
    const double y = 2 * point.y - 1;
    const double z = 2 * point.z - 1;
    point = {point.x, y * std::sqrt(1 - z * z / 2), z * std::sqrt(1 - y * y / 2)};
  }
  return pipe;
}

/// The root of the mean square, over the inlet.
double error_of(const PosedProblem& posed, const Profile& exact) {
  const double area = posed.sum_on("inlet", [](auto& face, auto&) { return norm(face.area); });
  return std::sqrt(posed.sum_on("inlet", [&](const auto& face, const auto& value) {
    const Point error = value.velocity - Point{exact(face.centre), 0, 0};
    return dot(error, error) * norm(face.area) / area;
  }));
}

/// The Fourier series for a mean speed of 1 between y = 0 and 1, and z = 0 and 2 b.
double in_rectangle(const Point& point, double b) {
  const double a = 0.5;
  const double y = point.y - a;
  double u = (a * a - y * y) / 2;
  double mean = a * a / 3;
  for (int n = 1; n < 200; n += 2) {
    const double k = n * M_PI / (2 * a);
    u -= (n % 4 == 1 ? 2 : -2) / (a * k * k * k) * std::cos(k * y) * std::cosh(k * (point.z - b)) /
         std::cosh(k * b);
    mean -= 2 * std::tanh(k * b) / (a * a * b * std::pow(k, 5));
  }
  return u / mean;
}

const char* const developed =
    "inlet = {type = 'inlet', speed = 1, profile = 'developed'}\noutlet.type = 'outlet'";

PosedProblem with_table(ElementMesh mesh, const std::string& text, const std::string& keys = "",
                        const std::vector<std::string>& settings = {}) {
  struct Scratch {
    std::string path = "inlet-" + std::to_string(getpid()) + ".csv";
    ~Scratch() { std::remove(path.c_str()); }
  } const file;
  std::ofstream(file.path, std::ios::binary) << text;
  return {
      std::move(mesh),
      "inlet = {type = 'inlet', table = '" + file.path + "'" + keys + "}\noutlet.type = 'outlet'",
      settings};
}

}  // namespace

TEST_CASE("the developed profile is of second order in any section", "[ranks]") {
  CHECK(in_rectangle({0, 0.5, 0.25}, 0.25) == Approx(1.991796).epsilon(1e-6));  // Shah and London.
  const Shape shape = GENERATE(Shape::hexahedron, Shape::tetrahedron);
  const bool is_pipe = GENERATE(false, true);
  const auto error_with = [&](Index cells) {
    const Meshing meshing{cells, shape, is_pipe ? 1.0 : 2.0};
    const PosedProblem posed(is_pipe ? stub_of_pipe(meshing) : stub_of_duct(meshing, 0.5),
                             developed);
    CHECK(posed.sum_on("inlet", [](auto& face, auto& value) {
      return value.flux + norm(face.area);
    }) == Approx(0).margin(1e-13));
    return error_of(posed, [&](const Point& p) {
      return is_pipe ? 2 * (1 - p.y * p.y - p.z * p.z) : in_rectangle(p, 0.25);
    });
  };
  const double coarse = error_with(16);
  const double fine = error_with(32);
  CAPTURE(shape, is_pipe, coarse, fine);
  CHECK(fine < 4e-3);
  CHECK(std::log2(coarse / fine) > 1.9);
}

TEST_CASE("ranks that share an inlet find the profile that one finds alone", "[ranks]") {
  const ElementMesh duct = shuffled(stub_of_duct({24, Shape::tetrahedron, 2, 0.2}));
  const std::vector<BoundaryKind> kinds = {BoundaryKind::inlet, BoundaryKind::outlet,
                                           BoundaryKind::wall};
  const auto by_face = [&](const Communicator& ranks) {
    const LoadedMesh loaded = distribute(duct, ranks);
    const std::vector<double> own =
        DuctSection(loaded, mark_wall_points(loaded, kinds), {0}).solve_developed_profile();
    CHECK(count_of(own) < 1.5 * 2 * 24 * 24 / ranks.size());
    std::vector<double> all(loaded.drawing.patches[0].total);
    for (Index f = 0; f < count_of(own); ++f) all[loaded.boundary_ids[f]] = own[f];
    ranks.sum(all.data(), count_of(all));
    return all;
  };
  const std::vector<double> shared = by_face(Communicator::world());
  CHECK_THAT(shared, Catch::Approx(by_face({})).epsilon(1e-7));
}

TEST_CASE("a developed profile is zero on walls alone", "[ranks]") {
  // The midpoint rule gives a parabola on 4 faces a flow of 33/32.
  const PosedProblem channel(short_duct(Shape::triangle), developed);
  CHECK(error_of(channel, [](const Point& p) { return 6 * p.y * (1 - p.y) * 32 / 33; }) < 1e-6);

  ElementMesh duct = stub_of_duct({16});
  FaceGroup& walls = duct.groups[2];
  FaceGroup floor = walls, rest = walls;
  floor.name = "floor";
  floor.faces = rest.faces = {};
  for (Index k = 0; k < walls.faces.size(); ++k) {
    double height = 0;
    for (const Index corner : walls.faces[k].corners()) height += duct.points[corner].y;
    (height == 0 ? floor : rest).faces.add_copy(walls.faces, k);
  }
  walls = rest;
  duct.groups.push_back(floor);
  const PosedProblem film(duct, developed, {"boundary.walls.type=symmetry"});
  CHECK(error_of(film, [](const Point& p) { return 1.5 * p.y * (2 - p.y); }) < 1e-3);

  CHECK_THROWS_WITH(PosedProblem(short_duct(), std::string(developed) + "\n'*'.type = 'periodic'"),
                    Contains("c.toml:4: ") && Contains("touches no wall"));
}

TEST_CASE("a table is read as people save it", "[ranks]") {
  const std::string text = GENERATE(
      "y,u\n0,1\n0.5,2\n1,3", "Run 5, of 2 May,,\n\nprobe,y,u\nA,0,1\nB,1,3",
      "\xEF\xBB\xBF\"y\";\"u\"\r\n0;1\r\n\r\n0,5;2,0\r\n1;3\r\n;\r\n",
      "sep=;\nY (mm);Speed (cm/s);\n1000;300;\n0;100;\n", "# by hand\n# y u\n  0  1\n\t1e0 .3D1\n",
      "y [m]\tu [m s^-1]\r0\t+1\r1\t3\r", "y,u\n\"0,0\",\"1,0\"\n\"1,0\",\"3,0\"\n",
      "y, u, remark\n0, 1, \"wall, lower\"\n1, 3\n1, 3, again\n",
      "\"velocity:0\",\"velocity:1\",\"Points:0\",\"Points:1\",\"Points:2\"\n1,0,7,0,.5\n3,0,7,1,."
      "5",
      "y,z,u\n0,0,1\n1,0,3\n0,1,1\n1,1,3\n0.3,0.6,1.6",
      "x,y,z,u\n5,0,0,1\n6,1,0,3\n7,0,1,1\n8,1,1,3",
      "y,u\n\xE2\x88\x92"
      "1,\xE2\x88\x92"
      "1\n1,3\xC2\xA0\n");
  CAPTURE(text);
  const PosedProblem posed = with_table(short_duct(Shape::tetrahedron), text);
  CHECK(error_of(posed, [](const Point& p) { return 1 + 2 * p.y; }) < 1e-13);
}

TEST_CASE("a table along the radius gives speed, temperature and scalars", "[ranks]") {
  PosedProblem posed =
      with_table(short_duct(), "r,speed,T,dye\n0,2,300,1\n2,0,302,1",
                 ", centre = [9, 0, 0], flow_rate = '5*t'",
                 {"fluid.thermal_conductivity=1", "scalar.dye.diffusivity=1", "time.end=1"});
  posed.problem_in_time(0.4, posed.problem);
  CHECK(posed.flow("inlet") == Approx(-2).epsilon(1e-13));
  const auto shape = [](const Point& p) { return 2 - norm(p); };
  const double mean =
      posed.sum_on("inlet", [&](auto& face, auto&) { return shape(face.centre) / 16; });
  CHECK(error_of(posed, [&](const Point& p) { return 2 * shape(p) / mean; }) < 1e-13);
  CHECK(posed.sum_on("inlet", posed.problem.scalars[0].conditions, [](auto& face, auto& heat) {
    return std::abs(heat.value - 300 - norm(face.centre)) + 1 / heat.transfer;
  }) < 1e-11);
  CHECK(posed.sum_on("inlet", posed.problem.scalars[1].conditions,
                     [](auto&, auto& dye) { return dye.value; }) == Approx(16));
}

TEST_CASE("a table that cannot be used is refused with its cause", "[ranks]") {
  const auto [text, keys, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", "at least two rows"},
      {"0,1\n1,3", "", "have no names"},
      {std::string("\xFF\xFEy\0,\0u\0", 8), "", "not UTF-16"},
      {"y,u\n0,1\n0,5,2,0\n", "", ".csv:3: the row of names has 2 fields and this row 4"},
      {"y,u\n0,1\n1,nan", "", ".csv:3: column \"u\" has \"nan\""},
      {"y,u\nm,m/s\n0,1\n1,1", "", "above the numbers has \"m\" and \"m/s\""},
      {"y;u\n0;0.5\n1;1,000", "", "no separator of thousands"},
      {"y,u\n0.0,\"1,200\"\n1.0,\"1,300\"", "", "no separator of thousands"},
      {"y,u\n0,1\n#DIV/0!,2\n1,1", "", ".csv:3: column \"y\" has \"#DIV/0!\""},
      {"y,u,v\n0,,0\n1,1,0", "", "is empty"},
      {"y [ft],u\n0,1\n1,1", "", "unit of column \"y [ft]\""},
      {"height,u\n0,1\n1,1", "", "above the numbers has \"height\" and \"u\""},
      {"y,vel\n0,1\n1,1", "", "named u, v, w or speed"},
      {"y,u,Ux\n0,1,1\n1,1,1", "", "both give u"},
      {"y,u\n0,1\n0.5,1", "", "does not cover the inlet"},
      {"y,z,u\n0,0,1\n1,0,1\n0,1,1", "", "does not cover the inlet"},
      {"x,u\n0,1\n1,1", "", "do not spread over the inlet"},
      {"y,u\n0,1\n1,1\n0,2", "", "lines 2 and 4"},
      {"r,u\n-1,1\n1,1", "", "negative on line 2"},
      {"y,w\n0,1\n1,1", "", "name one that is along the inward normal `speed`"},
      {"y,u\n0,1\n1,1", ", speed = 1", "only a `flow_rate`"},
      {"y,u\n0,1\n1,1", ", centre = [0, 0, 0]", "a column r"},
  }));
  CHECK_THROWS_WITH(with_table(short_duct(), text, keys),
                    Catch::StartsWith("c.toml:4: ") && Contains(cause));
}

TEST_CASE("a table far larger than its inlet is pointed out", "[ranks]") {
  CHECK_THAT(with_table(short_duct(), "y,u\n0,0\n1000,1").notes.at(0), Contains("millimetres"));
}

TEST_CASE("scattered points are blended in their Delaunay triangles") {
  std::mt19937 random(1);
  const auto draw = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  std::vector<Point> points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
  while (points.size() < 14) points.push_back({draw(), draw(), 0});
  const ScatteredPoints scattered(points);
  for (int trial = 0; trial < 50; ++trial) {
    const Point target{0.1 + 0.8 * draw(), 0.1 + 0.8 * draw(), 0};
    const RowBlend blend = scattered.blend_at(target);
    const Point a = points[blend.rows[0]];
    const Point b = points[blend.rows[1]] - a;
    const Point c = points[blend.rows[2]] - a;
    const Point normal = cross(b, c);
    const Point centre =
        a + cross(dot(b, b) * c - dot(c, c) * b, normal) / (2 * dot(normal, normal));
    CHECK(std::none_of(points.begin(), points.end(), [&](const Point& point) {
      return norm(point - centre) < norm(a - centre) - 1e-9;
    }));
    CHECK(*std::min_element(blend.weights.begin(), blend.weights.end()) > -1e-12);
    CHECK(norm(a + blend.weights[1] * b + blend.weights[2] * c - target) < 1e-12);
  }
}

TEST_CASE("a stretched grid of points is interpolated within its cells, and held beyond its rim") {
  std::vector<Point> points;
  std::vector<double> squares;
  for (int i = 0; i <= 4; ++i) {
    for (int j = 0; j <= 1000; ++j) {
      points.push_back({i / 4.0, j / 1000.0, 0});
      squares.push_back(points.back().y * points.back().y);
    }
  }
  const ScatteredPoints scattered(points);
  for (const Point& target : {Point{0.3, 0.1234, 0},
                              {0.25, 0.5, 0},
                              {0.875, 0.9995, 0},
                              {0, 0, 0},
                              {0.26, 0.7003, 0},
                              {1.05, 0.4321, 0},
                              {0.6, 1.01, 0}}) {
    const RowBlend blend = scattered.blend_at(target);
    const double y = std::min(target.y, 1.0);
    CAPTURE(target.x, target.y);
    CHECK(blend.of(squares) == Approx(y * y).margin(2.51e-7).epsilon(0));  // h^2 / 8 times 2.
    CHECK(blend.beyond == Approx(std::max({target.x, target.y, 1.0}) - 1).margin(1e-12));
  }
}

}  // namespace taiflow
