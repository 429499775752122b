#include "solver/flow/flow_solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/flow/state_transfer.hpp"
#include "solver/flow/yardsticks.hpp"

namespace taiflow {
namespace {

constexpr int mixed_steps = 4;
/// Double precision takes the most memory, and multigrid gets that far only if it does well.
constexpr int mixed_steps_in_double = 3;

constexpr double single_rounding = std::numeric_limits<float>::epsilon() / 2;

// These are imbalances over the size of the terms that cancel in them.
/// Below this, single precision would begin to slow the convergence.
constexpr double least_in_single = 10 * single_rounding;
/// Below this, double precision has no more to give.
constexpr double least_in_double = 2 * std::numeric_limits<double>::epsilon();
/// Coarse levels should be given no less than this.
constexpr double least_for_coarse = 1000 * single_rounding;

/// On a fine mesh the terms are so large that such an imbalance would be a great residual. Coarse
/// levels answer one above this out of proportion, and the cycle then stalls or diverges.
constexpr double greatest_magnified_residual = 1;

/// By how much coarse levels get the imbalance magnified.
double gain_for(const Balance& balance, const FlowExtent& flow) {
  const double imbalance = relative_imbalance(balance);
  if (!(imbalance > 0)) return 1;
  const double in_proportion =
      greatest_magnified_residual / worse_of(expected_residuals(balance, flow));
  return std::max(
      1.0, std::clamp(in_proportion, least_in_single / imbalance, least_for_coarse / imbalance));
}

double mean_diffusion_rate(const Equations& equations) {
  const FlowExtent& flow = equations.flow();
  const Grid& grid = equations.grid();
  double diffusivity = flow.viscosity;
  for (const double other : flow.diffusivities) diffusivity = std::max(diffusivity, other);
  double conductance = 0;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    conductance += grid.cells.volume[cell] * grid.cells.stiffness[cell];
  }
  return diffusivity * grid.ranks().sum(conductance) / flow.volume;
}

}  // namespace

FlowSolver::FlowSolver(const FinestDomain& finest, const FlowExtent& flow,
                       const FlowSettings& settings, FlowState initial)
    : settings_(settings),
      initial_(std::move(initial)),
      finest_(Level::build(finest.domain, flow, settings)),
      readout_(equations(), *finest.domain.mesh, finest.place),
      cells_across_(
          std::pow(static_cast<double>(level_sizes().front()), 1.0 / finest.domain.dimension())),
      tactics_(tactics_for(settings, cells_across_)) {
  if (flow.in_time) {
    tactics_.insert(tactics_.begin(), brisk_iterations(settings, 0));
    diffusion_rate_ = mean_diffusion_rate(equations());
  }
  use_tactic(0);
}

void FlowSolver::use_tactic(std::size_t number) {
  tactic_number_ = number;
  watch_afresh();
  if (tactic().mixes && !anderson_) anderson_.emplace(equations(), mixed_steps);
}

void FlowSolver::set_inertia(const Inertia& inertia) {
  finest_->set_inertia(inertia);
  if (inertia.rate > 0)
    tactics_.front() = brisk_iterations(settings_, diffusion_rate_ / inertia.rate);
}

void FlowSolver::start() {
  const std::function<void()> set_initial_values = [&] { write_state(initial_, equations()); };
  finest_->start(tactic().cycle, initial_.fields.empty() ? nullptr : set_initial_values);
}

void FlowSolver::take_up_state() {
  if (tactic().mixes) anderson_->restart();
  equations().evaluate();
  coarse_gain_ = 1;
}

int FlowSolver::improve() {
  finest_->write_next_systems(std::exchange(systems_folder_, {}));
  const int pressure_iterations = finest_->improve(tactic().cycle, coarse_gain_);
  // Mixing can settle where the residual is least but not zero, and a fresh start frees it.
  if (tactic().mixes) watch_.is_half_way_to_stall() ? anderson_->restart() : anderson_->mix();
  finest_->evaluate_for(tactic().cycle);
  measure();
  return pressure_iterations;
}

void FlowSolver::stop() {
  anderson_.reset();
  finest_->free_all_but_equations();
}

void FlowSolver::measure() {
  const FlowExtent& flow = equations().flow();
  balance_ = equations().balance();
  readout_.set_pressure_datum(flow.closed ? balance_->pressure / flow.volume : 0);
  coarse_gain_ = gain_for(*balance_, flow);
}

FlowProgress FlowSolver::progress() const {
  const FlowExtent& flow = equations().flow();
  FlowProgress progress;
  progress.residuals = actual_residuals(*balance_, flow);
  progress.kinetic_energy = flow.units.pressure() * balance_->energy / flow.volume;
  progress.in_single = equations().is_single();
  return progress;
}

bool FlowSolver::is_at_rounding() const {
  return relative_imbalance(*balance_) <
         (equations().is_single() ? least_in_single : least_in_double);
}

void FlowSolver::raise_precision() {
  if (!equations().is_single()) return;
  if (anderson_ && tactic_number_ == 0 && tactic().cycle.coarse_visits > 0) {
    anderson_->shorten(mixed_steps_in_double);
  }
  equations().raise_precision();
  equations().evaluate();
}

Trend FlowSolver::observe(double residual, int step) {
  const bool was_astray = watch_.is_astray();
  const Trend trend = watch_.observe(residual);
  if (watch_.is_astray() && !was_astray) divergence_site_ = {step, readout_.worst_place()};
  return trend;
}

FlowSettings FlowSolver::settings() const {
  const Effort& effort = tactic().cycle.effort;
  FlowSettings in_force = settings_;
  in_force.relaxation = effort.relaxation;
  in_force.momentum_sweeps = effort.momentum_sweeps;
  in_force.pressure.max_iterations = effort.pressure.max_iterations;
  return in_force;
}

std::vector<GlobalId> FlowSolver::level_sizes() const {
  std::vector<GlobalId> sizes;
  for (Level* level = finest_.get(); level != nullptr; level = level->coarser()) {
    const Grid& grid = level->equations().grid();
    sizes.push_back(grid.ranks().sum(GlobalId{grid.cell_count()}));
  }
  equations().grid().ranks().broadcast(sizes);  // Only the root holds a part of every level.
  return sizes;
}

FlowScales FlowSolver::scales() const {
  const bool has_flowed = balance_ && balance_->energy > 0;
  return scales_of(equations().flow(), has_flowed ? &*balance_ : nullptr);
}

}  // namespace taiflow
