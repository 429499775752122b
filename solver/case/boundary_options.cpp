#include <algorithm>

#include "solver/case/options.hpp"

namespace taiflow {
namespace {

std::vector<CaseOption> inlet_options(BoundaryCondition& inlet) {
  return {{"speed", bind_formula(inlet.speed), "Along the inward normal, in m/s.", "1.0"},
          {"velocity", bind_vector(inlet.velocity), "In m/s, in place of a speed.",
           "[\"6*y*(1-y)\", 0, 0]"},
          {"flow_rate", bind_formula_of_time(inlet.flow_rate),
           "Inward, in m^3/s, in place of a speed.", "0.001"},
          {"pressure", bind_formula(inlet.static_pressure),
           "Static pressure, in Pa, in place of a speed.", "1.0"},
          {"total_pressure", bind_formula(inlet.total_pressure),
           "Static plus dynamic pressure, in Pa, in place of a speed.", "1.0"},
          {"profile",
           bind_choice(inlet.profile, {{"uniform", InletProfile::uniform},
                                       {"developed", InletProfile::developed}}),
           "How a flow rate or a mean speed is spread over the inlet."},
          {"table", bind_path(inlet.table),
           "A CSV file of velocity, temperature or scalars, relative to the case file.",
           "\"inlet.csv\""},
          {"centre", bind_point(inlet.centre),
           "From which a table's radius counts. Left out, the inlet's centroid.", "[0, 0, 0]"}};
}

std::vector<CaseOption> periodic_options(PeriodicSide& side) {
  return {
      {"partner", bind_name(side.partner),
       "The boundary at the other side. Left out, it is found from the mesh.", "\"outlet\""},
      {"translation", bind_direction(side.translation),
       "From here to the partner, in metres. Left out, the faces give the motion.", "[1, 0, 0]"},
      {"rotation_angle", bind_number(side.rotation_angle, {-360, 360}),
       "From here to the partner, in degrees, before any translation.", "90"},
      {"rotation_axis", bind_direction(side.rotation_axis), "Left out, along z.", "[0, 0, 1]"},
      {"rotation_centre", bind_point(side.rotation_centre),
       "A point on the axis. Left out, the origin.", "[0, 0, 0]"}};
}

std::vector<CaseOption> flow_options(BoundaryCondition& boundary) {
  switch (boundary.kind) {
    case BoundaryKind::wall:
      return {{"velocity", bind_vector(boundary.velocity),
               "Makes the wall slide, in m/s. Any part across the wall is dropped.", "[1, 0, 0]"}};
    case BoundaryKind::inlet:
    case BoundaryKind::pressure_inlet:
      return inlet_options(boundary);
    case BoundaryKind::outlet:
    case BoundaryKind::flow_rate_outlet:
      return {{"pressure", bind_formula(boundary.pressure), "Static pressure, in Pa."},
              {"flow_rate", bind_formula_of_time(boundary.flow_rate),
               "Outward, in m^3/s, in place of a pressure.", "0.001"}};
    case BoundaryKind::periodic:
      return periodic_options(boundary.periodic);
    case BoundaryKind::symmetry:
      break;
  }
  return {};
}

}  // namespace

const Choices<BoundaryKind>& boundary_kinds() {
  static const Choices<BoundaryKind> kinds = {{"wall", BoundaryKind::wall},
                                              {"inlet", BoundaryKind::inlet},
                                              {"outlet", BoundaryKind::outlet},
                                              {"symmetry", BoundaryKind::symmetry},
                                              {"periodic", BoundaryKind::periodic}};
  return kinds;
}

const std::string& name_of(BoundaryKind kind) {
  const BoundaryKind named = is_inlet(kind)    ? BoundaryKind::inlet
                             : is_outlet(kind) ? BoundaryKind::outlet
                                               : kind;
  const Choices<BoundaryKind>& kinds = boundary_kinds();
  return std::find_if(kinds.begin(), kinds.end(),
                      [&](const auto& choice) { return choice.second == named; })
      ->first;
}

CaseOption boundary_type_option(BoundaryCondition& condition) {
  return {"type", bind_choice(condition.kind, boundary_kinds()), "What the boundary is.",
          "\"wall\"", true};
}

std::vector<CaseOption> scalar_options(ScalarOnBoundary& scalar, const std::string& name,
                                       BoundaryKind kind) {
  const bool is_heat = name == temperature_name;
  const auto value = [&](const char* help) {
    return CaseOption{is_heat ? "temperature" : "value", bind_formula(scalar.value), help,
                      is_heat ? "300" : "1"};
  };
  if (is_inlet(kind)) return {value("Of the fluid that enters.")};
  if (is_outlet(kind)) {
    return {value("Of any fluid that enters. Left out, that of the cell inside.")};
  }
  if (kind != BoundaryKind::wall) return {};
  if (is_heat) {
    return {value("Of the wall. With no thermal key, the wall is adiabatic."),
            {"heat_flux", bind_formula(scalar.flux), "Into the fluid, in W/m^2.", "100"},
            {"heat_transfer_coefficient", bind_formula(scalar.transfer),
             "From the surroundings to the wall, in W/(m^2 K).", "10"},
            {"ambient_temperature", bind_formula(scalar.ambient), "Of those surroundings.", "300"}};
  }
  return {
      value("On the wall. With no key, nothing crosses the wall."),
      {"flux", bind_formula(scalar.flux), "Into the fluid, in the scalar's unit times m/s.", "1"},
      {"transfer_coefficient", bind_formula(scalar.transfer),
       "From the surroundings to the wall, in m/s.", "1"},
      {"ambient", bind_formula(scalar.ambient), "The value in those surroundings.", "1"}};
}

OptionTable boundary_table(BoundaryCondition& condition) {
  OptionTable table{"boundary." + as_key(condition.name), flow_options(condition)};
  table.options.insert(table.options.begin(), boundary_type_option(condition));
  const std::vector<CaseOption> heat =
      scalar_options(condition.scalars[temperature_name], temperature_name, condition.kind);
  table.options.insert(table.options.end(), heat.begin(), heat.end());
  return table;
}

}  // namespace taiflow
