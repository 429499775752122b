// Gauss's theorem on a face, with the normal on each edge half way to that of the next face:
// grad n = sum over the edges of tan(angle / 2) length m m^T / area, where m is the unit vector
// that leaves the face across the edge. That is exact on a regular polygon, at its faces' centres.
#include "solver/case/boundary_curvature.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "mesh/elements/loans.hpp"
#include "mesh/geometry/coincidence.hpp"
#include "solver/case/patch_polygons.hpp"

namespace taiflow {
namespace {

/// Faces that meet at over 40 degrees form a corner, and no smooth surface.
constexpr double min_smooth_cosine = 0.766;
/// Normals that differ by less than this angle differ by the rounding of the mesh file.
constexpr double max_flat_angle = 1e-6;
/// Two edges are one if their midpoints are within this fraction of their distance from the faces'
/// centres.
constexpr double edge_match_tolerance = 1e-2;

/// An edge of a face; in 2D, an end.
struct FaceEdge {
  Index face;
  Point midpoint;
  Point outward;  ///< m
  double length;
};

std::vector<Index> remove_flat_patches(const Mesh& mesh, std::vector<Index> patches) {
  // By patch, the greatest of each entry of n n^T and of its negative.
  constexpr int entry_count = 9;
  std::vector<double> extremes(2 * entry_count * mesh.patch_names.size(), -1);
  for (const BoundaryFace& face : mesh.boundary) {
    if (!std::binary_search(patches.begin(), patches.end(), face.patch)) continue;
    double* extreme = &extremes[2 * entry_count * face.patch];
    const Point scaled = face.area / dot(face.area, face.area);
    for (int k = 0; k < entry_count; ++k) {
      const double entry = scaled[k / 3] * face.area[k % 3];
      extreme[2 * k] = std::max(extreme[2 * k], entry);
      extreme[2 * k + 1] = std::max(extreme[2 * k + 1], -entry);
    }
  }
  mesh.ranks().max(extremes.data(), count_of(extremes));
  // A single ring or arc of faces may be curved through its periodic images.
  if (std::any_of(mesh.motions.begin(), mesh.motions.end(), std::mem_fn(&Motion::turns))) {
    return patches;
  }
  const auto is_flat = [&](Index patch) {
    const double* extreme = &extremes[2 * entry_count * patch];
    for (int k = 0; k < entry_count; ++k) {
      if (extreme[2 * k] + extreme[2 * k + 1] > max_flat_angle) return false;
    }
    return true;
  };
  patches.erase(std::remove_if(patches.begin(), patches.end(), is_flat), patches.end());
  return patches;
}

std::vector<FaceEdge> list_edges(const LoadedMesh& loaded, const std::vector<Index>& patches) {
  const std::vector<PatchPolygon> polygons = fetch_polygons(loaded, patches);
  const Loans points(count_of(loaded.drawing.points), list_corners(polygons), loaded.mesh.ranks());
  const std::vector<Point> positions = points.borrow(loaded.drawing.points);
  std::vector<FaceEdge> edges;
  for (const PatchPolygon& polygon : polygons) {
    const BoundaryFace& face = loaded.mesh.boundary[polygon.face];
    const Corners corners(polygon.corners);
    for (Index k = 0; k < corners.size(); ++k) {
      const Point& from = positions[points.borrowed().place_of(corners[k])];
      const Point& to = positions[points.borrowed().place_of(corners.after(k))];
      const bool is_end = corners.size() == 2;
      const Point midpoint = is_end ? from : 0.5 * (from + to);
      const Point across = is_end ? from - to : cross(to - from, face.area);
      if (norm(across) == 0) continue;
      const double sign = dot(across, midpoint - face.centre) > 0 ? 1 : -1;
      edges.push_back(
          {polygon.face, midpoint, sign / norm(across) * across, is_end ? 1 : norm(to - from)});
    }
  }
  return edges;
}

/// By edge, the unit normal of the face beyond it on the same smooth surface, or zero.
std::vector<Point> find_adjacent_normals(const Mesh& mesh, const std::vector<FaceEdge>& edges) {
  std::vector<Spot> spots;
  std::vector<Point> normals;
  const int motion_count = count_of(mesh.motions);
  for (int k = 0; k <= 2 * motion_count; ++k) {  // The edges themselves come first.
    const Motion motion = mesh.motion_of(k <= motion_count ? k : motion_count - k);
    for (const FaceEdge& edge : edges) {
      const BoundaryFace& face = mesh.boundary[edge.face];
      spots.push_back({motion.moved(edge.midpoint),
                       edge_match_tolerance * dot(edge.midpoint - face.centre, edge.outward)});
      normals.push_back(motion.turned(face.area / norm(face.area)));
    }
  }
  const Coincidences coincidences(spots, mesh.ranks());
  const std::vector<Point> guest_normals = coincidences.bring(normals);
  std::vector<Point> answers(coincidences.guests());
  coincidences.for_each_pair([&](Index a, Index b) {
    if (dot(guest_normals[a], guest_normals[b]) < min_smooth_cosine) return;
    answers[a] = guest_normals[b];
    answers[b] = guest_normals[a];
  });
  std::vector<Point> adjacent(edges.size());
  coincidences.answer(answers, [&](Index spot, const Point& normal) {
    if (spot < count_of(edges) && dot(normal, normal) > 0) adjacent[spot] = normal;
  });
  return adjacent;
}

}  // namespace

std::vector<Tensor> compute_curvature(const LoadedMesh& loaded, std::vector<Index> patches) {
  const Mesh& mesh = loaded.mesh;
  if (!patches.empty()) patches = remove_flat_patches(mesh, std::move(patches));
  if (patches.empty()) return {};
  const std::vector<FaceEdge> edges = list_edges(loaded, patches);
  const std::vector<Point> adjacent = find_adjacent_normals(mesh, edges);
  std::vector<Tensor> curvature(mesh.boundary.size());
  bool is_curved = false;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const FaceEdge& edge = edges[k];
    const Point& area = mesh.boundary[edge.face].area;
    const double sine = dot(adjacent[k], edge.outward);
    if (std::abs(sine) <= max_flat_angle) continue;
    const double half_tangent = sine / (1 + dot(adjacent[k], area) / norm(area));
    curvature[edge.face].add_outer(half_tangent * edge.length / norm(area) * edge.outward,
                                   edge.outward);
    is_curved = true;
  }
  return mesh.ranks().any(is_curved) ? curvature : std::vector<Tensor>();
}

}  // namespace taiflow
