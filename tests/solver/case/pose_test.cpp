#include <catch2/catch.hpp>

#include "solver/case/given_field.hpp"
#include "solver/case/motion_wording.hpp"
#include "tests/solver/case/posed_problem.hpp"

namespace taiflow {
namespace {

using Catch::Contains;
using Settings = std::vector<std::string>;

const char* const periodic_ends = "inlet = {type = 'periodic', partner = 'outlet'}";

/// A quarter of a ring round the z axis, from `inlet` at y = 0 to `outlet` at x = 0.
ElementMesh sector() {
  ElementMesh mesh = short_duct();
  for (Point& point : mesh.points) {
    const double angle = point.x * M_PI / 4;
    point = {(2 - point.y) * std::cos(angle), (2 - point.y) * std::sin(angle), point.z};
  }
  return mesh;
}

/// The worst difference over the cells between `actual(cell)` and `exact(centre)`.
template <class Actual, class Exact>
double worst_in_cells(const Mesh& mesh, Actual actual, Exact exact) {
  double worst = 0;
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    worst = std::max(worst, std::abs(actual(cell) - exact(mesh.cell_centre[cell])));
  }
  return mesh.ranks().max(worst);
}

}  // namespace

TEST_CASE("a formula has the same values whether or not it is split into factors") {
  const auto [text, is_product] = GENERATE(table<std::string, bool>({{"-x^2*sin(t)/y*2", true},
                                                                     {"1e-3*(x+1)/exp(-t)", true},
                                                                     {"t*min(x, y*2)", true},
                                                                     {"x*t - 1", false},
                                                                     {"_e-x*t", false},
                                                                     {"t*-x + y", false},
                                                                     {"x*t > 1 ? y : z*t", false},
                                                                     {"x*cos(x*t)", false},
                                                                     {"x^t*y", false}}));
  const Formula formula = formula_of(text);
  const Point point{2, 3, 4};
  CHECK(factors_of(formula).has_value() == is_product);
  CHECK(GivenField(formula, std::make_shared<Sites>(Sites{{point}, 3, ""})).at(0.7)[0] ==
        Approx(CompiledFormula(formula)(point, 0.7)).epsilon(1e-14));
}

TEST_CASE("heat is posed over density and specific heat", "[ranks]") {
  PosedProblem posed(
      short_duct(),
      "inlet = {type = 'inlet', speed = 1, temperature = '300 + t', scalar.dye = 'y'}\n"
      "outlet.type = 'outlet'\n"
      "walls = {type = 'wall', heat_flux = '40*t', heat_transfer_coefficient = 10, "
      "ambient_temperature = 280, scalar.dye.flux = 3}",
      {"fluid={thermal_conductivity=2, specific_heat=5, thermal_expansion=0.5, "
       "reference_temperature=290}",
       "forces={gravity=[0, -10, 0], heat_source='60*x*t'}", "time.end=5",
       "scalar.dye={diffusivity=7, source='z'}"});
  posed.problem_in_time(2, posed.problem);
  const FlowProblem& problem = posed.problem;
  const Scalar& heat = problem.scalars.at(0);
  const Scalar& dye = problem.scalars.at(1);
  CHECK(heat.diffusivity == Approx(0.1));
  CHECK(dye.diffusivity == 7);
  CHECK(norm(problem.buoyancy->per_degree - Point{0, 5, 0}) == 0);
  CHECK(problem.buoyancy->reference == 290);
  const auto total = [&](const char* patch, const Scalar& scalar,
                         double ScalarCondition::* member) {
    return posed.sum_on(patch, scalar.conditions,
                        [&](auto& face, auto& given) { return given.*member * norm(face.area); });
  };
  CHECK(total("inlet", heat, &ScalarCondition::value) == Approx(302));
  CHECK(std::isinf(total("inlet", heat, &ScalarCondition::transfer)));
  CHECK(total("outlet", heat, &ScalarCondition::transfer) == 0);
  CHECK(total("walls", heat, &ScalarCondition::flux) == Approx(8 * 4));
  CHECK(total("walls", heat, &ScalarCondition::transfer) == Approx(8 * 0.5));
  CHECK(total("walls", heat, &ScalarCondition::value) == Approx(8 * 280));
  CHECK(total("inlet", dye, &ScalarCondition::value) == Approx(0.5));
  CHECK(total("walls", dye, &ScalarCondition::flux) == Approx(8 * 3));
  const std::vector<double>& start = problem.initial.fields.at("temperature").values;
  CHECK(worst_in_cells(
            posed.mesh, [&](Index c) { return heat.source[c] + dye.source[c] + start[c]; },
            [](const Point& p) { return 6 * p.x + p.z + 290; }) < 1e-12);
}

TEST_CASE("initial values and body forces are evaluated in the cells", "[ranks]") {
  PosedProblem posed(make_cavity({4, Shape::triangle}), "",
                     {"initial={velocity=['y + t', 'x'], pressure='8*x'}", "time.end=5",
                      "forces.body_force=['x', 'cos(y - t)']"});
  posed.problem_in_time(3, posed.problem);
  const std::vector<Point>& force = posed.problem.body_force;
  const std::vector<double>& velocity = posed.problem.initial.fields.at("velocity").values;
  const std::vector<double>& pressure = posed.problem.initial.fields.at("pressure").values;
  CHECK(worst_in_cells(
            posed.mesh, [&](Index c) { return force[c].x + 10 * force[c].y; },
            [](const Point& p) { return p.x + 10 * std::cos(p.y - 3); }) < 1e-13);
  CHECK(worst_in_cells(
            posed.mesh,
            [&](std::size_t c) { return velocity[3 * c] + 10 * velocity[3 * c + 1] + pressure[c]; },
            [](const Point& p) { return p.y + 12 * p.x; }) < 1e-13);
}

TEST_CASE("the ends of a generated duct are paired, however the case says so", "[ranks]") {
  const std::string ends = GENERATE(
      as<std::string>{}, periodic_ends, "inlet.type = 'periodic'\noutlet.type = 'periodic'",
      "outlet = {type = 'periodic', partner = 'inlet', translation = [-2, 0, 0]}",
      "walls.type = 'wall'\n'*' = {type = 'periodic', translation = [2, 0, 0]}");
  const Shape shape = GENERATE(Shape::tetrahedron, Shape::prism, Shape::triangle);
  PosedProblem posed(short_duct(shape), ends, {"drive.pressure_gradient=8*t", "time.end=1"});
  posed.problem_in_time(0.5, posed.problem);
  CHECK(posed.mesh.motions.size() == 1);
  CHECK(norm(posed.problem.drive->period - Point{2, 0, 0}) < 1e-13);
  CHECK(posed.problem.drive->pressure_gradient == 1);
  CHECK(!posed.problem.drive->flow_rate);
}

TEST_CASE("a generated box can be periodic in every direction", "[ranks]") {
  const Shape shape = GENERATE(Shape::quadrilateral, Shape::hexahedron, Shape::tetrahedron);
  const bool is_duct = GENERATE(false, true);
  const PosedProblem posed(is_duct ? short_duct(shape) : make_cavity({4, shape}),
                           "'*'.type = 'periodic'",
                           {"drive={flow_rate=3, direction=[0, -5, 0]}", "time.end=1"});
  CHECK(count_of(posed.mesh.motions) == posed.mesh.dimension);
  CHECK(norm(posed.problem.drive->period - Point{0, -1, 0}) < 1e-13);
  CHECK(posed.problem.drive->flow_rate == 3);
}

TEST_CASE("a rotation comes from the keys, the mesh file or the faces", "[ranks]") {
  ElementMesh mesh = sector();
  const std::string keys = GENERATE("", ", rotation_angle = 90", "file",
                                    ", rotation_angle = -90, rotation_axis = [0, 0, -3], "
                                    "rotation_centre = [0, 0, 7]");
  if (keys == "file") mesh.periodic_pairs = {{0, 1, {}, {}, {0, 0, M_PI / 2}}};
  const PosedProblem posed(
      mesh,
      "outlet.type = 'periodic'\ninlet = {type = 'periodic'" + (keys == "file" ? "" : keys) + "}",
      {"forces.body_force=[0, 0, 1]"});
  CHECK(norm(posed.mesh.motions.at(0).moved({1, 0, 1}) - Point{0, 1, 1}) < 1e-12);
}

TEST_CASE("a motion is told as the keys would give it") {
  Motion motion = Motion::about({0, 1, 0}, {2, 5, 3}, -M_PI / 6);
  CHECK(motion_in_words(motion, 1, 3) == "30 degrees about (0, -1, 0) through (2, 0, 3)");
  motion = Motion::about({0.6, 0, 0.8}, {0, 1, 0}, M_PI);
  motion.shift += {3, 0, 4};
  CHECK(motion_in_words(motion, 1, 3) ==
        "180 degrees about (0.6, 0, 0.8) through (0, 1, 0) and a translation of (3, 0, 4)");
  motion = {};
  motion.shift = {2, -1e-17, 0};
  CHECK(motion_in_words(motion, 1, 2) == "a translation of (2, 0)");
}

TEST_CASE("a case that does not suit its mesh is refused on every rank", "[ranks]") {
  const std::string through = "inlet = {type = 'inlet', speed = 1}\noutlet.type = 'outlet'";
  const std::string heat = "fluid.thermal_conductivity=1";
  const std::string drive = "drive.flow_rate=1";
  const auto [boundaries, settings, cause] =
      GENERATE_COPY(table<std::string, Settings, std::string>({
          {through, {heat}, "c.toml:4: the inlet \"inlet\" needs the `temperature`"},
          {"walls = {type = 'wall', heat_flux = 1}", {heat}, "nothing sets the level of the temp"},
          {periodic_ends, {"scalar.dye.diffusivity=1"}, "nothing sets the level of scalar \"dye\""},
          {"walls = {type = 'wall', heat_transfer_coefficient = '1 - x', ambient_temperature = 0}",
           {heat},
           "c.toml:4: the transfer coefficient is negative"},
          {through, {drive}, "periodic by translation"},
          {periodic_ends, {drive, "drive.direction=[0, 1]"}, "translation of the mesh: (2, 0)"},
          {periodic_ends, {drive, "boundary.walls.type=outlet"}, "\"walls\" gives the pressure"},
          {periodic_ends, {drive, "boundary.walls.type=symmetry"}, "no wall holds the fluid back"},
          {"'*'.type = 'periodic'", {"forces.body_force=['y', 0]"}, "no wall holds the fluid back"},
          {"'*'.type = 'periodic'", {drive, "time.end=1"}, "needs a `direction`"},
          {"inlet.type = 'periodic'",
           {},
           "c.toml:4: boundary \"inlet\" is periodic, but has no partner"},
          {periodic_ends, {"boundary.outlet.type=wall"}, "must be another periodic boundary"},
          {periodic_ends, {"boundary.inlet.partner=outlt"}, "matches \"outlt\""},
          {periodic_ends, {"boundary.inlet.partner=walls"}, "no periodic partner"},
          {periodic_ends, {"boundary.inlet.translation=[3, 0]"}, "no periodic partner"},
          {periodic_ends, {"boundary.inlet.translation=[2, 0, 1]"}, "the mesh is 2D"},
          {"", {"forces.body_force=[0, 0, 'x > 1.5']"}, "`body_force` has a third component"},
          {"", {"initial.velocity=[0, 0, 1]"}, "`velocity` has a third component"},
          {"", {"initial.pressure=sqrt(1.5 - x)"}, "in the fluid"},
      }));
  CHECK_THROWS_WITH(PosedProblem(short_duct(Shape::quadrilateral), boundaries, settings),
                    Contains(cause) && !Contains("things to mend"));
}

TEST_CASE("gravity must lie along the axis of a periodic rotation", "[ranks]") {
  const auto pose = [](const std::string& gravity) {
    PosedProblem(sector(), periodic_ends,
                 {"fluid={thermal_conductivity=1, thermal_expansion=1, reference_temperature=0}",
                  "time.end=1", "forces.gravity=" + gravity});
  };
  CHECK_NOTHROW(pose("[0, 0, -9.81]"));
  CHECK_THROWS_WITH(pose("[0, -9.81, 0]"), Contains("does not lie along the axis"));
  CHECK_THROWS_WITH(pose("[0, -9.81]"), Contains("the mesh is 3D"));
}

}  // namespace taiflow
