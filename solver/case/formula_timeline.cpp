#include "solver/case/formula_timeline.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "solver/case/probe_points.hpp"
#include "solver/case/time_signal.hpp"

namespace taiflow {
namespace {

/// Events are searched for at up to this many points of a formula in position and time. Each event
/// costs several steps, so landing on those of every cell of a large mesh would be too slow.
constexpr std::size_t max_event_probes = 128;
/// The smooth variation is followed at this many. They need only detect the start of a pulse, as
/// the error estimate then covers every cell.
constexpr std::size_t max_smooth_probes = 16;
/// The greatest change of a value in a step, over its range.
constexpr double max_relative_change = 0.125;
/// A value that history.csv has no inflow for needs only to be detected, so its steps may be this
/// many times longer.
constexpr double detection_step_factor = 4;
/// A smaller range, relative to the value, is rounding.
constexpr double min_relative_range = 1e-9;

struct FormulaUse {
  Formula formula;
  SharedSites sites;
  bool sets_inflow = false;     ///< Whether an inflow column of history.csv follows it.
  std::string supplied_scalar;  ///< The scalar whose source or flux it is, or empty.
};

/// Every formula that the problem is built from, apart from the initial values.
std::vector<FormulaUse> list_formulas(Posing& posing) {
  std::vector<FormulaUse> uses;
  const auto add_formula = [&](const std::optional<Formula>& formula, const SharedSites& sites,
                               bool sets_inflow = false, const std::string& supplied_scalar = "") {
    if (!formula || (formula->is_number() && formula->number == 0)) return;
    uses.push_back({*formula, sites, sets_inflow, supplied_scalar});
  };
  for (const Boundary& boundary : posing.boundaries) {
    const BoundaryCondition& condition = boundary.condition;
    for (const Formula& component : condition.velocity) {
      add_formula(component, boundary.set, is_inlet(condition.kind));
    }
    add_formula(condition.speed, boundary.set, true);
    add_formula(condition.flow_rate, boundary.set, true);
    add_formula(condition.pressure, boundary.set);
    for (const auto& [name, scalar] : condition.scalars) {
      add_formula(scalar.flux, boundary.set, true, name);
      for (const auto* formula : {&scalar.value, &scalar.transfer, &scalar.ambient}) {
        add_formula(*formula, boundary.set, true);
      }
    }
  }
  const Case& setup = posing.setup;
  for (const Formula& component : setup.forces.body_force) add_formula(component, posing.cells());
  add_formula(setup.forces.heat_source, posing.cells(), false, temperature_name);
  for (const ScalarRequest& scalar : setup.scalars) {
    add_formula(scalar.source, posing.cells(), false, scalar.name);
  }
  add_formula(setup.drive.flow_rate, nullptr, true);
  add_formula(setup.drive.pressure_gradient, nullptr);
  return uses;
}

class FormulaTimeline final : public InputTimeline {
 public:
  explicit FormulaTimeline(const TimeSettings& settings)
      : resolution_(settings.get_resolution()),
        span_{resolution_, settings.end - resolution_},
        dose_tolerance_(settings.get_dose_tolerance()) {}

  void add_formula(const FormulaUse& use, const Communicator& ranks) {
    const double duration = use.formula.uses_time ? add_signals(use, ranks) : HUGE_VAL;
    double& max_duration = supply_durations_[use.supplied_scalar];
    max_duration = std::max(max_duration, duration);
  }

  std::optional<InputEvent> find_event(double from, double to) const override {
    std::optional<InputEvent> first;
    for (const bool is_sampled : {false, true}) {
      for (const TimeSignal& signal : is_sampled ? sampled_signals_ : event_signals_) {
        const auto time = signal.find_event({from, first ? first->time - resolution_ : to});
        if (time) first = InputEvent{*time, is_sampled};
      }
    }
    return first;
  }

  double find_max_step(double from, double to) const override {
    double max_step = HUGE_VAL;
    for (const SmoothSignal& smooth : smooth_signals_) {
      const Interval span{from, std::min(to, from + max_step)};
      max_step =
          std::min(max_step, smooth.signal.find_max_step(span, smooth.max_change, smooth.max_area));
    }
    return max_step;
  }

  std::vector<double> get_extremum_times() const override {
    return {extremum_times_.begin(), extremum_times_.end()};
  }

  double get_supply_duration(const std::string& scalar_name) const override {
    const auto found = supply_durations_.find(scalar_name);
    return found != supply_durations_.end() && found->second > 0 ? found->second : HUGE_VAL;
  }

 private:
  struct SmoothSignal {
    TimeSignal signal;
    double max_change;
    double max_area;
  };

  /// Returns the integral of the formula's magnitude over its peak.
  double add_signals(const FormulaUse& use, const Communicator& ranks) {
    const auto factors = factors_of(use.formula);
    const auto formula = std::make_shared<IntervalFormula>(factors ? factors->second : use.formula);
    ProbePoints probes{{}, {Point{}}, true};
    if (!factors) {
      probes = select_probe_points(*formula, use.sites->points, span_, max_event_probes, ranks);
      // The bounding box has the events that do not depend on position.
      if (!probes.points.empty()) {
        event_signals_.emplace_back(formula, probes.bounding_box, resolution_);
      }
    }
    std::vector<TimeSignal> signals;
    signals.reserve(probes.points.size());
    for (const Point& point : probes.points) {
      signals.emplace_back(formula, make_point_region(point), resolution_);
    }
    auto& target = probes.is_complete || share_events(signals) ? event_signals_ : sampled_signals_;
    target.insert(target.end(), signals.begin(), signals.end());
    signals.erase(signals.begin() + std::min(signals.size(), max_smooth_probes), signals.end());
    return add_smooth_signals(signals, use.sets_inflow);
  }

  /// Whether most of a sample's signals start with the same events as another. The points outside
  /// the sample then have those events too.
  bool share_events(const std::vector<TimeSignal>& signals) const {
    constexpr std::size_t compared_event_count = 4;
    std::set<std::vector<float>> distinct_sequences;
    for (const TimeSignal& signal : signals) {
      std::vector<float> times;
      for (Interval span = span_; times.size() < compared_event_count;) {
        const std::optional<double> time = signal.find_event(span);
        if (!time) break;
        times.push_back(static_cast<float>(*time));
        span.low = *time + resolution_;
      }
      distinct_sequences.insert(times);
    }
    return 2 * distinct_sequences.size() < signals.size();
  }

  /// The sum of g times the step overstates the integral of a signal g by h dg / 2 in each step h.
  /// Steps with h |dg| = c^2 keep that under c S / 2 in all, with S the `root_slope_integral`.
  double add_smooth_signals(const std::vector<TimeSignal>& signals, bool sets_inflow) {
    SignalSurvey all;
    double max_range = 0;
    for (const TimeSignal& signal : signals) {
      const SignalSurvey survey = signal.survey(span_);
      if (survey.range.low < all.range.low) all.time_of_minimum = survey.time_of_minimum;
      if (survey.range.high > all.range.high) all.time_of_maximum = survey.time_of_maximum;
      all.range = compute_hull(all.range, survey.range);
      all.magnitude_integral = std::max(all.magnitude_integral, survey.magnitude_integral);
      all.pulse_area = std::max(all.pulse_area, survey.pulse_area);
      all.root_slope_integral = std::max(all.root_slope_integral, survey.root_slope_integral);
      max_range = std::max(max_range, survey.range.width());
    }
    const double peak = enclose_abs(all.range).high;
    if (max_range == 0 || max_range <= min_relative_range * peak) return HUGE_VAL;
    extremum_times_.insert({all.time_of_minimum, all.time_of_maximum});
    const double max_error =
        dose_tolerance_ * all.pulse_area * (sets_inflow ? 1 : detection_step_factor);
    const double max_area =
        max_error > 0 ? std::pow(2 * max_error / all.root_slope_integral, 2) : HUGE_VAL;
    for (const TimeSignal& signal : signals) {
      smooth_signals_.push_back({signal, max_relative_change * max_range, max_area});
    }
    return all.magnitude_integral / peak;
  }

  double resolution_;
  Interval span_;  ///< The run without its ends, at which a formula may differ from its limit.
  double dose_tolerance_;
  std::vector<TimeSignal> event_signals_;
  std::vector<TimeSignal> sampled_signals_;
  std::vector<SmoothSignal> smooth_signals_;
  std::set<double> extremum_times_;
  std::map<std::string, double> supply_durations_;
};

}  // namespace

std::shared_ptr<const InputTimeline> make_formula_timeline(Posing& posing) {
  const auto timeline = std::make_shared<FormulaTimeline>(*posing.setup.time);
  for (const FormulaUse& use : list_formulas(posing)) {
    timeline->add_formula(use, posing.mesh.ranks());
  }
  return timeline;
}

}  // namespace taiflow
