#include "mesh/faces/piece.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/faces/hanging_nodes.hpp"
#include "mesh/faces/rewriting.hpp"
#include "mesh/faces/seams.hpp"
#include "mesh/geometry/box.hpp"

namespace taiflow {
namespace {

/// Where one boundary has taken both sides of a periodic pair, lets the sides claim their faces.
bool part_periodic_sides(ElementMesh& mesh, const std::vector<Index>& heirs) {
  bool parted = false;
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    const Index first = heirs[pair.first_patch];
    const Index second = heirs[pair.second_patch];
    if (std::min(first, second) == FaceNames::no_group) continue;
    if (mesh.groups[first].name != mesh.groups[second].name) continue;
    mesh.groups[pair.first_patch].claim = mesh.groups[pair.second_patch].claim = Claim::parting;
    parted = true;
  }
  return parted;
}

/// Turns pairs of groups into pairs of patches, each once though the file has it from both sides.
void pair_patches(std::vector<PeriodicPair>& pairs, const std::vector<Index>& heirs,
                  const std::vector<Index>& patch_of_group) {
  for (PeriodicPair pair : std::exchange(pairs, {})) {
    if (std::min(heirs[pair.first_patch], heirs[pair.second_patch]) == FaceNames::no_group)
      continue;
    pair.first_patch = patch_of_group[heirs[pair.first_patch]];
    pair.second_patch = patch_of_group[heirs[pair.second_patch]];
    const auto is_same = [&](const PeriodicPair& known) {
      return std::minmax(known.first_patch, known.second_patch) ==
             std::minmax(pair.first_patch, pair.second_patch);
    };
    if (pair.first_patch != pair.second_patch &&
        std::none_of(pairs.begin(), pairs.end(), is_same)) {
      pairs.push_back(pair);
    }
  }
}

/// Gives each exterior face the patch `patch_of_face` has for it.
void fill_patches(MeshPiece& piece, const Exterior& exterior,
                  const std::vector<Index>& patch_of_face, const Communicator& ranks) {
  std::vector<FaceGroup>& patches = piece.elements.groups;
  std::vector<Index> next(patches.size());
  for (const Index patch : patch_of_face) ++next[patch];
  piece.boundary = large_vector<BoundaryFace>(patch_of_face.size());
  piece.boundary_ids.resize(patch_of_face.size());
  auto ids = piece.boundary_ids.begin();
  for (Index& place : next) {
    const Index size = std::exchange(place, static_cast<Index>(ids - piece.boundary_ids.begin()));
    std::iota(ids, ids + size, ranks.sum_before(size));
    ids += size;
  }
  for (Index face = 0; face < exterior.faces.size(); ++face) {
    const Index patch = patch_of_face[face];
    const FaceMeasures& geometry = exterior.geometry[face];
    patches[patch].faces.add_copy(exterior.faces, face);
    piece.boundary[next[patch]++] = {exterior.cells[face], patch, geometry.area, geometry.centre};
  }
}

Box box_of_cells(const ElementMesh& mesh) {
  Box box;
  for (const Index corner : mesh.cells.points()) box.include(mesh.points[corner]);
  return box;
}

}  // namespace

void form_patches(MeshPiece& piece, const Exterior& exterior, FaceNames names,
                  const Communicator& ranks) {
  ElementMesh& mesh = piece.elements;
  if (part_periodic_sides(mesh, names.heirs)) names = name_faces(mesh, exterior, ranks);
  for (const std::string& note : names.notes) mesh.note(note);

  std::vector<FaceGroup> groups = std::exchange(mesh.groups, {});
  groups.emplace_back().name = unnamed_patch;
  std::vector<double> sizes(groups.size());
  for (Index& group : names.groups) {
    if (group == FaceNames::no_group) group = count_of(groups) - 1;
    ++sizes[group];
  }
  ranks.sum(sizes.data(), count_of(sizes));
  if (sizes.back() > 0) {
    mesh.note(fmt::format("{:.0f} exterior faces have no name; they form the boundary '{}'.",
                          sizes.back(), unnamed_patch));
  }

  std::vector<FaceGroup>& patches = mesh.groups;
  std::map<std::string, Index> patch_by_name;
  std::vector<Index> patch_of_group(groups.size());
  for (Index group = 0; group < count_of(groups); ++group) {
    if (sizes[group] == 0) continue;
    const auto [entry, is_new] = patch_by_name.emplace(groups[group].name, count_of(patches));
    if (is_new) patches.push_back({groups[group].name, groups[group].family, {}, {}});
    patch_of_group[group] = entry->second;
  }
  pair_patches(mesh.periodic_pairs, names.heirs, patch_of_group);
  for (Index& group : names.groups) group = patch_of_group[group];
  fill_patches(piece, exterior, names.groups, ranks);
}

MeshPiece connect_cells(ElementMesh elements) {
  MeshPiece whole;
  ElementMesh& mesh = whole.elements = std::move(elements);
  require_room_for_cells(static_cast<double>(mesh.cells.corners.size()));
  if (mesh.cells.size() == 0) {
    throw InputError("the mesh has no cells; mesh the volume, or the area in 2D, and export it");
  }
  require_finite(mesh.points, 0);
  if (mesh.dimension == 2) flatten(mesh, box_of_cells(mesh));

  Exterior exterior;
  FaceNames names;
  const auto connect = [&] {
    whole.geometry = {};
    whole.adjacency = {};
    remove_collapsed_edges(mesh);
    whole.geometry = orient_and_measure_cells(mesh);
    whole.adjacency = match_faces(mesh);
    exterior = find_exterior(mesh, whole.geometry, whole.adjacency);
    names = name_faces(mesh, exterior, {});
  };
  connect();
  if (mesh.has_seams && weld_seams(mesh, mesh, exterior, names.loose, {})) connect();
  if (resolve_hanging_nodes(mesh, exterior, names.loose)) connect();
  form_patches(whole, exterior, std::move(names), {});
  return whole;
}

}  // namespace taiflow
