#include "mesh/slices/group_delivery.hpp"

#include "mesh/elements/face_post.hpp"
#include "mesh/faces/face_key.hpp"

namespace taiflow {
namespace {

/// The groups without their members, but with what all slices together know of them.
std::vector<FaceGroup> outlines_of(const std::vector<FaceGroup>& groups,
                                   const Communicator& ranks) {
  std::vector<double> sums;
  for (const FaceGroup& group : groups) {
    sums.insert(sums.end(), {1.0 * group.faces.size(), 1.0 * count_of(group.points),
                             group.claim == Claim::none ? 1.0 : 0.0});
  }
  ranks.sum(sums.data(), count_of(sums));
  std::vector<FaceGroup> outlines;
  const double* sum = sums.data();
  for (const FaceGroup& group : groups) {
    const GroupSize size = {static_cast<GlobalId>(sum[0]), static_cast<GlobalId>(sum[1])};
    outlines.push_back(
        {group.name, group.family, {}, {}, sum[2] > 0 ? Claim::none : group.claim, size});
    sum += 3;
  }
  return outlines;
}

}  // namespace

std::vector<FaceGroup> deliver_groups(const std::vector<FaceGroup>& groups, Claim weakest,
                                      const Loans& points) {
  std::vector<FaceGroup> delivered = outlines_of(groups, points.ranks());
  FacePost post(points);
  for (Index k = 0; k < count_of(groups); ++k) {
    if (delivered[k].claim > weakest) {
      delivered[k].claim = Claim::none;
      continue;
    }
    for (Index face = 0; face < groups[k].faces.size(); ++face) {
      const Corners corners = groups[k].faces[face].corners();
      post.add(least_corner(corners), k, corners);
    }
    // A listed point travels as a face with one corner.
    for (const Index& point : groups[k].points) post.add(point, k, {&point, 1});
  }
  Polygon corners;
  post.deliver([&](Index k, Corners face) {
    corners.clear();
    for (const Index point : face) {
      if (!points.borrowed().has(point)) return;
      corners.push_back(points.borrowed().place_of(point));
    }
    corners.size() == 1 ? delivered[k].points.push_back(corners[0])
                        : delivered[k].faces.add_polygon(Corners(corners));
  });
  return delivered;
}

}  // namespace taiflow
