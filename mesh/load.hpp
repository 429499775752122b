#pragma once

#include <optional>
#include <string>
#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/elements/element_mesh.hpp"
#include "mesh/mesh.hpp"

namespace taiflow {

/// A run of consecutive elements out of a longer list.
struct ElementSlab {
  GlobalId first = 0;  ///< The place of this run in the whole list.
  GlobalId total = 0;  ///< The length of the whole list.
  std::vector<Shape> shapes;
  /// The corners of each element in turn, as places in the whole list of points, in CGNS order and
  /// with positive volume; faces wind outwards. A polygon starts with its corner count. A
  /// polyhedron is its face count and then each face as a polygon.
  std::vector<Index> corners;
};

/// What a viewer needs to draw the mesh, in the order of the mesh file. The ranks hold consecutive
/// slabs of it, in rank order, which have nothing to do with the cells that they solve for.
struct Drawing {
  GlobalId first_point = 0;
  std::vector<Point> points;
  ElementSlab cells;
  std::vector<ElementSlab> patches;  ///< The faces of each of `Mesh::patch_names`.
};

struct LoadedMesh {
  Mesh mesh;
  Drawing drawing;
  std::vector<GlobalId> cell_ids;      ///< For each own cell, its place in `Drawing::cells`.
  std::vector<GlobalId> boundary_ids;  ///< For each boundary face, its place in its patch.
  std::vector<std::string> notes;      ///< What the user should know about how the file was read.
  double stated_scale = 1;  ///< The metres in the unit of length that the file states, or 1.
};

/// Reads a mesh file, multiplies its coordinates by `scale`, partitions it over `ranks` and numbers
/// each rank's cells for locality. A file that cannot be used is an InputError on every rank.
LoadedMesh load_mesh(const std::string& path, double scale, const Communicator& ranks);

struct MeshRecipe;

/// The same for a generated mesh, of which each rank builds only a slice.
LoadedMesh generate_mesh(const MeshRecipe& recipe, double scale, const Communicator& ranks);

/// The same for a mesh in memory. Only the root rank's `elements` are used.
LoadedMesh distribute(ElementMesh elements, const Communicator& ranks);

/// The same from a slice on each rank. Nothing if the mesh has no cells or has hanging nodes, since
/// only the whole mesh can be judged or mended then.
std::optional<LoadedMesh> distribute_slices(ElementMesh slice, const Communicator& ranks);

/// The mesh in a file, on this rank alone: checked, oriented and joined into one zone, with a group
/// for each boundary.
ElementMesh read_joined_mesh(const std::string& path);

}  // namespace taiflow
