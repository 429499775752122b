#include "mesh/cgns/zone.hpp"

#include <fmt/format.h>

#include "mesh/elements/storage.hpp"

namespace taiflow {

void PointSet::for_each_tuple(int width, Share share,
                              const std::function<void(const GlobalId*)>& visit) const {
  constexpr GlobalId at_a_time = 1 << 14;
  const Stretch own = share_of(numbers.size() / width, share);
  std::vector<GlobalId> run;
  for (GlobalId first = own.first; first < own.end; first += at_a_time) {
    run.resize(std::min(at_a_time, own.end - first) * width);
    numbers.read(static_cast<Index>(first * width), count_of(run), run.data());
    for (std::size_t k = 0; k < run.size(); k += width) visit(&run[k]);
  }
}

void ZonePoints::refuse(GlobalId number, const CgnsNode& source) const {
  source.refuse(fmt::format("refers to point {}, but its zone has points 1 to {}", number, count));
}

ZonePoints read_points(const CgnsNode& zone, double count, Reading& reading, ElementMesh& mesh) {
  const CgnsNode grid =
      zone.find("GridCoordinates_t", "GridCoordinates").value_or(zone.child("GridCoordinates_t"));
  std::vector<std::pair<int, CgnsNode>> arrays;
  for (int axis = 0; axis < 3; ++axis) {
    const auto array = grid.find("DataArray_t", std::string("Coordinate") + "XYZ"[axis]);
    if (!array) continue;
    if (array->size_in_memory(1.0 / reading.share.ranks) != count) {
      array->refuse(fmt::format("has {} values, but its zone has {} points", array->size(), count),
                    "export the mesh again, without rind layers");
    }
    arrays.emplace_back(axis, *array);
  }
  if (count_of(arrays) < mesh.dimension) {
    grid.refuse("lacks CoordinateX, CoordinateY or CoordinateZ",
                "export the mesh in Cartesian coordinates");
  }
  const GlobalId first = reading.points.passed();
  require_countable(static_cast<double>(first) + count);

  const Stretch own = reading.points.pass(static_cast<GlobalId>(count));
  Point* out = extend(mesh.points, own.count());
  std::vector<double> values = large_vector<double>(own.count());
  for (const auto& [axis, array] : arrays) {
    array.read(static_cast<Index>(own.first), own.count(), values.data());
    for (Index k = 0; k < own.count(); ++k) out[k][axis] = values[k];
  }
  return {
      static_cast<Index>(first), static_cast<Index>(count), {first + own.first, first + own.end}};
}

}  // namespace taiflow
