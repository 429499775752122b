#include "solver/case/options.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "solver/case/generator_options.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

std::vector<CaseOption> options_of(MeshSource& mesh) {
  const CaseOption scale = {"scale", bind_number(mesh.scale, above_zero),
                            "Turns the mesh's coordinates into metres: 0.001 for millimetres."};
  if (!mesh.recipe) {
    return {{"file", bind_path(mesh.file), "The mesh, relative to the case file.", "\"duct.cgns\"",
             must_be_given},
            scale};
  }
  std::vector<CaseOption> options = generator_options(*mesh.recipe);
  options.insert(options.begin(), domain_option(*mesh.recipe));
  options.push_back(scale);
  return options;
}

std::vector<CaseOption> options_of(Fluid& fluid) {
  return {{"kinematic_viscosity", bind_number(fluid.kinematic_viscosity, above_zero),
           "In m^2/s. Water has 1.0e-6 and air 1.5e-5.", "0.01", must_be_given},
          {"density", bind_number(fluid.density, above_zero),
           "In kg/m^3. Pressures and forces, given and reported, include it."},
          {"thermal_conductivity", bind_number(fluid.thermal_conductivity, above_zero),
           "In W/(m K). It turns temperature on.", "0.6"},
          {"specific_heat", bind_number(fluid.specific_heat, above_zero), "In J/(kg K)."},
          {"thermal_expansion", bind_number(fluid.thermal_expansion, {}),
           "In 1/K. With gravity, it makes buoyancy.", "2.1e-4"},
          {"reference_temperature", bind_number(fluid.reference_temperature, {}),
           "At which the fluid has its density, and no buoyancy.", "300"}};
}

std::vector<CaseOption> options_of(Forces& forces) {
  return {{"gravity", bind_direction(forces.gravity), "In m/s^2. It acts only by buoyancy.",
           "[0, -9.81, 0]"},
          {"body_force", bind_vector(forces.body_force), "Per mass, in m/s^2.", "[1, 0, 0]"},
          {"heat_source", bind_formula(forces.heat_source), "In W/m^3.", "1000"}};
}

std::vector<CaseOption> options_of(DriveRequest& drive) {
  return {{"flow_rate", bind_formula_of_time(drive.flow_rate),
           "Along a periodic duct, in m^3/s. The solver finds the gradient.", "1.0"},
          {"pressure_gradient", bind_formula_of_time(drive.pressure_gradient),
           "The fall of pressure, in Pa/m, in place of a flow rate.", "1.0"},
          {"direction", bind_direction(drive.direction),
           "Downstream. Needed if the mesh repeats in several directions.", "[1, 0, 0]"}};
}

std::vector<CaseOption> options_of(ReferenceScales& scales) {
  return {{"speed", bind_number(scales.speed, above_zero),
           "Of the Reynolds number and force coefficients, in m/s.", "1.0"},
          {"length", bind_number(scales.length, above_zero),
           "Of Reynolds, Nusselt and Strouhal numbers, in m.", "1.0"},
          {"area", bind_number(scales.area, above_zero), "Of force coefficients, in m^2.", "1.0"},
          {"temperature_difference", bind_number(scales.temperature_difference, above_zero),
           "Of Nusselt numbers, in K.", "1.0"},
          {"centre", bind_point(scales.centre), "Of torques, in m. Left out, the origin.",
           "[0, 0, 0]"}};
}

std::vector<CaseOption> options_of(InitialFlow& initial) {
  return {{"velocity", at_start(bind_vector(initial.velocity)), "In m/s.", "[1, 0, 0]"},
          {"pressure", at_start(bind_formula(initial.pressure)), "In Pa.", "0"},
          {"temperature", at_start(bind_formula(initial.temperature)),
           "On the scale of all others.", "300"},
          {"from", bind_path(initial.from),
           "Results to start from, on any mesh: their folder, relative to the case file.",
           "\"coarse/results\""}};
}

std::vector<CaseOption> options_of(CheckpointSettings& checkpoint) {
  return {{"every_seconds", bind_duration(checkpoint.every_seconds),
           "Wall time from one checkpoint to the next."},
          {"every_iterations", bind_count(checkpoint.every_iterations, 1, max_iteration_count),
           "Also save after every so many iterations or time steps.", "100"},
          {"time_limit", bind_duration(checkpoint.time_limit),
           "The run saves and stops before this much wall time has passed.", "\"24:00:00\""}};
}

Json values_of(const OptionTable& table) {
  Json values = Json::object();
  for (const CaseOption& option : table.options) {
    Json value = option.binding.value();
    if (!value.is_null()) values[option.key] = std::move(value);
  }
  return values;
}

}  // namespace

std::vector<OptionTable> single_tables(Case& setup) {
  std::vector<OptionTable> tables = {
      {"mesh", options_of(setup.mesh)},
      {"fluid", options_of(setup.fluid)},
      {"forces", options_of(setup.forces)},
      {"drive", options_of(setup.drive), true},
      {"initial", options_of(setup.initial)},
      {"solver", make_solver_options(setup.solver)},
      {"solver.pressure", make_pressure_options(setup.solver.pressure)},
      {"checkpoint", options_of(setup.checkpoint)},
      {"reference", options_of(setup.reference)}};
  if (setup.time) tables.insert(tables.begin() + 4, {"time", make_time_options(*setup.time), true});
  return tables;
}

OptionTable scalar_table(ScalarRequest& scalar) {
  return {
      "scalar." + as_key(scalar.name),
      {{"diffusivity", bind_number(scalar.diffusivity, above_zero), "In m^2/s.", "1e-3",
        must_be_given},
       {"source", bind_formula(scalar.source), "How fast it is made, in its unit per second.", "1"},
       {"initial", at_start(bind_formula(scalar.initial)), "Its value at the start.", "0"}}};
}

OptionTable sample_table(SampleRequest& sample) {
  return {
      "[sample]",
      {{"name", bind_file_name(sample.name), "The values go to samples/NAME.csv.", "\"centre\"",
        must_be_given},
       {"points", bind_points(sample.points), "Where to sample, in metres.", "[[0.5, 0.5, 0.5]]"},
       {"from", bind_point(sample.from), "The start of a line, in place of points.",
        "[0.5, 0, 0.5]"},
       {"to", bind_point(sample.to), "The end of the line.", "[0.5, 1, 0.5]"},
       {"count", bind_count(sample.count, 2, 100'000),
        "Evenly spaced points on the line, both ends included."},
       {"reference", bind_path(sample.reference),
        "A CSV file to draw the sample over in the report, relative to the case file.",
        "\"measured.csv\""}}};
}

OptionTable sections_table(SectionRequest& sections) {
  return {"[sections]",
          {{"name", bind_file_name(sections.name), "The means go to sections/NAME.csv.",
            "\"along\"", must_be_given},
           {"from", bind_point(sections.from), "A point on the first plane.", "[0, 0.5, 0.5]",
            must_be_given},
           {"to", bind_point(sections.to), "One on the last. The planes lie across this line.",
            "[10, 0.5, 0.5]", must_be_given},
           {"count", bind_count(sections.count, 1, 10'000),
            "Evenly spaced planes, both ends included."}}};
}

Json settings_in_force(Case setup) {
  Json settings;
  for (OptionTable& table : single_tables(setup)) {
    std::replace(table.name.begin(), table.name.end(), '.', '/');
    const Json values = values_of(table);
    if (!values.empty()) settings[Json::json_pointer("/" + table.name)] = values;
  }
  if (!setup.fluid.thermal_conductivity) settings["fluid"].erase("specific_heat");
  if (setup.time && setup.time->step) settings["time"].erase("courant");
  for (ScalarRequest& scalar : setup.scalars) {
    settings["scalar"][scalar.name] = values_of(scalar_table(scalar));
  }
  for (BoundaryCondition& boundary : setup.boundaries) {
    Json values = values_of(boundary_table(boundary));
    for (auto& scalar : boundary.scalars) {
      if (scalar.first == temperature_name) continue;
      values["scalar"][scalar.first] =
          values_of({"", scalar_options(scalar.second, scalar.first, boundary.kind)});
    }
    settings["boundary"][boundary.name] = values;
  }
  for (SampleRequest& sample : setup.samples) {
    Json values = values_of(sample_table(sample));
    if (!sample.points.empty()) values.erase("count");
    settings["sample"].push_back(values);
  }
  for (SectionRequest& sections : setup.sections) {
    settings["sections"].push_back(values_of(sections_table(sections)));
  }
  return settings;
}

}  // namespace taiflow
