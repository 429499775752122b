#include "solver/results/duct_inlets.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "manycore/ranks/slabs.hpp"
#include "mesh/elements/element_list.hpp"
#include "mesh/geometry/box.hpp"
#include "solver/case/rank_sums.hpp"
#include "solver/results/observer.hpp"
#include "solver/results/slab_route.hpp"

namespace taiflow {
namespace {

/// An edge of a boundary face, by the global indices of its points. In 2D it is a single point.
struct PatchEdge {
  Index low;
  Index high;
  Index patch;
};

bool has_lower_points(const PatchEdge& a, const PatchEdge& b) {
  return a.low != b.low ? a.low < b.low : a.high < b.high;
}

/// Sends each edge of the selected patches to the rank that owns its lower point.
template <class IsSelected>
std::vector<PatchEdge> distribute_edges(const LoadedMesh& loaded, IsSelected is_selected) {
  const Drawing& drawing = loaded.drawing;
  const SlabHolders owners(loaded.mesh.ranks(), count_of(drawing.points));
  RankMailbag<PatchEdge> edges(loaded.mesh.ranks());
  for (Index patch = 0; patch < count_of(drawing.patches); ++patch) {
    if (!is_selected(patch)) continue;
    const Index* entries = drawing.patches[patch].corners.data();
    for (const Shape shape : drawing.patches[patch].shapes) {
      const Corners face = Element{shape, entries}.corners();
      for (Index k = 0; k < face.size(); ++k) {
        const Index start = face[k], end = shape == Shape::line ? start : face.after(k);
        const Index low = std::min(start, end);
        edges.add(owners.rank_of(low), {low, std::max(start, end), patch});
      }
      entries = face.end();
    }
  }
  return edges.exchange();
}

/// Sums over one inlet patch, or over several.
struct InletSums {
  double area = 0;
  double speed_integral = 0;
  double wetted_perimeter = 0;
  double outlet_edge_count = 0;
};

/// Measures the rims of the inlet patches. Every member is collective.
class InletRims {
 public:
  InletRims(const LoadedMesh& loaded, const std::vector<BoundaryKind>& kinds)
      : loaded_(loaded),
        kinds_(kinds),
        edges_(distribute_edges(loaded, [&](Index patch) { return is_inlet(kinds[patch]); })),
        points_(fetch_edge_points()) {
    std::stable_sort(edges_.begin(), edges_.end(), has_lower_points);
  }

  /// By patch, the lowest index among the inlet patches that it is connected to.
  std::vector<Index> find_groups() const {
    std::set<std::pair<Index, Index>> pairs;
    for (std::size_t k = 1; k < edges_.size(); ++k) {
      if (!has_lower_points(edges_[k - 1], edges_[k]))
        pairs.emplace(edges_[k - 1].patch, edges_[k].patch);
    }
    std::vector<Link> links;
    for (const auto& pair : pairs) {
      if (pair.first != pair.second) links.push_back({pair.first, pair.second});
    }
    std::vector<Index> groups(kinds_.size());
    std::iota(groups.begin(), groups.end(), 0);
    for (const Link& link : loaded_.mesh.ranks().all_gather(links)) {
      const Index first = groups[link.first], second = groups[link.second];
      std::replace(groups.begin(), groups.end(), std::max(first, second), std::min(first, second));
    }
    return groups;
  }

  /// Adds this rank's edges to `sums`, which is indexed by the values of `groups`.
  void add_rims(const std::vector<Index>& groups, std::vector<InletSums>& sums) const {
    const auto is_wall_or_outlet = [&](Index patch) {
      const BoundaryKind kind = kinds_[patch];
      return kind == BoundaryKind::wall || (is_opening_kind(kind) && !is_inlet(kind));
    };
    const Drawing& drawing = loaded_.drawing;
    std::vector<bool> starts_inlet_edge(drawing.points.size());
    for (const PatchEdge& edge : edges_) starts_inlet_edge[edge.low - drawing.first_point] = true;
    for (const PatchEdge& edge : distribute_edges(loaded_, is_wall_or_outlet)) {
      if (!starts_inlet_edge[edge.low - drawing.first_point]) continue;
      const auto match = std::lower_bound(edges_.begin(), edges_.end(), edge, has_lower_points);
      if (match == edges_.end() || has_lower_points(edge, *match)) continue;
      InletSums& group = sums[groups[match->patch]];
      if (kinds_[edge.patch] != BoundaryKind::wall) {
        ++group.outlet_edge_count;
      } else {
        group.wetted_perimeter +=
            loaded_.mesh.dimension == 2 ? 1 : norm(points_[edge.high] - points_[edge.low]);
      }
    }
  }

  /// The diagonal of the bounding box of one group of patches.
  double measure_extent(const std::vector<Index>& groups, Index group) const {
    Box box;
    for (const PatchEdge& edge : edges_) {
      if (groups[edge.patch] != group) continue;
      box.include(points_[edge.low]);
      box.include(points_[edge.high]);
    }
    box = box.over(loaded_.mesh.ranks());
    return norm(box.high - box.low);
  }

 private:
  FetchedPoints fetch_edge_points() const {
    std::vector<Index> indices;
    for (const PatchEdge& edge : edges_) indices.insert(indices.end(), {edge.low, edge.high});
    const std::vector<Point>& points = loaded_.drawing.points;
    return {indices, reinterpret_cast<const double*>(points.data()), count_of(points),
            loaded_.mesh.ranks()};
  }

  const LoadedMesh& loaded_;
  const std::vector<BoundaryKind>& kinds_;
  std::vector<PatchEdge> edges_;  ///< Of inlet faces, sorted.
  FetchedPoints points_;
};

}  // namespace

std::vector<DuctInlet> find_duct_inlets(const LoadedMesh& loaded, const FlowProblem& problem) {
  // Half of a plane channel has the largest ratio of any duct, which is 4. A sting through the
  // inlet of a wind tunnel gives far more.
  constexpr double max_diameter_over_extent = 5;
  if (!has_inlet(problem.kinds)) return {};
  const Mesh& mesh = loaded.mesh;
  const InletRims rims(loaded, problem.kinds);
  const std::vector<Index> groups = rims.find_groups();
  std::vector<InletSums> sums(groups.size());
  rims.add_rims(groups, sums);
  for (std::size_t f = 0; f < mesh.boundary.size(); ++f) {
    const BoundaryFace& face = mesh.boundary[f];
    if (!is_inlet(problem.kinds[face.patch])) continue;
    sums[groups[face.patch]].area += norm(face.area);
    sums[groups[face.patch]].speed_integral += norm(face.area) * norm(problem.values[f].velocity);
  }
  sum_over_ranks(mesh.ranks(), sums);

  std::vector<DuctInlet> inlets;
  for (Index group = 0; group < count_of(groups); ++group) {
    const InletSums& sum = sums[group];
    if (sum.wetted_perimeter == 0 || sum.outlet_edge_count > 0) continue;
    DuctInlet inlet{
        {}, sum.area, 4 * sum.area / sum.wetted_perimeter, sum.speed_integral / sum.area};
    if (inlet.hydraulic_diameter > max_diameter_over_extent * rims.measure_extent(groups, group))
      continue;
    for (Index patch = group; patch < count_of(groups); ++patch) {
      if (groups[patch] == group) inlet.patches.push_back(patch);
    }
    inlets.push_back(std::move(inlet));
  }
  // Single precision makes ties of values that differ only by the order of summation.
  const auto get_sort_key = [](const DuctInlet& inlet) {
    return std::make_pair(static_cast<float>(inlet.prescribed_speed),
                          static_cast<float>(inlet.area));
  };
  std::stable_sort(inlets.begin(), inlets.end(), [&](const DuctInlet& a, const DuctInlet& b) {
    return get_sort_key(a) > get_sort_key(b);
  });
  return inlets;
}

}  // namespace taiflow
