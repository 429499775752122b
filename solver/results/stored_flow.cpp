#include "solver/results/stored_flow.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "linalg/formats/entries.hpp"
#include "mesh/geometry/box.hpp"
#include "solver/results/folder.hpp"
#include "solver/results/hdf5_reader.hpp"
#include "solver/results/slab_route.hpp"
#include "solver/results/topology.hpp"

namespace taiflow {
namespace {

std::string data_file_at(const std::string& path, const Communicator& ranks) {
  std::string file = path;
  on_root(ranks, [&] {
    const std::size_t dot = std::min(path.rfind('.'), path.size());
    if (exists(path + "/.")) {
      file = path + "/" + solution_data_file;
    } else if (path.substr(dot) == ".xdmf") {
      file = path.substr(0, dot) + ".h5";
    }
  });
  ranks.broadcast(file);
  return file;
}

struct CornerLists {
  std::vector<Index> corners;
  std::vector<Index> ends;  ///< By cell.
};

/// The cells that begin in this rank's even share of the topology. Only the rank before can tell
/// where the first of them does.
CornerLists read_corners(const Hdf5Reader& file, const Communicator& ranks) {
  constexpr GlobalId longest_cell = 1 << 16;
  const StoredArray array = file.shape_of("/volume/topology");
  const GlobalId first = first_even_row(array.rows, ranks.rank(), ranks.size());
  const GlobalId end = first_even_row(array.rows, ranks.rank() + 1, ranks.size());
  const std::vector<std::int32_t> topology =
      file.rows<std::int32_t>(array.path, first, std::min(end + longest_cell, array.rows) - first);

  std::vector<GlobalId> next{0};
  if (!ranks.is_root()) ranks.receive(next, ranks.rank() - 1);
  CornerLists cells;
  bool is_sound = true;
  while (is_sound && next[0] < end) {
    const Index length = read_mixed_cell(topology.data() + (next[0] - first),
                                         topology.data() + topology.size(), cells.corners);
    cells.ends.push_back(count_of(cells.corners));
    is_sound = length > 0;
    next[0] = is_sound ? next[0] + length : array.rows;
  }
  if (ranks.rank() + 1 < ranks.size()) ranks.send(next, ranks.rank() + 1);
  file.require(is_sound, "its topology makes no sense");
  return cells;
}

std::vector<CellSpot> read_spots(const Hdf5Reader& file, const Communicator& ranks) {
  const CornerLists cells = read_corners(file, ranks);
  const StoredArray points = file.shape_of("/volume/points");
  const auto is_point = [&](Index corner) { return corner >= 0 && corner < points.rows; };
  file.require(
      points.columns == 3 && std::all_of(cells.corners.begin(), cells.corners.end(), is_point),
      "its cells do not fit its points");

  const GlobalId first = first_even_row(points.rows, ranks.rank(), ranks.size());
  const auto count =
      static_cast<Index>(first_even_row(points.rows, ranks.rank() + 1, ranks.size()) - first);
  const std::vector<double> xyz = file.rows<double>(points.path, first, count);
  const FetchedPoints fetched(cells.corners, xyz.data(), count, ranks);

  std::vector<CellSpot> spots;
  spots.reserve(cells.ends.size());
  Index begin = 0;
  for (const Index end : cells.ends) {
    Box box;
    CellSpot spot;
    for (Index i = begin; i < end; ++i) {
      const Point corner = fetched[cells.corners[i]];
      box.include(corner);
      spot.centre += corner;
    }
    spot.centre = spot.centre / (end - begin);
    for (int axis = 0; axis < 3; ++axis) {
      spot.reach[axis] =
          std::max(box.high[axis] - spot.centre[axis], spot.centre[axis] - box.low[axis]);
    }
    spots.push_back(spot);
    begin = end;
  }
  file.require(std::all_of(xyz.begin(), xyz.end(), [](double x) { return std::isfinite(x); }),
               "its points are not all finite");
  return spots;
}

}  // namespace

FlowState read_solved_fields(const Hdf5Reader& file, GlobalId cells,
                             const std::vector<std::string>& scalar_names,
                             const Communicator& ranks) {
  FlowState state;
  const GlobalId total = ranks.sum(cells);
  std::vector<std::pair<std::string, int>> wanted{{"velocity", 3}, {"pressure", 1}};
  for (const std::string& name : scalar_names) {
    if (file.has("/volume/" + name)) wanted.emplace_back(name, 1);
  }
  for (const auto& [name, width] : wanted) {
    const StoredArray array = file.shape_of("/volume/" + name);
    file.require(total > 0 && array.rows == total && array.columns == width,
                 array.path + " does not fit its cells");
    std::vector<double> values = file.rows<double>(array.path, ranks.sum_before(cells), cells);
    file.require(
        std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); }),
        array.path + " is not all finite");
    state.fields[name] = {width, std::move(values)};
  }
  const double density = file.number("/volume/pressure", "density");
  for (double& pressure : state.fields["pressure"].values) pressure /= density;
  return state;
}

StoredFlow read_solution(const std::string& path, const std::vector<std::string>& scalar_names,
                         const Communicator& ranks) {
  const Hdf5Reader file(data_file_at(path, ranks), solution_kind, ranks);
  StoredFlow flow{read_spots(file, ranks), {}};
  flow.state = read_solved_fields(file, count_of(flow.spots), scalar_names, ranks);
  return flow;
}

}  // namespace taiflow
