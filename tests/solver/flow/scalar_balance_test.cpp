#include "solver/flow/scalar_balance.hpp"

#include <catch2/catch.hpp>

#include "solver/flow/state_transfer.hpp"
#include "tests/solver/flow/stirred_duct.hpp"
#include "tests/support/backends.hpp"

namespace taiflow {

TEST_CASE("A scalar's global balance matches plain loops") {
  ON_EVERY_BACKEND();
  const StirredDuct duct({3}, Convection::linear_upwind, false, Communicator(), true);
  FlowExtent extent = duct.equations.flow();
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell)
    extent.volume += duct.mesh.cell_volume[cell];
  Equations equations(make_grid(duct.domain, extent.units, make_pattern(duct.mesh.graph)), extent,
                      Convection::linear_upwind);
  duct.stir();
  if (GENERATE(false, true)) equations.raise_precision();
  write_state(read_state(duct.equations), equations);
  equations.evaluate();
  const Grid& grid = equations.grid();
  const ScalarBalance balance = measure_scalar_balance(equations, equations.balance(), 0);

  equations.with_fields([&](const auto& fields) {
    const auto& scalar = fields.scalars[0];
    double gross_flow = 0, moment = 0, exchange = 0, gain = 0, integral = 0, square = 0;
    for (Index f = 0; f < count_of(duct.domain.faces); ++f) {
      const double flow = fields.load(f, 3);
      gross_flow += std::abs(flow);
      if (flow != 0) moment += std::abs(flow) * scalar.load(f, 2) / -flow;
    }
    for (Index f = 0; f < count_of(duct.domain.faces); ++f) {
      const double convected = scalar.load(f, 2) + moment / gross_flow * fields.load(f, 3);
      gain += scalar.load(f, 1) + convected;
      exchange += std::abs(scalar.load(f, 1)) + std::abs(convected);
    }
    const double volume = equations.flow().volume;
    for (Index cell = 0; cell < grid.cell_count(); ++cell) {
      const double source = grid.cells.volume[cell] * grid.scalars[0].source[cell];
      gain += source;
      exchange += std::abs(source);
      integral += grid.cells.volume[cell] * scalar.state[cell];
    }
    for (Index cell = 0; cell < grid.cell_count(); ++cell) {
      square += grid.cells.volume[cell] * std::pow(scalar.state[cell] - integral / volume, 2);
    }
    CHECK(balance.convected_mean == Approx(moment / gross_flow).margin(1e-6));
    CHECK(balance.exchange == Approx(exchange).epsilon(1e-5));
    CHECK(balance.net_gain == Approx(gain).margin(1e-5 * exchange));
    CHECK(balance.standard_deviation == Approx(std::sqrt(square / volume)).epsilon(1e-5));
  });
}

}  // namespace taiflow
