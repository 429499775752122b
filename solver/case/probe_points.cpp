#include "solver/case/probe_points.hpp"

#include <algorithm>
#include <tuple>

#include "mesh/geometry/box.hpp"
#include "solver/case/hash.hpp"

namespace taiflow {
namespace {

struct ProbeCandidate {
  /// Of the coordinates in single precision, so that those that differ by rounding count as one.
  std::uint64_t hash = 0;
  Point point;
  double variation = 0;  ///< An upper bound on the formula's range at `point`.
};

/// Keeps the `count` lowest hashes, once each, and puts the candidate of the greatest variation
/// before them.
void reduce_candidates(std::vector<ProbeCandidate>& candidates, std::size_t count) {
  if (candidates.empty()) return;
  using C = const ProbeCandidate&;
  std::sort(candidates.begin(), candidates.end(), [](C a, C b) {
    return std::tie(a.hash, a.point.x, a.point.y, a.point.z) <
           std::tie(b.hash, b.point.x, b.point.y, b.point.z);
  });
  const ProbeCandidate most_variable = *std::max_element(
      candidates.begin(), candidates.end(), [](C a, C b) { return a.variation < b.variation; });
  candidates.erase(
      std::unique(candidates.begin(), candidates.end(), [](C a, C b) { return a.hash == b.hash; }),
      candidates.end());
  candidates.resize(std::min(count, candidates.size()));
  candidates.insert(candidates.begin(), most_variable);
}

}  // namespace

ProbePoints select_probe_points(const IntervalFormula& formula, const std::vector<Point>& points,
                                const Interval& time_span, std::size_t max_count,
                                const Communicator& ranks) {
  Box box;
  std::vector<ProbeCandidate> candidates;
  for (const Point& point : points) {
    box.include(point);
    const Interval range = formula.enclose(make_point_region(point), time_span).range;
    if (range.is_point()) continue;
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (formula.uses_axis(axis)) hash = hash_number(hash, static_cast<float>(point[axis]));
    }
    candidates.push_back({hash, point, range.width()});
  }
  reduce_candidates(candidates, max_count);
  candidates = ranks.all_gather(candidates);
  reduce_candidates(candidates, max_count);

  ProbePoints probes;
  box = box.over(ranks);
  for (int axis = 0; axis < 3; ++axis) probes.bounding_box[axis] = {box.low[axis], box.high[axis]};
  for (const ProbeCandidate& candidate : candidates) probes.points.push_back(candidate.point);
  probes.is_complete = candidates.size() <= max_count;
  return probes;
}

}  // namespace taiflow
