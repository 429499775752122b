#include "solver/results/sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/case/rank_sums.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// A wall face counts for the planes within this many of its extents from its centre.
constexpr double wall_reach = 1.75;

ParallelPlanes planes_of(const SectionRequest& request, int dimension) {
  Point from = point_of(request.from), to = point_of(request.to);
  if (dimension == 2) from.z = to.z = 0;
  const double length = norm(to - from);
  ParallelPlanes planes{from, (to - from) / length, {}};
  // The ends are drawn in a little, as they often lie on an inlet and an outlet.
  constexpr double inset = 1e-6;
  for (int i = 0; i < request.count; ++i) {
    planes.distances.push_back(
        length * std::clamp(i / std::max(request.count - 1.0, 1.0), inset, 1 - inset));
  }
  return planes;
}

/// The sums of a weighted least-squares line y(x).
struct LineFit {
  double perimeter, w, wx, wxx, wy, wxy;

  double at_zero() const { return (wxx * wy - wx * wxy) / (w * wxx - wx * wx); }
};

}  // namespace

Sections::Sections(const LoadedMesh& loaded, const std::vector<BoundaryKind>& kinds,
                   const SectionRequest& request, Complaints& complaints)
    : ranks_(loaded.mesh.ranks()),
      name_(request.name),
      planes_(planes_of(request, loaded.mesh.dimension)),
      cuts_(cut_cells(loaded, planes_)),
      areas_(request.count),
      centres_(request.count) {
  const Mesh& mesh = loaded.mesh;
  for (PlaneCut& cut : cuts_) {
    areas_[cut.plane] += cut.size;
    centres_[cut.plane] += cut.size * cut.centre;
    cut.centre -= mesh.cell_centre[cut.item];
  }
  sum_over_ranks(ranks_, areas_);
  sum_over_ranks(ranks_, centres_);
  for (int plane = 0; plane < request.count; ++plane)
    centres_[plane] = centres_[plane] / areas_[plane];
  if (*std::max_element(areas_.begin(), areas_.end()) == 0) {
    complaints.add(
        request.place,
        fmt::format(
            "no plane of sections {} meets the mesh. Put `from` and `to` in the fluid, in metres.",
            in_quotes(name_)));
  }

  for (Index patch = 0; patch < count_of(kinds); ++patch) {
    if (is_opening_kind(kinds[patch]) || kinds[patch] == BoundaryKind::periodic) {
      const std::vector<PlaneCut> parts = split_patch(loaded, patch, planes_);
      open_faces_.insert(open_faces_.end(), parts.begin(), parts.end());
    }
    if (kinds[patch] != BoundaryKind::wall) continue;
    for (const PlaneCut& cut : cut_patch(loaded, patch, planes_, wall_reach)) {
      const BoundaryFace& face = mesh.boundary[cut.item];
      const bool faces_the_plane = norm(cross(face.area, planes_.normal)) < 1e-3 * norm(face.area);
      const double offset =
          dot(face.centre - planes_.origin, planes_.normal) - planes_.distances[cut.plane];
      const double hat = 1 - std::abs(offset) / (wall_reach * cut.extent);
      if (faces_the_plane || hat <= 0) continue;
      walls_.push_back({cut, offset, hat * norm(face.area) / cut.extent});
    }
  }
}

/// By plane: the integral of each quantity, and then of each times the speed across the plane.
std::vector<double> Sections::cell_integrals(const Observer& observer) const {
  std::vector<Index> cells;
  cells.reserve(cuts_.size());
  for (const PlaneCut& cut : cuts_) cells.push_back(cut.item);
  const LocalFlow flow = observer.near(cells);
  const std::size_t width = flow.quantities;
  std::vector<double> integrals(2 * width * areas_.size());
  for (std::size_t k = 0; k < cuts_.size(); ++k) {
    const PlaneCut& cut = cuts_[k];
    const auto at = [&](int quantity) { return flow.at(k, quantity, cut.centre); };
    const double speed = dot({at(0), at(1), at(2)}, planes_.normal);
    double* sums = &integrals[2 * width * cut.plane];
    for (int q = 0; q < flow.quantities; ++q) {
      sums[q] += cut.size * at(q);
      sums[width + q] += cut.size * speed * at(q);
    }
  }
  sum_over_ranks(ranks_, integrals);
  return integrals;
}

/// By plane. The face fluxes conserve volume and a plane has no bounds, so what crosses it is the
/// net flux in through the boundary before it. Interpolated cell velocities conserve nothing.
std::vector<double> Sections::compute_flows(const Observer& observer) const {
  const std::vector<double> outflows = observer.get_boundary_flows();
  std::vector<double> flows(areas_.size());
  for (const PlaneCut& part : open_faces_) flows[part.plane] -= part.size * outflows[part.item];
  sum_over_ranks(ranks_, flows);
  std::partial_sum(flows.begin(), flows.end(), flows.begin());
  return flows;
}

/// A face has no gradient of its flux. So a line is fitted along the duct, to the faces nearby.
template <class Counts, class Value>
std::vector<Sections::WallMean> Sections::wall_means(Counts counts, Value value) const {
  constexpr double damping = 1e-6;  // Gives no slope to a single ring of faces.
  std::vector<LineFit> fits(areas_.size());
  for (const auto& [cut, x, w] : walls_) {
    if (!counts(cut.item)) continue;
    LineFit& fit = fits[cut.plane];
    fit.perimeter += cut.size;
    fit.w += w;
    fit.wx += w * x;
    fit.wxx += w * (x * x + damping * cut.extent * cut.extent);
    fit.wy += w * value(cut.item);
    fit.wxy += w * x * value(cut.item);
  }
  sum_over_ranks(ranks_, fits);
  std::vector<WallMean> means;
  means.reserve(fits.size());
  for (const LineFit& fit : fits)
    means.push_back({fit.perimeter, fit.perimeter > 0 ? fit.at_zero() : NAN});
  return means;
}

std::string Sections::table(const Observer& observer, const Fluid& fluid) const {
  const std::size_t width = observer.quantities();
  const std::vector<double> integrals = cell_integrals(observer), flows = compute_flows(observer);
  const std::vector<Point> shear = observer.wall_shear();
  const auto walls = wall_means([](Index) { return true; },
                                [&](Index f) { return dot(shear[f], planes_.normal); });

  std::string text = "distance,x,y,z,area,perimeter,flow,u,v,w,p,wall_shear";
  for (const std::string& name : observer.scalar_names())
    text += fmt::format(",{0},bulk_{0}", name);
  std::vector<WallMean> temperatures, fluxes;
  if (observer.has_temperature()) {
    text += ",wall_temperature,heat_flux,nusselt";
    const std::vector<double> rows = observer.boundary_rows(), flux = observer.diffused_flux(0);
    const auto is_heated = [&](Index f) { return flux[f] != 0; };
    temperatures = wall_means(is_heated, [&](Index f) { return rows[f * width + first_scalar]; });
    fluxes = wall_means(is_heated, [&](Index f) { return flux[f]; });
  }
  text += '\n';

  for (std::size_t plane = 0; plane < areas_.size(); ++plane) {
    const double area = areas_[plane];
    if (area == 0) continue;
    const double *plain = &integrals[2 * width * plane], *carried = plain + width;
    // Bulk values are divided by the sum of their own weights, which is the interpolated flow.
    const double flow = dot({plain[0], plain[1], plain[2]}, planes_.normal);
    const Point correction = (flows[plane] - flow) * planes_.normal;
    const Point& centre = centres_[plane];
    std::vector<double> row{planes_.distances[plane], centre.x,    centre.y, centre.z, area,
                            walls[plane].perimeter,   flows[plane]};
    for (int axis = 0; axis < 3; ++axis) row.push_back((plain[axis] + correction[axis]) / area);
    row.push_back(plain[pressure_quantity] / area);
    row.push_back(walls[plane].value);
    for (std::size_t q = first_scalar; q < width; ++q)
      row.insert(row.end(), {plain[q] / area, carried[q] / flow});
    if (observer.has_temperature()) {
      const double wall = temperatures[plane].value, flux = fluxes[plane].value;
      const double diameter = 4 * area / walls[plane].perimeter;
      const double excess = wall - carried[first_scalar] / flow;
      row.insert(row.end(),
                 {wall, flux, flux * diameter / (fluid.thermal_conductivity.value_or(1) * excess)});
    }
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

}  // namespace taiflow
