#include "solver/case/boundary_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/boundary_curvature.hpp"
#include "solver/case/duct_section.hpp"
#include "solver/case/openings.hpp"

namespace taiflow {
namespace {

/// On each face of a boundary, at a time.
using Velocities = std::function<std::vector<Point>(double)>;

Point inward_normal(const Point& area) {
  return -area / norm(area);
}

std::vector<Point> along_normals(const FaceSet& set, const std::vector<double>& speeds) {
  std::vector<Point> velocities(speeds.size());
  for (std::size_t f = 0; f < speeds.size(); ++f) {
    velocities[f] = speeds[f] * inward_normal(set.areas[f]);
  }
  return velocities;
}

std::vector<Point> unit_inflow(const FaceSet& set) {
  return along_normals(set, std::vector<double>(set.faces.size(), 1));
}

double inflow_of(const Posing& posing, const FaceSet& set, const std::vector<Point>& velocities) {
  double inflow = 0;
  for (std::size_t f = 0; f < velocities.size(); ++f) inflow -= dot(velocities[f], set.areas[f]);
  return posing.mesh.ranks().sum(inflow);
}

/// `shape`, scaled so that the inflow is `factor` times `size`.
Velocities scaled(const Posing& posing, const FaceSet& set, const std::vector<Point>& shape,
                  const Formula& size, double factor) {
  const double scale = factor / inflow_of(posing, set, shape);
  return [shape, scale, number = GivenNumber(size)](double time) {
    const double now = scale * number.at(time);
    std::vector<Point> velocities = shape;
    for (Point& velocity : velocities) velocity = now * velocity;
    return velocities;
  };
}

std::optional<std::vector<Point>> tabulated_velocities(const Boundary& inlet) {
  const auto& columns = inlet.tabulated;
  if (columns.count("speed") > 0) return along_normals(*inlet.set, columns.at("speed"));
  std::optional<std::vector<Point>> velocities;
  for (int axis = 0; axis < 3; ++axis) {
    const auto column = columns.find(std::string(1, "uvw"[axis]));
    if (column == columns.end()) continue;
    if (!velocities) velocities.emplace(column->second.size());
    for (std::size_t f = 0; f < velocities->size(); ++f) (*velocities)[f][axis] = column->second[f];
  }
  return velocities;
}

Velocities from_table(const Posing& posing, const Boundary& inlet,
                      const std::vector<Point>& table) {
  const FaceSet& set = *inlet.set;
  double swept = 0;
  for (std::size_t f = 0; f < table.size(); ++f) swept += norm(table[f]) * norm(set.areas[f]);
  swept = posing.mesh.ranks().sum(swept);
  const bool is_partial =
      inlet.tabulated.count("speed") == 0 &&
      inlet.tabulated.count("u") + inlet.tabulated.count("v") + inlet.tabulated.count("w") == 1;
  if ((inlet.condition.flow_rate || is_partial) &&
      std::abs(inflow_of(posing, set, table)) <= 1e-6 * swept) {
    throw InputError(fmt::format(
        "{}: the table's velocities bring no net flow through the inlet {}. Its columns u, v and w "
        "are along x, y and z; name one that is along the inward normal `speed`.",
        inlet.condition.place, inlet.name));
  }
  if (inlet.condition.flow_rate) return scaled(posing, set, table, *inlet.condition.flow_rate, 1);
  return [table](double) { return table; };
}

Velocities developed(const Posing& posing, const Boundary& inlet,
                     const std::vector<char>& wall_points) {
  const DuctSection section(posing.loaded, wall_points, inlet.patches);
  if (!section.has_walls()) {
    throw InputError(fmt::format(
        "{}: the inlet {}, or a piece of it, touches no wall, so it has no developed profile. Use "
        "profile = \"uniform\".",
        inlet.condition.place, inlet.name));
  }
  const FaceSet& set = *inlet.set;
  const std::vector<Point> shape = along_normals(set, section.solve_developed_profile());
  if (inlet.condition.flow_rate) return scaled(posing, set, shape, *inlet.condition.flow_rate, 1);
  return scaled(posing, set, shape, *inlet.condition.speed,
                inflow_of(posing, set, unit_inflow(set)));
}

Velocities inlet_velocities(Posing& posing, const Boundary& inlet,
                            const std::vector<char>& wall_points) {
  const BoundaryCondition& given = inlet.condition;
  const std::shared_ptr<const FaceSet> set = inlet.set;
  if (const auto table = tabulated_velocities(inlet)) return from_table(posing, inlet, *table);
  if (given.profile == InletProfile::developed) return developed(posing, inlet, wall_points);
  if (!given.velocity.empty()) {
    return
        [field = GivenVectors("velocity", given.velocity, set)](double t) { return field.at(t); };
  }
  if (given.speed) {
    return [set, field = GivenField(*given.speed, set)](double time) {
      return along_normals(*set, field.at(time));
    };
  }
  return scaled(posing, *set, unit_inflow(*set), *given.flow_rate, is_outlet(given.kind) ? -1 : 1);
}

void pose_inlet(Posing& posing, const Boundary& inlet, bool varies,
                const std::vector<char>& wall_points) {
  posing.add(varies,
             [set = inlet.set, velocities_at = inlet_velocities(posing, inlet, wall_points)](
                 double time, FlowProblem& problem) {
               const std::vector<Point> velocities = velocities_at(time);
               for (std::size_t f = 0; f < velocities.size(); ++f) {
                 problem.values[set->faces[f]] = {velocities[f], dot(velocities[f], set->areas[f])};
               }
             });
}

void pose_pressure(Posing& posing, const Boundary& boundary, double dynamic_share) {
  const GivenField field(boundary.condition.pressure, boundary.set);
  const double density = posing.setup.fluid.density;
  posing.add(field.varies(), [=, set = boundary.set](double time, FlowProblem& problem) {
    const std::vector<double> pressures = field.at(time);
    for (std::size_t f = 0; f < pressures.size(); ++f) {
      problem.values[set->faces[f]] = {{}, 0, pressures[f] / density, dynamic_share};
    }
  });
}

Point along_face(const Point& velocity, const Point& area) {
  return velocity - dot(velocity, area) / dot(area, area) * area;
}

void pose_sliding_wall(Posing& posing, const Boundary& wall) {
  const GivenVectors field("velocity", wall.condition.velocity, wall.set);
  double excess = 0;  // Of what crosses the wall over what runs along it.
  const auto measure = [&] {
    for (const double time : posing.trial_times()) {
      const std::vector<Point> velocities = field.at(time);
      for (std::size_t f = 0; f < velocities.size(); ++f) {
        const Point& area = wall.set->areas[f];
        excess += std::abs(dot(velocities[f], area)) -
                  (1 + 1e-9) * norm(along_face(velocities[f], area)) * norm(area);
      }
    }
  };
  if (!posing.complaints.attempt(posing.mesh.ranks(), measure)) return;
  if (posing.mesh.ranks().sum(excess) > 0) {
    posing.complaints.add(
        wall.condition.velocity.front().place,
        fmt::format("`velocity` mostly crosses the wall {}, and a wall can only slide. If fluid is "
                    "to pass through, use type = \"inlet\".",
                    wall.name));
  }
  posing.add(field.varies(), [field, set = wall.set](double time, FlowProblem& problem) {
    const std::vector<Point> velocities = field.at(time);
    for (std::size_t f = 0; f < velocities.size(); ++f) {
      problem.values[set->faces[f]].velocity = along_face(velocities[f], set->areas[f]);
    }
  });
}

}  // namespace

void pose_boundary_values(Posing& posing) {
  posing.problem.values.resize(posing.mesh.boundary.size());
  // Balancing changes the values on all inlets, so if one varies, all must be written afresh.
  const bool inflow_varies =
      std::any_of(posing.boundaries.begin(), posing.boundaries.end(), [](const Boundary& boundary) {
        return gives_flux(boundary.condition.kind) && boundary.condition.velocity_varies();
      });
  const bool has_sections =
      std::any_of(posing.boundaries.begin(), posing.boundaries.end(), [](const Boundary& boundary) {
        return extrapolates_velocity(boundary.condition.kind) ||
               boundary.condition.profile == InletProfile::developed;
      });
  const std::vector<char> wall_points =
      has_sections ? mark_wall_points(posing.loaded, posing.problem.kinds) : std::vector<char>();
  std::vector<Index> sliding_patches;
  for (const Boundary& boundary : posing.boundaries) {
    const BoundaryKind kind = boundary.condition.kind;
    if (kind == BoundaryKind::symmetry ||
        (kind == BoundaryKind::wall && !boundary.condition.velocity.empty())) {
      sliding_patches.insert(sliding_patches.end(), boundary.patches.begin(),
                             boundary.patches.end());
    }
    if (gives_flux(kind)) {
      pose_inlet(posing, boundary, inflow_varies, wall_points);
    } else if (!boundary.condition.velocity.empty()) {
      pose_sliding_wall(posing, boundary);
    }
  }
  std::sort(sliding_patches.begin(), sliding_patches.end());
  posing.problem.curvature = compute_curvature(posing.loaded, sliding_patches);
  for (const Boundary& boundary : posing.boundaries) {
    if (!extrapolates_velocity(boundary.condition.kind)) continue;
    const double dynamic_share = add_openings(posing, boundary, wall_points);
    if (gives_pressure(boundary.condition.kind)) pose_pressure(posing, boundary, dynamic_share);
  }
}

}  // namespace taiflow
