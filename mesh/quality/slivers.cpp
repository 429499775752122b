#include "mesh/quality/slivers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace taiflow {
namespace {

/// Cells with more faces may have nearly coplanar ones by design, as dual polyhedra do.
constexpr int max_face_count = 5;
/// Unit normals closer than this belong to the parts of a face that hanging nodes have split.
constexpr double coplanar_distance = 1e-4;

struct CellNormals {
  std::array<std::array<float, 3>, max_face_count> normals;
  int face_count = 0;

  void add(const Point& outward_area) {
    if (face_count < max_face_count) {
      const Point normal = outward_area / norm(outward_area);
      for (int axis = 0; axis < 3; ++axis)
        normals[face_count][axis] = static_cast<float>(normal[axis]);
    }
    ++face_count;
  }
  Point get_normal(int k) const { return {normals[k][0], normals[k][1], normals[k][2]}; }
};

double compute_largest_angle(const CellNormals& cell, int dimension) {
  const bool is_simplex = cell.face_count == dimension + 1;
  if (!is_simplex && (dimension == 2 || cell.face_count > max_face_count)) return 0;
  double min_distance = 2;
  for (int i = 1; i < cell.face_count; ++i) {
    for (int j = 0; j < i; ++j) {
      const double distance = norm(cell.get_normal(i) - cell.get_normal(j));
      if (is_simplex || distance > coplanar_distance)
        min_distance = std::min(min_distance, distance);
    }
  }
  return 2 * std::acos(min_distance / 2) * (180 / M_PI);
}

void keep_worst(std::vector<Sliver>& slivers, std::size_t max_count) {
  std::stable_sort(slivers.begin(), slivers.end(),
                   [](const Sliver& a, const Sliver& b) { return a.angle > b.angle; });
  slivers.resize(std::min(slivers.size(), max_count));
}

}  // namespace

std::vector<double> compute_sliver_angles(const Mesh& mesh) {
  std::vector<CellNormals> cells(mesh.cells());
  const std::vector<Link>& links = mesh.graph->links;
  for (std::size_t face = 0; face < links.size(); ++face) {
    cells[links[face].first].add(mesh.face_area[face]);
    if (links[face].second < mesh.cells()) cells[links[face].second].add(-mesh.face_area[face]);
  }
  for (std::size_t face = 0; face < mesh.boundary.size(); ++face) {
    const bool is_link = !mesh.link_of_boundary.empty() && mesh.link_of_boundary[face] >= 0;
    if (!is_link) cells[mesh.boundary[face].cell].add(mesh.boundary[face].area);
  }
  std::vector<double> angles;
  angles.reserve(cells.size());
  for (const CellNormals& cell : cells)
    angles.push_back(compute_largest_angle(cell, mesh.dimension));
  return angles;
}

std::vector<Sliver> find_worst_slivers(const Mesh& mesh, const std::vector<double>& angles,
                                       double min_angle, std::size_t max_count) {
  std::vector<Sliver> slivers;
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    if (angles[cell] > min_angle) slivers.push_back({angles[cell], mesh.cell_centre[cell]});
  }
  keep_worst(slivers, max_count);
  slivers = mesh.ranks().all_gather(slivers);
  keep_worst(slivers, max_count);
  return slivers;
}

}  // namespace taiflow
