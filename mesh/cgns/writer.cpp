#include "mesh/cgns/writer.hpp"

#include <cgnslib.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "manycore/spare_memory.hpp"
#include "mesh/cgns/length_units.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/faces/face_key.hpp"

namespace taiflow {
namespace {

/// Makes names for the children of one node: all different, of at most 32 bytes, and with nothing
/// in them that a path or the padding of names would swallow.
class ChildNames {
 public:
  explicit ChildNames(std::set<std::string> taken = {}) : taken_(std::move(taken)) {}

  std::string add(std::string wanted) {
    std::replace(wanted.begin(), wanted.end(), '/', '_');
    if (wanted.empty() || wanted[0] == '.' || wanted[0] == ' ') wanted.insert(0, "_");
    for (int copy = 1;; ++copy) {
      const std::string suffix = copy == 1 ? "" : fmt::format("_{}", copy);
      std::size_t length = std::min(wanted.size(), 32 - suffix.size());
      const auto continues_a_letter = [](char byte) { return (byte & 0xc0) == 0x80; };
      while (length > 1 && (continues_a_letter(wanted[length]) || wanted[length - 1] == ' ')) {
        --length;
      }
      std::string name = wanted.substr(0, length) + suffix;
      if (taken_.insert(name).second) return name;
    }
  }

 private:
  std::set<std::string> taken_;
};

/// The contents of an Elements_t node.
struct SectionData {
  std::vector<cgsize_t> entries;
  std::vector<cgsize_t> offsets = {0};  ///< Only for elements that vary in length.

  void add_corners(Corners corners) {
    for (const Index corner : corners) entries.push_back(corner + 1);
  }
  void end_row() { offsets.push_back(count_of(entries)); }
};

class Writer {
 public:
  Writer(const ElementMesh& mesh, std::string path)
      : mesh_(mesh),
        path_(std::move(path)),
        draft_(fmt::format("{}.{}.part", path_, getpid())),
        has_polyhedra_(std::count(mesh.cells.shapes.begin(), mesh.cells.shapes.end(),
                                  Shape::polyhedron) > 0) {}
  ~Writer() {
    if (file_ != 0) cg_close(file_);
    std::remove(draft_.c_str());
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  std::vector<std::string> write() {
    open();
    write_base();
    const std::array<cgsize_t, 3> sizes = {count_of(mesh_.points), mesh_.cells.size(), 0};
    check(cg_zone_write(file_, base_, "Zone", sizes.data(), Unstructured, &zone_));
    write_points();
    if (!has_polyhedra_) write_by_shape("cells", mesh_.cells);
    for (const FaceGroup& group : mesh_.groups) write_boundary(group);
    if (has_polyhedra_) write_polyhedra();
    check(cg_close(std::exchange(file_, 0)));
    if (std::rename(draft_.c_str(), path_.c_str()) != 0) refuse(std::strerror(errno));
    return notes_;
  }

 private:
  [[noreturn]] void refuse(const char* cause) const {
    throw InputError(fmt::format(
        "cannot write {} ({}); name a file in a folder that exists, can be written to and has room",
        path_, cause));
  }
  void check(int status) const {
    if (status != CG_OK) refuse(cg_get_error());
  }

  void open() {
    struct stat old{};
    if (stat(path_.c_str(), &old) == 0 && !S_ISREG(old.st_mode)) refuse("not a plain file");
    // The library's own message does not say why a file cannot be made.
    if (!std::ofstream(draft_)) refuse(std::strerror(errno));
    require_spare_memory();
    check(cg_set_file_type(CG_FILE_HDF5));
    check(cg_open(draft_.c_str(), CG_MODE_WRITE, &file_));
  }

  std::string name_among(ChildNames& names, const char* kind, const std::string& wanted) {
    std::string name = names.add(wanted);
    if (name != wanted) {
      notes_.push_back(fmt::format(
          "CGNS cannot hold the name of the {} '{}'; it is written as '{}'.", kind, wanted, name));
    }
    return name;
  }

  void write_base() {
    check(cg_base_write(file_, "Base", mesh_.dimension, mesh_.dimension, &base_));
    check(cg_goto(file_, base_, "end"));
    check(cg_dataclass_write(mesh_.stated_scale ? Dimensional : NormalizedByUnknownDimensional));
    for (const CgnsLengthUnit& unit : cgns_length_units) {
      if (unit.metres != mesh_.stated_scale) continue;
      check(cg_units_write(Kilogram, unit.code, Second, Kelvin, Radian));
    }
    ChildNames names({"Zone", "DataClass", "DimensionalUnits"});
    for (const FaceGroup& group : mesh_.groups) {
      if (group.family.empty() || families_.count(group.family) > 0) continue;
      families_[group.family] = name_among(names, "family", group.family);
      check(cg_family_write(file_, base_, families_[group.family].c_str(), &node_));
    }
  }

  void write_points() {
    std::vector<double> values = large_vector<double>(mesh_.points.size());
    require_spare_memory();
    for (int axis = 0; axis < mesh_.dimension; ++axis) {
      std::transform(mesh_.points.begin(), mesh_.points.end(), values.begin(),
                     [&](const Point& point) { return point[axis]; });
      const std::string name = std::string("Coordinate") + "XYZ"[axis];
      check(cg_coord_write(file_, base_, zone_, RealDouble, name.c_str(), values.data(), &node_));
    }
  }

  void write_section(const std::string& wanted_name, Shape shape, const SectionData& data) {
    // In the order of Shape.
    constexpr std::array<ElementType_t, shape_facts.size()> types = {
        BAR_2, TRI_3, QUAD_4, NGON_n, TETRA_4, PYRA_5, PENTA_6, HEXA_8, NFACE_n};
    const ElementType_t type = types[static_cast<std::size_t>(shape)];
    const int corners = facts_of(shape).corners;
    const cgsize_t first = written_ + 1;
    written_ += corners > 0 ? count_of(data.entries) / corners : count_of(data.offsets) - 1;
    if (written_ < first) return;
    const std::string name = section_names_.add(wanted_name);
    require_spare_memory();
    check(corners > 0
              ? cg_section_write(file_, base_, zone_, name.c_str(), type, first, written_, 0,
                                 data.entries.data(), &node_)
              : cg_poly_section_write(file_, base_, zone_, name.c_str(), type, first, written_, 0,
                                      data.entries.data(), data.offsets.data(), &node_));
  }

  void write_by_shape(const std::string& name, const ElementList& elements) {
    std::map<Shape, SectionData> sections;
    for (Index k = 0; k < elements.size(); ++k) {
      const Shape shape = has_polyhedra_ ? Shape::polygon : elements.shapes[k];
      SectionData& section = sections[shape];
      reserve_large(section.entries, elements.corners.size());
      section.add_corners(elements[k].corners());
      if (shape == Shape::polygon) section.end_row();
    }
    for (const auto& [shape, section] : sections) {
      write_section(sections.size() == 1 ? name : name + "_" + facts_of(shape).plural, shape,
                    section);
    }
  }

  void write_boundary(const FaceGroup& group) {
    const std::string name = name_among(boundary_names_, "boundary", group.name);
    const std::array<cgsize_t, 2> range = {written_ + 1, written_ + group.faces.size()};
    write_by_shape(name, group.faces);
    int number = 0;
    check(cg_boco_write(file_, base_, zone_, name.c_str(), BCGeneral, PointRange, 2, range.data(),
                        &number));
    check(cg_boco_gridlocation_write(file_, base_, zone_, number,
                                     mesh_.dimension == 2 ? EdgeCenter : FaceCenter));
    if (group.family.empty()) return;
    check(cg_goto(file_, base_, "Zone_t", zone_, "ZoneBC_t", 1, "BC_t", number, "end"));
    check(cg_famname_write(families_[group.family].c_str()));
  }

  /// The boundary faces are written already. A face looks out of the first cell that has it.
  void write_polyhedra() {
    std::map<FaceKey, cgsize_t> awaited;
    cgsize_t faces = 0;
    for (const FaceGroup& group : mesh_.groups) {
      for (Index k = 0; k < group.faces.size(); ++k) {
        awaited[key_of(group.faces[k].corners())] = ++faces;
      }
    }
    SectionData interior;
    SectionData cells;
    for (Index cell = 0; cell < mesh_.cells.size(); ++cell) {
      for_each_face(mesh_.cells[cell], [&](Corners face) {
        const auto [entry, is_new] = awaited.emplace(key_of(face), -(faces + 1));
        cells.entries.push_back(is_new ? ++faces : entry->second);
        if (!is_new) return static_cast<void>(awaited.erase(entry));
        interior.add_corners(face);
        interior.end_row();
      });
      cells.end_row();
    }
    write_section("interior_faces", Shape::polygon, interior);
    write_section("cells", Shape::polyhedron, cells);
  }

  const ElementMesh& mesh_;
  std::string path_;
  std::string draft_;
  bool has_polyhedra_;
  int file_ = 0;
  int base_ = 0;
  int zone_ = 0;
  int node_ = 0;  ///< Takes the numbers that nothing needs.
  cgsize_t written_ = 0;
  ChildNames section_names_{{"ZoneType", "GridCoordinates", "ZoneBC"}};
  ChildNames boundary_names_;
  std::map<std::string, std::string> families_;  ///< What each is called in the file.
  std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> write_cgns(const ElementMesh& mesh, const std::string& path) {
  return Writer(mesh, path).write();
}

}  // namespace taiflow
