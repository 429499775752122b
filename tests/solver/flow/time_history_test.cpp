#include "solver/flow/time_history.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "solver/flow/scalar_drift.hpp"
#include "tests/solver/flow/stirred_duct.hpp"
#include "tests/support/backends.hpp"

namespace taiflow {
namespace {

/// The velocity and the temperature of each cell are these factors times a cubic in time.
std::array<double, 4> get_cell_factors(Index cell) {
  return {std::sin(cell), std::cos(2 * cell), 0.5, std::cos(cell)};
}

double evaluate_cubic(double time) {
  return 1 + time * (2 + time * (-1 + time));
}

constexpr double third_derivative = 6;

/// Sets `pick(unknown)` of the flow and of the temperature to the cubic's values at `time`.
template <class Pick>
void set_time_level(const StirredDuct& duct, double time, Pick pick) {
  duct.equations.with_fields([&](const auto& fields) {
    for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
      const std::array<double, 4> factors = get_cell_factors(cell);
      for (int axis = 0; axis < 3; ++axis) {
        pick(fields)(cell, axis) = factors[axis] * evaluate_cubic(time);
      }
      pick(fields.scalars[0])[cell] = factors[3] * evaluate_cubic(time);
    }
  });
}

}  // namespace

TEST_CASE("A step's error estimate is exact for a cubic, and the step can be repeated", "[ranks]") {
  ON_EVERY_BACKEND();
  const Communicator ranks = Communicator::world();
  const StirredDuct duct({3, Shape::prism, 1, 0.2}, Convection::linear_upwind,
                         GENERATE(false, true), ranks, true);
  const Equations& equations = duct.equations;
  const StepHistory past{0.3, 0.5, 4};
  constexpr double length = 0.4, shorter_length = 0.1;
  const auto pick_state = [](const auto& unknown) -> auto& { return unknown.state; };
  set_time_level(duct, 0, pick_state);
  set_time_level(duct, -0.3, [](const auto& unknown) -> auto& { return unknown.previous; });
  set_time_level(duct, -0.8, [](const auto& unknown) -> auto& { return unknown.earlier; });
  const std::vector<PastChanges> changes = allocate_past_changes(equations);
  StepHistory history = past;
  begin_step(equations, history, length, 0, changes);
  set_time_level(duct, length, pick_state);
  equations.with_fields([](const auto& fields) { fields.scalars[0].earlier.clear(); });  // Limiter.
  equations.evaluate();
  const std::vector<StepMetrics> metrics = measure_step(equations, past, length, changes, {2, 0.1});

  std::array<double, 2> fourth_powers{};
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
    fourth_powers[0] += std::pow(norm(first_three(get_cell_factors(cell))), 4);
    fourth_powers[1] += std::pow(get_cell_factors(cell)[3], 4);
  }
  for (const std::size_t index : {0, 1}) {
    const double factor_norm = std::pow(ranks.sum(fourth_powers[index]), 0.25);
    const double truncation_error = length * length * (length + 0.3) * third_derivative / 6;
    CHECK(metrics[index].error_norm == Approx(factor_norm * truncation_error));
    CHECK(metrics[index].change_norm == Approx(factor_norm * (evaluate_cubic(length) - 1)));
    CHECK(metrics[index].state_norm == Approx(factor_norm * evaluate_cubic(length)));
  }
  double inflow = 0, outflow = 0, convective_flux = 0;
  for (const auto& load : duct.records([](const auto& f) -> auto& { return f.scalars[0].load; })) {
    (load[1] > 0 ? inflow : outflow) += std::abs(load[1]);
    convective_flux += load[2];
  }
  CHECK(metrics[1].diffusive_inflow == Approx(ranks.sum(inflow)));
  CHECK(metrics[1].diffusive_outflow == Approx(ranks.sum(outflow)));
  CHECK(metrics[1].convective_flux == Approx(ranks.sum(convective_flux)).margin(1e-5));

  history = past;
  repeat_step(equations, history, shorter_length, changes);
  CHECK(history.latest == shorter_length);
  const double parabola = evaluate_cubic(shorter_length) -
                          shorter_length * (shorter_length + 0.3) * (shorter_length + 0.8);
  const auto flow = duct.state();
  const auto temperature = duct.numbers([](const auto& f) -> auto& { return f.scalars[0].state; });
  double max_error = 0;
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
    const std::array<double, 4> factors = get_cell_factors(cell);
    max_error = std::max({max_error, std::abs(temperature[cell] - parabola * factors[3]),
                          norm(first_three(flow[cell]) - parabola * first_three(factors))});
  }
  CHECK(max_error < 1e-6);
}

TEST_CASE("Removing a scalar's drift adds the constant that cancels its net residual", "[ranks]") {
  ON_EVERY_BACKEND();
  const Communicator ranks = Communicator::world();
  StirredDuct duct({5, Shape::hexahedron, 3}, Convection::upwind, GENERATE(false, true), ranks,
                   true);
  duct.equations.set_inertia({1e-7, 0});  // So only the boundary responds to the constant.
  duct.stir();
  const auto sum_residuals = [&] {
    const auto residuals =
        duct.numbers([](const auto& f) -> auto& { return f.scalars[0].imbalance; });
    return ranks.sum(
        std::accumulate(residuals.begin(), residuals.begin() + duct.mesh.cells(), 0.0));
  };
  const double initial_sum = sum_residuals();
  const auto get_temperature = [&] {
    return duct.numbers([](const auto& f) -> auto& { return f.scalars[0].state; });
  };
  const Array<float>& diagonal = duct.equations.scalar_weights(0).by_boundary_face;
  const double shift = -initial_sum / ranks.sum(std::accumulate(
                                          diagonal.data(), diagonal.data() + diagonal.size(), 0.0));
  std::vector<double> expected = get_temperature();
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) expected[cell] += shift;
  CHECK(remove_scalar_drift(duct.equations) == Approx(std::abs(shift)));
  CHECK_THAT(get_temperature(), Catch::Approx(expected).margin(1e-6));
  duct.equations.evaluate();
  // The diagonal omits the non-orthogonal correction on faces of a prescribed temperature.
  CHECK(std::abs(sum_residuals()) < 0.01 * std::abs(initial_sum));
}

}  // namespace taiflow
