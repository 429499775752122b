#include "solver/flow/step_controller.hpp"

#include <algorithm>
#include <cmath>

#include "solver/flow/equations.hpp"

namespace taiflow {
namespace {

/// BDF2 is stable up to 1 + sqrt(2), and two steps to a frame must be able to become one.
constexpr double max_growth = 2;
/// A step that meets the start of a pulse overstates how short the next must be.
constexpr double min_shrinkage = 0.2;
/// The next step aims at this error, over the allowed one, so that few are rejected.
constexpr double target_error_ratio = 0.8;
constexpr double max_error_ratio = 2;
/// A step follows the Courant number of the one before it, and is repeated if its own is this many
/// times the limit.
constexpr double max_courant_ratio = 1.1;

/// A field counts as changing in each step by at least this fraction of its amplitude. So the
/// control ignores the noise of the iterations, and a signal that has decayed to that level.
constexpr double min_relative_change = 2e-3;
/// In the flow's units. A slower flow may be rounding, as in a stratified fluid at rest.
constexpr double min_velocity_amplitude = 1e-2;
/// In the scalar's units. Each factor of 10 costs about 20 steps in the tail of a Gaussian pulse.
constexpr double min_scalar_amplitude = 1e-5;
/// The first step after an event is at most the time to the next, over this.
constexpr double event_interval_divisor = 4;
/// Of a scalar's amplitude times the volume. A smaller dose is held to the same absolute error.
constexpr double min_relative_dose = 1e-3;
/// The part of the dose tolerance for a decaying flux. After a pulse of a wall's temperature, the
/// errors of the rising inflow and of the decaying outflow have the same sign.
constexpr double decay_tolerance_fraction = 0.75;

}  // namespace

StepController::StepController(const Equations& equations, const TimeSettings& settings,
                               double cell_size)
    : settings_(settings),
      time_unit_(equations.flow().units.time()),
      volume_unit_(equations.flow().units.volume()),
      volume_(equations.flow().volume),
      typical_courant_rate_(1 / cell_size) {
  const Grid& grid = equations.grid();
  const FlowExtent& flow = equations.flow();
  cell_count_root_ =
      std::sqrt(std::sqrt(static_cast<double>(grid.ranks().sum(GlobalId{grid.cell_count()}))));
  double max_stiffness = 0;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    max_stiffness = std::max<double>(max_stiffness, grid.cells.stiffness[cell]);
  }
  max_stiffness = grid.ranks().max(max_stiffness);
  max_courant_rate_ = std::sqrt(max_stiffness);
  fields_.push_back(
      {"velocity", flow.units.speed, flow.viscosity * max_stiffness, min_velocity_amplitude});
  for (std::size_t s = 0; s < flow.diffusivities.size(); ++s) {
    const ScalarUnit& unit = flow.units.scalars[s];
    fields_.push_back(
        {unit.name, unit.size, flow.diffusivities[s] * max_stiffness, min_scalar_amplitude});
  }
}

/// A step that meets the tolerance for the fastest change that the mesh and the prescribed values
/// can produce: BDF2's relative error is (rate step)^2 / 3. A greater estimate at such a step comes
/// from the limiter or from noise, and a shorter step would not reduce it.
double StepController::compute_safe_step(const ControlledField& field, const StepWindow& window,
                                         double courant_rate) const {
  const double rate = std::max(courant_rate, typical_courant_rate_) + field.diffusion_rate;
  const double time_scale = std::min(time_unit_ / rate, window.max_step);
  return std::max(std::sqrt(3 * settings_.tolerance) * time_scale, min_step_);
}

double StepController::propose_step(const StepHistory& history, const StepWindow& window,
                                    double courant_rate) {
  const double latest = history.latest * time_unit_;
  double step = std::min(next_step_ > 0 ? next_step_ : latest, max_growth * latest);
  if (history.smooth_steps == 0) {
    // There is no estimate until the fourth step, and by then the step has grown.
    courant_rate = std::max(courant_rate, max_courant_rate_);
    step = window.time_to_event / event_interval_divisor;
    min_step_ = window.is_between_sampled_events ? step : 0;
    for (const ControlledField& field : fields_) {
      step = std::min(step, compute_safe_step(field, window, courant_rate) / max_growth);
    }
    step = std::max(step, min_step_);
  }
  return std::min(step, settings_.courant * time_unit_ / courant_rate);
}

/// The sum of a flux times the step is of first order. It falls short where a diffusive flux
/// decays, as after a jump of a wall's temperature, by step^2 slope / 2 in each step. Steps that
/// make those errors equal keep their total within the dose tolerance.
double StepController::compute_dose_step(const ControlledField& field, double flux,
                                         const StepHistory& history) const {
  const double slope = (field.diffusive_flux - flux) / history.latest;
  if (history.smooth_steps < 2 || !(slope > 0)) return HUGE_VAL;
  const double expected_dose = std::min(flux / slope, settings_.end / time_unit_) * flux;
  const double dose =
      std::max({std::max(field.diffused_in, field.diffused_out) + expected_dose,
                field.convective_dose, min_relative_dose * field.amplitude * volume_});
  // The second term applies where what remains of the flux is too small to matter.
  return time_unit_ * decay_tolerance_fraction * settings_.get_dose_tolerance() *
         std::max(std::sqrt(dose / slope), dose / (4 * flux));
}

std::optional<double> StepController::assess_step(const std::vector<StepMetrics>& metrics,
                                                  const StepHistory& history,
                                                  const StepWindow& window, double courant_rate) {
  const double step = history.latest * time_unit_;
  const double courant_step = settings_.courant * time_unit_ / courant_rate;
  bool is_rejected = step > max_courant_ratio * courant_step;
  double next_step = max_growth * step;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const double min_change = min_relative_change * fields_[i].amplitude * cell_count_root_;
    const double error_ratio =
        metrics[i].error_norm / (settings_.tolerance * (metrics[i].change_norm + min_change));
    // The ratio goes as step^2 or, where `min_change` dominates, as step^3.
    const double gain = target_error_ratio / error_ratio;
    const double factor = gain > 1 ? std::cbrt(gain) : std::fmax(std::sqrt(gain), min_shrinkage);
    const double safe_step = compute_safe_step(fields_[i], window, courant_rate);
    const double dose_step =
        compute_dose_step(fields_[i], metrics[i].get_diffusive_flux(), history);
    next_step = std::min(next_step, std::max(std::min(factor * step, dose_step), safe_step));
    is_rejected |= !(error_ratio <= max_error_ratio) && step > max_growth * safe_step;
  }
  if (is_rejected) return std::min(next_step, courant_step);

  next_step_ = next_step;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    ControlledField& field = fields_[i];
    const double amplitude = metrics[i].state_norm / cell_count_root_;
    if (std::isfinite(amplitude)) field.amplitude = std::max(field.amplitude, amplitude);
    field.diffusive_flux = metrics[i].get_diffusive_flux();
    field.diffused_in += history.latest * metrics[i].diffusive_inflow;
    field.diffused_out += history.latest * metrics[i].diffusive_outflow;
    field.convective_dose += history.latest * std::abs(metrics[i].convective_flux);
  }
  return std::nullopt;
}

std::optional<double> StepController::shorten_diverged_step(const StepHistory& history,
                                                            const StepWindow& window) const {
  const double step = history.latest * time_unit_;
  if (step <= compute_safe_step(fields_.front(), window, max_courant_rate_)) return std::nullopt;
  return min_shrinkage * step;
}

double StepController::get_min_scalar_amplitude() const {
  double amplitude = 1;
  for (std::size_t i = 1; i < fields_.size(); ++i) {
    amplitude = std::min(amplitude, fields_[i].amplitude);
  }
  return amplitude;
}

std::vector<double> StepController::get_scales() const {
  std::vector<double> scales;
  scales.reserve(fields_.size());
  for (const ControlledField& field : fields_) scales.push_back(field.amplitude);
  return scales;
}

/// Calls `visit(name, number, unit)`, where `unit` converts the number to SI.
template <class Self, class Visit>
void StepController::for_each_stored_number(Self& self, Visit visit) {
  visit("next step", self.next_step_, 1.0);
  visit("min step", self.min_step_, 1.0);
  for (auto& field : self.fields_) {
    const double dose_unit = field.unit * self.volume_unit_;
    visit("amplitude of " + field.name, field.amplitude, field.unit);
    visit("diffusive flux of " + field.name, field.diffusive_flux, dose_unit / self.time_unit_);
    visit("inward diffusive dose of " + field.name, field.diffused_in, dose_unit);
    visit("outward diffusive dose of " + field.name, field.diffused_out, dose_unit);
    visit("convective dose of " + field.name, field.convective_dose, dose_unit);
  }
}

void StepController::store_state(FlowState& state) const {
  for_each_stored_number(*this, [&](const std::string& name, double number, double unit) {
    state.numbers[name] = number * unit;
  });
}

void StepController::load_state(const FlowState& state) {
  for_each_stored_number(*this, [&](const std::string& name, double& number, double unit) {
    const auto stored = state.numbers.find(name);
    if (stored != state.numbers.end()) number = stored->second / unit;
  });
}

}  // namespace taiflow
