#include <cmath>
#include <fstream>
#include <sstream>

#include "mesh/cgns/reader.hpp"
#include "mesh/cgns/section.hpp"
#include "mesh/cgns/writer.hpp"
#include "mesh/elements/lattice.hpp"
#include "mesh/faces/rewriting.hpp"
#include "tests/mesh/cgns_builder.hpp"

namespace taiflow {
namespace {

using Catch::Contains;

/// A unit cube with a pyramid on top, a tetrahedron on the pyramid and a prism at its side.
std::vector<Point> house_points() {
  return {{0, 0, 0}, {1, 0, 0}, {1, 1, 0},     {0, 1, 0},   {0, 0, 1}, {1, 0, 1},
          {1, 1, 1}, {0, 1, 1}, {0.5, 0.5, 2}, {0.5, 0, 2}, {2, 0, 0}, {2, 1, 0}};
}

std::vector<Numbers> house_cells() {
  return {{HEXA_8, 1, 2, 3, 4, 5, 6, 7, 8},
          {PYRA_5, 5, 6, 7, 8, 9},
          {TETRA_4, 5, 6, 9, 10},
          {PENTA_6, 2, 11, 6, 3, 12, 7}};
}

void check_house(const LoadedMesh& loaded, Areas areas) {
  // The cube shows 4, the prism 2 and its slope, and the tetrahedron 0.5 and one roof side's worth.
  double rest = 6.5 + std::sqrt(2.0) + 2 * std::sqrt(1.25);
  for (const auto& [name, area] : areas) rest -= area;
  areas["unnamed"] = rest;
  check_mesh(loaded, 4, 1 + 1.0 / 3 + 1.0 / 12 + 0.5, areas);
}

std::vector<Point> box_points(const LatticeIndex& counts, double x = 0) {
  std::vector<Point> points;
  for_each_index({}, counts, [&](const LatticeIndex& at) {
    points.push_back({x + at[0], 1.0 * at[1], 1.0 * at[2]});
  });
  return points;
}

/// The faces of two unit cubes side by side, wound out of the first cube that has them.
std::vector<Numbers> two_cube_faces() {
  return {{2, 5, 11, 8},  {1, 7, 10, 4},  {1, 2, 8, 7},  {4, 10, 11, 5},
          {1, 4, 5, 2},   {7, 8, 11, 10}, {3, 6, 12, 9}, {2, 3, 9, 8},
          {5, 11, 12, 6}, {2, 5, 6, 3},   {8, 9, 12, 11}};
}

Numbers with_counts(const std::vector<Numbers>& rows) {
  Numbers entries;
  for (const Numbers& row : rows) {
    entries.push_back(count_of(row));
    entries.insert(entries.end(), row.begin(), row.end());
  }
  return entries;
}

TEST_CASE("CGNS sections of each standard shape", "[mesh][ranks]") {
  CgnsBuilder file(GENERATE(CG_FILE_ADF, CG_FILE_HDF5));
  file.zone("Zone", house_points(), {}, GENERATE(RealSingle, RealDouble));
  cgsize_t number = 20;
  for (const Numbers& cell : house_cells()) {
    const auto type = static_cast<ElementType_t>(cell[0]);
    file.section(cg_ElementTypeName(type), type, number++, {{cell.begin() + 1, cell.end()}});
  }
  file.section("floor", QUAD_4, 1, {{1, 2, 3, 4}, {2, 3, 12, 11}});
  file.section("inner", QUAD_4, 3, {{5, 6, 7, 8}, {1, 2, 6, 5}});
  file.section("edges", BAR_2, 5, {{1, 2}});

  SECTION("named by sections that are wholly exterior") {
    file.replace("Zone/HEXA_8/ElementConnectivity", "I8",
                 std::vector<GlobalId>{1, 4, 3, 2, 5, 8, 7, 6});
    check_house(file.load(), {{"floor", 2}});
  }
  SECTION("named by boundary conditions") {
    file.boundary("west side", PointList, Vertex, {1, 4, 5, 8}, "sides");
    file.boundary("porch", PointRange, FaceCenter, {2, 3});
    file.boundary("cells", PointRange, CellCenter, {20, 23});
    const LoadedMesh loaded = file.load();
    check_house(loaded, {{"west side", 1}, {"porch", 1}, {"floor", 1}});
    CHECK(loaded.mesh.patch_families == std::vector<std::string>{"", "sides", "", ""});
    CHECK(has_note(loaded, "'porch' lists 1 faces that are inside"));
  }
  SECTION("with a family for each entity, as Gmsh writes them") {
    file.boundary("S_3_7", PointRange, CellCenter, {1, 2}, "S_3");
    file.family_within("S_3", "ground");
    CHECK(file.load().mesh.patch_families == std::vector<std::string>{"ground", ""});
  }
  SECTION("with periodic faces") {
    file.connection("left", Abutting1to1, {1, 4, 5, 8}, true);
    check_house(file.load(), {{"left", 1}, {"floor", 2}});
  }
  SECTION("in millimetres") {
    file.length_unit(Millimeter);
    const LoadedMesh loaded = file.load(0.001);
    CHECK(measure_quality(loaded).extent.high.x == 0.002);
    CHECK(loaded.stated_scale == 0.001);
    CHECK_FALSE(has_note(loaded, "unit of length"));
    CHECK(has_note(file.load(), "mesh.scale = 0.001"));
  }
}

TEST_CASE("CGNS MIXED sections in both layouts, whole and in slices", "[mesh][ranks]") {
  CgnsBuilder file(GENERATE(CG_FILE_ADF, CG_FILE_HDF5));
  file.zone("Zone", house_points());
  std::vector<Numbers> rows = house_cells();
  rows.insert(rows.begin() + 1, {{NODE, 3}, {QUAD_4, 1, 2, 3, 4}});
  rows[4] = {TETRA_10, 5, 6, 9, 10, 1, 1, 1, 1, 1, 1};
  file.section("all", MIXED, 1, rows);
  file.section("tops", TRI_3, 7, {{5, 6, 10}, {6, 7, 9}, {7, 8, 9}});
  file.boundary("floor", PointList, FaceCenter, {3});
  if (GENERATE(false, true)) file.remove("Zone/all/ElementStartOffset");
  const LoadedMesh loaded = file.load();
  check_house(loaded, {{"floor", 1}, {"tops", 0.5 + std::sqrt(1.25)}});
  CHECK(has_note(loaded, "high-order"));

  const CgnsFile open(file.close().path());
  const CgnsNode zone = open.root().child("CGNSBase_t").child("Zone_t");
  ElementMesh mesh;
  ElementSink sink = {mesh, {0, 12}, {}, {}};
  Section(zone.child("Elements_t", "all"), 3.4).read(3, 2, sink);
  Section(zone.child("Elements_t", "tops"), 3.4).read(1, 1, sink);
  CHECK(mesh.cells.corners == Polygon{4, 5, 6, 7, 8, 4, 5, 8, 9});
  CHECK(sink.faces.corners == Polygon{5, 6, 8});
  CHECK(sink.face_numbers == std::vector<GlobalId>{8});
}

TEST_CASE("Ranks read large sections in slices", "[mesh][ranks]") {
  ElementMesh mesh = make_cavity({28, Shape::hexahedron, 2});
  SECTION("hexahedra") {}
  SECTION("polyhedra") {
    replace_faces(
        mesh, [](Element /*cell*/) { return true; },
        [](Corners face) { return std::vector<Polygon>{{face.begin(), face.end()}}; });
  }
  const ScratchFile file;
  write_cgns(mesh, file.path());
  const LoadedMesh loaded = file.load();
  CHECK(loaded.notes.empty());
  check_same(loaded, load_mesh(file.path(), 1, {}));
  check_sound(loaded);
}

TEST_CASE("Two ranks leave only a small mesh of simplices to the first", "[mesh]") {
  const ScratchFile file;
  write_cgns(make_cavity({8, Shape::tetrahedron}), file.path());
  CHECK_FALSE(read_cgns_slice(file.path(), {0, 2}));
  write_cgns(make_cavity({56, Shape::tetrahedron}), file.path());
  CHECK(read_cgns_slice(file.path(), {0, 2}).value().cells.size() == 3 * 56 * 56 * 56);
}

TEST_CASE("Ranks share a long list of a boundary", "[mesh][ranks]") {
  constexpr Index n = 20000;
  CgnsBuilder file(GENERATE(CG_FILE_ADF, CG_FILE_HDF5), 2);
  const std::vector<Point> points = box_points({n + 1, 2, 1});
  Numbers list;
  SECTION("of points or faces of a block") {
    const bool of_points = GENERATE(true, false);
    file.zone("Zone", points, {n + 1, 2});
    for (Index i = of_points ? n + 1 : n; i > 0; --i) list.insert(list.end(), {i, 1});
    file.boundary("floor", PointList, of_points ? Vertex : EdgeCenter, list);
    const std::string side = "JFaceCenter";  // The library writes it only in 3D.
    if (!of_points) {
      file.replace("Zone/ZoneBC/floor/GridLocation", "C1",
                   std::vector<char>(side.begin(), side.end()));
    }
  }
  SECTION("of points or elements") {
    const bool of_points = GENERATE(true, false);
    file.zone("Zone", points);
    std::vector<Numbers> cells;
    std::vector<Numbers> edges;
    for (Index i = 1; i <= n; ++i) {
      cells.push_back({i, i + 1, n + i + 2, n + i + 1});
      edges.push_back({i, i + 1});
    }
    file.section("edges", BAR_2, 1, edges);
    file.section("cells", QUAD_4, n + 1, cells);
    for (Index i = of_points ? n + 1 : n; i > 0; --i) list.push_back(i);
    file.boundary("floor", PointList, of_points ? Vertex : EdgeCenter, list);
  }
  const std::vector<PatchSize> patches = measure_quality(file.load()).patches;
  CHECK((patches.at(0).name == "floor" && patches[0].faces == n));
  const FaceGroup some = read_cgns_slice(file.close().path(), {1, 8}).value().groups.back();
  CHECK(some.faces.size() + count_of(some.points) == Approx(n / 8.0).epsilon(0.02));
}

TEST_CASE("A long section without offsets is scanned a little at a time", "[mesh]") {
  CgnsBuilder file(CG_FILE_ADF);
  file.zone("Zone", house_points());
  std::vector<Numbers> rows;
  for (int k = 0; k < 60000; ++k) {
    rows.push_back(k % 7 == 0 ? Numbers{NODE, k} : Numbers{TRI_3, k, k + 1, k + 2});
  }
  file.section("all", MIXED, 1, rows);
  file.remove("Zone/all/ElementStartOffset");
  const CgnsFile open(file.close().path());
  const Section section(open.root().child("CGNSBase_t").child("Zone_t").child("Elements_t"), 3.4);
  for (const Index first : {40000, 59000, 0}) {
    const Rows read = section.read_rows(first, 1000);
    CHECK(read.entries.size() < 140000);  // Of 222,856.
    std::vector<Numbers> found;
    for (Index k = 0; k < read.size(); ++k) found.emplace_back(read[k].begin(), read[k].end());
    CHECK(
        std::equal(found.begin(), found.end(), rows.begin() + first, rows.begin() + first + 1000));
  }
}

TEST_CASE("CGNS polyhedra", "[mesh][ranks]") {
  CgnsBuilder file(GENERATE(CG_FILE_ADF, CG_FILE_HDF5));
  file.zone("Zone", box_points({3, 2, 2}));
  file.boundary("ends", PointList, FaceCenter, {2, 7});
  file.section("faces", NGON_n, 1, two_cube_faces());
  std::vector<Numbers> cells = {{1, 2, 3, 4, 5, 6}, {-1, 7, 8, 9, 10, 11}};
  const auto check = [&] { check_mesh(file.load(), 2, 2, {{"ends", 2}, {"unnamed", 8}}); };

  SECTION("in either layout") {
    file.section("cells", NFACE_n, 12, cells);
    check();
    file.remove("Zone/faces/ElementStartOffset");
    file.remove("Zone/cells/ElementStartOffset");
    file.replace("Zone/faces/ElementConnectivity", "I4", with_counts(two_cube_faces()));
    file.replace("Zone/cells/ElementConnectivity", "I4", with_counts(cells));
    check();
  }
  SECTION("wound inwards, without signs, or lacking a face") {
    cells[1] = GENERATE(Numbers{1, -7, -8, -9, -10, -11}, Numbers{1, 7, 8, 9, 10, 11},
                        Numbers{-1, 7, 8, 9, 10});
    file.section("cells", NFACE_n, 12, cells);
    check();
    CHECK(has_note(file.load(), "lack faces") == (cells[1].size() == 5));
  }
  SECTION("given by the parents of their faces") {
    Numbers parents = {12, 12, 12, 12, 12, 12, 13, 13, 13, 13, 13, 13};
    parents.resize(44);
    file.parents(parents);
    check();
  }
  SECTION("with a face turned the wrong way") {
    cells[1][2] = -8;
    file.section("cells", NFACE_n, 12, cells);
    CHECK_THAT(file.message(), Contains("cell 2") && Contains("not closed"));
  }
}

TEST_CASE("CGNS structured blocks", "[mesh][ranks]") {
  CgnsBuilder file(CG_FILE_HDF5);
  file.zone("a", box_points({3, 4, 3}), {3, 4, 3});
  file.boundary("end", PointRange, Vertex, {1, 4, 1, 1, 1, 3}, "in");
  file.boundary("floor", PointRange, JFaceCenter, {1, 1, 1, 2, 1, 2});
  file.zone("b", box_points({4, 4, 3}, 2 + 1e-7), {4, 4, 3});
  file.boundary("end", PointRange, FaceCenter, {4, 1, 1, 4, 3, 2}, "out");
  file.boundary("floor", PointList, Vertex, {1, 1, 1, 2, 1, 1, 1, 1, 2, 2, 1, 2});
  file.boundary("top", PointRange, CellCenter, {1, 3, 1, 3, 3, 2});
  check_mesh(
      file.load(), 30, 30 + 6e-7,
      {{"a/end", 6}, {"b/end", 6}, {"floor", 5 + 1e-7}, {"top", 6 + 2e-7}, {"unnamed", 39 + 7e-7}});
}

TEST_CASE("The periodic sides of a block become a pair of boundaries", "[mesh][ranks]") {
  CgnsBuilder file(CG_FILE_ADF);
  file.zone("Zone", box_points({4, 3, 2}), {4, 3, 2});
  file.periodic_range("low", {1, 1, 1, 1, 3, 2}, 3);
  const bool lists_both = GENERATE(true, false);
  if (lists_both) file.periodic_range("high", {4, 1, 1, 4, 3, 2}, -3);
  std::string far = lists_both ? "high" : "low_donor";
  SECTION("under the names of the connections") {}
  SECTION("or of a condition") {
    far = "outlet";
    file.boundary("outlet", PointRange, Vertex, {4, 1, 1, 4, 3, 2});
  }
  SECTION("unless that has both sides") {
    Numbers both;
    for_each_index({0, 1, 1}, {2, 4, 3}, [&](const LatticeIndex& at) {
      both.insert(both.end(), {1 + 3 * at[0], at[1], at[2]});
    });
    file.boundary("cyclic", PointList, Vertex, both);
  }
  const LoadedMesh loaded = file.load(2);
  check_mesh(loaded, 6, 48, {{"low", 8}, {far, 8}, {"unnamed", 72}});
  REQUIRE(loaded.mesh.periodic_pairs.size() == 1);
  const PeriodicPair& pair = loaded.mesh.periodic_pairs[0];
  CHECK(loaded.mesh.patch_names[pair.first_patch] == "low");
  CHECK(loaded.mesh.patch_names[pair.second_patch] == far);
  CHECK(pair.translation.x == 6);
}

TEST_CASE("Zones must agree on their unit of length", "[mesh][ranks]") {
  CgnsBuilder file(CG_FILE_HDF5);
  file.length_unit(Inch);
  file.zone("a", box_points({2, 2, 2}), {2, 2, 2});
  file.zone("b", box_points({2, 2, 2}, 1), {2, 2, 2});
  file.length_unit(Foot, true);
  CHECK_THAT(file.message(), Contains("/Base/b has another unit of length"));
}

TEST_CASE("A 2D CGNS block may join itself", "[mesh][ranks]") {
  CgnsBuilder file(CG_FILE_ADF, 2);
  std::vector<Point> ring;
  for_each_index({}, {5, 2, 1}, [&](const LatticeIndex& at) {
    ring.push_back((1 + at[1]) * Point{std::cos(at[0] * M_PI / 2), std::sin(at[0] * M_PI / 2)});
  });
  file.zone("ring", ring, {5, 2});
  file.boundary("hub", PointRange, Vertex, {1, 1, 5, 1});
  check_mesh(file.load(), 4, 6, {{"hub", 4 * std::sqrt(2.0)}, {"unnamed", 8 * std::sqrt(2.0)}});
}

TEST_CASE("Unusable CGNS files are refused with their cause", "[mesh][ranks]") {
  CgnsBuilder file(GENERATE(CG_FILE_ADF, CG_FILE_HDF5));
  SECTION("no zone") {
    CHECK_THAT(file.message(), Contains("no CGNS base with a zone"));
    return;
  }
  file.zone("Zone", house_points());
  file.section("floor", QUAD_4, 1, {{1, 2, 3, 4}});
  SECTION("only a surface") {
    CHECK_THAT(file.message(), Contains("no cells"));
  }
  SECTION("overset") {
    file.connection("fringe", Overset, {1}, false);
    CHECK_THAT(file.message(), Contains("overset"));
  }
  SECTION("a point out of range") {
    const GlobalId number = GENERATE(as<GlobalId>(), 0, 13, 0x100000001);
    file.replace("Zone/floor/ElementConnectivity", "I8", std::vector<GlobalId>{1, 2, 3, number});
    CHECK_THAT(file.message(), Contains("/Base/Zone/floor refers to point") && Contains("1 to 12"));
  }
  SECTION("more elements than entries") {
    file.replace("Zone/floor/ElementRange", "I4", Numbers{1, 2000000000});
    CHECK_THAT(file.message(), Contains("claims 2000000000 elements"));
  }
  SECTION("too few coordinates") {
    file.replace("Zone/GridCoordinates/CoordinateY", "R8", std::vector<double>{1, 2});
    CHECK_THAT(file.message(), Contains("CoordinateY has 2 values"));
  }
  SECTION("cut short") {
    file.section("cells", MIXED, 2, house_cells());
    const ScratchFile& scratch = file.close();
    const std::string whole = scratch.read();
    for (const std::size_t length : {std::size_t{40}, whole.size() / 4, whole.size() / 2}) {
      scratch.write(whole.substr(0, length));
      CHECK_THAT(file.message(), Contains("cut short"));
    }
  }
}

TEST_CASE("Missing, empty and foreign files are refused", "[mesh][ranks]") {
  const auto message = [](const std::string& path, double scale = 1) {
    return refusal([&] { load_mesh(path, scale, Communicator::world()); });
  };
  const ScratchFile file;
  CHECK_THAT(message(file.path() + ".cgns"), Contains(file.path()) && Contains("No such file"));
  CHECK_THAT(message(TAIFLOW_SOURCE_DIR), Contains("Is a directory"));
  CHECK_THAT(message(file.path()), Contains("empty"));
  CHECK_THAT(message(TAIFLOW_SOURCE_DIR "/CMakeLists.txt"), Contains("neither"));
  write_cgns(make_cavity({1}), file.path());
  CHECK_THAT(message(file.path(), 0), Contains("the scale is 0"));
}

TEST_CASE("Meshes from other programs match their manifest, where they are at hand",
          "[mesh][ranks]") {
  const std::string folder = TAIFLOW_SOURCE_DIR "/../shared/meshes/";
  std::ifstream manifest(folder + "manifest.tsv");
  std::string line;
  if (!std::getline(manifest, line)) WARN("skipped: there is no " << folder);
  while (std::getline(manifest, line)) {
    std::string name;
    GlobalId cells = 0;
    double volume = 0;
    std::istringstream(line) >> name >> cells >> volume;
    CAPTURE(name);
    const auto load = [&] { return load_mesh(folder + name, 1, Communicator::world()); };
    if (cells == 0 || line.find("stored twice") != std::string::npos) {
      CHECK_THAT(refusal(load), Contains(cells == 0 ? "no cells" : "same mesh twice"));
      continue;
    }
    const LoadedMesh loaded = load();
    if (loaded.mesh.ranks().size() > 1) check_same(loaded, load_mesh(folder + name, 1, {}));
    CHECK(loaded.mesh.periodic_pairs.size() ==
          (line.find(",Periodic") != std::string::npos ? 1 : 0));
    const bool has_open_cells = line.find("unpaired edges") != std::string::npos;
    const MeshQuality quality = check_sound(loaded, has_open_cells ? 1e-3 : 1e-13);
    CHECK(quality.cells == cells);
    CHECK(quality.volume == Approx(volume).epsilon(1e-7));
    if (!has_open_cells && line.find("no-bc") == std::string::npos &&
        line.find("no-face-sections") == std::string::npos) {
      CHECK_FALSE(has_note(loaded, "have no name"));
    }
  }
}

}  // namespace
}  // namespace taiflow
