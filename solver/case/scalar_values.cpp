#include "solver/case/scalar_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// Writes `field` times `factor` into one member of scalar `s`'s conditions on a boundary.
void pose_member(Posing& posing, std::size_t s, const Boundary& boundary,
                 double ScalarCondition::* member, const GivenField& field, double factor) {
  posing.add(field.varies(), [=, set = boundary.set](double time, FlowProblem& problem) {
    const std::vector<double> values = field.at(time);
    for (std::size_t f = 0; f < values.size(); ++f) {
      problem.scalars[s].conditions[set->faces[f]].*member = factor * values[f];
    }
  });
}

void fix_value(Posing& posing, std::size_t s, const Boundary& boundary, const GivenField& field) {
  for (const Index f : boundary.set->faces) {
    posing.problem.scalars[s].conditions[f].transfer = HUGE_VAL;
  }
  pose_member(posing, s, boundary, &ScalarCondition::value, field, 1);
}

void pose_transfer(Posing& posing, std::size_t s, const Boundary& wall, const Formula& transfer) {
  pose_member(posing, s, wall, &ScalarCondition::transfer, GivenField(transfer, wall.set),
              1 / posing.problem.scalars[s].capacity);
  const std::string message = fmt::format(
      "{}: the transfer coefficient is negative on boundary {}. It must be 0 or more, whichever "
      "way the flux goes.",
      transfer.place, wall.name);
  posing.add(transfer.uses_time, [=, set = wall.set](double, FlowProblem& problem) {
    for (const Index f : set->faces) {
      if (problem.scalars[s].conditions[f].transfer < 0) throw InputError(message);
    }
  });
}

/// An inlet by name, through which fluid only ever leaves.
bool only_drains(const Posing& posing, const Boundary& inlet) {
  if (inlet.condition.kind != BoundaryKind::inlet || inlet.condition.velocity_varies())
    return false;
  const std::vector<Index>& faces = inlet.set->faces;
  const auto enters = [&](Index f) { return posing.problem.values[f].flux < 0; };
  return !posing.mesh.ranks().any(std::any_of(faces.begin(), faces.end(), enters));
}

void pose_condition(Posing& posing, std::size_t s, const Boundary& boundary) {
  const Scalar& scalar = posing.problem.scalars[s];
  const auto found = boundary.condition.scalars.find(scalar.name);
  const ScalarOnBoundary given =
      found == boundary.condition.scalars.end() ? ScalarOnBoundary{} : found->second;
  const auto field_of = [&](const Formula& formula) { return GivenField(formula, boundary.set); };
  if (given.value) {
    fix_value(posing, s, boundary, field_of(*given.value));
  } else if (boundary.tabulated.count(scalar.name) > 0) {
    fix_value(posing, s, boundary, GivenField(boundary.tabulated.at(scalar.name)));
  } else if (is_inlet(boundary.condition.kind) && !only_drains(posing, boundary)) {
    fix_value(posing, s, boundary, field_of(Formula{}));
    if (scalar.name != temperature_name) return;
    posing.complaints.add(boundary.condition.place,
                          fmt::format("the inlet {} needs the `temperature` of the fluid that "
                                      "enters, since [fluid] has a thermal_conductivity.",
                                      boundary.name));
  }
  if (given.flux) {
    pose_member(posing, s, boundary, &ScalarCondition::flux, field_of(*given.flux),
                1 / scalar.capacity);
  }
  if (given.transfer) {
    pose_member(posing, s, boundary, &ScalarCondition::value, field_of(*given.ambient), 1);
    pose_transfer(posing, s, boundary, *given.transfer);
  }
}

/// Fluxes alone leave the level of a steady scalar open, and unless they balance it has none.
void check_anchors(Posing& posing, const Scalar& scalar, const std::string& place,
                   const ConnectedRegions& regions) {
  const std::vector<bool> anchored = regions_with_faces(
      posing.mesh, regions, [&](Index f) { return scalar.conditions[f].transfer > 0; });
  if (std::find(anchored.begin(), anchored.end(), false) == anchored.end()) return;
  const bool is_heat = scalar.name == temperature_name;
  posing.complaints.add(
      place,
      fmt::format("nothing sets the level of {}{}, so it has no one steady state. Give a boundary "
                  "a {}, or add [time] to follow it from its initial value.",
                  is_heat ? "the temperature" : "scalar " + in_quotes(scalar.name),
                  regions.count > 1 ? " in one of the mesh's separate regions" : "",
                  is_heat ? "`temperature` or a `heat_transfer_coefficient`"
                          : "`value` or a `transfer_coefficient` for it"));
}

void add_scalar(Posing& posing, const ScalarRequest& request, double capacity,
                const ConnectedRegions& regions) {
  const std::size_t s = posing.problem.scalars.size();
  const std::size_t before = posing.complaints.count();
  posing.problem.scalars.push_back({request.name,
                                    request.diffusivity,
                                    capacity,
                                    std::vector<ScalarCondition>(posing.mesh.boundary.size()),
                                    {}});
  for (const Boundary& boundary : posing.boundaries) pose_condition(posing, s, boundary);
  if (request.source) {
    const GivenField field(*request.source, posing.cells());
    posing.add(field.varies(), [=](double time, FlowProblem& problem) {
      problem.scalars[s].source = field.at(time);
      for (double& source : problem.scalars[s].source) source *= 1 / capacity;
    });
  }
  if (request.initial) {
    posing.add(false, [&](double time, FlowProblem& problem) {
      problem.initial.fields[request.name] = {
          1, GivenField(*request.initial, posing.cells()).at(time)};
    });
  }
  if (!posing.setup.time && posing.complaints.count() == before) {
    check_anchors(posing, posing.problem.scalars[s], request.place, regions);
  }
}

/// In a steady flow the start does not matter, and the solver chooses it.
std::optional<Formula> initial_temperature(const Case& setup) {
  if (setup.initial.temperature || !setup.time) return setup.initial.temperature;
  return Formula{"", "", setup.fluid.reference_temperature.value_or(0)};
}

}  // namespace

void pose_scalars(Posing& posing, const ConnectedRegions& regions) {
  const Case& setup = posing.setup;
  if (setup.fluid.thermal_conductivity) {
    const double capacity = setup.fluid.density * setup.fluid.specific_heat;
    add_scalar(posing,
               {setup.place_of("fluid.thermal_conductivity"), temperature_name,
                *setup.fluid.thermal_conductivity / capacity, setup.forces.heat_source,
                initial_temperature(setup)},
               capacity, regions);
  }
  for (ScalarRequest request : setup.scalars) {
    if (setup.time && !request.initial) request.initial.emplace();
    add_scalar(posing, request, 1, regions);
  }
}

}  // namespace taiflow
