#include "solver/results/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/geometry/box.hpp"
#include "solver/case/rank_sums.hpp"
#include "solver/case/wording.hpp"
#include "solver/results/locate.hpp"

namespace taiflow {
namespace {

std::vector<Point> points_of(const SampleRequest& request) {
  std::vector<Point> points(request.points.size());
  std::transform(request.points.begin(), request.points.end(), points.begin(), point_of);
  if (!points.empty()) return points;
  const Point from = point_of(request.from);
  const Point to = point_of(request.to);
  for (int i = 0; i < request.count - 1; ++i) {
    points.push_back(from + i / (request.count - 1.0) * (to - from));
  }
  points.push_back(to);
  return points;
}

bool lacks_z(const SampleRequest& request) {
  const auto is_pair = [](const Coordinates& given) { return given.size() == 2; };
  return is_pair(request.from) || is_pair(request.to) ||
         std::any_of(request.points.begin(), request.points.end(), is_pair);
}

/// Of the centres of the boundary faces, which is the extent of the mesh near enough.
std::string extent_in_words(const Mesh& mesh) {
  Box box;
  for (const BoundaryFace& face : mesh.boundary) box.include(face.centre);
  box = box.over(mesh.ranks());
  return as_position(box.low, mesh.dimension) + " to " + as_position(box.high, mesh.dimension);
}

void check_points(const Mesh& mesh, const SampleRequest& request, const std::vector<Point>& points,
                  std::vector<bool>::const_iterator is_inside, Complaints& complaints) {
  const auto end = is_inside + count_of(points);
  const auto outside = std::count(is_inside, end, false);
  if (mesh.dimension == 3 && lacks_z(request)) {
    complaints.add(request.place, fmt::format("sample {} has a point with two coordinates, but the "
                                              "mesh is 3D. Give all three.",
                                              in_quotes(request.name)));
  } else if (outside > 0) {
    const Point& first = points[std::find(is_inside, end, false) - is_inside];
    complaints.add(request.place,
                   fmt::format("sample {} has {} of its {} points outside the mesh, the first at "
                               "{}. Keep them in the fluid: the mesh spans about {}, in metres.",
                               in_quotes(request.name), outside, points.size(),
                               as_position(first, mesh.dimension), extent_in_words(mesh)));
  }
}

}  // namespace

Sampler::Sampler(const Mesh& mesh, const std::vector<BoundaryCondition>& conditions,
                 const std::vector<Scalar>& scalars, const std::vector<SampleRequest>& requests,
                 Complaints& complaints)
    : ranks_(mesh.ranks()) {
  std::vector<Point> points;
  for (const SampleRequest& request : requests) {
    sets_.push_back({request.name, points_of(request), {}});
    for (const Point& point : sets_.back().points) {
      points.push_back({point.x, point.y, mesh.dimension == 2 ? 0 : point.z});
    }
  }
  points_ = points.size();

  const LocatedPoints located = locate_points(mesh, points);
  auto is_inside = located.is_inside.begin();
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    check_points(mesh, requests[set], sets_[set].points, is_inside, complaints);
    is_inside += count_of(sets_[set].points);
  }

  for (const PointSite& site : located.sites) {
    const Reading reading{from_cell, points[site.point] - mesh.cell_centre[site.cell]};
    Source source{site.point, site.face,
                  std::vector<Reading>(first_scalar + scalars.size(), reading)};
    if (site.face != PointSite::no_face) {
      const BoundaryFace& face = mesh.boundary[site.face];
      read_from_face(face, conditions[face.patch], scalars, points[site.point], source);
      reads_boundary_ = true;
    }
    sources_.push_back(source);
    cells_.push_back(site.cell);
  }
}

void Sampler::read_from_face(const BoundaryFace& face, const BoundaryCondition& condition,
                             const std::vector<Scalar>& scalars, const Point& point,
                             Source& source) {
  const Point offset = point - face.centre;
  const Point along = offset - dot(offset, face.area) / dot(face.area, face.area) * face.area;
  std::vector<Reading>& readings = source.readings;
  std::fill(readings.begin(), readings.end(), Reading{from_face, along});
  const auto given = [&](bool is_uniform) {
    return Reading{prescribed, is_uniform ? Point{} : along};
  };
  if (gives_pressure(condition.kind)) {
    readings[pressure_quantity] =
        given(!condition.pressure.uses_position && !condition.total_pressure);
  } else if (condition.kind == BoundaryKind::wall || condition.kind == BoundaryKind::inlet) {
    std::fill_n(readings.begin(), 3, given(condition.has_uniform_velocity()));
  }
  for (std::size_t s = 0; s < scalars.size(); ++s) {
    const auto found = condition.scalars.find(scalars[s].name);
    if (found == condition.scalars.end() || extrapolates_velocity(condition.kind)) continue;
    const std::optional<Formula>& value = found->second.value;
    if (value) readings[first_scalar + s] = given(!value->uses_position);
  }
}

std::vector<SampleSet> Sampler::interpolate(const LocalFlow& in_cells,
                                            const std::vector<double>& boundary_rows) const {
  struct Sum {
    double total, count;
  };
  const std::size_t width = in_cells.quantities;
  std::vector<Sum> sums(points_ * width * trusts);
  for (std::size_t k = 0; k < sources_.size(); ++k) {
    const Source& source = sources_[k];
    const double* row = source.face == PointSite::no_face ? &in_cells.rows[k * width]
                                                          : &boundary_rows[source.face * width];
    for (std::size_t q = 0; q < width; ++q) {
      const Reading& reading = source.readings[q];
      Sum& sum = sums[(source.point * width + q) * trusts + reading.trust];
      sum.total += row[q] + dot(in_cells.gradients[k * width + q], reading.step);
      sum.count += 1;
    }
  }
  sum_over_ranks(ranks_, sums);

  std::vector<SampleSet> sets = sets_;
  auto sum = sums.begin();
  for (SampleSet& set : sets) {
    set.rows.resize(set.points.size() * width);
    for (double& value : set.rows) {
      for (int trust = 0; trust < trusts; ++trust, ++sum) {
        if (sum->count > 0) value = sum->total / sum->count;
      }
    }
  }
  return sets;
}

}  // namespace taiflow
