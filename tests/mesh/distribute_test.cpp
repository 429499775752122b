#include <algorithm>
#include <cmath>
#include <set>

#include "mesh/distribute/partition.hpp"
#include "mesh/faces/piece.hpp"
#include "mesh/slices/connecting.hpp"
#include "tests/mesh/checks.hpp"
#include "tests/mesh/rearranging.hpp"

namespace taiflow {
namespace {

TEST_CASE("The geometry does not depend on the rank count", "[mesh][ranks]") {
  const ElementMesh elements =
      make_cavity({20, GENERATE(Shape::hexahedron, Shape::tetrahedron), 2, 0.2});
  const LoadedMesh loaded = on_all_ranks(elements);
  const CellMeasures whole = connect_cells(elements).geometry;
  const MeshQuality shared = check_sound(loaded);
  double worst = 0;
  for (Index cell = 0; cell < loaded.mesh.cells(); ++cell) {
    worst =
        std::max(worst, norm(loaded.mesh.cell_centre[cell] - whole.centres[loaded.cell_ids[cell]]));
  }
  CHECK(worst == 0);
  CHECK(loaded.mesh.cells() <= 1.03 * elements.cells.size() / loaded.mesh.ranks().size());
  CHECK(count_of(loaded.mesh.cell_volume) < 1.4 * loaded.mesh.cells());

  const MeshQuality alone = measure_quality(distribute(elements, {}));
  CHECK(shared.non_orthogonality.mean == Approx(alone.non_orthogonality.mean).epsilon(1e-12));
  CHECK(shared.skewness.mean == Approx(alone.skewness.mean).epsilon(1e-12));
  CHECK(norm(shared.skewness.where - alone.skewness.where) < 1e-14);
}

TEST_CASE("Structured meshes are numbered in rows, however the file numbers them", "[mesh]") {
  const LoadedMesh rows = distribute(make_cavity({12}), {});
  CHECK(std::is_sorted(rows.cell_ids.begin(), rows.cell_ids.end()));

  const ElementMesh duct =
      make_duct({8, GENERATE(Shape::hexahedron, Shape::quadrilateral), 3}, {6, 0.75, 20, 90, 2});
  const Mesh mesh = distribute(shuffled(duct, GENERATE(1, 2, 3)), {}).mesh;
  std::set<Index> strides;
  for (const Link link : mesh.graph->links) strides.insert(link.second - link.first);
  CHECK(count_of(strides) == mesh.dimension);
}

TEST_CASE("A ring with a step in it is numbered in a few blocks", "[mesh]") {
  ElementMesh ring = make_cavity({24});
  const ElementList cells = std::exchange(ring.cells, {});
  for (Index cell = 0; cell < cells.size(); ++cell) {
    const Point& corner = ring.points[cells[cell].first_corner()];
    if (corner.x > 0.49 || corner.z > 0.49) ring.cells.add_copy(cells, cell);
  }
  for (Point& p : ring.points) {
    p = {(1 + p.x) * std::cos(2 * M_PI * p.y), (1 + p.x) * std::sin(2 * M_PI * p.y), p.z};
  }
  ring.groups.clear();
  ring.has_seams = true;
  const LoadedMesh loaded = distribute(shuffled(ring, GENERATE(1, 2, 3)), {});
  check_sound(loaded);
  std::map<Index, int> links_by_stride;
  for (const Link link : loaded.mesh.graph->links) ++links_by_stride[link.second - link.first];
  int regular = 0;
  for (const auto& stride : links_by_stride) regular += stride.second > 1000 ? stride.second : 0;
  CHECK(regular > 0.95 * count_of(loaded.mesh.graph->links));
}

TEST_CASE("Other cells go into compact tiles", "[mesh]") {
  // Graded, long and thin, with cells 200 times as long as they are wide.
  const ElementMesh duct = make_duct({16, Shape::prism, 20}, {800, 1, 64});
  const std::vector<Link> links = distribute(shuffled(duct), {}).mesh.graph->links;
  const auto within = std::count_if(links.begin(), links.end(), [](Link link) {
    return link.first / 1024 == link.second / 1024;
  });
  CHECK(within > 0.8 * count_of(links));  // Perfect cubes of 1024 prisms would hold 0.95.
}

TEST_CASE("Borders between ranks leave a block's boxes of eight whole", "[mesh][ranks]") {
  const LoadedMesh loaded = on_all_ranks(make_cavity({24}));
  std::map<GlobalId, int> boxes;
  for (const GlobalId id : loaded.cell_ids)
    ++boxes[id % 24 / 2 + id / 48 % 12 * 12 + id / 1152 * 144];
  CHECK(8 * count_of(boxes) == loaded.mesh.cells());
  CHECK(loaded.mesh.cells() <= 1.01 * 24 * 24 * 24 / loaded.mesh.ranks().size());
}

TEST_CASE("Generated slices make the whole mesh", "[mesh][ranks]") {
  MeshRecipe recipe = {GeneratedDomain::duct, {7, Shape::hexahedron, 2, 0.2}, {4, 1, 15, 60, 2}};
  recipe.meshing.shape = GENERATE(Shape::hexahedron, Shape::tetrahedron, Shape::triangle);
  const LoadedMesh loaded = generate_mesh(recipe, 1, Communicator::world());
  check_sound(loaded);
  check_same(loaded, distribute(make_mesh(recipe), {}));
}

TEST_CASE("A slice of eight billion cells costs no more than its own", "[mesh]") {
  const int ranks = 1000000;
  const ElementMesh last = make_cavity({1100, Shape::tetrahedron, 1, 0.2}, {ranks - 1, ranks});
  CHECK(last.cells.size() == Approx(6 * 1331).epsilon(0.02));
  CHECK(last.cells.corners.back() == 1101 * 1101 * 1101 - 1);
  CHECK(norm(last.points.back() - Point{1, 1, 1}) == 0);
  CHECK(last.groups[0].faces.size() == 2 * 1100);
}

TEST_CASE("Scattered cells end in compact, equal parts", "[mesh][ranks]") {
  const bool is_hexahedral = GENERATE(true, false);
  const ElementMesh elements = shuffled(make_duct(
      {10, is_hexahedral ? Shape::hexahedron : Shape::tetrahedron, 3}, {6, 1, 90, 90, 2}));
  const LoadedMesh loaded =
      GENERATE(true, false) ? on_all_ranks(elements) : distribute(elements, Communicator::world());
  check_sound(loaded);
  check_same(loaded, distribute(elements, {}));
  const Mesh& mesh = loaded.mesh;
  CHECK(mesh.cells() <= 1.03 * elements.cells.size() / mesh.ranks().size());
  const auto is_cut = [&](Link link) { return link.second >= mesh.cells(); };
  const GlobalId ends = std::count_if(mesh.graph->links.begin(), mesh.graph->links.end(), is_cut);
  const int cross_section = is_hexahedral ? 100 : 200;
  CHECK(mesh.ranks().sum(ends) <= 2 * 1.4 * cross_section * (mesh.ranks().size() - 1));
}

TEST_CASE("Cells that are cut off from their rank join one that they touch", "[mesh][ranks]") {
  // Two ranks have the halves of a square. One has a hook in the other's half, and two strays.
  constexpr int n = 48;
  const auto meant = [](GlobalId id) {
    return id % n < n / 2 || id / n == 5 || (id % n == 44 && id / n > 5 && id / n < 20) ? 0 : 1;
  };
  const auto is_stray = [](GlobalId id) {
    return id == 20 * n + 30 || (id % n == 40 && id / n >= 14 && id / n < 18);
  };
  const Communicator ranks = Communicator::world();
  ElementMesh mesh = make_cavity({n, Shape::quadrilateral}, {ranks.rank(), ranks.size()});
  const MeshPiece piece = connect_slices(mesh, ranks).value();
  std::vector<int> rank_of(std::max(piece.cells(), piece.halo.end()));
  std::vector<Index> all(piece.cells());
  for (Index cell = 0; cell < piece.cells(); ++cell) {
    const GlobalId id = piece.elements.id_of(cell);
    rank_of[cell] = is_stray(id) ? 0 : meant(id);
    all[cell] = cell;
  }
  adopt_strays(piece, all, ranks, rank_of);
  CHECK(std::all_of(all.begin(), all.end(), [&](Index cell) {
    return rank_of[cell] == meant(piece.elements.id_of(cell));
  }));
}

TEST_CASE("Planes cut a box only into equal, stout parts", "[mesh]") {
  const auto cut = [](const LatticeIndex& size, int ranks) {
    CellOrder order = {std::vector<Index>(volume_of(size)), {}, 0, Blocks{{size}, 0, true}};
    std::iota(order.cells.begin(), order.cells.end(), 0);
    return cut_by_planes(order, ranks).value_or(std::vector<int>());
  };
  const std::vector<int> cubes = cut({12, 8, 8}, 12);
  REQUIRE(cubes.size() == 768);
  int wrong = 0;
  for (int id = 0; id < 768; ++id) {
    wrong += static_cast<int>(cubes[id] != id % 12 / 4 + id / 48 % 2 * 3 + id / 384 * 6);
  }
  CHECK(wrong == 0);
  CHECK(cut({8, 8, 8}, 2).at(255) == 0);
  CHECK(cut({9, 9, 9}, 2).empty());
  CHECK(cut({10, 10, 10}, 5).empty());
}

TEST_CASE("Slices may be empty, or have no boundary faces", "[mesh][ranks]") {
  ElementMesh mesh = make_cavity({3});
  const ElementList cells = std::exchange(mesh.cells, {});
  mesh.cells.add_copy(cells, 13);
  mesh.cells.add_copies(cells, 0, 13);
  mesh.cells.add_copies(cells, 14, 27);
  const Communicator ranks = Communicator::world();
  if (!ranks.is_root()) {
    mesh.points.clear();
    for (FaceGroup& group : mesh.groups) group.faces = {};
  }
  const ElementList all = std::exchange(mesh.cells, {});
  if (ranks.is_root()) mesh.cells.add_copy(all, 0);  // The middle one.
  if (ranks.rank() == ranks.size() - 1) mesh.cells.add_copies(all, 1, 27);
  check_mesh(distribute_slices(mesh, ranks).value(), 27, 1, {{"lid", 1}, {"walls", 5}});
}

TEST_CASE("Ranks may have no cells", "[mesh][ranks]") {
  check_mesh(on_all_ranks(make_cavity({1})), 1, 1, {{"lid", 1}, {"walls", 5}});
  check_mesh(on_all_ranks(make_cavity({1, Shape::triangle})), 2, 1, {{"lid", 1}, {"walls", 3}});
}

}  // namespace
}  // namespace taiflow
