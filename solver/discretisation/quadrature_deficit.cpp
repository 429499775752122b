// The midpoint rule misses part of a face's momentum flux: the variance of the velocity over the
// face, grad u . M grad u with M its second moment. Along a duct that does no harm while all faces
// miss as much. But a mesh generator's tetrahedra are larger and less regular than its surface
// triangles, and the difference would appear as a jump of pressure at each inlet and outlet. So the
// faces there are made to miss as much as those behind them.
#include <algorithm>
#include <cmath>

#include "solver/discretisation/grid_parts.hpp"

namespace taiflow {
namespace {

/// The rule also overstates the flow through the face by the profile's curvature, and a faceted
/// duct is narrowest at its ends. In pipes from Gmsh, those add about as much again.
constexpr double total_over_variance = 2;
/// Beyond this ratio of second moments the mesh is being coarsened, and has no one deficit.
constexpr double max_moment_ratio = 2;

/// Sums over a cell's faces, with r from its centre to theirs.
struct FaceOffsets {
  Tensor outer_products;  ///< Of r r^T.
  int count = 0;

  bool is_tetrahedron() const { return count == 4; }
  double get_trace() const { return outer_products.x.x + outer_products.y.y + outer_products.z.z; }
};

/// Of a tetrahedron's face at `offset`: the second moment along any direction in it, on average.
/// The corner opposite each face is at -3 r.
double compute_face_moment(const FaceOffsets& cell, const Point& offset) {
  return (9 * cell.get_trace() - 12 * dot(offset, offset)) / 24;
}

/// The same for the faces that a flow along `normal` crosses in a mesh of such tetrahedra.
double compute_interior_moment(const FaceOffsets& cell, const Point& normal) {
  return 0.3 * (cell.get_trace() - dot(normal, cell.outer_products * normal));
}

/// Over a patch's faces on tetrahedra, and then over the tetrahedra behind it.
struct PatchSums {
  double area = 0;
  Point outward;
  Point centre_integral;
  double face_moment_integral = 0;
  double volume = 0;
  double interior_moment_integral = 0;
};

void sum_patches(const Communicator& ranks, std::vector<PatchSums>& sums) {
  ranks.sum(reinterpret_cast<double*>(sums.data()),
            static_cast<int>(sums.size() * sizeof(PatchSums) / sizeof(double)));
}

std::vector<FaceOffsets> sum_face_offsets(const Mesh& mesh) {
  std::vector<FaceOffsets> cells(mesh.cells());
  const auto add = [&](Index cell, const Point& face_centre) {
    if (cell >= mesh.cells()) return;
    const Point offset = face_centre - mesh.cell_centre[cell];
    cells[cell].outer_products.add_outer(offset, offset);
    ++cells[cell].count;
  };
  for (Index link = 0; link < count_of(mesh.graph->links); ++link) {
    add(mesh.graph->links[link].first, mesh.face_centre[link]);
    add(mesh.graph->links[link].second, mesh.face_centre[link]);
  }
  for (Index f = 0; f < count_of(mesh.boundary); ++f) {
    const bool is_link = !mesh.link_of_boundary.empty() && mesh.link_of_boundary[f] >= 0;
    if (!is_link) add(mesh.boundary[f].cell, mesh.boundary[f].centre);
  }
  return cells;
}

/// Adds the tetrahedra within one radius of the patch's centre.
void add_interior(const Mesh& mesh, const std::vector<FaceOffsets>& cells, const PatchSums& patch,
                  PatchSums& local) {
  const Point centre = patch.centre_integral / patch.area;
  const Point normal = patch.outward / norm(patch.outward);
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    const Point offset = mesh.cell_centre[cell] - centre;
    if (M_PI * dot(offset, offset) > patch.area || !cells[cell].is_tetrahedron()) continue;
    local.volume += mesh.cell_volume[cell];
    local.interior_moment_integral +=
        mesh.cell_volume[cell] * compute_interior_moment(cells[cell], normal);
  }
}

}  // namespace

void build_quadrature_deficit(const Domain& domain, const Units& units, Grid& grid) {
  const auto is_open = [](BoundaryKind kind) { return is_inlet(kind) || is_outlet(kind); };
  // Under a prescribed pressure the entering profile takes up the jump, and the ends do not match.
  const bool is_fed_by_velocity =
      domain.has(BoundaryKind::inlet) && !domain.has(BoundaryKind::pressure_inlet);
  if (!grid.cells.has_few_faces || !is_fed_by_velocity) return;
  const Mesh& mesh = *domain.mesh;
  const std::vector<FaceOffsets> cells = sum_face_offsets(mesh);
  std::vector<double> moments(domain.faces.size());
  std::vector<PatchSums> patches(domain.kinds.size()), interiors(patches.size());
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const BoundaryFace& face = domain.faces[f];
    if (!is_open(domain.kind(f)) || !cells[face.cell].is_tetrahedron()) continue;
    moments[f] = compute_face_moment(cells[face.cell], face.centre - mesh.cell_centre[face.cell]);
    PatchSums& patch = patches[face.patch];
    patch.area += norm(face.area);
    patch.outward += face.area;
    patch.centre_integral += norm(face.area) * face.centre;
    patch.face_moment_integral += norm(face.area) * moments[f];
  }
  sum_patches(mesh.ranks(), patches);
  for (std::size_t k = 0; k < patches.size(); ++k) {
    const bool is_cross_section = norm(patches[k].outward) > 0.9 * patches[k].area;
    if (is_cross_section) add_interior(mesh, cells, patches[k], interiors[k]);
  }
  sum_patches(mesh.ranks(), interiors);

  grid.boundary.quadrature_deficit = Array<float>(count_of(domain.faces));
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const PatchSums &patch = patches[domain.faces[f].patch],
                    &interior = interiors[domain.faces[f].patch];
    if (interior.volume == 0) continue;
    const double ratio = interior.interior_moment_integral / interior.volume * patch.area /
                         patch.face_moment_integral;
    grid.boundary.quadrature_deficit[f] =
        static_cast<float>(total_over_variance * (std::clamp(ratio, 1.0, max_moment_ratio) - 1) *
                           moments[f] / units.area());
  }
}

}  // namespace taiflow
