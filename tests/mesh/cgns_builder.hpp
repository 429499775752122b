#pragma once

#include <cgns_io.h>
#include <cgnslib.h>

#include <array>
#include <string>
#include <vector>

#include "tests/mesh/checks.hpp"

namespace taiflow {

using Numbers = std::vector<cgsize_t>;

/// Writes test files with the CGNS mid-level library, which shares no code with our reader.
class CgnsBuilder {
 public:
  explicit CgnsBuilder(int container, int dimension = 3) : dimension_(dimension) {
    ok(cg_set_file_type(container));
    ok(cg_open(scratch_.path().c_str(), CG_MODE_WRITE, &file_));
    ok(cg_base_write(file_, "Base", dimension, 3, &base_));
  }

  /// `sizes` gives the points along each axis of a structured zone, and is otherwise empty.
  void zone(const char* name, const std::vector<Point>& points, Numbers sizes = {},
            DataType_t precision = RealDouble) {
    const ZoneType_t type = sizes.empty() ? Unstructured : Structured;
    for (int axis = 0; type == Structured && axis < dimension_; ++axis)
      sizes.push_back(sizes[axis] - 1);
    if (sizes.empty()) sizes = {count_of(points), 1};
    sizes.resize(9);
    ok(cg_zone_write(file_, base_, name, sizes.data(), type, &zone_));
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> values(points.size());
      for (Index k = 0; k < count_of(points); ++k) values[k] = points[k][axis];
      const std::vector<float> rounded(values.begin(), values.end());
      const std::string title = std::string("Coordinate") + "XYZ"[axis];
      ok(cg_coord_write(
          file_, base_, zone_, precision, title.c_str(),
          precision == RealSingle ? static_cast<const void*>(rounded.data()) : values.data(),
          &last_));
    }
  }

  void section(const char* name, ElementType_t type, cgsize_t first,
               const std::vector<Numbers>& rows) {
    Numbers entries;
    Numbers offsets = {0};
    for (const Numbers& row : rows) {
      entries.insert(entries.end(), row.begin(), row.end());
      offsets.push_back(count_of(entries));
    }
    const cgsize_t last = first + count_of(rows) - 1;
    ok(type == MIXED || type == NGON_n || type == NFACE_n
           ? cg_poly_section_write(file_, base_, zone_, name, type, first, last, 0, entries.data(),
                                   offsets.data(), &last_)
           : cg_section_write(file_, base_, zone_, name, type, first, last, 0, entries.data(),
                              &last_));
  }

  void parents(const Numbers& values) const {
    ok(cg_parent_data_write(file_, base_, zone_, last_, values.data()));
  }

  void boundary(const char* name, PointSetType_t kind, GridLocation_t location,
                const Numbers& numbers, const char* family = nullptr) {
    int width = 1;
    ok(cg_index_dim(file_, base_, zone_, &width));
    ok(cg_boco_write(file_, base_, zone_, name, BCWall, kind, count_of(numbers) / width,
                     numbers.data(), &last_));
    ok(cg_boco_gridlocation_write(file_, base_, zone_, last_, location));
    ok(cg_goto(file_, base_, "Zone_t", zone_, "ZoneBC_t", 1, "BC_t", last_, "end"));
    if (family != nullptr) ok(cg_famname_write(family));
  }

  void connection(const char* name, GridConnectivityType_t type, const Numbers& points,
                  bool is_periodic) {
    ok(cg_conn_write_short(file_, base_, zone_, name, Vertex, type, PointList, count_of(points),
                           points.data(), "Zone", &last_));
    const std::array<float, 3> zero{};
    if (is_periodic) {
      ok(cg_conn_periodic_write(file_, base_, zone_, last_, zero.data(), zero.data(), zero.data()));
    }
  }

  /// Joins a range of a structured zone to the same range shifted by `step` along i.
  void periodic_range(const char* name, const Numbers& range, cgsize_t step) {
    Numbers donor = range;
    donor[0] += step;
    donor[dimension_] += step;
    const std::array<int, 3> transform = {1, 2, 3};
    ok(cg_1to1_write(file_, base_, zone_, name, "Zone", range.data(), donor.data(),
                     transform.data(), &last_));
    const std::array<float, 3> zero{};
    const std::array<float, 3> shift = {static_cast<float>(step), 0, 0};
    ok(cg_1to1_periodic_write(file_, base_, zone_, last_, zero.data(), zero.data(), shift.data()));
  }

  void family_within(const char* name, const char* wider) {
    ok(cg_family_write(file_, base_, name, &last_));
    ok(cg_family_name_write(file_, base_, last_, wider, wider));
  }

  void length_unit(LengthUnits_t unit, bool of_zone = false) const {
    ok(of_zone ? cg_goto(file_, base_, "Zone_t", zone_, "end") : cg_goto(file_, base_, "end"));
    ok(cg_units_write(Kilogram, unit, Second, Kelvin, Radian));
  }

  /// Ends the writing. Only the functions below may follow.
  const ScratchFile& close() {
    if (file_ != 0) ok(cg_close(std::exchange(file_, 0)));
    return scratch_;
  }

  /// Gives a node other values, or removes it if there are none.
  template <class T>
  void replace(const std::string& path, const char* type, const std::vector<T>& values) {
    int file = 0;
    double root = 0;
    double parent = 0;
    double node = 0;
    const std::size_t slash = path.rfind('/');
    ok(cgio_open_file(close().path().c_str(), CGIO_MODE_MODIFY, CGIO_FILE_NONE, &file));
    ok(cgio_get_root_id(file, &root));
    ok(cgio_get_node_id(file, root, ("/Base/" + path.substr(0, slash)).c_str(), &parent));
    ok(cgio_get_node_id(file, parent, path.substr(slash + 1).c_str(), &node));
    const cgsize_t count = count_of(values);
    if (values.empty()) {
      ok(cgio_delete_node(file, parent, node));
    } else {
      ok(cgio_set_dimensions(file, node, type, 1, &count));
      ok(cgio_write_all_data(file, node, values.data()));
    }
    ok(cgio_close_file(file));
  }
  void remove(const std::string& path) { replace(path, "", Numbers{}); }

  LoadedMesh load(double scale = 1) { return close().load(scale); }
  std::string message() {
    return refusal([&] { load(); });
  }

 private:
  static void ok(int status) {
    INFO(cg_get_error());
    REQUIRE(status == 0);
  }

  ScratchFile scratch_;
  int dimension_;
  int file_ = 0;
  int base_ = 0;
  int zone_ = 0;
  int last_ = 0;
};

}  // namespace taiflow
