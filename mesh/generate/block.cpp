#include "mesh/generate/block.hpp"

#include <fmt/format.h>

#include <limits>
#include <random>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/lattice.hpp"
#include "mesh/elements/storage.hpp"

namespace taiflow {
namespace {

/// The cells that fill one box, by the box's corners. Their diagonals match from box to box.
std::vector<std::vector<int>> pieces_of_box(Shape shape) {
  switch (shape) {
    case Shape::triangle:
      return {{0, 1, 2}, {0, 2, 3}};
    case Shape::quadrilateral:
      return {{0, 1, 2, 3}};
    case Shape::tetrahedron:
      return {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}};
    case Shape::prism:
      return {{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}};
    case Shape::hexahedron:
      return {{0, 1, 2, 3, 4, 5, 6, 7}};
    default:
      throw InputError(
          fmt::format("cannot generate {}; choose another shape", facts_of(shape).plural));
  }
}

Lattice lattice_for(const Block& block, Shape shape, Share share) {
  const int dimension = facts_of(shape).dimension;
  auto cells = static_cast<double>(pieces_of_box(shape).size());
  double points = 1;
  for (int axis = 0; axis < dimension; ++axis) {
    cells *= block.cells[axis];
    points *= block.cells[axis] + 1;
  }
  if (points >= std::numeric_limits<Index>::max()) {
    throw InputError(
        fmt::format("the mesh has {:.3g} points, and the limit on any number of ranks is {}; "
                    "lower `cells`",
                    points, std::numeric_limits<Index>::max()));
  }
  const double corners = cells * facts_of(shape).corners / share.ranks;
  const std::string remedy = remedy_for_size(share);
  require_countable(corners, remedy.c_str());
  // The writer makes a copy of the corners and of one coordinate.
  require_memory((points * (sizeof(Point) + sizeof(double)) + cells * sizeof(Index)) / share.ranks +
                     2 * corners * sizeof(Index),
                 remedy.c_str());

  Lattice lattice;
  for (int axis = 0; axis < dimension; ++axis) {
    lattice.points[axis] = static_cast<Index>(block.cells[axis]) + 1;
  }
  return lattice;
}

/// Bit s is set if the point lies on side s of the block.
unsigned sides_at(const Lattice& lattice, const LatticeIndex& at) {
  unsigned sides = 0;
  for (int axis = 0; axis < lattice.dimension(); ++axis) {
    if (at[axis] == 0) sides |= 1U << (2 * axis);
    if (at[axis] == lattice.points[axis] - 1) sides |= 2U << (2 * axis);
  }
  return sides;
}

/// Evenly spread over the unit ball. The standard distributions differ between libraries.
Point random_shift(std::mt19937_64& random, int dimension) {
  Point shift;
  do {
    for (int axis = 0; axis < dimension; ++axis) {
      shift[axis] = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
    }
  } while (dot(shift, shift) > 1);
  return shift;
}

void add_points(const Block& block, const Meshing& meshing, const Lattice& lattice, Stretch own,
                ElementMesh& mesh) {
  // The random numbers start afresh this often, so that a slice need not draw all that precede it.
  constexpr GlobalId points_a_seed = 1 << 20;
  std::mt19937_64 random;
  GlobalId place = own.first - (meshing.distortion > 0 ? own.first % points_a_seed : 0);
  reserve_large(mesh.points, own.count());
  for_each_index_in(lattice.points, {place, own.end}, [&](const LatticeIndex& at) {
    if (place % points_a_seed == 0) random.seed(meshing.seed + (place / points_a_seed << 32));
    const bool moves = meshing.distortion > 0 && sides_at(lattice, at) == 0;
    Point unit = moves ? meshing.distortion * random_shift(random, mesh.dimension) : Point{};
    if (place++ < own.first) return;
    for (int axis = 0; axis < mesh.dimension; ++axis) {
      unit[axis] = (unit[axis] + at[axis]) / block.cells[axis];
    }
    mesh.points.push_back(block.map(unit));
  });
}

void add_boundary_faces(const Block& block, const Lattice& lattice, Element cell,
                        ElementMesh& mesh) {
  for_each_face(cell, [&](Corners face) {
    unsigned common = ~0U;
    for (const Index corner : face) common &= sides_at(lattice, lattice.index_of(corner));
    if (common != 0) mesh.groups[block.sides[__builtin_ctz(common)]].faces.add_polygon(face);
  });
}

void add_cells(const Block& block, const Lattice& lattice, Shape shape, Stretch boxes,
               ElementMesh& mesh) {
  const std::vector<std::vector<int>> pieces = pieces_of_box(shape);
  Index* out = mesh.cells.add_many(shape, boxes.count() * count_of(pieces));
  for_each_index_in(lattice.cells(), boxes, [&](const LatticeIndex& at) {
    const std::array<Index, 8> box = lattice.corners(at);
    const unsigned sides =
        sides_at(lattice, at) | sides_at(lattice, {at[0] + 1, at[1] + 1, at[2] + 1});
    for (const std::vector<int>& piece : pieces) {
      const Element cell = {shape, out};
      for (const int corner : piece) *out++ = box[corner];
      if (sides != 0) add_boundary_faces(block, lattice, cell, mesh);
    }
  });
}

}  // namespace

void require_option(bool is_valid, const char* option, double value, const std::string& demand) {
  if (!is_valid) throw InputError(fmt::format("the {} is {}; make it {}", option, value, demand));
}

ElementMesh mesh_block(const Block& block, const Meshing& meshing, Share share) {
  const double most_distortion = pieces_of_box(meshing.shape).size() == 1 ? 0.4 : 0.25;
  require_option(meshing.cells >= 1, "number of cells", meshing.cells, "1 or more");
  require_option(meshing.grading >= 1 && meshing.grading <= 1e6, "grading", meshing.grading,
                 "between 1 and 1e6");
  require_option(
      meshing.distortion >= 0 && meshing.distortion <= most_distortion, "distortion",
      meshing.distortion,
      fmt::format("between 0 and {} for {}", most_distortion, facts_of(meshing.shape).plural));
  const Lattice lattice = lattice_for(block, meshing.shape, share);

  ElementMesh mesh;
  mesh.dimension = lattice.dimension();
  for (const std::string& name : block.boundaries) mesh.groups.emplace_back().name = name;
  add_points(block, meshing, lattice, share_of(volume_of(lattice.points), share), mesh);
  add_cells(block, lattice, meshing.shape, share_of(volume_of(lattice.cells()), share), mesh);
  return mesh;
}

}  // namespace taiflow
