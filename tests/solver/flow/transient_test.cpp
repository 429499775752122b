#include <catch2/catch.hpp>

#include "tests/solver/flow/box_flow.hpp"
#include "tests/support/backends.hpp"

namespace taiflow {
namespace {

const double pi = std::acos(-1.0);

double distance(const BoxFlow& box, const Flow& a, const Flow& b) {
  const std::vector<FlowValue> first = a.readout().cell_values(),
                               second = b.readout().cell_values();
  return box.greatest(
      [&](Index cell) { return norm(first[cell].velocity - second[cell].velocity); });
}

Point along_x(const Point& /*at*/) {
  return {1, 0, 0};
}

/// Has every kind of term: turned images, a pressure inlet, buoyancy, a source and a body force.
BoxFlow busy_sector(const Communicator& ranks) {
  BoxFlow box({3, Shape::tetrahedron, 1, 0.2}, {1.5 * pi / 4, 1, 3, 45, 1.5}, 0.1, ranks);
  box.join({west});
  box.press(bottom, BoundaryKind::pressure_inlet, 1, 0.5);
  box.press(top, BoundaryKind::outlet, 0);
  Scalar& temperature = box.add_scalar("temperature", 0.02, [](const BoundaryFace& face) {
    return face.patch == bottom ? fixed_at(1)
                                : ScalarCondition{3, face.patch == north ? 0.1 : 0, 0};
  });
  temperature.source.assign(box.mesh.cells(), -0.1);
  box.problem.buoyancy = {{0, 0, 0.5}, 1};
  for (Index cell = 0; cell < box.mesh.cells(); ++cell) {
    const Point& at = box.mesh.cell_centre[cell];
    box.problem.body_force.push_back({2 - at.y, at.x, 0});
  }
  box.start_with("temperature", [](const Point& at) { return 1 + at.z; });
  return box;
}

}  // namespace

TEST_CASE("A drifting Taylor-Green vortex is of second order in time") {
  BoxFlow box({16, Shape::quadrilateral}, {1, 1, 16}, 0.01);
  box.join({west, south});
  box.start_with("velocity", [](const Point& at) {
    const double x = 2 * pi * at.x, y = 2 * pi * at.y;
    return Point{1 + std::sin(x) * std::cos(y), -std::cos(x) * std::sin(y), 0};
  });
  const bool fixed = GENERATE(true, false);
  const auto solve = [&](double fineness) {
    TimeSettings time = by_courant(1, 0.4 / fineness, 1);
    if (fixed) time.step = 0.01 / fineness;
    auto flow =
        std::make_unique<TransientFlow>(box.mesh, box.problem, nullptr, FlowSettings{}, time);
    REQUIRE(run_to_end(*flow, 10000).converged());
    return flow;
  };
  const auto finest = solve(32);
  const double order =
      std::log2(distance(box, *solve(1), *finest) / distance(box, *solve(4), *finest)) / 2;
  CHECK(order > 1.9);
}

TEST_CASE("A flow that settles reaches the steady answer, whatever the step") {
  BoxFlow box({8, Shape::triangle, 1, 0.2}, {2, 1, 12}, 0.1);
  if (GENERATE(false, true)) {
    box.move(west, BoundaryKind::inlet, along_x);
    box.press(east, BoundaryKind::outlet, 0);
  } else {
    box.move(north, BoundaryKind::wall, along_x);
  }
  FlowSettings settings;
  settings.tolerance = 1e-9;
  SteadyFlow steady(box.mesh, box.problem, settings);
  REQUIRE(run_to_end(steady, 300).converged());
  const double step = GENERATE(0.005, 0.2, 50.0);
  TransientFlow transient(box.mesh, box.problem, {}, settings,
                          in_fixed_steps(std::max(8.0, 16 * step), step));
  REQUIRE(run_to_end(transient, 10000).converged());
  CHECK(distance(box, steady, transient) < 1e-7);
}

TEST_CASE("An oscillating wall makes Stokes's layer, and steps land on the frames", "[ranks]") {
  constexpr double viscosity = 0.01, end = 4;
  BoxFlow box({128, Shape::quadrilateral}, {0.1, 1, 2}, viscosity);
  box.join({west});
  const double wave_number = std::sqrt(pi / viscosity);
  const auto exact = [&](const Point& at, double t) {
    return Point{std::exp(-wave_number * at.y) * std::cos(2 * pi * t - wave_number * at.y), 0, 0};
  };
  box.start_with("velocity", [&](const Point& at) { return exact(at, 0); });
  const ProblemInTime in_time = [&](double t, FlowProblem& problem) {
    box.move(south, BoundaryKind::wall, [&](const Point& at) { return exact(at, t); });
    problem.values = box.problem.values;
  };
  in_time(0, box.problem);
  TimeSettings time = by_courant(end, 0.2, 0.02);
  time.write_every = 0.3;
  TransientFlow flow(box.mesh, box.problem, in_time, {}, time);
  int frames = 0;
  for (FlowProgress progress; progress.status == FlowStatus::iterating;) {
    progress = flow.advance();
    frames += std::abs(std::remainder(progress.time, 0.3)) < 1e-12 ? 1 : 0;
  }
  CHECK(frames == 13);
  const std::vector<FlowValue> values = flow.readout().cell_values();
  // The cells are 0.14 of the layer thick, and a step is up to 0.13 radians.
  CHECK(box.greatest([&](Index cell) {
    return norm(values[cell].velocity - exact(box.mesh.cell_centre[cell], end));
  }) < 5e-3);
}

TEST_CASE("A resumed flow goes on as it would have", "[ranks]") {
  const BoxFlow box = busy_sector(Communicator::world());
  TimeSettings time = by_courant(1, 0.5, 0.02);
  time.reduction = 1e-4;  // The two keep different pressure matrices, so their iterations differ.
  TransientFlow whole(box.mesh, box.problem, {}, {}, time),
      resumed(box.mesh, box.problem, {}, {}, time);
  run_to_end(whole, GENERATE(1, 12));
  resumed.resume(whole.state());
  CHECK(resumed.readout().patch_figures()[top].flow ==
        Approx(whole.readout().patch_figures()[top].flow));
  CHECK(run_to_end(resumed, 8).last.time == Approx(run_to_end(whole, 8).last.time));
  CHECK(distance(box, whole, resumed) < 2e-6);
}

TEST_CASE("A step whose iterations diverge is repeated with a shorter one", "[ranks]") {
  BoxFlow box({8, Shape::quadrilateral}, {1, 1, 8}, 0.05);
  box.move(north, BoundaryKind::wall, along_x);
  box.add_scalar("dye", 0.05, [](const BoundaryFace& face) { return fixed_at(face.centre.x); });
  bool injects_fault = false;
  const ProblemInTime in_time = [&](double /*time*/, FlowProblem& problem) {
    problem.values = box.problem.values;
    if (!std::exchange(injects_fault, false)) return;
    for (BoundaryValue& value : problem.values) value.velocity.x *= 1e30;
  };
  const TimeSettings time = by_courant(3, 1, 1);
  TransientFlow expected(box.mesh, box.problem, in_time, {}, time);
  TransientFlow actual(box.mesh, box.problem, in_time, {}, time);
  REQUIRE(run_to_end(expected, 1000).converged());
  const int rejected_count = run_to_end(actual, 60).last.rejected_steps;
  injects_fault = true;
  CHECK(actual.advance().rejected_steps == rejected_count + 1);
  REQUIRE(run_to_end(actual, 1000).converged());
  CHECK(distance(box, expected, actual) < 1e-4);
}

TEST_CASE("Time steps with every kind of term agree on both back ends") {
  const BoxFlow box = busy_sector({});
  const auto state_on = [&](Backend backend) {
    const OnBackend on_backend(backend);
    TransientFlow flow(box.mesh, box.problem, {}, {}, in_fixed_steps(1, 0.02));
    run_to_end(flow, 3);
    return flow.state();
  };
  const FlowState host = state_on(Backend::host), cpe = state_on(Backend::cpe);
  for (const char* name : {"velocity", "temperature", "previous damping"}) {
    CHECK_THAT(cpe.fields.at(name).values, Catch::Approx(host.fields.at(name).values).margin(1e-4));
  }
}

TEST_CASE("A pressure inlet drives Poiseuille's flow, or counts the dynamic pressure", "[ranks]") {
  constexpr double viscosity = 0.02, drop = 48 * viscosity;
  BoxFlow box({24, Shape::quadrilateral}, {4, 1, 32}, viscosity);
  const double share = GENERATE(0.0, 0.5);
  box.press(west, BoundaryKind::pressure_inlet, drop, share);
  box.press(east, BoundaryKind::outlet, 0);
  SteadyFlow flow(box.mesh, box.problem, {});
  REQUIRE(run_to_end(flow, 100).converged());
  const std::vector<FlowValue> faces = flow.readout().boundary_values();
  for (Index f = 0; f < count_of(faces); ++f) {
    if (box.mesh.boundary[f].patch != west) continue;
    CHECK(faces[f].pressure + share * std::pow(faces[f].velocity.x, 2) == Approx(drop));
    CHECK(faces[f].velocity.y == 0);
  }
  // Cell-centred differences give 1 + 2 h^2 times the exact flow.
  const double rate = flow.readout().patch_figures()[east].flow;
  if (share == 0) CHECK(rate == Approx(1 + 2.0 / (24 * 24)).epsilon(1e-4));
}

}  // namespace taiflow
