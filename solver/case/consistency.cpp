#include "solver/case/consistency.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "solver/case/table_reader.hpp"

namespace taiflow {
namespace {

constexpr double most_steps = 1e9;
constexpr double most_frames = 1e5;
constexpr std::size_t most_scalars = 32;
constexpr std::size_t longest_scalar_name = 40;

/// Keys are dotted: "time.step".
struct KeyRules {
  const Case& setup;
  Complaints& complaints;

  bool has(const std::string& key) const { return setup.places.count(key) > 0; }

  void refuse(const std::string& key, const std::string& cause_and_remedy) const {
    complaints.add(setup.place_of(key),
                   fmt::format("`{}` {}", key.substr(key.find('.') + 1), cause_and_remedy));
  }

  void needs(const std::string& key, const std::string& other, const std::string& why) const {
    const std::size_t dot = other.find('.');
    if (!has(key) || has(other)) return;
    refuse(key, fmt::format("needs `{}` in [{}], {}.", other.substr(dot + 1), other.substr(0, dot),
                            why));
  }

  void excludes(const std::string& key, const std::string& other, const std::string& why) const {
    if (!has(key) || !has(other)) return;
    refuse(key, fmt::format("cannot go with `{}`, {}. Remove one.",
                            other.substr(other.find('.') + 1), why));
  }
};

void check_time(const TimeSettings& time, const KeyRules& rules) {
  rules.excludes("time.courant", "time.step", "which fixes the step");
  rules.excludes("time.max_step", "time.step", "which fixes the step");
  rules.excludes("time.tolerance", "time.step", "which fixes the step");
  const auto limit = [&](const char* key, std::optional<double> interval, double most,
                         const char* things) {
    if (!interval || time.end / *interval <= most) return;
    rules.refuse(key, fmt::format("makes {:.3g} {} up to the `end` at {:g} s, and the limit is "
                                  "{:.0f}. Make it longer, or the run shorter.",
                                  time.end / *interval, things, time.end, most));
  };
  limit("time.step", time.step, most_steps, "steps");
  limit("time.max_step", time.max_step, most_steps, "steps");
  limit("time.write_every", time.write_every, most_frames, "frames");
  if (time.step > time.end) {
    rules.refuse("time.step", "is longer than the whole run. It is in seconds, like `end`.");
  }
  if (time.average_from && (*time.average_from < 0 || *time.average_from >= time.end)) {
    rules.refuse("time.average_from", "must be 0 or more, and less than `end`.");
  }
}

void check_heat(const Case& setup, const KeyRules& rules) {
  const char* const why = "which turns temperature on";
  for (const char* key :
       {"fluid.specific_heat", "fluid.thermal_expansion", "forces.heat_source",
        "fluid.reference_temperature", "initial.temperature", "reference.temperature_difference"}) {
    rules.needs(key, "fluid.thermal_conductivity", why);
  }
  rules.needs("forces.gravity", "fluid.thermal_expansion",
              "since it acts only by buoyancy. Anything else is a `body_force`");
  rules.needs("fluid.thermal_expansion", "forces.gravity", "or there is no buoyancy");
  rules.needs("fluid.thermal_expansion", "fluid.reference_temperature",
              "the temperature at which the fluid has its `density`");
  if (const std::optional<double> conductivity = setup.fluid.thermal_conductivity) {
    if (std::isnormal(*conductivity / (setup.fluid.density * setup.fluid.specific_heat))) return;
    return rules.refuse("fluid.thermal_conductivity",
                        "over density and specific heat is out of range. Check their units.");
  }
  for (const BoundaryCondition& boundary : setup.boundaries) {
    const auto found = boundary.scalars.find(temperature_name);
    if (found == boundary.scalars.end()) continue;
    const ScalarOnBoundary& heat = found->second;
    const std::optional<Formula>& given = heat.value  ? heat.value
                                          : heat.flux ? heat.flux
                                                      : heat.transfer;
    if (!given) continue;
    rules.complaints.add(
        given->place,
        fmt::format("a thermal condition needs `thermal_conductivity` in [fluid], {}.", why));
  }
}

/// The names of coordinates, and of the other fields and columns in results and tables.
bool is_taken(const std::string& name) {
  for (const char* prefix : {"mean_", "rms_", "bulk_"}) {
    if (name.rfind(prefix, 0) == 0) return true;
  }
  if (name.size() > 5 && name.substr(name.size() - 5) == "_flux") return true;
  const std::string taken =
      " x y z r t u v w p q radius speed velocity pressure temperature rank vorticity q_criterion "
      "time step courant iteration iterations seconds momentum continuity scalars kinetic_energy "
      "area flow force distance perimeter nusselt heat points topology wall_temperature "
      "wall_shear ";
  return taken.find(" " + lower_case(name) + " ") != std::string::npos;
}

std::string fault_in_name(const std::string& name) {
  const auto suits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || name.size() > longest_scalar_name ||
      std::isalpha(static_cast<unsigned char>(name.front())) == 0 ||
      !std::all_of(name.begin(), name.end(), suits)) {
    return fmt::format(
        "It names fields and columns, so use up to {} of A-Z, a-z, 0-9 and _, and "
        "start with a letter.",
        longest_scalar_name);
  }
  if (lower_case(name) == temperature_name) {
    return "To solve for temperature, give [fluid] a `thermal_conductivity`.";
  }
  return is_taken(name) ? "The results use such a name for something else. Choose another." : "";
}

void check_scalars(const std::vector<ScalarRequest>& scalars, Complaints& complaints) {
  if (scalars.size() > most_scalars) {
    return complaints.add(scalars[most_scalars].place,
                          fmt::format("a case may have up to {} scalars.", most_scalars));
  }
  std::vector<std::string> names;
  for (const ScalarRequest& scalar : scalars) {
    const std::string fault = is_among(lower_case(scalar.name), names)
                                  ? "Another differs from it only in letter case. Rename one."
                                  : fault_in_name(scalar.name);
    names.push_back(lower_case(scalar.name));
    if (fault.empty()) continue;
    complaints.add(scalar.place,
                   fmt::format("a scalar cannot be named {}. {}", in_quotes(scalar.name), fault));
  }
}

}  // namespace

void check_consistency(const Case& setup, Complaints& complaints) {
  const KeyRules rules{setup, complaints};
  if (setup.time) check_time(*setup.time, rules);
  check_heat(setup, rules);
  check_scalars(setup.scalars, complaints);
  rules.excludes("drive.flow_rate", "drive.pressure_gradient", "from which it follows");
  if (!setup.drive.flow_rate && !setup.drive.pressure_gradient && rules.has("drive")) {
    complaints.add(setup.place_of("drive"),
                   "[drive] needs a `pressure_gradient` or a `flow_rate`.");
  }
}

}  // namespace taiflow
