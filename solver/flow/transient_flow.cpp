#include "solver/flow/transient_flow.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "solver/discretisation/flow_measure.hpp"
#include "solver/flow/flow_solver.hpp"
#include "solver/flow/scalar_drift.hpp"
#include "solver/flow/state_transfer.hpp"
#include "solver/flow/time_history.hpp"
#include "solver/flow/yardsticks.hpp"

namespace taiflow {
namespace {

/// A jump of the velocity in the first step would give BDF2 a false pressure in the second.
constexpr int controlled_first_order_steps = 2;

/// A step's first guess is poor until there is a past to extrapolate, so it gets this much more.
constexpr double starting_reduction = 0.05;
constexpr int starting_steps = 4;
/// A step leaves no greater `step_error`, however poor its first guess.
constexpr double greatest_error = 1e-4;
/// A scalar of a smaller amplitude, in its own units, is held to a proportionally smaller residual.
constexpr double weak_amplitude = 0.01;
/// Of a scalar, in its own units. It is the rounding of single precision, and needs no evaluation.
constexpr double negligible_shift = 1e-7;
constexpr double sudden_rate = 1e7;
constexpr int most_iterations = 1000;

/// Times from `end` down to 0, which are in phase with no signal.
std::vector<double> list_survey_times(double end) {
  constexpr int interval_count = 24;
  std::vector<double> times;
  for (int i = interval_count; i >= 0; --i) {
    times.push_back(end * std::pow(1.0 * i / interval_count, std::sqrt(2.0)));
  }
  return times;
}

/// Moves the zero of each scalar to the middle of its initial values. A brief pulse changes a
/// scalar by a tiny part of its prescribed range, which single precision resolves only near zero.
void centre_scalar_units(FlowExtent& flow, const FlowState& initial, const Communicator& ranks) {
  for (std::size_t s = 0; s < flow.units.scalars.size(); ++s) {
    ScalarUnit& unit = flow.units.scalars[s];
    const auto field = initial.fields.find(unit.name);
    if (field == initial.fields.end()) continue;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const double value : field->second.values) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    low = ranks.min(low);
    const double level = low + (ranks.max(high) - low) / 2;
    if (s == 0 && flow.buoyancy) flow.buoyancy->reference += (unit.level - level) / unit.size;
    unit.level = level;
  }
}

/// The flow's scales are those of its greatest values. Leaves `problem` at t = 0.
FlowExtent measure_in_time(FinestDomain& finest, FlowProblem& problem,
                           const ProblemInTime& problem_in_time, double end) {
  FlowMeasure measure(finest.domain, problem.viscosity, problem.initial);
  const auto include_time = [&](double time) {
    problem_in_time(time, problem);
    finest.take_values(problem);
    measure.include(finest.domain);
  };
  if (const InputTimeline* timeline = problem_in_time.timeline.get()) {
    for (const double time : timeline->get_extremum_times()) {
      try {
        include_time(time);
      } catch (const InputError&) {
        continue;  // A formula may have no value at its extremum, which no step need end on.
      }
    }
    for (std::size_t s = 0; s < problem.scalars.size(); ++s) {
      measure.set_supply_duration(s, timeline->get_supply_duration(problem.scalars[s].name));
    }
  }
  for (const double time : list_survey_times(end)) {
    if (problem_in_time) include_time(time);
  }
  FlowExtent flow = measure.extent();
  flow.in_time = true;
  if (problem_in_time) centre_scalar_units(flow, problem.initial, finest.domain.mesh->ranks());
  return flow;
}

}  // namespace

TransientFlow::TransientFlow(const Mesh& mesh, const FlowProblem& problem,
                             ProblemInTime problem_in_time, const FlowSettings& settings,
                             const TimeSettings& time_settings)
    : settings_(time_settings),
      tolerance_(settings.tolerance),
      problem_in_time_(std::move(problem_in_time)),
      schedule_(settings_, problem_in_time_.timeline),
      problem_(problem),
      finest_(finest_domain(mesh, problem)) {
  const FlowExtent flow = measure_in_time(finest_, problem_, problem_in_time_, settings_.end);
  solver_ = std::make_unique<FlowSolver>(finest_, flow, settings, std::move(problem_.initial));
  finest_.domain.mesh = nullptr;
  const Domain& domain = finest_.domain;
  const double depth = domain.dimension() == 2 ? domain.depth / flow.units.length : 1;
  cell_size_ = std::pow(flow.volume / depth / static_cast<double>(level_sizes().front()),
                        1.0 / domain.dimension());
  if (!settings_.step) {
    controller_.emplace(solver_->equations(), settings_, cell_size_);
    past_changes_ = allocate_past_changes(solver_->equations());
    history_.first_order_steps = controlled_first_order_steps;
  }

  // The initial velocities alone make the first fluxes, as they would in a very short step.
  solver_->start();
  solver_->set_inertia({sudden_rate, 0});
  solver_->take_up_state();
  solver_->measure();
  bounds_ = ScalarBounds(solver_->equations());
}

FlowState TransientFlow::state() const {
  FlowState state = Flow::state();
  const double second = solver_->equations().flow().units.time();
  state.numbers.insert({{"time", time_},
                        {"time steps", steps_},
                        {"smooth steps", history_.smooth_steps},
                        {"latest step", history_.latest * second},
                        {"older step", history_.older * second},
                        {"tactic", solver_->tactic_number()},
                        {"first tactic again at", brisk_again_at_},
                        {"back-offs", back_offs_},
                        {"rejected steps", rejected_steps_}});
  if (controller_) controller_->store_state(state);
  bounds_.store(solver_->equations(), state);
  return state;
}

void TransientFlow::resume(const FlowState& state) {
  const auto number = [&](const char* name) {
    return state.numbers.count(name) > 0 ? state.numbers.at(name) : 0;
  };
  const auto count = [&](const char* name) { return static_cast<int>(number(name)); };
  const double second = solver_->equations().flow().units.time();
  time_ = number("time");
  impose_problem(time_);  // The stored pressure includes the hydrostatic one of that time.
  write_state(state, solver_->equations());
  steps_ = count("time steps");
  history_ = {number("latest step") / second, number("older step") / second, count("smooth steps"),
              history_.first_order_steps};
  rejected_steps_ = count("rejected steps");
  if (controller_) controller_->load_state(state);
  for (const ScalarUnit& unit : solver_->equations().flow().units.scalars) {
    if (state.fields.count(unit.name) == 0) history_.smooth_steps = 0;  // A new one has no past.
  }
  brisk_again_at_ = count("first tactic again at");
  back_offs_ = count("back-offs");
  solver_->use_tactic(count("tactic") > 0 ? 1 : 0);

  // A flow from elsewhere comes with the fluxes that it would have if it were steady.
  solver_->set_inertia(steps_ > 0 ? inertia_of(history_) : Inertia{});
  bounds_ = ScalarBounds(solver_->equations(), state);
  solver_->take_up_state();
  solver_->measure();
  if (steps_ > 0) throughput_ = greatest_throughput(solver_->equations());
}

void TransientFlow::impose_problem(double time) {
  if (!problem_in_time_) return;
  problem_in_time_(schedule_.find_evaluation_time(time), problem_);
  finest_.take_values(problem_);
  solver_->equations().impose(finest_.domain);
}

FlowProgress TransientFlow::take_step() {
  FlowProgress progress = solver_->progress();
  if (time_ < settings_.end) {
    if (schedule_.find_event_at(time_)) history_.smooth_steps = 0;
    if (++steps_ == brisk_again_at_) solver_->use_tactic(0);
    progress = controller_ ? take_controlled_step() : take_fixed_step();
  }
  progress.time = time_;
  progress.step = history_.latest * solver_->equations().flow().units.time();
  progress.courant = throughput_ * history_.latest;
  progress.rejected_steps = rejected_steps_;
  if (progress.status == FlowStatus::iterating && time_ >= settings_.end) {
    progress.status = FlowStatus::converged;
  }
  return progress;
}

FlowProgress TransientFlow::take_fixed_step() {
  // A sliver of a last step would jolt the pressure.
  const bool is_last = settings_.end - time_ < 1.25 * *settings_.step;
  const double end = is_last ? settings_.end : time_ + *settings_.step;
  const Equations& equations = solver_->equations();
  begin_step(equations, history_, (end - time_) / equations.flow().units.time(),
             compute_pressure_datum(), past_changes_);
  FlowProgress progress = solve_step(end);
  time_ = end;
  return progress;
}

FlowProgress TransientFlow::take_controlled_step() {
  const Equations& equations = solver_->equations();
  const double second = equations.flow().units.time();
  const StepHistory past = history_;
  const StepWindow window = schedule_.find_window(time_);
  double max_step = controller_->propose_step(past, window, throughput_);
  int iterations = 0, pressure_iterations = 0;
  for (bool is_repeat = false;; is_repeat = true) {
    const double end = window.find_step_end(max_step), length = (end - time_) / second;
    if (is_repeat) {
      history_ = past;
      repeat_step(equations, history_, length, past_changes_);
    } else {
      begin_step(equations, history_, length, compute_pressure_datum(), past_changes_);
    }
    FlowProgress progress = solve_step(end);
    progress.iterations = iterations += progress.iterations;
    progress.pressure_iterations = pressure_iterations += progress.pressure_iterations;
    const std::vector<StepMetrics> metrics =
        measure_step(equations, past, length, past_changes_, controller_->get_scales());
    const bool has_diverged = progress.status == FlowStatus::diverged;
    const std::optional<double> shorter_step =
        has_diverged ? controller_->shorten_diverged_step(history_, window)
                     : controller_->assess_step(metrics, history_, window, throughput_);
    if (!shorter_step) {
      time_ = end;
      return progress;
    }
    if (has_diverged) {
      take_back_step(equations);
      solver_->forget();
      solver_->use_tactic(0);
    }
    max_step = *shorter_step;
    ++rejected_steps_;
  }
}

double TransientFlow::compute_pressure_datum() const {
  const FlowExtent& flow = solver_->equations().flow();
  return flow.closed ? solver_->balance().pressure / flow.volume : 0;
}

/// Solves the step to `end` that has been begun.
FlowProgress TransientFlow::solve_step(double end) {
  const Equations& equations = solver_->equations();
  solver_->set_inertia(inertia_of(history_));
  impose_problem(end);
  if (problem_in_time_) bounds_.include_given_values(equations);
  bounds_.limit_step(equations);
  FlowProgress progress = converge_step();
  if (progress.status != FlowStatus::diverged &&
      remove_scalar_drift(equations) > negligible_shift) {
    solver_->take_up_state();
    solver_->measure();
  }
  throughput_ = greatest_throughput(equations);
  return progress;
}

double TransientFlow::error() const {
  const Equations& equations = solver_->equations();
  return step_error(solver_->balance(), equations.flow(), equations.inertia().rate, cell_size_);
}

bool TransientFlow::meets_steady_tolerance() const {
  Residuals residuals = solver_->progress().residuals;
  if (controller_) {
    residuals.scalars /= std::min(1.0, controller_->get_min_scalar_amplitude() / weak_amplitude);
  }
  return worse_of(residuals) <= tolerance_;
}

FlowProgress TransientFlow::converge_step() {
  solver_->take_up_state();
  solver_->measure();
  solver_->watch_afresh();
  const double strictness = history_.smooth_steps <= starting_steps ? starting_reduction : 1;
  const double goal = std::min(strictness * settings_.reduction * error(), greatest_error);

  FlowProgress effort;
  while (effort.status == FlowStatus::iterating) {
    effort.pressure_iterations += solver_->improve();
    ++effort.iterations;
    if (error() <= goal || meets_steady_tolerance()) break;
    if (solver_->is_at_rounding()) {
      if (!solver_->equations().is_single()) break;
      solver_->raise_precision();
    }
    const Trend trend = solver_->observe(error(), steps_);
    // A limiter can keep any tactic from the last digits.
    const bool is_near = solver_->tactic_number() > 0 && error() <= greatest_error;
    if (is_near && trend == Trend::stalled) break;
    if (effort.iterations == most_iterations || (trend != Trend::progress && !back_off())) {
      effort.status = FlowStatus::diverged;
    }
  }
  FlowProgress progress = solver_->progress();
  progress.status = effort.status;
  progress.iterations = effort.iterations;
  progress.pressure_iterations = effort.pressure_iterations;
  return progress;
}

/// Goes on to the next tactic, if there is one. The first is tried again later, and after each
/// failure twice as late.
bool TransientFlow::back_off() {
  if (!solver_->has_more_tactics()) return false;
  if (solver_->tactic_number() == 0) brisk_again_at_ = steps_ + (2 << std::min(back_offs_++, 7));
  if (solver_->is_astray()) {
    take_back_step(solver_->equations());
    solver_->forget();
  }
  solver_->use_tactic(solver_->tactic_number() + 1);
  solver_->take_up_state();
  return true;
}

}  // namespace taiflow
