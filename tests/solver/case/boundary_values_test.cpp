#include <catch2/catch.hpp>

#include "solver/case/regions.hpp"
#include "tests/solver/case/posed_problem.hpp"

namespace taiflow {
namespace {

using Catch::Contains;

/// Two short ducts that do not touch. The second has "2" after its boundaries' names.
ElementMesh two_ducts() {
  ElementMesh both = short_duct();
  ElementMesh second = short_duct();
  std::vector<Index> new_numbers;
  for (const Point& point : second.points) {
    new_numbers.push_back(count_of(both.points));
    both.points.push_back(point + Point{0, 5, 0});
  }
  second.cells.renumber(new_numbers);
  for (Index k = 0; k < second.cells.size(); ++k) both.cells.add_copy(second.cells, k);
  for (FaceGroup& group : second.groups) {
    group.name += "2";
    group.faces.renumber(new_numbers);
    both.groups.push_back(group);
  }
  return both;
}

}  // namespace

TEST_CASE("an inlet takes a velocity, a speed or a flow rate", "[ranks]") {
  const std::string given = GENERATE("velocity = [3, 7, 0]", "velocity = ['6*y', 0, 0]",
                                     "speed = 3", "speed = '3 + x'", "flow_rate = 3");
  const PosedProblem posed(
      short_duct(Shape::tetrahedron),
      "inlet = {type = 'inlet', " + given + "}\noutlet = {type = 'outlet', pressure = '8*y'}");
  CHECK(posed.flow("inlet") == Approx(-3).epsilon(1e-13));
  CHECK(posed.sum_on("inlet", [](const auto& face, const auto& value) {
    return dot(value.velocity, face.area);
  }) == Approx(-3).epsilon(1e-13));
  CHECK(posed.sum_on("outlet", [](const auto& face, const auto& value) {
    return value.pressure * norm(face.area);
  }) == Approx(1).epsilon(1e-13));
}

TEST_CASE("a family shares its flow rate, and a pattern repeats it", "[ranks]") {
  ElementMesh duct = short_duct();
  duct.groups[0].family = duct.groups[2].family = "feed";
  const std::string rest = " = {type = 'inlet', flow_rate = 18}\noutlet.type = 'outlet'";
  const PosedProblem posed(duct, "feed" + rest);
  CHECK(posed.flow("inlet") == Approx(-2).epsilon(1e-13));
  CHECK(posed.flow("walls") == Approx(-16).epsilon(1e-13));
  const PosedProblem repeated(duct, "'*'" + rest);
  CHECK(repeated.flow("inlet") == Approx(-18).epsilon(1e-13));
}

TEST_CASE("periodic families of equal blocks are paired block by block", "[ranks]") {
  ElementMesh ducts = two_ducts();
  ducts.groups[0].family = ducts.groups[3].family = "front";
  ducts.groups[1].family = ducts.groups[4].family = "back";
  const PosedProblem posed(ducts, "front = {type = 'periodic', partner = 'back'}");
  REQUIRE(posed.mesh.motions.size() == 2);
  for (const Motion& motion : posed.mesh.motions) {
    CHECK(norm(motion.shift - Point{2, 0, 0}) < 1e-13);
  }
}

TEST_CASE("a wall slides without the part of its velocity that crosses it", "[ranks]") {
  const PosedProblem posed(make_cavity({4, Shape::quadrilateral}),
                           "lid = {type = 'wall', velocity = [1, 0.5]}");
  CHECK(posed.sum_on("lid", [](const auto&, const auto& value) {
    return norm(value.velocity - Point{1, 0, 0}) + std::abs(value.flux);
  }) < 1e-14);
}

TEST_CASE("boundary values that cannot be are refused on every rank", "[ranks]") {
  const auto [shape, condition, cause] = GENERATE(table<Shape, std::string, std::string>({
      {Shape::hexahedron, "'wall', velocity = [0.5, 1, 0]", "type = \"inlet\""},
      {Shape::hexahedron, "'wall', velocity = [1, 0]", "the mesh is 3D"},
      {Shape::quadrilateral, "'wall', velocity = [1, 0, 'x > 0.8']", "the mesh is 2D"},
      {Shape::quadrilateral, "'wall', velocity = ['sqrt(0.8 - x)', 0]", "at (0.875, 1)"},
      {Shape::quadrilateral, "'inlet', speed = 2", "inflow with no way out: 2 m^3/s enters"},
      {Shape::quadrilateral, "'inlet', speed = -2", "outflow with no way in"},
  }));
  CHECK_THROWS_WITH(PosedProblem(make_cavity({4, shape}), "lid = {type = " + condition + "}"),
                    Catch::StartsWith("c.toml:4: ") && Contains(cause));
}

TEST_CASE("a small net flux is balanced, in each region by itself", "[ranks]") {
  const std::string first =
      "inlet = {type = 'inlet', speed = '6*y*(1-y)'}\n"
      "outlet = {type = 'inlet', speed = -1}\n"
      "inlet2 = {type = 'inlet', speed = 1}\n";
  const PosedProblem posed(two_ducts(), first + "outlet2.type = 'outlet'");
  CHECK(connected_regions(*posed.mesh.graph).count == 2);
  // The midpoint rule gives the parabola a flow of 33/32, and both move to the harmonic mean.
  CHECK(posed.flow("outlet") == Approx(66.0 / 65).epsilon(1e-13));
  CHECK(posed.flow("inlet") == Approx(-66.0 / 65).epsilon(1e-13));
  CHECK(posed.flow("inlet2") == Approx(-1).epsilon(1e-13));
  CHECK(posed.notes.size() == 2);

  CHECK_THROWS_WITH(
      PosedProblem(two_ducts(), "inlet = {type = 'inlet', speed = 1}\noutlet2.type = 'outlet'"),
      Contains("no way out") && Contains("separate region"));
}

TEST_CASE("an inlet takes a static or a total pressure", "[ranks]") {
  const bool is_total = GENERATE(false, true);
  const PosedProblem posed(
      short_duct(), "inlet.type = 'inlet'\noutlet = {type = 'inlet', speed = -1}",
      {is_total ? "boundary.inlet.total_pressure=16*y" : "boundary.inlet.pressure=8"});
  CHECK(posed.problem.kinds[0] == BoundaryKind::pressure_inlet);
  CHECK(posed.sum_on("inlet", [](const auto& face, const auto& value) {
    return (value.pressure + value.dynamic_share) * norm(face.area);
  }) == Approx(2.5).epsilon(1e-13));
  CHECK(posed.problem.openings.empty() == is_total);  // Fluid is drawn from rest, or from a duct.
  CHECK(posed.flow("outlet") == Approx(1).epsilon(1e-13));
  CHECK(!posed.problem_in_time);
}

TEST_CASE("fluxes that change in time are balanced afresh, with no memory", "[ranks]") {
  PosedProblem posed(short_duct(),
                     "inlet = {type = 'inlet', flow_rate = '1 + t/100'}\n"
                     "outlet = {type = 'inlet', speed = -1}",
                     {"time.end=2"});
  for (const double time : {2.0, 1.0, 1.0, 0.0}) {
    posed.problem_in_time(time, posed.problem);
    const double harmonic_mean = 2 / (1 + 1 / (1 + time / 100));
    CHECK(posed.flow("outlet") == Approx(harmonic_mean).epsilon(1e-13));
    CHECK(posed.flow("inlet") == Approx(-harmonic_mean).epsilon(1e-13));
  }
  CHECK_THROWS_WITH(posed.problem_in_time(50, posed.problem),
                    Contains("no way out") && Contains("when t = 50"));
}

TEST_CASE("a value that fails later in time is refused before the run", "[ranks]") {
  const auto [condition, cause] = GENERATE(table<std::string, std::string>({
      {"'wall', velocity = ['sqrt(1 - t)', 0]", "no finite value when t = 2."},
      {"'wall', velocity = [0, 'sin(t)']", "mostly crosses"},
      {"'outlet', pressure = 'log(1 + x - t)'", "on boundary \"lid\" when t = 2."},
      {"'inlet', flow_rate = 't'", "inflow with no way out"},
  }));
  CHECK_THROWS_WITH(PosedProblem(make_cavity({4, Shape::quadrilateral}),
                                 "lid = {type = " + condition + "}", {"time.end=2"}),
                    Catch::StartsWith("c.toml:4: ") && Contains(cause));
}

}  // namespace taiflow
