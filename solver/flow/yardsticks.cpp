#include "solver/flow/yardsticks.hpp"

#include <algorithm>
#include <cmath>

namespace taiflow {
namespace {

/// In a driven cavity the root mean square of the speed is about this share of the lid's.
constexpr double usual_mean_speed = 0.2;
/// An opening through which less than this share of the circulating flow passes is only a vent.
constexpr double least_through_share = 1e-3;

/// Forces may move nothing at all. So a forced flow is taken to have at least this share of the
/// speed that they suggest.
constexpr double least_forced_speed = 1e-3;
/// A scalar that hardly diffuses is taken to be renewed at least at this rate.
constexpr double least_renewal = 1e-4;

double ratio(double part, double whole) {
  return part == 0 ? 0 : part / whole;
}

/// No number if either is none.
double greater(double a, double b) {
  return a > b || std::isnan(a) ? a : b;
}

double root_mean_square_speed(const Balance& balance, const FlowExtent& flow) {
  return std::sqrt(2 * balance.energy / flow.volume);
}

}  // namespace

double scalar_yardstick(const Balance& balance, const FlowExtent& flow, std::size_t s) {
  return std::max(balance.scalars[s].exchange,
                  (flow.diffusivities[s] + least_renewal) * flow.volume);
}

Residuals expected_residuals(const Balance& balance, const FlowExtent& flow) {
  Residuals residuals{balance.momentum / (poiseuille_factor * flow.viscosity * flow.volume),
                      balance.mass / flow.throughput};
  for (std::size_t s = 0; s < balance.scalars.size(); ++s) {
    const double residual = balance.scalars[s].imbalance / scalar_yardstick(balance, flow, s);
    residuals.scalars = greater(residuals.scalars, residual);
  }
  return residuals;
}

Residuals actual_residuals(const Balance& balance, const FlowExtent& flow) {
  const double speed = std::clamp(root_mean_square_speed(balance, flow) / usual_mean_speed,
                                  flow.forced ? least_forced_speed : 0, 1.0);
  double throughput = std::min(flow.throughput, speed * flow.volume);
  if (!flow.closed) {
    throughput = std::clamp(balance.boundary_flux, least_through_share * throughput, throughput);
  }
  const Residuals expected = expected_residuals(balance, flow);
  return {ratio(expected.momentum, speed), ratio(balance.mass, throughput), expected.scalars};
}

double worse_of(const Residuals& residuals) {
  return greater(greater(residuals.momentum, residuals.continuity), residuals.scalars);
}

double relative_imbalance(const Balance& balance) {
  double imbalance = std::max(ratio(balance.momentum, balance.momentum_terms),
                              ratio(balance.mass, balance.mass_terms));
  for (const Balance::OfScalar& scalar : balance.scalars) {
    imbalance = std::max(imbalance, ratio(scalar.imbalance, scalar.terms));
  }
  return imbalance;
}

double step_error(const Balance& balance, const FlowExtent& flow, double rate, double cell_size) {
  const double renewal = rate + poiseuille_factor * flow.viscosity;
  double error = (balance.momentum / renewal + balance.mass * cell_size) / flow.volume;
  for (std::size_t s = 0; s < balance.scalars.size(); ++s) {
    error +=
        balance.scalars[s].imbalance / (rate * flow.volume + scalar_yardstick(balance, flow, s));
  }
  return error;
}

FlowScales scales_of(const FlowExtent& flow, const Balance* balance) {
  const bool is_guessed = flow.pressure_driven || flow.forced;
  double speed = 1;
  if (is_guessed && balance != nullptr) {
    const double measured =
        flow.drive    ? std::abs(balance->passage) * norm(flow.drive->period) / flow.volume
        : flow.closed ? root_mean_square_speed(*balance, flow)
                      : balance->boundary_flux / flow.open_area;
    speed = std::max(flow.given_speed, measured);
  }
  const double length = flow.body_size > 0 ? flow.body_size : 1;
  return {speed * flow.units.speed, length * flow.units.length, speed * length / flow.viscosity,
          flow.body_size > 0, is_guessed && balance == nullptr};
}

}  // namespace taiflow
