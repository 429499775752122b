#include "solver/flow/time_history.hpp"

#include <algorithm>
#include <cmath>

#include "generated/solver/kernels/stepping.hpp"
#include "linalg/vector.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {
namespace {

/// Second-order backward differences are unstable once steps grow by 1 + sqrt(2).
constexpr double greatest_growth = 2.4;

/// The first guess is the state plus these shares of the last two changes.
struct Guess {
  double latest = 0;
  double older = 0;
  double latest_of_pressure = 0;
};

/// The first step after a start or a jump may hold a jump of the velocity, so a parabola needs the
/// ends of this many steps.
constexpr int steps_for_parabola = 3;

/// A parabola through the last three states, and a line for the pressure, whose errors alternate.
Guess extrapolate_parabola(const StepHistory& history, double length) {
  const double line = length / history.latest;
  const double bend = (length + history.latest) / (history.latest + history.older);
  return {line * (1 + bend), -bend * length / history.older, line};
}

/// The first two steps may hold the jolt of a start, and are not extrapolated from.
Guess guess_of(const StepHistory& history, double length) {
  if (history.smooth_steps < steps_for_parabola) return {};
  if (history.smooth_steps == steps_for_parabola) return {length / history.latest, 0, 0};
  return extrapolate_parabola(history, length);
}

/// Appends a step of this `length`, and returns its first guess.
Guess append_step(StepHistory& history, double length) {
  if (length > greatest_growth * history.latest) history.smooth_steps = 0;
  const Guess guess = guess_of(history, length);
  history = {length, history.latest, history.smooth_steps + 1, history.first_order_steps};
  return guess;
}

/// For kernels that have `weights`.
auto sets_weights(const Guess& guess) {
  return [=](auto& arguments, Loop& /*loop*/) {
    arguments.weights.latest = guess.latest;
    arguments.weights.older = guess.older;
    arguments.weights.pressure = guess.latest_of_pressure;
  };
}

/// Calls `visit(unknown, index)` for the flow, and then for each scalar.
template <class Visit>
void for_each_indexed_unknown(const Equations& equations, Visit visit) {
  equations.with_fields([&](const auto& fields) {
    std::size_t index = 0;
    for_each_unknown([&](const auto& unknown) { visit(unknown, index++); }, fields);
  });
}

template <class Unknown>
auto get_older_change(const Unknown& /*unknown*/, const PastChanges& changes) {
  if constexpr (Unknown::is_scalar) {
    return changes.older_scalar.from(0);
  } else {
    return changes.older_flow.from(0);
  }
}

}  // namespace

std::vector<PastChanges> allocate_past_changes(const Equations& equations) {
  const Index cell_count = equations.grid().cell_count();
  std::vector<PastChanges> changes(1 + equations.grid().scalars.size());
  changes.front().older_flow = Quads<float>(cell_count);
  for (std::size_t i = 1; i < changes.size(); ++i) {
    changes[i].older_scalar = Array<float>(cell_count);
    changes[i].latest_scalar = Array<float>(cell_count);
  }
  return changes;
}

Inertia inertia_of(const StepHistory& history) {
  if (history.smooth_steps <= history.first_order_steps) return {1 / history.latest, 0};
  const double growth = history.latest / history.older, span = (1 + growth) * history.latest;
  return {(1 + 2 * growth) / span, growth * growth / span};
}

void begin_step(const Equations& equations, StepHistory& history, double length, double datum,
                const std::vector<PastChanges>& changes) {
  const Guess guess = append_step(history, length);
  const auto shift = [&](const auto& unknown, const PastChanges& past) {
    using K = KernelsFor<SteppingKernels, decltype(unknown)>;
    using A = typename K::NextStep;
    for_each(K::begin_step(), unknown.previous.size(), updates(&A::state, unknown.state),
             updates(&A::previous, unknown.previous), updates(&A::earlier, unknown.earlier),
             writes(&A::latest_change, past.latest_scalar),
             writes(&A::older_change, get_older_change(unknown, past)), sets_weights(guess),
             sets(&A::datum, datum), sets(&A::is_scalar, unknown.is_scalar));
  };
  const PastChanges none;
  equations.with_fields([&](const auto& fields) {
    shift(fields.damping, none);
    shift(fields.inflow_amplitudes, none);
  });
  for_each_indexed_unknown(equations, [&](const auto& unknown, std::size_t index) {
    shift(unknown, changes.empty() ? none : changes[index]);
  });
}

void repeat_step(const Equations& equations, StepHistory& history, double length,
                 const std::vector<PastChanges>& changes) {
  const Guess guess = append_step(history, length);
  for_each_indexed_unknown(equations, [&](const auto& unknown, std::size_t index) {
    using K = KernelsFor<SteppingKernels, decltype(unknown)>;
    using A = typename K::RepeatedStep;
    for_each(K::repeat_step(), unknown.previous.size(), writes(&A::state, unknown.state),
             reads(&A::previous, unknown.previous), reads(&A::earlier, unknown.earlier),
             reads(&A::older_change, get_older_change(unknown, changes[index])),
             sets_weights(guess), sets(&A::is_scalar, unknown.is_scalar));
  });
}

/// The state deviates from the parabola by h (h + h1) (h + h1 + h2) q3 / 6, where h, h1 and h2 are
/// the last three steps and q3 is the third derivative. BDF2 adds the error h h (h + h1) q3 / 6.
std::vector<StepMetrics> measure_step(const Equations& equations, const StepHistory& history,
                                      double length, const std::vector<PastChanges>& changes,
                                      const std::vector<double>& scales) {
  constexpr int sums_per_unknown = 6;
  const bool has_estimate = history.smooth_steps >= steps_for_parabola;
  const Guess parabola = has_estimate ? extrapolate_parabola(history, length) : Guess{};
  const Grid& grid = equations.grid();
  std::vector<double> sums;
  for_each_indexed_unknown(equations, [&](const auto& unknown, std::size_t index) {
    using K = KernelsFor<SteppingKernels, decltype(unknown)>;
    using A = typename K::StepDifferences;
    constexpr bool is_scalar = std::decay_t<decltype(unknown)>::is_scalar;
    const Totals powers = for_each(
        K::measure_step_error(), grid.cell_count(), reads(&A::volume, grid.cells.volume),
        reads(&A::state, unknown.state), reads(&A::previous, unknown.previous),
        bind(is_scalar ? Access::update : Access::read, &A::earlier, unknown.earlier),
        reads(&A::latest_change, changes[index].latest_scalar),
        reads(&A::older_change, get_older_change(unknown, changes[index])), sets_weights(parabola),
        sets(&A::scale, 1 / scales[index]), sets(&A::is_scalar, is_scalar));
    Totals fluxes{};
    if constexpr (is_scalar) {
      fluxes = for_each(K::sum_scalar_fluxes(), unknown.load.size(),
                        reads(&K::ScalarLoad::load, unknown.load));
    }
    sums.insert(sums.end(), {powers[0], powers[1], powers[2], fluxes[0], fluxes[1], fluxes[2]});
  });
  grid.ranks().sum(sums.data(), count_of(sums));

  const double error_fraction =
      has_estimate ? length / (length + history.latest + history.older) : 0;
  std::vector<StepMetrics> metrics;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const double* sum = &sums[sums_per_unknown * index];
    const auto to_norm = [&](double power) { return scales[index] * std::sqrt(std::sqrt(power)); };
    metrics.push_back({error_fraction * to_norm(sum[0]), to_norm(sum[1]), to_norm(sum[2]), sum[3],
                       sum[4], sum[5]});
  }
  return metrics;
}

void take_back_step(const Equations& equations) {
  equations.with_fields([](const auto& fields) {
    for_each_unknown(
        [](const auto& unknown) {
          const std::size_t width = unknown.is_scalar ? 1 : 4;
          unknown.state.clear();
          std::copy_n(unknown.previous.data(), width * unknown.previous.size(),
                      unknown.state.data());
        },
        fields);
  });
}

double greatest_throughput(const Equations& equations) {
  const Grid& grid = equations.grid();
  return equations.with_fields([&](const auto& fields) {
    using K = KernelsFor<SteppingKernels, decltype(fields)>;
    using A = typename K::Throughput;
    set_zero(grid.cell_count(), fields.throughput);
    for_each(K::add_face_throughput(), grid.face_cells(), reads(&A::flux, fields.flux),
             adds_into(&A::throughput, fields.throughput));
    for_each(K::add_boundary_throughput(), grid.boundary.cells, reads(&A::flux, fields.load),
             adds_into(&A::throughput, fields.throughput));
    double greatest = 0;
    for (Index cell = 0; cell < grid.cell_count(); ++cell) {
      const double through = fields.throughput[cell], volume = grid.cells.volume[cell];
      if (through > greatest * volume) greatest = through / volume;
    }
    return grid.ranks().max(greatest) / 2;
  });
}

}  // namespace taiflow
