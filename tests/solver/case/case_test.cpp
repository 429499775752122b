#include "solver/case/case.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "manycore/ranks/failure.hpp"
#include "solver/case/boundary_names.hpp"
#include "solver/case/options.hpp"
#include "solver/case/starter.hpp"

namespace taiflow {
namespace {

using Catch::Contains;

/// Lines 1 to 4 of a case.
const char* const case_head = "[mesh]\nfile = 'm.cgns'\n[fluid]\nkinematic_viscosity = 1\n";

Case case_with(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return parse_case(case_head + text, "in/case.toml", overrides);
}

template <class Work>
std::string input_error_of(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string complaint_about(const std::string& text, const std::vector<std::string>& set = {}) {
  return input_error_of([&] { case_with(text, set); });
}

std::string walls_named(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += "[boundary.'" + name + "']\ntype = 'wall'\n";
  return text;
}

}  // namespace

TEST_CASE("every solver setting can be given") {
  const FlowSettings solver = case_with(R"(
    [solver]
    algorithm = "SIMPLE"
    convection = "Upwind"
    acceleration = "none"
    relaxation = 0.5
    momentum_sweeps = 7.0
    tolerance = 1e-9
    max_iterations = 1e3
    [solver.pressure]
    preconditioner = "neumann"
    smoother = "Gauss_Seidel"
    degree = 3
    reduction = 0.25
    max_iterations = 12)")
                                  .solver;
  CHECK(solver.algorithm == Algorithm::simple);
  CHECK(solver.convection == Convection::upwind);
  CHECK(solver.acceleration == Acceleration::none);
  CHECK(solver.relaxation == 0.5);
  CHECK(solver.momentum_sweeps == 7);
  CHECK(solver.tolerance == 1e-9);
  CHECK(solver.max_iterations == 1000);
  CHECK(solver.pressure.preconditioner.kind == PreconditionerKind::neumann);
  CHECK(solver.pressure.preconditioner.smoother == SmootherKind::gauss_seidel);
  CHECK(solver.pressure.preconditioner.degree == 3);
  CHECK(solver.pressure.reduction == 0.25);
  CHECK(solver.pressure.max_iterations == 12);
}

TEST_CASE("a duration is seconds, or is written as a scheduler's time limit") {
  const auto limit = [](const std::string& text) {
    return case_with("", {"checkpoint.time_limit=" + text}).checkpoint.time_limit;
  };
  CHECK(limit("0.5") == 0.5);
  CHECK(limit("1:30:00") == 5400);
  CHECK(limit("01:08:09") == 4089);
  CHECK(limit("48:00:00") == 172'800);
  CHECK(limit("2-12:00:00") == 216'000);
  for (const char* wrong : {"30:00", "1h", "0:00:00", "1:-5:00", "1:00:00:00", "-1:00:00", "0"}) {
    CHECK_THAT(input_error_of([&] { limit(wrong); }), Contains("H:MM:SS"));
  }
}

TEST_CASE("a case saved on Windows reads like a clean one") {
  const Case saved = parse_case(
      "\xEF\xBB\xBF[mesh]\r\nfile = 'conduite à eau.cgns'\r\n[fluid]\r\nkinematic_viscosity=1\r\n",
      "mes cas/case.toml");
  CHECK(saved.beside(saved.mesh.file) == "mes cas/conduite à eau.cgns");
  CHECK(saved.beside("/meshes/m.cgns") == "/meshes/m.cgns");
  CHECK(saved.fluid.kinematic_viscosity == 1);
}

TEST_CASE("--set replaces and adds keys, with bare words as text") {
  const Case setup = case_with("[boundary.'a b']\ntype = 'wall'\n",
                               {"fluid.density=2", "solver.convection=linear", "mesh.file=2.cgns",
                                "boundary.\"a b\".velocity=[1, \"x\", 0]"});
  CHECK(setup.fluid.kinematic_viscosity == 1);
  CHECK(setup.fluid.density == 2);
  CHECK(setup.solver.convection == Convection::linear);
  CHECK(setup.mesh.file == "2.cgns");
  CHECK(settings_in_force(setup)["boundary"].dump() ==
        R"({"a b":{"type":"wall","velocity":[1.0,"x",0.0]}})");
  CHECK_THAT(complaint_about("", {"solver.tolerence=1e-3"}),
             Contains("--set solver.tolerence=1e-3: ") && Contains("`tolerance`?"));
  CHECK_THAT(complaint_about("", {"tolerance"}), Contains("KEY=VALUE"));
}

TEST_CASE("a mistake in a case is named with its line and its remedy") {
  const auto [text, line, remedy] = GENERATE(table<std::string, int, std::string>({
      {"densty = 2", 5, "Did you mean `density`?"},
      {"tolerance = 0.1", 5, "It belongs in [time] or [solver]"},
      {"colour = 1", 5, "The keys here are kinematic_viscosity, density, "},
      {"[Solver]", 5, "Did you mean `solver`?"},
      {"density = -1", 5, "a number above 0, not -1"},
      {"density = nan", 5, "not nan"},
      {"density = inf", 5, "not inf"},
      {"density = true", 5, "not true or false"},
      {"density = '1000 kg'", 5, "no quotes and no unit"},
      {"density = 1,5", 5, "numbers like 0.5"},
      {"[solver]\nrelaxation = 1", 6, "above 0 and below 1"},
      {"[solver]\nmax_iterations = 2.5", 6, "a whole number"},
      {"[solver]\nconvection = 'liner'", 6, "Did you mean \"linear\"?"},
      {"[solver]\npressure = 'multigrid'", 6, "[solver.pressure]"},
      {"[boundary]\ninlet = 'wall'", 6, "[boundary.NAME]"},
      {"[boundary.a]\nspeed = 1", 5, "needs `type`"},
      {"[boundary.a]\ntype = 'wall'\npressure = 0", 7, "change the type to inlet or outlet"},
      {"[boundary.a]\ntype = 'inlet'", 5, "exactly one of"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = 1\nflow_rate = 1", 5, "exactly one of"},
      {"[boundary.a]\ntype = 'inlet'\nvelocity = 1", 7, "a list [u, v, w]"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = '2*r'", 7, "Formulas know x, y, z"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = '0,5'", 7, "decimals with a point"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = 'x = 1'", 7, "compare with =="},
      {"[boundary.a]\ntype = 'inlet'\nspeed = 'sin(t)'", 7, "the case is steady"},
      {"[boundary.a]\ntype = 'inlet'\nflow_rate = 'x'", 7, "cannot have x, y or z"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = 'y'\nprofile = 'developed'", 5, "a mean `speed`"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = 1\ncentre = [0, 0]", 5, "no `table`"},
      {"[boundary.a]\ntype = 'inlet'\nspeed = 1\nheat_flux = 1", 8, "change the type to wall"},
      {"[boundary.a]\ntype = 'wall'\ntemperature = 1", 7, "needs `thermal_conductivity`"},
      {"[boundary.a]\ntype = 'wall'\ntemperature = 1\nheat_flux = 1", 5, "Keep one"},
      {"[boundary.a]\ntype = 'wall'\nambient_temperature = 1", 5, "or neither"},
      {"[boundary.a]\ntype = 'wall'\nscalar.dye = 1", 7, "Add a table [scalar.dye]"},
      {"[boundary.a]\ntype = 'outlet'\nscalar.c.flux = 1\n[scalar.c]\ndiffusivity = 1", 7,
       "to wall"},
      {"[boundary.a]\ntype = 'periodic'\nrotation_axis = [1, 0, 0]", 5, "`rotation_angle` too"},
      {"specific_heat = 4180", 5, "needs `thermal_conductivity` in [fluid]"},
      {"thermal_conductivity = 1e300\nspecific_heat = 1e-300", 5, "out of range"},
      {"end = 1", 5, "It belongs in [time]"},
      {"[forces]\ngravity = [0, -9.81]", 6, "only by buoyancy"},
      {"[forces]\nbody_force = [0, 't']", 6, "the case is steady"},
      {"[drive]", 5, "needs a `pressure_gradient` or a `flow_rate`"},
      {"[drive]\nflow_rate = 1\npressure_gradient = 1", 6, "Remove one"},
      {"[time]\nstep = 1", 5, "needs `end`"},
      {"[time]\nend = 1\nstep = 2", 7, "longer than the whole run"},
      {"[time]\nend = 1\nstep = 1e-10", 7, "1e+10 steps"},
      {"[time]\nend = 1\nwrite_every = 1e-6", 7, "1e+06 frames"},
      {"[time]\nend = 1\ncourant = 2\nstep = 0.1", 7, "fixes the step"},
      {"[time]\nend = 1\naverage_from = 1", 7, "less than `end`"},
      {"[scalar.Pressure]\ndiffusivity = 1", 5, "Choose another"},
      {"[scalar.'a,b']\ndiffusivity = 1", 5, "start with a letter"},
      {"[scalar.temperature]\ndiffusivity = 1", 5, "`thermal_conductivity`"},
      {"[scalar.co]\ndiffusivity = 1\n[scalar.CO]\ndiffusivity = 1", 7, "letter case"},
      {"[[sections]]\nname = 'a'\nfrom = [0, 0]\nto = [0, 0, 0]", 5, "must differ"},
      {"[sample]\nname = 'a'", 5, "[[sample]]"},
      {"[[sample]]\nname = '../a'\npoints = [[0, 0]]", 6, "leave out slashes"},
      {"[[sample]]\nname = 'a'\npoints = [0, 0, 0]", 7, "[[x, y, z], ...]"},
      {"[[sample]]\nname = 'a'\nfrom = [0, 0]", 5, "either `points`"},
      {"[[sample]]\nname='a'\npoints=[[0,0]]\n[[sample]]\nname='a'\npoints=[[0,0]]", 8, "Rename"},
  }));
  CHECK_THAT(complaint_about(text),
             Catch::StartsWith("in/case.toml:" + std::to_string(line) + ": ") && Contains(remedy));
}

TEST_CASE("all mistakes are reported together, and each once") {
  const std::string message = input_error_of(
      [] { parse_case("[fluid]\nviscosity = 1\n[solver]\nalgorithm = 'piso'\n", "c.toml"); });
  CHECK_THAT(message, Contains("3 things") && Contains("[mesh] needs `file`") &&
                          Contains("`kinematic_viscosity`?") && Contains("c.toml:4"));
}

TEST_CASE("formulas read as mathematics does") {
  const auto [text, value] = GENERATE(table<std::string, double>({{"x + 10*y + 100*z + t", 432},
                                                                  {"-x^2", -4},
                                                                  {"COS(Pi * X)", 1},
                                                                  {"log(exp(y))", 3},
                                                                  {"x <= 2 ? min(y, z) : 0", 3},
                                                                  {"(x == 2) + (y != 3)", 1}}));
  CHECK(fault_in_formula(text).empty());
  CHECK(CompiledFormula(formula_of(text))({2, 3, 4}, 0) == Approx(value).epsilon(1e-14));
}

TEST_CASE("an exact boundary name beats a pattern") {
  const Case setup = case_with(walls_named({"WALL*", "WALL 2", "[a]"}));
  std::vector<std::string> names;
  for (const auto& condition : conditions_by_patch(setup, {"WALL 1", "WALL 2", "[a]"})) {
    names.push_back(condition.name);
  }
  CHECK(names == std::vector<std::string>{"WALL*", "WALL 2", "[a]"});
}

TEST_CASE("boundary names must match both ways, and only once") {
  const auto complaint = [](const std::vector<std::string>& in_case) {
    return input_error_of(
        [&] { conditions_by_patch(case_with(walls_named(in_case)), {"lid", "Side walls"}); });
  };
  CHECK_THAT(complaint({"lid"}), Contains("[boundary.\"Side walls\"]"));
  CHECK_THAT(complaint({"*", "floor"}), Contains(":7: no boundary of the mesh matches \"floor\""));
  CHECK_THAT(complaint({"LID", "S*"}), Contains("Did you mean [boundary.lid]?"));
  CHECK_THAT(complaint({"*", "S*"}), Contains("matches both \"S*\" and \"*\""));
}

TEST_CASE("a family comes after a boundary's own name, and before a pattern") {
  const auto names_chosen = [](const std::vector<std::string>& in_case) {
    std::string names;
    for (const auto& condition : conditions_by_patch(case_with(walls_named(in_case)),
                                                     {"a", "b", "c"}, {"sides*", "sides*", ""})) {
      names += condition.name + " ";
    }
    return names;
  };
  CHECK(names_chosen({"*", "sides*", "b"}) == "sides* b * ");
  CHECK_THROWS_WITH(names_chosen({"side", "*"}), Contains("Did you mean [boundary.\"sides*\"]?") &&
                                                     Contains("its families are"));
}

TEST_CASE("a starter case is valid, and guesses from names") {
  const std::vector<std::string> names{"Inlet.1", "fluid_out",    "solid",
                                       "LID",     "sym \"é\"",    "inlet wall",
                                       "BC 7",    "inlet wall 2", "BC 9"};
  LoadedMesh loaded;
  loaded.mesh.patch_names = names;
  loaded.mesh.patch_families = {"wall", "", "", "", "", "", "Outflow\n", "", ""};
  loaded.mesh.periodic_pairs = {{7, 8, {1, 0, 0}, {}, {}}};
  loaded.notes = {"one\ntwo"};
  loaded.stated_scale = 0.0254;
  const Case setup = parse_case(starter_case("a b.cgns", loaded), "case.toml");
  CHECK(setup.mesh.scale == 0.0254);
  CHECK(setup.mesh.file == "a b.cgns");
  std::string guesses;
  for (const BoundaryCondition& condition : conditions_by_patch(setup, names)) {
    guesses += (condition.velocity.empty() ? "" : "sliding ") + name_of(condition.kind) + ", ";
  }
  CHECK(guesses ==
        "inlet, outlet, wall, sliding wall, symmetry, wall, outlet, periodic, periodic, ");
}

}  // namespace taiflow
