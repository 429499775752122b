#include "mesh/cgns/reader.hpp"

#include <H5public.h>
#include <cgns_io.h>
#include <fmt/format.h>

#include <memory>

#include "manycore/spare_memory.hpp"
#include "mesh/cgns/groups.hpp"
#include "mesh/cgns/length_units.hpp"
#include "mesh/cgns/node.hpp"
#include "mesh/cgns/zone.hpp"

namespace taiflow {
namespace {

int cell_dimension(const CgnsNode& base) {
  return base.values<Index>(1)[0];
}

CgnsNode choose_base(const CgnsNode& root, ElementMesh& mesh) {
  const std::vector<CgnsNode> bases = root.children("CGNSBase_t");
  const CgnsNode* chosen = nullptr;
  for (const CgnsNode& base : bases) {
    if (chosen != nullptr && cell_dimension(base) <= cell_dimension(*chosen)) continue;
    if (base.find("Zone_t")) chosen = &base;
  }
  if (chosen == nullptr) root.refuse("has no CGNS base with a zone", "export the mesh as CGNS");
  mesh.dimension = cell_dimension(*chosen);
  if (mesh.dimension != 2 && mesh.dimension != 3) {
    chosen->refuse(fmt::format("has cells of dimension {}", mesh.dimension),
                   "export a 2D or 3D mesh");
  }
  if (bases.size() > 1) {
    mesh.note(
        fmt::format("The file has {} bases; only '{}' is read.", bases.size(), chosen->name()));
  }
  return *chosen;
}

/// The unit stated nearest to the coordinates is the one that holds.
void read_length_unit(const CgnsNode& base, const CgnsNode& zone, ElementMesh& mesh) {
  constexpr Index name_length = 32;
  const CgnsNode grid = zone.child("GridCoordinates_t");
  for (const CgnsNode& node : {grid.child("DataArray_t"), grid, zone, base}) {
    const auto units = node.find("DimensionalUnits_t");
    if (!units) continue;
    const std::string name = units->text(name_length, name_length);  // It follows the unit of mass.
    for (const CgnsLengthUnit& unit : cgns_length_units) {
      if (name != cg_LengthUnitsName(unit.code)) continue;
      if (mesh.stated_scale.value_or(unit.metres) != unit.metres) {
        zone.refuse("has another unit of length than the zones before it",
                    "export all zones in one unit");
      }
      mesh.stated_scale = unit.metres;
    }
    return;
  }
}

void refuse_overset(const CgnsNode& zone) {
  for (const CgnsNode& connections : zone.children("ZoneGridConnectivity_t")) {
    bool is_overset = connections.find("OversetHoles_t").has_value();
    for (const CgnsNode& connection : connections.children("GridConnectivity_t")) {
      is_overset = is_overset || connection.child_text("GridConnectivityType_t") == "Overset";
    }
    if (is_overset) {
      zone.refuse("belongs to an overset grid, which taiflow cannot use",
                  "mesh the domain with zones that meet face to face");
    }
  }
}

std::vector<std::unique_ptr<Zone>> read_zones(const CgnsNode& root, const CgnsNode& base,
                                              Reading& reading, ElementMesh& mesh) {
  const auto stamp = root.find("CGNSLibraryVersion_t");
  const double version = stamp ? stamp->values<double>(1)[0] : 0;
  const std::vector<CgnsNode> nodes = base.children("Zone_t");
  std::vector<std::unique_ptr<Zone>> zones;
  for (const CgnsNode& node : nodes) {
    refuse_overset(node);
    const bool is_structured = node.child_text("ZoneType_t") != "Unstructured";
    zones.push_back(is_structured ? read_structured_zone(node, reading, mesh)
                                  : read_unstructured_zone(node, version, reading, mesh));
    read_length_unit(base, node, mesh);
    if (is_structured || nodes.size() > 1 || node.find("ZoneGridConnectivity_t"))
      mesh.has_seams = true;
  }
  return zones;
}

}  // namespace

bool is_cgns_file(const std::string& path) {
  // After a damaged file, HDF5's clean-up at exit would print a page of its own troubles.
  H5dont_atexit();
  require_spare_memory();
  int container = CGIO_FILE_NONE;
  // The status alone will not do: it can be that of an earlier call.
  return cgio_check_file(path.c_str(), &container) == CGIO_ERR_NONE && container != CGIO_FILE_NONE;
}

ElementMesh read_cgns(const std::string& path) {
  const CgnsFile file(path);
  const CgnsNode root = file.root();
  ElementMesh mesh;
  const CgnsNode base = choose_base(root, mesh);
  Reading all = {};
  read_groups(base, read_zones(root, base, all, mesh), all.share, mesh);
  if (mesh.cells.size() == 0) {
    base.refuse(fmt::format("is {}D but has no cells of that dimension, at most their surface",
                            mesh.dimension),
                "mesh the volume, or the area in 2D, and export it too");
  }
  return mesh;
}

std::optional<ElementMesh> read_cgns_slice(const std::string& path, Share share) {
  const CgnsFile file(path);
  const CgnsNode root = file.root();
  ElementMesh slice;
  const CgnsNode base = choose_base(root, slice);

  // A first pass, in which nothing shows, counts what there is to share.
  const Window shut(Stretch{});
  Reading survey = {share, shut, shut, shut};
  ElementMesh nothing = slice;
  read_zones(root, base, survey, nothing);
  // More cells than points mean tetrahedra or the like, which files seldom list in compact runs. To
  // sort them out costs two ranks more time than they gain, so a small mesh is left to one.
  const GlobalId cells = survey.cells.passed();
  const bool gains_nothing =
      share.ranks == 2 && cells > survey.points.passed() && cells <= most_cells_read_whole;
  if (survey.needs_whole || gains_nothing) return std::nullopt;

  const auto own = [&](const Window& all) { return Window(share_of(all.passed(), share)); };
  Reading reading = {share, own(survey.points), own(survey.cells), own(survey.faces)};
  read_groups(base, read_zones(root, base, reading, slice), share, slice);
  return slice;
}

}  // namespace taiflow
