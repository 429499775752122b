#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "mesh/cgns/zone.hpp"
#include "mesh/elements/lattice.hpp"
#include "mesh/elements/storage.hpp"

namespace taiflow {
namespace {

/// The indices from `low` to `high`, counted from 0 and with both included.
struct Range {
  LatticeIndex low{};
  LatticeIndex high{};
};

class StructuredZone : public Zone {
 public:
  StructuredZone(const Lattice& lattice, Stretch held)
      : lattice_(lattice), dimension_(lattice.dimension()), held_(held) {}

  /// Of a range, a slice takes the faces that start at its own points. Of a list, it reads a share.
  void select(const PointSet& set, Share share, FaceGroup& group) const override {
    if (set.is_range) {
      const std::vector<GlobalId> ends = set.numbers.values<GlobalId>();
      if (count_of(ends) < 2 * dimension_) set.owner.refuse("has too short a range");
      return add_faces(set, index_of(ends.data(), set), index_of(&ends[dimension_], set), held_,
                       group);
    }
    const Stretch all = {lattice_.first, lattice_.first + volume_of(lattice_.points)};
    set.for_each_tuple(dimension_, share, [&](const GlobalId* tuple) {
      const LatticeIndex at = index_of(tuple, set);
      set.location == "Vertex" ? group.points.push_back(lattice_.point(at))
                               : add_faces(set, at, at, all, group);
    });
  }

 private:
  LatticeIndex index_of(const GlobalId* tuple, const PointSet& set) const {
    LatticeIndex at{};
    for (int axis = 0; axis < dimension_; ++axis) {
      const GlobalId number = tuple[axis];
      if (number < 1 || number > lattice_.points[axis]) {
        set.owner.refuse(fmt::format("has the index {}, but its zone has 1 to {} in that direction",
                                     number, lattice_.points[axis]));
      }
      at[axis] = static_cast<Index>(number - 1);
    }
    return at;
  }

  /// The axes across which a range of faces or cells could lie on the outside of the block. A
  /// range is always flat along an axis with one cell, so that axis counts only if no other does.
  std::vector<int> possible_normals(const Range& range, bool of_cells) const {
    std::vector<int> likely;
    std::vector<int> thin;
    for (int axis = 0; axis < dimension_; ++axis) {
      const Index at = range.low[axis];
      const Index cells = lattice_.cells()[axis];
      if (at != range.high[axis]) continue;
      if (at == cells) return {axis};
      if (at == 0 || (of_cells && at == cells - 1)) (cells == 1 ? thin : likely).push_back(axis);
    }
    return likely.empty() ? thin : likely;
  }

  /// The points round a range of faces or cells; none if it is not on the outside of the block.
  Range points_round(const PointSet& set, Range range) const {
    const bool of_cells = set.location == "CellCenter";
    const auto named_axis = std::string("IJK").find(set.location[0]);
    const std::vector<int> normals = named_axis != std::string::npos
                                         ? std::vector<int>{static_cast<int>(named_axis)}
                                         : possible_normals(range, of_cells);
    if (normals.empty()) return {};
    if (normals.size() > 1) {
      set.owner.refuse("could mean more than one side of its block",
                       "export boundary conditions at vertices");
    }
    for (int axis = 0; axis < dimension_; ++axis) {
      if (axis != normals[0]) {
        range.high[axis] = std::min(range.high[axis] + 1, lattice_.cells()[axis]);
      } else if (of_cells && range.low[axis] > 0) {
        range.low[axis] = range.high[axis] = lattice_.cells()[axis];
      }
    }
    return range;
  }

  void add_faces(const PointSet& set, const LatticeIndex& a, const LatticeIndex& b, Stretch starts,
                 FaceGroup& group) const {
    Range range;
    for (int axis = 0; axis < 3; ++axis) {
      std::tie(range.low[axis], range.high[axis]) = std::minmax(a[axis], b[axis]);
    }
    if (set.location != "Vertex") range = points_round(set, range);

    std::vector<Index> steps;  // From a point to the next, along each axis that the range spans.
    LatticeIndex end = range.high;
    for (int axis = 0; axis < 3; ++axis) {
      LatticeIndex unit{};
      unit[axis] = 1;
      if (range.low[axis] == range.high[axis]) {
        ++end[axis];
      } else {
        steps.push_back(lattice_.point(unit) - lattice_.first);
      }
    }
    if (count_of(steps) != dimension_ - 1) return;
    for_each_index(range.low, end, [&](const LatticeIndex& at) {
      const Index p = lattice_.point(at);
      if (!starts.holds(p)) return;
      const std::array<Index, 4> face = {p, p + steps[0], p + steps[0] + steps.back(),
                                         p + steps.back()};
      group.faces.add(dimension_ == 2 ? Shape::line : Shape::quadrilateral, face.data());
    });
  }

  Lattice lattice_;
  int dimension_;
  Stretch held_;
};

}  // namespace

std::unique_ptr<Zone> read_structured_zone(const CgnsNode& zone, Reading& reading,
                                           ElementMesh& mesh) {
  const std::vector<Index> sizes = zone.values<Index>(3 * mesh.dimension);
  Lattice lattice;
  double point_count = 1;
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    if (sizes[axis] < 2) {
      zone.refuse(
          fmt::format("has only one plane of points along {}, and so no cells", "ijk"[axis]),
          "export a grid with a thickness, or write it as a 2D base");
    }
    lattice.points[axis] = sizes[axis];
    point_count *= sizes[axis];
  }
  require_room_for_cells(static_cast<double>(mesh.cells.corners.size()) +
                         point_count * (1 << mesh.dimension) / reading.share.ranks);
  const ZonePoints points = read_points(zone, point_count, reading, mesh);
  lattice.first = points.first;

  const Shape shape = mesh.dimension == 2 ? Shape::quadrilateral : Shape::hexahedron;
  const Stretch own = reading.cells.pass(volume_of(lattice.cells()));
  Index* out = mesh.cells.add_many(shape, own.count());
  for_each_index_in(lattice.cells(), own, [&](const LatticeIndex& cell) {
    out = std::copy_n(lattice.corners(cell).begin(), facts_of(shape).corners, out);
  });
  return std::make_unique<StructuredZone>(lattice, points.held);
}

}  // namespace taiflow
