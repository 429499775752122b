#include "solver/results/topology.hpp"

#include <algorithm>
#include <array>

#include "manycore/ranks/slabs.hpp"
#include "mesh/elements/element_list.hpp"
#include "mesh/elements/index_set.hpp"

namespace taiflow {
namespace {

/// In the order of Shape.
constexpr std::array<std::int32_t, shape_facts.size()> xdmf_codes{2, 4, 5, 3, 6, 7, 8, 9, 16};

template <class Visit>
void for_each_face_corner(ElementSlab& faces, Visit visit) {
  Index* start = faces.corners.data();
  for (const Shape shape : faces.shapes) {
    Index* end = start + (Element{shape, start}.end() - start);
    std::for_each(shape == Shape::polygon ? start + 1 : start, end, visit);
    start = end;
  }
}

struct PointRequest {
  Index point;
  int sender;
};

}  // namespace

std::vector<std::int32_t> mixed_topology(const ElementSlab& elements) {
  std::vector<std::int32_t> topology;
  topology.reserve(elements.corners.size() + 2 * elements.shapes.size());
  const Index* start = elements.corners.data();
  for (const Shape shape : elements.shapes) {
    const Index* end = Element{shape, start}.end();
    topology.push_back(xdmf_codes[static_cast<std::size_t>(shape)]);
    if (shape == Shape::line) topology.push_back(2);
    if (shape == Shape::prism) {
      // VTK up to 9.5 winds a wedge the other way round from CGNS.
      for (const int corner : {0, 2, 1, 3, 5, 4}) topology.push_back(start[corner]);
    } else {
      topology.insert(topology.end(), start, end);
    }
    start = end;
  }
  return topology;
}

Index read_mixed_cell(const std::int32_t* start, const std::int32_t* end,
                      std::vector<Index>& corners) {
  const std::int32_t* next = start;
  const auto take = [&] { return next < end ? *next++ : 0; };
  const auto* code = std::find(xdmf_codes.begin() + 1, xdmf_codes.end(), take());
  if (code == xdmf_codes.end()) return 0;
  const auto shape = static_cast<Shape>(code - xdmf_codes.begin());
  const Index lists = shape == Shape::polyhedron ? take() : 1;
  for (Index list = 0; list < lists; ++list) {
    const Index count = facts_of(shape).corners > 0 ? facts_of(shape).corners : take();
    if (count <= 0 || count > end - next) return 0;
    corners.insert(corners.end(), next, next + count);
    next += count;
  }
  return lists > 0 ? static_cast<Index>(next - start) : 0;
}

DrawnSurface surface_of(const ElementSlab& faces, const Drawing& drawing,
                        const Communicator& ranks) {
  DrawnSurface surface{{}, faces};
  std::vector<Index> corners;
  corners.reserve(faces.corners.size());
  for_each_face_corner(surface.faces, [&](Index point) { corners.push_back(point); });
  const IndexSet used(corners);

  const SlabHolders holders(ranks, count_of(drawing.points));
  RankMailbag<PointRequest> asking(ranks);
  for (const Index point : used.members())
    asking.add(holders.rank_of(point), {point, ranks.rank()});
  const std::vector<PointRequest> requests = asking.exchange();

  std::vector<Index> asked(requests.size());
  std::transform(requests.begin(), requests.end(), asked.begin(),
                 [](const PointRequest& request) { return request.point; });
  const IndexSet kept(asked);
  for (const Index point : kept.members()) {
    surface.points.push_back(drawing.points[point - drawing.first_point]);
  }

  const auto first = static_cast<Index>(ranks.sum_before(count_of(kept.members())));
  RankMailbag<Index> answering(ranks);
  for (const PointRequest& request : requests) {
    answering.add(request.sender, first + kept.place_of(request.point));
  }
  const std::vector<Index> new_places = answering.exchange();
  for_each_face_corner(surface.faces,
                       [&](Index& point) { point = new_places[used.place_of(point)]; });
  return surface;
}

}  // namespace taiflow
