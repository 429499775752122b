#include "solver/discretisation/grid.hpp"

#include <algorithm>
#include <cmath>

#include "solver/discretisation/grid_parts.hpp"

namespace taiflow {
namespace {

/// Skewness and non-orthogonality below this are the rounding of the mesh file.
constexpr double negligible = 1e-6;

/// A face's conductance stops growing once S.d is below this share both of |S| |d| and of its
/// cells' volume. The second spares the long faces of stretched triangles, which need all of
/// theirs.
constexpr double least_projection = 0.1;

constexpr double greatest_bias = 0.45;

/// A cell's volume is about the sum of S . d / (2 dimension) over its faces. A sliver has far less,
/// yet moves with its neighbours. For its stiffness it counts as having this fraction, or its
/// mobility would be far below that of its faces, and the iteration would overshoot there.
constexpr double min_dual_volume_fraction = 0.5;

void allocate(FaceGeometry& faces, Index count) {
  faces.area = Vectors(count);
  faces.conductance = Array<float>(count);
}

bool is_negligible(const Point& part, const Point& whole) {
  return dot(part, part) <= negligible * negligible * dot(whole, whole);
}

/// Returns the face's slant.
Point set_face(const FaceGeometry& faces, Index face, const Point& area, const Point& span,
               double volume) {
  const double area_squared = dot(area, area);
  double projection = dot(area, span);
  if (projection < least_projection * volume) {
    const double lengths = std::sqrt(area_squared * dot(span, span));
    projection = std::max(projection, least_projection * std::min(volume, lengths));
  }
  const double conductance = projection > 0 ? area_squared / projection : 0;
  set_vector(faces.area, face, area);
  faces.conductance[face] = static_cast<float>(conductance);
  return area - conductance * span;
}

/// Makes room in an array that has been zero so far.
template <class Values>
const Values& with_room(Values& values, Index count) {
  if (values.size() == 0) values = Values(count);
  return values;
}

/// Returns whether they are all regular.
[[gnu::flatten]] bool build_interior(const Mesh& mesh, const Units& units, Grid& grid) {
  const std::vector<Link>& links = mesh.graph->links;
  const Index count = grid.face_cells().items();
  InteriorFaces& faces = grid.faces;
  allocate(faces, count);

  const double per_length = 1 / units.length, half_per_volume = 0.5 / units.volume();
  for (Index link = 0; link < count_of(links); ++link) {
    const Index face = grid.face_of(link);
    const Point& p = mesh.cell_centre[links[link].first];
    const Point& n = mesh.cell_centre[links[link].second];
    const Point area = per_length * per_length * mesh.face_area[link];
    const Point span = per_length * (n - p);
    const double volumes =
        mesh.cell_volume[links[link].first] + mesh.cell_volume[links[link].second];
    const Point slant = set_face(faces, face, area, span, half_per_volume * volumes);
    if (!is_negligible(slant, area)) set_vector(with_room(faces.slant, count), face, slant);

    const Point from_middle = per_length * (mesh.face_centre[link] - 0.5 * (p + n));
    if (is_negligible(from_middle, span)) continue;
    const double across = dot(area, span);
    const double bias =
        across > 0 ? std::clamp(dot(area, from_middle) / across, -greatest_bias, greatest_bias) : 0;
    with_room(faces.bias, count)[face] = static_cast<float>(bias);
    const Point skew = from_middle - bias * span;
    if (!is_negligible(skew, span)) set_vector(with_room(faces.skew, count), face, skew);
  }
  return faces.slant.size() == 0 && faces.skew.size() == 0;
}

void set_condition(const Quads<float>& condition, Index face, BoundaryKind kind) {
  condition(face, outlet_index) = is_outlet(kind) ? 1 : 0;
  condition(face, pressure_inlet_index) = kind == BoundaryKind::pressure_inlet ? 1 : 0;
  condition(face, symmetry_index) = kind == BoundaryKind::symmetry ? 1 : 0;
  // A symmetry plane counts as the face to a mirrored cell, which is twice as far away.
  condition(face, implicit_fraction_index) = is_outlet(kind)                  ? 0
                                             : kind == BoundaryKind::symmetry ? 0.5
                                                                              : 1;
}

void build_curvature(const Domain& domain, const Units& units, BoundaryFaces& boundary) {
  for (Index f = 0; f < count_of(domain.curvature); ++f) {
    const double distance = norm(domain.faces[f].area) / (units.length * boundary.conductance[f]);
    const Tensor& k = domain.curvature[f];
    const Index count = count_of(domain.faces);
    set_vector(with_room(boundary.curvature[0], count), f, distance * Point{k.x.x, k.y.y, k.z.z});
    set_vector(with_room(boundary.curvature[1], count), f, distance * Point{k.y.z, k.z.x, k.x.y});
  }
}

/// Returns whether they are all orthogonal.
bool build_boundary(const Domain& domain, const Units& units, BoundaryFaces& boundary) {
  const Index count = count_of(domain.faces);
  boundary.cells = Stencil::uniform(
      count, 1, nullptr, [&](Index face, int /*side*/) { return domain.faces[face].cell; });
  allocate(boundary, count);
  boundary.span = Vectors(count);
  boundary.open = Array<float>(count);
  boundary.condition = Quads<float>(count);

  bool orthogonal = true;
  for (Index f = 0; f < count; ++f) {
    const BoundaryFace& face = domain.faces[f];
    const Point area = face.area / units.area();
    const Point span = (face.centre - domain.mesh->cell_centre[face.cell]) / units.length;
    set_vector(boundary.span, f, span);
    const double half_volume = domain.mesh->cell_volume[face.cell] / 2 / units.volume();
    orthogonal &= is_negligible(set_face(boundary, f, area, span, half_volume), area);
    set_condition(boundary.condition, f, domain.kind(f));
    boundary.open[f] = gives_pressure(domain.kind(f)) ? 1 : 0;
    boundary.some_are_open |= gives_pressure(domain.kind(f));
  }
  return orthogonal;
}

/// Calls `visit(cell, entry, face)` for each entry of the pattern that has a weight in matrices.
template <class Visit>
void for_each_link_end(const Pattern& pattern, Visit visit) {
  for (Index first = 0; first < pattern.rows(); first += slice_size) {
    for (int k = 0; k < pattern.links.width(first); ++k) {
      const Index entry = pattern.links.entry(first, k);
      const Stencil::Targets places = pattern.links.targets(entry);
      for (Index l = 0; l < slice_size; ++l) {
        if (places[l] != pattern.no_link())
          visit(first + l, entry + l, pattern.link_at(places[l]).item);
      }
    }
  }
}

void build_cells(const Domain& domain, const Units& units, Grid& grid) {
  const Mesh& mesh = *domain.mesh;
  struct FaceSums {
    double conductance = 0;
    double projection = 0;  // Of S . d.
  };
  std::vector<FaceSums> sums(mesh.cells());
  for_each_link_end(*grid.pattern, [&](Index cell, Index /*entry*/, Index face) {
    const double conductance = grid.faces.conductance[face];
    sums[cell].conductance += conductance;
    if (grid.regular || grid.is_coarse || !(conductance > 0)) return;
    const Point area = vector_at(grid.faces.area, face);
    sums[cell].projection += dot(area, area) / conductance;
  });
  for (Index face = 0; face < count_of(domain.faces); ++face) {
    const double share =
        is_outlet(domain.kind(face)) ? 1 : grid.boundary.condition(face, implicit_fraction_index);
    sums[domain.faces[face].cell].conductance += share * grid.boundary.conductance[face];
  }

  grid.cells.volume = Array<float>(grid.first_boundary_value());
  grid.cells.stiffness = Array<float>(mesh.cells());
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    const double volume = mesh.cell_volume[cell] / units.volume();
    grid.cells.volume[cell] = static_cast<float>(volume);
    const double dual_volume = sums[cell].projection / (2 * domain.dimension());
    grid.cells.stiffness[cell] = static_cast<float>(
        sums[cell].conductance / std::max(volume, min_dual_volume_fraction * dual_volume));
  }
}

/// By face, whether its centre is further from the line between its cells' than half their
/// distance.
std::vector<char> mark_strongly_skewed_faces(const InteriorFaces& faces) {
  std::vector<char> is_skewed(faces.conductance.size());
  for (Index face = 0; face < faces.skew.size(); ++face) {
    const Point slant = faces.slant.size() > 0 ? vector_at(faces.slant, face) : Point{};
    const Point drawn = vector_at(faces.area, face) - slant;
    const Point skew = 2 * faces.conductance[face] * vector_at(faces.skew, face);
    is_skewed[face] = dot(skew, skew) > dot(drawn, drawn) ? 1 : 0;
  }
  return is_skewed;
}

void build_smoothing(const Domain& domain, Grid& grid) {
  constexpr int most_faces = 5;
  constexpr float neighbours_share = 0.8F;
  const Pattern& pattern = *grid.pattern;
  std::vector<int> neighbours(grid.cell_count(), 0);
  for_each_link_end(pattern,
                    [&](Index cell, Index /*entry*/, Index /*face*/) { ++neighbours[cell]; });
  std::vector<int> faces = neighbours;
  for (const BoundaryFace& face : domain.faces) ++faces[face.cell];

  bool has_few_faces = false;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    has_few_faces |= neighbours[cell] > 0 && faces[cell] <= most_faces;
  }
  grid.cells.has_few_faces = grid.ranks().any(has_few_faces);
  if (!grid.cells.has_few_faces) return;
  // Beside a strongly skewed face, even a fifth of a cell's own gradient can be unstable.
  const std::vector<char> is_skewed = mark_strongly_skewed_faces(grid.faces);
  std::vector<float> shares(grid.cell_count(), neighbours_share);
  for_each_link_end(pattern, [&](Index cell, Index /*entry*/, Index face) {
    if (is_skewed[face] != 0) shares[cell] = 1;
  });
  grid.cells.smoothing_weight = Array<float>(pattern.links.entries());
  for_each_link_end(pattern, [&](Index cell, Index entry, Index /*face*/) {
    const float share = faces[cell] <= most_faces ? shares[cell] : 0;
    grid.cells.smoothing_weight[entry] = share / static_cast<float>(neighbours[cell]);
  });
}

}  // namespace

Grid make_grid(const Domain& domain, const Units& units, std::shared_ptr<const Pattern> pattern) {
  Grid grid;
  grid.pattern = std::move(pattern);
  grid.is_coarse = domain.is_coarse;
  const bool regular_inside = build_interior(*domain.mesh, units, grid);
  const bool regular_boundary = build_boundary(domain, units, grid.boundary);
  grid.regular = !grid.ranks().any(!regular_inside || !regular_boundary);
  build_curvature(domain, units, grid.boundary);
  build_constrained_directions(domain, grid);
  build_cells(domain, units, grid);
  build_gradient_stencil(domain, units, grid);
  grid.boundary.extrapolation = extrapolation_of(domain, grid);
  if (domain.dimension() == 3 && !grid.regular && !domain.is_coarse) build_smoothing(domain, grid);
  build_quadrature_deficit(domain, units, grid);
  if (!domain.mesh->motions.empty()) build_periodic_links(domain, grid);
  grid.openings = make_openings(domain, units);
  make_room_for_given_values(domain, units, grid);
  set_given_values(domain, units, grid);
  return grid;
}

}  // namespace taiflow
