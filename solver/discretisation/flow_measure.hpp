#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "solver/discretisation/domain.hpp"
#include "solver/discretisation/units.hpp"

namespace taiflow {

/// The greatest values that a flow is given, at any of the times that it has been shown.
class FlowMeasure {
 public:
  /// `domain`'s mesh must outlive it. Collective, as is `include`.
  FlowMeasure(const Domain& domain, double viscosity, const FlowState& initial = {});
  void include(const Domain& domain);
  /// The sources and fluxes of scalar `s` supply no more than their peak would in this many
  /// seconds.
  void set_supply_duration(std::size_t s, double duration) {
    scalars_[s].supply_duration = duration;
  }
  FlowExtent extent() const;

  /// For a steady flow: replaces each scalar's range by an estimate of the steady solution's, which
  /// weak transfer coefficients make far narrower than that of the prescribed and initial values.
  void use_steady_ranges();
  /// Returns `initial` with each scalar clamped to the values that its range makes plausible.
  FlowState clamp_scalars(FlowState initial) const;

 private:
  struct Range {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void include(double value) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    bool is_empty() const { return high < low; }
    double width() const { return high > low ? high - low : 0; }
  };
  struct ScalarMeasure {
    Range values;
    double supply = 0;  ///< By fluxes and sources, in magnitude.
    double supply_duration = HUGE_VAL;
    double net_supply = 0;  ///< By fluxes and sources, with their signs.
    Range fixed_values;
    Range ambient_values;       ///< Behind finite transfer coefficients.
    double conductance = 0;     ///< The area integral of those coefficients.
    double ambient_moment = 0;  ///< The area integral of coefficient times ambient value.
  };

  void include_boundary(const Domain& domain);
  void include_forces(const Domain& domain);
  void include_scalar(const Domain& domain, const Scalar& scalar, ScalarMeasure& measure) const;
  double estimate_removal_rate(std::size_t s) const;
  /// Its size is zero if the scalar is uniform.
  ScalarUnit estimate_scalar_unit(std::size_t s) const;
  double estimate_pressure_driven_speed() const;
  double length() const;
  double body_size() const;
  double driven_speed(double drop, double acceleration, double diameter) const;

  const Domain& domain_;
  double viscosity_;
  double volume_ = 0;
  Point centroid_;
  double wall_area_ = 0;
  double open_area_ = 0;      // Of inlets and outlets.
  double pressure_area_ = 0;  // Where the pressure is given.
  double whole_area_ = 0;

  double gross_flux_ = 0;
  double fastest_ = 0;  // Of the walls' speeds, the inlets' mean speeds and the initial speeds.
  double lowest_pressure_ = HUGE_VAL;
  double pressure_drop_ = 0;
  double acceleration_ = 0;
  double borne_acceleration_ = 0;  // By pressure alone.
  std::vector<ScalarMeasure> scalars_;
};

}  // namespace taiflow
