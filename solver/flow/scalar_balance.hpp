// How far a steady scalar is from convergence, relative to the solution itself.
#pragma once

#include "solver/flow/equations.hpp"

namespace taiflow {

/// Sums over all ranks, in the flow's units. No scale here depends on the scalar's unit, unless the
/// scalar is uniform to nine digits.
struct ScalarBalance {
  double imbalance = 0;  ///< The sum of the magnitudes of the cells' imbalances.
  /// The sum of the magnitudes of the boundary fluxes and the sources. Convective fluxes are
  /// measured from the mean value that the flow carries through the openings.
  double exchange = 0;
  double convected_mean = 0;  ///< That mean value.
  double net_gain = 0;        ///< The sum of the terms of `exchange`, with their signs.
  /// What the net volume flux through the boundary adds to `net_gain` if convective fluxes are
  /// measured from the user's zero, as the reported ones are.
  double offset_gain = 0;
  double standard_deviation = 0;  ///< Over the volume.
  /// A bound on the gain that a unit of mass imbalance causes.
  double gain_per_mass_imbalance = 0;
  double diffusion_rate = 0;  ///< Diffusivity times volume.
  bool is_at_rounding = false;

  double get_residual() const { return imbalance / exchange; }
};

/// Of scalar `s` in equations that have just been evaluated, whose `balance` is given. Collective.
ScalarBalance measure_scalar_balance(const Equations& equations, const Balance& balance,
                                     std::size_t s);

/// The `net_gain` alone, with convective fluxes measured from `reference`. Collective.
double measure_net_gain(const Equations& equations, std::size_t s, double reference);

}  // namespace taiflow
