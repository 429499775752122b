#include "solver/discretisation/flow_measure.hpp"

#include <array>

namespace taiflow {
namespace {

/// Over the viscosity: what a scalar that does not diffuse is sized with.
constexpr double least_diffusivity = 1e-3;
/// A force that is this near to its mean is uniform, but for the rounding of that mean.
constexpr double least_uneven_share = 1e-9;
/// How far a scalar's extreme values may exceed the mean change that a global balance gives.
constexpr double peak_to_mean_ratio = 10;

}  // namespace

FlowMeasure::FlowMeasure(const Domain& domain, double viscosity, const FlowState& initial)
    : domain_(domain), viscosity_(viscosity), scalars_(domain.scalars.size()) {
  const Mesh& mesh = *domain.mesh;
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    volume_ += mesh.cell_volume[cell];
    centroid_ += mesh.cell_volume[cell] * mesh.cell_centre[cell];
  }
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const double area = norm(domain.faces[f].area);
    whole_area_ += area;
    if (domain.kind(f) == BoundaryKind::wall) wall_area_ += area;
    if (is_outlet(domain.kind(f)) || is_inlet(domain.kind(f))) open_area_ += area;
    if (gives_pressure(domain.kind(f))) pressure_area_ += area;
  }
  for (double* sum : {&volume_, &whole_area_, &wall_area_, &open_area_, &pressure_area_}) {
    *sum = mesh.ranks().sum(*sum);
  }
  mesh.ranks().sum(&centroid_.x, 3);
  centroid_ = centroid_ / volume_;

  for (const auto& [name, field] : initial.fields) {
    for (std::size_t i = 0; name == "velocity" && i < field.values.size(); i += 3) {
      const Point velocity{field.values[i], field.values[i + 1], field.values[i + 2]};
      fastest_ = std::max(fastest_, norm(velocity));
    }
    for (std::size_t s = 0; s < scalars_.size(); ++s) {
      if (name != domain.scalars[s].name) continue;
      for (const double value : field.values) scalars_[s].values.include(value);
    }
  }
  include(domain);
}

void FlowMeasure::include(const Domain& domain) {
  include_boundary(domain);
  include_forces(domain);
  for (std::size_t s = 0; s < scalars_.size(); ++s) {
    include_scalar(domain, domain.scalars[s], scalars_[s]);
  }
}

void FlowMeasure::include_boundary(const Domain& domain) {
  std::vector<double> inlets(2 * domain.kinds.size(), 0);  // By patch: speed times area, and area.
  Range pressures;
  double gross_flux = 0;
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const BoundaryValue& value = domain.values[f];
    if (gives_pressure(domain.kind(f))) pressures.include(value.pressure);
    gross_flux += std::abs(value.flux);
    const double speed = norm(value.velocity);
    if (domain.kind(f) == BoundaryKind::wall) fastest_ = std::max(fastest_, speed);
    if (gives_flux(domain.kind(f)) && speed > 0) {
      inlets[2 * domain.faces[f].patch] += norm(domain.faces[f].area) * speed;
      inlets[2 * domain.faces[f].patch + 1] += norm(domain.faces[f].area);
    }
  }
  const Communicator& ranks = domain.mesh->ranks();
  ranks.sum(inlets.data(), count_of(inlets));
  for (std::size_t i = 0; i < inlets.size(); i += 2) {
    if (inlets[i] > 0) fastest_ = std::max(fastest_, inlets[i] / inlets[i + 1]);
  }
  fastest_ = ranks.max(fastest_);
  gross_flux_ = std::max(gross_flux_, ranks.sum(gross_flux));
  pressures = {ranks.min(pressures.low), ranks.max(pressures.high)};
  lowest_pressure_ = std::min(lowest_pressure_, pressures.low);
  pressure_drop_ = std::max(pressure_drop_, pressures.width());
}

void FlowMeasure::include_forces(const Domain& domain) {
  const Mesh& mesh = *domain.mesh;
  if (domain.drive && domain.drive->flow_rate) {
    const double speed = std::abs(*domain.drive->flow_rate) * norm(domain.drive->period) / volume_;
    fastest_ = std::max(fastest_, speed);
  } else if (domain.drive) {
    acceleration_ = std::max(acceleration_, std::abs(domain.drive->pressure_gradient));
  }
  // In a sealed vessel, pressure bears the mean of a force.
  Point mean;
  if (pressure_area_ == 0 && mesh.motions.empty()) {
    for (Index cell = 0; cell < count_of(domain.body_force); ++cell) {
      mean += mesh.cell_volume[cell] / volume_ * domain.body_force[cell];
    }
    mesh.ranks().sum(&mean.x, 3);
    borne_acceleration_ = std::max(borne_acceleration_, norm(mean));
  }
  for (const Point& force : domain.body_force) {
    const double rest = norm(force - mean);
    if (rest > least_uneven_share * norm(mean)) acceleration_ = std::max(acceleration_, rest);
  }
  acceleration_ = mesh.ranks().max(acceleration_);
}

void FlowMeasure::include_scalar(const Domain& domain, const Scalar& scalar,
                                 ScalarMeasure& measure) const {
  enum { supply, net_supply, conductance, ambient_moment, sum_count };
  std::array<double, sum_count> sums{};
  const auto add_supply = [&](double rate) {
    sums[supply] += std::abs(rate);
    sums[net_supply] += rate;
  };
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const ScalarCondition& condition = scalar.conditions[f];
    const double area = norm(domain.faces[f].area);
    add_supply(condition.flux * area);
    if (!(condition.transfer > 0)) continue;
    measure.values.include(condition.value);
    if (std::isinf(condition.transfer)) {
      measure.fixed_values.include(condition.value);
    } else {
      measure.ambient_values.include(condition.value);
      sums[conductance] += condition.transfer * area;
      sums[ambient_moment] += condition.transfer * area * condition.value;
    }
  }
  for (Index cell = 0; cell < count_of(scalar.source); ++cell) {
    add_supply(scalar.source[cell] * domain.mesh->cell_volume[cell]);
  }
  const Communicator& ranks = domain_.mesh->ranks();
  for (Range* range : {&measure.values, &measure.fixed_values, &measure.ambient_values}) {
    *range = {ranks.min(range->low), ranks.max(range->high)};
  }
  ranks.sum(sums.data(), sum_count);
  measure.supply = std::max(measure.supply, sums[supply]);
  measure.net_supply = sums[net_supply];
  measure.conductance = sums[conductance];
  measure.ambient_moment = sums[ambient_moment];
}

void FlowMeasure::use_steady_ranges() {
  for (std::size_t s = 0; s < scalars_.size(); ++s) {
    ScalarMeasure& measure = scalars_[s];
    const Range& ambient = measure.ambient_values;
    Range range = measure.fixed_values;
    if (range.is_empty()) {
      if (ambient.is_empty()) continue;
      // The global balance gives the mean value on the walls. The clamp removes its rounding.
      const double mean = measure.ambient_moment / measure.conductance;
      range.include(std::clamp(mean, ambient.low, ambient.high) +
                    measure.net_supply / measure.conductance);
    }
    const double fraction =
        std::min(1.0, peak_to_mean_ratio * measure.conductance / estimate_removal_rate(s));
    measure.values = range;
    if (ambient.is_empty()) continue;
    measure.values.include(range.low + fraction * (ambient.low - range.low));
    measure.values.include(range.high + fraction * (ambient.high - range.high));
  }
}

FlowState FlowMeasure::clamp_scalars(FlowState initial) const {
  for (std::size_t s = 0; s < scalars_.size(); ++s) {
    const ScalarUnit unit = estimate_scalar_unit(s);
    const auto field = initial.fields.find(unit.name);
    if (field == initial.fields.end()) continue;
    const double margin = peak_to_mean_ratio * unit.size;
    for (double& value : field->second.values) {
      value = std::clamp(value, unit.level - margin, unit.level + margin);
    }
  }
  return initial;
}

/// The volume rate at which convection and diffusion take a scalar out of the domain.
double FlowMeasure::estimate_removal_rate(std::size_t s) const {
  const double diffusivity =
      std::max(domain_.scalars[s].diffusivity, least_diffusivity * viscosity_);
  return gross_flux_ + estimate_pressure_driven_speed() * pressure_area_ / 2 +
         volume_ / scalars_[s].supply_duration + diffusivity * volume_ / (length() * length());
}

ScalarUnit FlowMeasure::estimate_scalar_unit(std::size_t s) const {
  const Range& values = scalars_[s].values;
  return {domain_.scalars[s].name, values.is_empty() ? 0 : values.low + values.width() / 2,
          std::max(values.width(), scalars_[s].supply / estimate_removal_rate(s))};
}

double FlowMeasure::estimate_pressure_driven_speed() const {
  return driven_speed(pressure_drop_, pressure_drop_ * pressure_area_ / (2 * volume_), length());
}

/// A duct's hydraulic diameter, or if that is more, the side of a square or cube as compact as the
/// domain. Symmetry planes count as halving that domain at most.
double FlowMeasure::length() const {
  const int dimension = domain_.dimension();
  if (!domain_.mesh->motions.empty()) {
    if (wall_area_ > 0) return 4 * volume_ / wall_area_;
    return dimension == 2 ? std::sqrt(volume_ / domain_.depth) : std::cbrt(volume_);
  }
  const double side = 2 * dimension * volume_ / std::max(wall_area_ + open_area_, whole_area_ / 2);
  return wall_area_ > 0 && open_area_ > 0 ? std::min(side, 4 * volume_ / wall_area_) : side;
}

/// Walls that are a small part of the boundary are a body in a stream. Its size is the diameter of
/// a sphere, or of a circle, with the same surface. Zero if there is no such body.
double FlowMeasure::body_size() const {
  constexpr double greatest_share = 0.1;
  if (pressure_area_ == 0 || wall_area_ > greatest_share * whole_area_) return 0;
  const double over_pi = wall_area_ / std::acos(-1.0);
  return domain_.dimension() == 2 ? over_pi / domain_.depth : std::sqrt(over_pi);
}

/// What a drop in pressure can drive against inertia, or its gradient against a duct's friction.
double FlowMeasure::driven_speed(double drop, double acceleration, double diameter) const {
  return std::min(std::sqrt(2 * drop),
                  acceleration * diameter * diameter / (poiseuille_factor * viscosity_));
}

FlowExtent FlowMeasure::extent() const {
  FlowExtent flow;
  Units& units = flow.units;
  flow.closed = pressure_area_ == 0;
  units.length = length();
  units.origin = centroid_;
  units.pressure_level = flow.closed ? 0 : lowest_pressure_;
  const double by_pressure = estimate_pressure_driven_speed();
  const double unforced = std::max(fastest_, by_pressure);

  double acceleration = acceleration_;
  for (std::size_t s = 0; s < scalars_.size(); ++s) {
    const ScalarUnit unit = estimate_scalar_unit(s);
    units.scalars.push_back({unit.name, unit.level, unit.size > 0 ? unit.size : 1});
    if (s > 0 || !domain_.buoyancy) continue;
    const bool is_sealed = flow.closed && domain_.mesh->motions.empty();
    const double offset = is_sealed ? 0 : std::abs(unit.level - domain_.buoyancy->reference);
    acceleration += norm(domain_.buoyancy->per_degree) * (unit.size / 2 + offset);
  }
  // Along a periodic duct only friction holds the fluid back.
  const double drop = domain_.drive ? HUGE_VAL : acceleration * units.length;
  units.speed = std::max(unforced, driven_speed(drop, acceleration, units.length));
  if (units.speed == 0) {
    // Nothing moves, but the pressure must not be so large that its rounding seems to.
    units.speed =
        driven_speed(borne_acceleration_ * units.length, borne_acceleration_, units.length);
  }
  flow.forced = units.speed > unforced;
  flow.pressure_driven = by_pressure > fastest_;
  if (units.speed == 0) units.speed = viscosity_ / units.length;

  flow.body_size = body_size() / units.length;
  flow.open_area = open_area_ / units.area();
  flow.given_speed = fastest_ / units.speed;
  flow.viscosity = viscosity_ / units.viscosity();
  flow.volume = volume_ / units.volume();
  flow.throughput = flow.volume;
  const double through =
      gross_flux_ > 0 ? gross_flux_ / (flow.closed ? 2 : 1) : units.speed * pressure_area_ / 2;
  if (through > 0) flow.throughput = std::min(flow.volume, through / units.flux());

  for (const Scalar& scalar : domain_.scalars) {
    flow.diffusivities.push_back(scalar.diffusivity / units.viscosity());
  }
  if (domain_.buoyancy) {
    const ScalarUnit& degree = units.scalars.front();
    flow.buoyancy = {degree.size / units.acceleration() * domain_.buoyancy->per_degree,
                     (domain_.buoyancy->reference - degree.level) / degree.size};
  }
  flow.plane_normal = domain_.flat;
  flow.periodic = !domain_.mesh->motions.empty();
  for (const Motion& motion : domain_.mesh->motions) flow.turns = flow.turns || motion.turns();
  if (domain_.drive) flow.drive = in_own_units(*domain_.drive, units);
  return flow;
}

}  // namespace taiflow
