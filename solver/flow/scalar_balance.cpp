#include "solver/flow/scalar_balance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "generated/solver/kernels/balance.hpp"
#include "solver/flow/yardsticks.hpp"

namespace taiflow {
namespace {

/// A uniform scalar has no exchange and no deviation. Both are taken to be at least this fraction
/// of their unit, which leaves the default tolerance above the rounding of double precision.
constexpr double min_relative_scale = 1e-9;
/// An imbalance below this fraction of the terms that cancel in it is rounding error.
constexpr double rounding_level = 10 * std::numeric_limits<double>::epsilon();

using Indices = BalanceKernels<double>;

struct ScalarSums {
  std::array<double, Indices::EXCHANGE_COUNT> boundary;
  std::array<double, Indices::MOMENT_COUNT> cells;

  double get_net_gain() const {
    return boundary[Indices::EXCHANGE_NET] + cells[Indices::MOMENT_SOURCE];
  }
};

ScalarSums compute_sums(const Equations& equations, std::size_t s, double boundary_reference,
                        double cell_reference) {
  const Grid& grid = equations.grid();
  std::array<double, std::size_t{Indices::EXCHANGE_COUNT} + std::size_t{Indices::MOMENT_COUNT}>
      all{};
  double* const cell_sums = all.data() + Indices::EXCHANGE_COUNT;
  equations.with_fields([&](const auto& fields) {
    using K = KernelsFor<BalanceKernels, decltype(fields)>;
    using B = typename K::ScalarExchange;
    using C = typename K::ScalarMoments;
    const auto& scalar = fields.scalars[s];
    const Totals boundary =
        for_each(K::measure_scalar_exchange(), scalar.load.size(), reads(&B::load, scalar.load),
                 reads(&B::flow_load, fields.load), sets(&B::reference, boundary_reference));
    const Totals cells =
        for_each(K::measure_scalar_moments(), grid.cell_count(),
                 reads(&C::volume, grid.cells.volume), reads(&C::source, grid.scalars[s].source),
                 reads(&C::state, scalar.state), sets(&C::reference, cell_reference));
    std::copy_n(boundary.begin(), int{Indices::EXCHANGE_COUNT}, all.begin());
    std::copy_n(cells.begin(), int{Indices::MOMENT_COUNT}, cell_sums);
  });
  grid.ranks().sum(all.data(), count_of(all));
  ScalarSums sums{};
  std::copy(all.data(), cell_sums, sums.boundary.begin());
  std::copy_n(cell_sums, sums.cells.size(), sums.cells.begin());
  return sums;
}

}  // namespace

ScalarBalance measure_scalar_balance(const Equations& equations, const Balance& balance,
                                     std::size_t s) {
  const FlowExtent& flow = equations.flow();
  // The first pass finds the means, so that nothing cancels in the second.
  const ScalarSums first = compute_sums(equations, s, 0, 0);
  const double gross_flow = first.boundary[Indices::EXCHANGE_GROSS_FLOW];
  const double convected_mean =
      gross_flow > 0 ? first.boundary[Indices::EXCHANGE_MOMENT] / gross_flow : 0;
  const double mean = first.cells[Indices::MOMENT_FIRST] / flow.volume;
  const ScalarSums sums = compute_sums(equations, s, convected_mean, mean);

  const ScalarUnit& unit = flow.units.scalars[s];
  const Balance::OfScalar& norms = balance.scalars[s];
  const double exchange =
      sums.boundary[Indices::EXCHANGE_MAGNITUDE] + sums.cells[Indices::MOMENT_SOURCE_MAGNITUDE];
  const double min_exchange =
      min_relative_scale * std::max(norms.terms, scalar_yardstick(balance, flow, s));
  // Prescribed fluxes sum to zero only to rounding, and no iteration changes that. A uniform scalar
  // balances as well as the flow does.
  const double offset =
      flow.closed || exchange < min_exchange ? 0 : unit.level / unit.size + convected_mean;
  ScalarBalance result;
  result.imbalance = norms.imbalance;
  result.exchange = std::max(exchange, min_exchange);
  result.convected_mean = convected_mean;
  result.net_gain = sums.get_net_gain();
  result.offset_gain = -offset * sums.boundary[Indices::EXCHANGE_NET_FLOW];
  result.standard_deviation = std::max(std::sqrt(sums.cells[Indices::MOMENT_SECOND] / flow.volume),
                                       min_relative_scale * std::max(1.0, std::abs(mean)));
  result.gain_per_mass_imbalance = result.standard_deviation + std::abs(offset);
  result.diffusion_rate = flow.diffusivities[s] * flow.volume;
  result.is_at_rounding = norms.imbalance <= rounding_level * norms.terms;
  return result;
}

double measure_net_gain(const Equations& equations, std::size_t s, double reference) {
  return compute_sums(equations, s, reference, 0).get_net_gain();
}

}  // namespace taiflow
