#include "mesh/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/cgns/reader.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/faces/piece.hpp"
#include "mesh/generate/generate.hpp"
#include "mesh/gmsh/reader.hpp"

namespace taiflow {
namespace {

constexpr const char* read_whole_note =
    "Rank 0 has read all of this mesh. For the ranks to share the reading and its memory, write it "
    "with `taiflow mesh convert` to a place that they all see.";

/// Tells the format by how the file starts, since other formats use the same extensions.
ElementMesh read_mesh(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string start(32, '\0');
  file.read(start.data(), count_of(start));
  if (!file.is_open() || file.bad()) {
    throw InputError(
        fmt::format("cannot read the mesh ({}); check its path", std::strerror(errno)));
  }
  if (file.gcount() == 0) throw InputError("the file is empty; export the mesh again");
  if (start.find("$MeshFormat") != std::string::npos) return read_gmsh(path);
  if (is_cgns_file(path)) return read_cgns(path);
  throw InputError(
      "this is neither a whole CGNS file nor a Gmsh file; if it was cut short, copy it again, and "
      "otherwise export the mesh in one of those formats");
}

template <class Work>
auto naming_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

void apply_scale(ElementMesh& mesh, double scale) {
  if (!(scale > 0 && std::isfinite(scale))) {
    throw InputError(fmt::format("the scale is {}; make it a positive number", scale));
  }
  const double stated = mesh.stated_scale.value_or(1);
  if (stated != 1 && stated != scale) {
    mesh.note(fmt::format("The file's unit of length is {0} m, so metres need mesh.scale = {0}.",
                          stated));
  }
  if (scale == 1) return;
  for (Point& point : mesh.points) point = scale * point;
  for (PeriodicPair& pair : mesh.periodic_pairs) {
    pair.translation = scale * pair.translation;
    pair.rotation_centre = scale * pair.rotation_centre;
  }
}

/// Whether every rank finds a CGNS file of the same length there.
bool all_can_read(const std::string& path, const Communicator& ranks) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const double bytes = is_cgns_file(path) ? static_cast<double>(file.tellg()) : -1;
  const double least = ranks.min(bytes);
  return least > 0 && ranks.max(bytes) == least;
}

std::optional<LoadedMesh> load_in_slices(const std::string& path, double scale,
                                         const Communicator& ranks) {
  if (!all_can_read(path, ranks)) return std::nullopt;
  std::optional<ElementMesh> slice;
  collectively(ranks, [&] {
    slice = read_cgns_slice(path, {ranks.rank(), ranks.size()});
    if (slice) apply_scale(*slice, scale);
  });
  if (!slice) return std::nullopt;
  const std::vector<Shape>& shapes = slice->cells.shapes;
  const bool has_polyhedra =
      ranks.any(std::count(shapes.begin(), shapes.end(), Shape::polyhedron) > 0);
  try {
    return distribute_slices(std::move(*slice), ranks);
  } catch (const InputError&) {
    if (!has_polyhedra) throw;
    return std::nullopt;  // The reader of whole meshes may mend them.
  }
}

}  // namespace

LoadedMesh load_mesh(const std::string& path, double scale, const Communicator& ranks) {
  return naming_file(path, [&] {
    if (ranks.size() > 1) {
      if (auto loaded = load_in_slices(path, scale, ranks)) return std::move(*loaded);
    }
    ElementMesh elements;
    collectively(ranks, [&] {
      if (!ranks.is_root()) return;
      elements = read_mesh(path);
      apply_scale(elements, scale);
      if (ranks.size() > 2) elements.note(read_whole_note);
    });
    return distribute(std::move(elements), ranks);
  });
}

LoadedMesh generate_mesh(const MeshRecipe& recipe, double scale, const Communicator& ranks) {
  ElementMesh elements;
  collectively(ranks, [&] {
    const Share share = {ranks.rank(), ranks.size()};
    elements = make_mesh(recipe, share);
    require_room_for_cells(static_cast<double>(elements.cells.corners.size()),
                           remedy_for_size(share).c_str());
    apply_scale(elements, scale);
  });
  if (ranks.size() == 1) return distribute(std::move(elements), ranks);
  std::optional<LoadedMesh> loaded = distribute_slices(std::move(elements), ranks);
  if (!loaded) throw Failure("the cells of the generated mesh do not fit together");
  return std::move(*loaded);
}

ElementMesh read_joined_mesh(const std::string& path) {
  return naming_file(path, [&] { return connect_cells(read_mesh(path)).elements; });
}

}  // namespace taiflow
