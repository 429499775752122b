#include "solver/case/forces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// Generous, since people type directions to three or four digits.
constexpr double direction_tolerance = 2e-3;

bool are_parallel(const Point& a, const Point& b) {
  return norm(cross(a, b)) <= direction_tolerance * norm(a) * norm(b);
}

/// A uniform force must be the same in each sector of a mesh that is periodic by rotation.
void check_against_rotations(Posing& posing, const Point& force, const std::string& key) {
  for (const Motion& motion : posing.mesh.motions) {
    double turn = 0;
    for (const Point& axis : Motion{}.rows) turn = std::max(turn, norm(motion.turned(axis) - axis));
    if (norm(motion.turned(force) - force) <= direction_tolerance * turn * norm(force)) continue;
    posing.complaints.add(
        posing.setup.place_of("forces." + key),
        fmt::format("`{}` does not lie along the axis of the periodic rotation, so the flow would "
                    "differ from sector to sector. Turn it along the axis, or mesh the whole ring.",
                    key));
  }
}

void pose_body_force(Posing& posing) {
  const std::vector<Formula>& components = posing.setup.forces.body_force;
  if (components.empty()) return;
  const GivenVectors field("body_force", components, posing.cells());
  posing.add(field.varies(),
             [field](double time, FlowProblem& problem) { problem.body_force = field.at(time); });
  if (std::any_of(components.begin(), components.end(),
                  [](const Formula& component) { return component.uses_position; })) {
    return;
  }
  for (const double time : posing.trial_times()) {
    Point force;
    for (int axis = 0; axis < count_of(components); ++axis) {
      force[axis] = CompiledFormula(components[axis])({}, time);
    }
    if (std::isfinite(norm(force))) check_against_rotations(posing, force, "body_force");
  }
}

void pose_buoyancy(Posing& posing) {
  const Case& setup = posing.setup;
  if (setup.forces.gravity.empty()) return;
  const Point gravity =
      posing.vector_of(setup.forces.gravity, "gravity", setup.place_of("forces.gravity"));
  check_against_rotations(posing, gravity, "gravity");
  posing.problem.buoyancy = {-*setup.fluid.thermal_expansion * gravity,
                             *setup.fluid.reference_temperature};
}

/// Each once, with its greatest component positive.
std::vector<Point> translations_of(const Mesh& mesh) {
  std::vector<Point> translations;
  for (const Motion& motion : mesh.motions) {
    const Point& shift = motion.shift;
    const auto is_same = [&](const Point& known) { return are_parallel(known, shift); };
    if (motion.turns() || std::any_of(translations.begin(), translations.end(), is_same)) continue;
    int axis = 0;
    for (const int other : {1, 2}) {
      if (std::abs(shift[other]) > (1 + 1e-6) * std::abs(shift[axis])) axis = other;
    }
    translations.push_back(shift[axis] > 0 ? shift : Point{} - shift);
  }
  return translations;
}

std::optional<Point> period_of_drive(Posing& posing) {
  const Case& setup = posing.setup;
  const std::vector<Point> translations = translations_of(posing.mesh);
  if (translations.empty()) {
    posing.complaints.add(setup.place_of("drive"),
                          "[drive] needs boundaries that are periodic by translation. Give the two "
                          "ends of the duct type = \"periodic\", or push the fluid with an inlet "
                          "or a `body_force`.");
    return std::nullopt;
  }
  if (setup.drive.direction.empty() && translations.size() == 1) return translations.front();
  const std::string place = setup.place_of("drive.direction");
  const std::size_t before = posing.complaints.count();
  const Point direction = posing.vector_of(setup.drive.direction, "direction", place);
  if (posing.complaints.count() > before) return std::nullopt;
  std::vector<std::string> spelt;
  for (const Point& translation : translations) {
    const double along = dot(translation, direction);
    if (along != 0 && are_parallel(translation, direction)) {
      return along > 0 ? translation : -translation;
    }
    spelt.push_back(as_position(translation, posing.mesh.dimension));
  }
  posing.complaints.add(place, fmt::format("[drive] needs a `direction` along a periodic "
                                           "translation of the mesh: {}.",
                                           listed(spelt, "or")));
  return std::nullopt;
}

void check_boundaries_of_drive(Posing& posing) {
  for (const Boundary& boundary : posing.boundaries) {
    if (!gives_pressure(boundary.condition.kind)) continue;
    posing.complaints.add(
        boundary.condition.place,
        fmt::format("boundary {} gives the pressure, which [drive] makes fall from each period to "
                    "the next. Change its type, or use a `body_force` in place of [drive].",
                    boundary.name));
  }
}

bool body_force_has_thrust(const Posing& posing) {
  const Mesh& mesh = posing.mesh;
  const std::vector<Point>& force = posing.problem.body_force;
  bool has_thrust = false;
  for (const Point& translation : translations_of(mesh)) {
    double net = 0;
    double gross = 0;
    for (std::size_t cell = 0; cell < force.size(); ++cell) {
      net += mesh.cell_volume[cell] * dot(force[cell], translation);
      gross += mesh.cell_volume[cell] * norm(force[cell]) * norm(translation);
    }
    // What is less than this may be the error of the cells' midpoint rule.
    has_thrust = has_thrust || mesh.ranks().sum(net - 0.03 * gross) > 0 ||
                 mesh.ranks().sum(net + 0.03 * gross) < 0;
  }
  return has_thrust;
}

void check_friction(Posing& posing) {
  const std::vector<BoundaryKind>& kinds = posing.problem.kinds;
  const auto slips = [](BoundaryKind kind) {
    return kind == BoundaryKind::periodic || kind == BoundaryKind::symmetry;
  };
  if (posing.setup.time || !std::all_of(kinds.begin(), kinds.end(), slips)) return;
  const bool is_driven = posing.problem.drive.has_value();
  if (!is_driven && !body_force_has_thrust(posing)) return;
  posing.complaints.add(
      posing.setup.place_of(is_driven ? "drive" : "forces.body_force"),
      fmt::format("no wall holds the fluid back against {}, so it sets no steady flow. Make a "
                  "boundary a wall, or add [time].",
                  is_driven ? "[drive]" : "the `body_force`"));
}

void pose_drive(Posing& posing) {
  const DriveRequest& request = posing.setup.drive;
  if (!request.flow_rate && !request.pressure_gradient) return;
  const std::optional<Point> period = period_of_drive(posing);
  if (!period) return;
  check_boundaries_of_drive(posing);
  const bool by_flow = request.flow_rate.has_value();
  const GivenNumber given(by_flow ? *request.flow_rate : *request.pressure_gradient);
  const double density = posing.setup.fluid.density;
  posing.add(given.varies(), [=](double time, FlowProblem& problem) {
    problem.drive = by_flow ? Drive{*period, 0, given.at(time)}
                            : Drive{*period, given.at(time) / density, std::nullopt};
  });
}

}  // namespace

void pose_forces(Posing& posing) {
  pose_body_force(posing);
  pose_buoyancy(posing);
  pose_drive(posing);
  check_friction(posing);
}

}  // namespace taiflow
