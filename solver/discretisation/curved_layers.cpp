// In a layer of thin cells along a curved wall, fields vary across the layer and follow its bend.
// The straight line between two neighbours' centres may leave the layer altogether, so on the face
// between them the discretisation follows the layer: through the face's centre, with each half of
// the path seen from its own cell.
#include <algorithm>
#include <cmath>

#include "solver/discretisation/grid_parts.hpp"

namespace taiflow {
namespace {

/// A cell is thin if its two largest faces both have this many times the area of any other.
constexpr float min_aspect_ratio = 2.5F;
/// A layer bends by at most 45 degrees from cell to cell, and its faces across are at least as
/// steep.
constexpr double min_layer_cosine = 0.7;
/// The two large faces of a distorted cell are not parallel, and its normal is uncertain by that
/// angle. A bend of this many times as much counts half.
constexpr double significant_bend = 1.5;
/// A layer is straight if it leaves the line between two centres by less than this fraction of its
/// thickness.
constexpr double min_sagitta_fraction = 1e-4;

struct LayerCell {
  Point normal;  ///< Zero unless the cell is thin.
  double taper_angle = 0;
  double thickness = 0;
};

/// Calls `visit(cell, outward area)` for each face of each owned cell.
template <class Visit>
void for_each_cell_face(const Domain& domain, Visit visit) {
  const Mesh& mesh = *domain.mesh;
  for (Index link = 0; link < count_of(mesh.graph->links); ++link) {
    const auto [first, second] = mesh.graph->links[link];
    visit(first, mesh.face_area[link]);
    if (second < mesh.cells()) visit(second, -mesh.face_area[link]);
  }
  for (const BoundaryFace& face : domain.faces) visit(face.cell, face.area);
}

/// By cell, halo included. Empty if no cell of any rank is thin.
std::vector<LayerCell> find_layer_cells(const Domain& domain, const Units& units) {
  const Mesh& mesh = *domain.mesh;
  const double scale = 1 / (units.area() * units.area());
  const auto square = [&](const Point& area) {
    return static_cast<float>(scale * dot(area, area));
  };
  std::vector<std::array<float, 3>> largest(mesh.cells());  // Squared areas, descending.
  for_each_cell_face(domain, [&](Index cell, const Point& area) {
    float size = square(area);
    for (float& kept : largest[cell]) {
      const float greater = std::max(kept, size);
      size = std::min(kept, size);
      kept = greater;
    }
  });
  const auto is_thin = [](const std::array<float, 3>& sizes) {
    return sizes[1] > min_aspect_ratio * min_aspect_ratio * sizes[2];
  };
  if (!mesh.ranks().any(std::any_of(largest.begin(), largest.end(), is_thin))) return {};

  std::vector<LayerCell> cells(mesh.graph->extent());
  for_each_cell_face(domain, [&](Index cell, const Point& area) {
    if (!is_thin(largest[cell]) || square(area) < 2 * largest[cell][2]) return;
    LayerCell& layer = cells[cell];
    const Point normal = area / norm(area);
    if (layer.thickness == 0) {
      layer = {normal, 0, mesh.cell_volume[cell] / norm(area)};
      return;
    }
    const bool is_opposite = dot(layer.normal, normal) < -min_layer_cosine;
    layer.taper_angle = norm(layer.normal + normal);
    layer.normal = is_opposite ? (layer.normal - normal) / norm(layer.normal - normal) : Point{};
  });
  mesh.graph->halo.update(cells.data());
  Index copy = mesh.graph->halo.first();
  for (const Halo::Neighbour& neighbour : mesh.graph->halo.neighbours()) {
    const Motion motion = mesh.motion_of(neighbour.image);
    for (const Index end = copy + neighbour.received; copy < end; ++copy) {
      cells[copy].normal = motion.turned(cells[copy].normal);
    }
  }
  return cells;
}

void set_span_shift(const Grid& grid, const Vectors& shifts, Index cell, Index neighbour,
                    const Point& shift) {
  const Stencil& stencil = grid.cells.neighbours;
  for (int k = 0; k < stencil.width(cell); ++k) {
    const Index entry = stencil.entry(cell, k);
    if (stencil.target(entry) == neighbour) set_vector(shifts, entry, shift);
  }
}

}  // namespace

Vectors build_curved_layers(const Domain& domain, const Units& units, Grid& grid) {
  const Mesh& mesh = *domain.mesh;
  const std::vector<LayerCell> cells = find_layer_cells(domain, units);
  Vectors shifts;
  for (Index link = 0; !cells.empty() && link < count_of(mesh.graph->links); ++link) {
    const auto [p, n] = mesh.graph->links[link];
    const Point normal_p = cells[p].normal;
    const double cosine = dot(normal_p, cells[n].normal);
    if (std::abs(cosine) < min_layer_cosine) continue;
    const Point normal_n = std::copysign(1.0, cosine) * cells[n].normal;
    const Point& area = mesh.face_area[link];
    if (std::abs(dot(normal_p + normal_n, area)) > 2 * min_layer_cosine * norm(area)) continue;

    const Point bend = normal_p - normal_n;
    const double rise_p = dot(bend, mesh.face_centre[link] - mesh.cell_centre[n]);
    const double rise_n = -dot(bend, mesh.face_centre[link] - mesh.cell_centre[p]);
    const double thicknesses = cells[p].thickness + cells[n].thickness;
    if (std::abs(rise_p) + std::abs(rise_n) < min_sagitta_fraction * thicknesses) continue;
    const double uncertainty =
        significant_bend * std::hypot(cells[p].taper_angle, cells[n].taper_angle);
    const double weight = dot(bend, bend) / (dot(bend, bend) + uncertainty * uncertainty);

    if (shifts.size() == 0) {
      shifts = Vectors(grid.cells.neighbours.entries());
      grid.faces.layer_weight = Array<float>(grid.face_cells().items());
    }
    grid.faces.layer_weight[grid.face_of(link)] = static_cast<float>(weight);
    set_span_shift(grid, shifts, p, n, weight * rise_p / units.length * normal_p);
    if (n < mesh.cells()) {
      set_span_shift(grid, shifts, n, p, weight * rise_n / units.length * normal_n);
    }
  }
  return shifts;
}

}  // namespace taiflow
