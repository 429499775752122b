#include <cmath>
#include <cstdlib>

#include "mesh/cgns/writer.hpp"
#include "mesh/faces/piece.hpp"
#include "tests/mesh/checks.hpp"

namespace taiflow {
namespace {

using Catch::Contains;

void check_with_cgnscheck(const ScratchFile& file) {
  const ScratchFile report;
  CHECK(std::system(("cgnscheck " + file.path() + " > " + report.path()).c_str()) == 0);
  CHECK_THAT(report.read(), Contains("checking complete") && !Contains("ERROR"));
}

TEST_CASE("Generated meshes pass cgnscheck and read back", "[mesh]") {
  const Shape shape = GENERATE(Shape::hexahedron, Shape::prism, Shape::tetrahedron,
                               Shape::quadrilateral, Shape::triangle);
  const ElementMesh duct = make_duct({4, shape, 2, 0.2}, {3, 0.5, 5});
  CHECK(connect_cells(duct).elements.cells.corners == duct.cells.corners);  // None is inside out.
  const ScratchFile file;
  write_cgns(duct, file.path());
  const double depth = duct.dimension == 2 ? 1 : 0.5;
  check_mesh(file.load(), duct.cells.size(), 3 * depth,
             {{"inlet", depth}, {"outlet", depth}, {"walls", duct.dimension == 2 ? 6 : 9}});
  check_with_cgnscheck(file);
}

TEST_CASE("Polygons, polyhedra, families and units are written too", "[mesh]") {
  ElementMesh mesh = make_cavity({2, GENERATE(Shape::hexahedron, Shape::quadrilateral)});
  const ElementList cells = std::exchange(mesh.cells, {});
  if (mesh.dimension == 2) {  // The lower two cells become one, with six sides.
    mesh.cells.add_polygon(Corners(Polygon{0, 1, 2, 5, 4, 3}));
  } else {
    std::vector<Polygon> faces;
    for_each_face(cells[0], [&](Corners face) { faces.emplace_back(face.begin(), face.end()); });
    mesh.cells.add_polyhedron(faces);
  }
  mesh.cells.add_copies(cells, mesh.dimension == 2 ? 2 : 1, cells.size());
  mesh.groups[0].family = mesh.groups[1].family = "Zone";
  mesh.stated_scale = 0.01;
  const ScratchFile file;
  CHECK(write_cgns(mesh, file.path()).size() == 1);
  check_with_cgnscheck(file);
  const LoadedMesh loaded = file.load();
  check_mesh(loaded, mesh.cells.size(), 1, {{"lid", 1}, {"walls", 2 * mesh.dimension - 1}});
  CHECK(loaded.mesh.patch_families == std::vector<std::string>{"Zone_2", "Zone_2"});
  CHECK(loaded.stated_scale == 0.01);
}

TEST_CASE("A bend turns the duct towards +y", "[mesh]") {
  const LoadedMesh loaded = distribute(make_duct({2}, {4 + M_PI, 1, 200, 90, 2}), {});
  const MeshQuality quality = check_sound(loaded);
  CHECK(quality.volume == Approx(4 + M_PI).epsilon(1e-4));
  CHECK(norm(quality.extent.high - Point{4.5, 4.5, 1}) < 1e-12);
  for (const BoundaryFace& face : loaded.mesh.boundary) {
    if (face.patch == 1) CHECK(norm(face.area - Point{0, 0.25, 0}) < 1e-12);
  }
}

TEST_CASE("Grading is the ratio of the spacings", "[mesh]") {
  const std::vector<Point> p = make_cavity({400, Shape::quadrilateral, 5}).points;
  CHECK((p[201].x - p[200].x) / (p[1].x - p[0].x) == Approx(5).epsilon(0.01));
  CHECK(p[0].x == 0);
  CHECK(p[400].x == 1);
}

TEST_CASE("The seed decides the distortion", "[mesh]") {
  const auto middle = [](int seed) {
    return make_cavity({2, Shape::hexahedron, 1, 0.4, seed}).points[13];
  };
  CHECK(norm(middle(1) - middle(1)) == 0);
  CHECK(norm(middle(1) - middle(2)) > 0);
  CHECK(norm(middle(1) - Point{0.5, 0.5, 0.5}) <= 0.2);
}

TEST_CASE("Impossible meshes are refused", "[mesh]") {
  const auto cavity = [](const Meshing& meshing) { return refusal([&] { make_cavity(meshing); }); };
  const auto duct = [](const Duct& sizes) { return refusal([&] { make_duct({4}, sizes); }); };
  CHECK_THAT(cavity({0}), Contains("number of cells is 0"));
  CHECK_THAT(cavity({2000000000}), Contains("any number of ranks") && Contains("`cells`"));
  CHECK_THAT(cavity({4, Shape::pyramid}), Contains("cannot generate pyramids"));
  CHECK_THAT(cavity({4, Shape::prism, NAN}), Contains("grading"));
  CHECK_THAT(cavity({4, Shape::tetrahedron, 1, 0.3}), Contains("0.25 for tetrahedra"));
  CHECK_THAT(duct({-1}), Contains("length"));
  CHECK_THAT(duct({1e6, 1e6}), Contains("any number of ranks") && Contains("`cells`"));
  CHECK_THAT(duct({10, 1, 0, 90, 0.5}), Contains("bend radius"));
  CHECK_THAT(duct({2, 1, 0, 90, 2}), Contains("the length of the bend"));
  CHECK_THAT(duct({10, 1, 2, 180, 1}), Contains("45 degrees"));
  CHECK_THAT(refusal([] { write_cgns(make_cavity({1}), TAIFLOW_SOURCE_DIR "/absent/mesh.cgns"); }),
             Contains("No such file"));
}

}  // namespace
}  // namespace taiflow
