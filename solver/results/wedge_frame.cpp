#include "solver/results/wedge_frame.hpp"

#include <algorithm>
#include <cmath>

#include "solver/case/rank_sums.hpp"

namespace taiflow {
namespace {

/// Unit normals closer than this lie in one plane, allowing for single-precision coordinates.
constexpr double normal_tolerance = 1e-3;

bool has_normal(const BoundaryFace& face, const Point& normal) {
  return norm(face.area / norm(face.area) - normal) < normal_tolerance;
}

/// The sums over the `faces` of all ranks that are parallel to the largest one, which are then
/// removed. Their area is 0 if no rank has a face.
SurfaceSums extract_largest_side(std::vector<const BoundaryFace*>& faces,
                                 const Communicator& ranks) {
  Point largest;
  const auto keep_larger = [&](const Point& area) {
    if (dot(area, area) > dot(largest, largest)) largest = area;
  };
  for (const BoundaryFace* face : faces) keep_larger(face->area);
  const std::vector<Point> candidates = ranks.all_gather(std::vector<Point>{largest});
  largest = {};
  for (const Point& area : candidates) keep_larger(area);

  const auto side_start = std::partition(faces.begin(), faces.end(), [&](const BoundaryFace* face) {
    return !has_normal(*face, largest / norm(largest));
  });
  std::vector<SurfaceSums> side(1);
  for (auto face = side_start; face != faces.end(); ++face)
    side[0].add((*face)->area, (*face)->centre);
  faces.erase(side_start, faces.end());
  sum_over_ranks(ranks, side);
  return side[0];
}

Point compute_normal(const SurfaceSums& plane) {
  return plane.outward / norm(plane.outward);
}

/// The largest planes of `faces`, except pairs that face each other, as the sides of a box do.
std::vector<SurfaceSums> find_unopposed_planes(std::vector<const BoundaryFace*> faces,
                                               const Communicator& ranks) {
  constexpr std::size_t max_plane_count = 6;
  constexpr double min_angle = 1e-4;  // Planes at a smaller angle are parallel.
  std::vector<SurfaceSums> planes, unopposed;
  while (planes.size() < max_plane_count) {
    const SurfaceSums plane = extract_largest_side(faces, ranks);
    if (plane.area == 0) break;
    planes.push_back(plane);
  }
  for (const SurfaceSums& plane : planes) {
    const auto is_opposite = [&](const SurfaceSums& other) {
      return norm(compute_normal(plane) + compute_normal(other)) < min_angle;
    };
    if (std::none_of(planes.begin(), planes.end(), is_opposite)) unopposed.push_back(plane);
  }
  return unopposed;
}

WedgeFrame make_wedge_frame(const SurfaceSums& first, const SurfaceSums& second) {
  const Point first_normal = compute_normal(first), second_normal = compute_normal(second);
  const Point product = cross(first_normal, second_normal);
  Point axis = product / norm(product);
  if (axis.x + axis.y + axis.z < 0) axis = -axis;
  const Point radial = -(first_normal + second_normal) / norm(first_normal + second_normal);
  const Point offsets = dot(first_normal, first.centre()) * second_normal -
                        dot(second_normal, second.centre()) * first_normal;
  const Point on_axis = cross(offsets, product) / dot(product, product);
  Motion motion{{axis, radial, cross(axis, radial)}, {}};
  motion.shift = -motion.turned(on_axis);
  return {motion, std::atan2(norm(product), -dot(first_normal, second_normal))};
}

}  // namespace

std::optional<WedgeFrame> find_wedge_frame(const Mesh& mesh,
                                           const std::vector<BoundaryKind>& kinds) {
  constexpr double area_tolerance = 0.02;  // The two sides may be meshed differently.
  // Of the boundary's area. A smaller plane is a facet of a curved symmetry boundary.
  constexpr double min_side_fraction = 0.1;
  const auto is_side = [](BoundaryKind kind) {
    return kind == BoundaryKind::symmetry || kind == BoundaryKind::periodic;
  };
  if (mesh.dimension != 3 || std::none_of(kinds.begin(), kinds.end(), is_side)) return std::nullopt;
  std::vector<const BoundaryFace*> faces;
  double boundary_area = 0;
  for (const BoundaryFace& face : mesh.boundary) {
    boundary_area += norm(face.area);
    if (is_side(kinds[face.patch])) faces.push_back(&face);
  }
  boundary_area = mesh.ranks().sum(boundary_area);
  std::vector<SurfaceSums> planes = find_unopposed_planes(std::move(faces), mesh.ranks());
  std::sort(planes.begin(), planes.end(),
            [](const SurfaceSums& a, const SurfaceSums& b) { return a.area > b.area; });
  for (std::size_t k = 1; k < planes.size(); ++k) {
    const bool is_pair = planes[k].area > (1 - area_tolerance) * planes[k - 1].area;
    if (is_pair && planes[k].area >= min_side_fraction * boundary_area)
      return make_wedge_frame(planes[k - 1], planes[k]);
  }
  return std::nullopt;
}

}  // namespace taiflow
