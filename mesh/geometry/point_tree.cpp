#include "mesh/geometry/point_tree.hpp"

#include <algorithm>

namespace taiflow {
namespace {

bool nowhere_above(const Point& a, const Point& b) {
  return a.x <= b.x && a.y <= b.y && a.z <= b.z;
}

}  // namespace

int widest_axis(const Box& box) {
  const Point size = box.high - box.low;
  return size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

PointTree::PointTree(const std::vector<Point>& points) {
  nodes_.reserve(points.size());
  for (const Point& point : points) nodes_.push_back({point, count_of(nodes_), {}});
  build(0, count_of(nodes_));
}

void PointTree::find(const Point& centre, const Point& reach, std::vector<Index>& found) const {
  search(0, count_of(nodes_), centre - reach, centre + reach, found);
}

std::vector<Index> PointTree::nearest(const Point& centre, Index count) const {
  Nearest best(std::min(count, count_of(nodes_)), {HUGE_VAL, 0});
  approach(0, count_of(nodes_), centre, best);
  std::vector<Index> places;
  places.reserve(best.size());
  for (const auto& found : best) places.push_back(found.second);
  return places;
}

void PointTree::approach(Index begin, Index end, const Point& centre, Nearest& best) const {
  if (begin == end) return;
  const Index middle = begin + (end - begin) / 2;
  const Node& node = nodes_[middle];
  Point gap;
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] =
        centre[axis] - std::clamp(centre[axis], node.bounds.low[axis], node.bounds.high[axis]);
  }
  if (dot(gap, gap) >= best.back().first) return;

  const auto offer = [&](const Node& candidate) {
    const Point step = centre - candidate.point;
    const std::pair<double, Index> found{dot(step, step), candidate.place};
    if (!(found < best.back())) return;
    auto place = best.end() - 1;
    for (; place != best.begin() && found < place[-1]; --place) *place = place[-1];
    *place = found;
  };
  // A few points are sooner tried than sorted out.
  constexpr Index few = 16;
  if (end - begin <= few) {
    std::for_each(nodes_.begin() + begin, nodes_.begin() + end, offer);
    return;
  }
  const bool is_below = (centre - node.point)[widest_axis(node.bounds)] < 0;
  approach(is_below ? begin : middle + 1, is_below ? middle : end, centre, best);
  offer(node);
  approach(is_below ? middle + 1 : begin, is_below ? end : middle, centre, best);
}

void PointTree::build(Index begin, Index end) {
  if (begin == end) return;
  Box bounds;
  for (Index i = begin; i < end; ++i) bounds.include(nodes_[i].point);
  const int widest = widest_axis(bounds);
  const Index middle = begin + (end - begin) / 2;
  std::nth_element(nodes_.begin() + begin, nodes_.begin() + middle, nodes_.begin() + end,
                   [&](const Node& a, const Node& b) { return a.point[widest] < b.point[widest]; });
  nodes_[middle].bounds = bounds;
  build(begin, middle);
  build(middle + 1, end);
}

void PointTree::search(Index begin, Index end, const Point& low, const Point& high,
                       std::vector<Index>& found) const {
  if (begin == end) return;
  const Index middle = begin + (end - begin) / 2;
  const Node& node = nodes_[middle];
  if (!nowhere_above(low, node.bounds.high) || !nowhere_above(node.bounds.low, high)) return;
  if (nowhere_above(low, node.point) && nowhere_above(node.point, high))
    found.push_back(node.place);
  search(begin, middle, low, high, found);
  search(middle + 1, end, low, high, found);
}

}  // namespace taiflow
