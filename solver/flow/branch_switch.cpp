#include "solver/flow/branch_switch.hpp"

#include <algorithm>
#include <cmath>

namespace taiflow {
namespace {

/// Of the flow's norm. Just above a bifurcation, the new branch is about this near.
constexpr double initial_displacement = 0.02;
/// The inverse length of a step, over the growth rate. The displacement then doubles in each step.
constexpr double rate_over_growth_rate = 2;
constexpr int max_step_count = 20;
/// A step ends when its imbalance has fallen to this fraction, or after so many cycles.
constexpr double step_reduction = 0.1;
constexpr int max_cycles_per_step = 20;
/// The growth has saturated when a step's change is below this fraction of the greatest so far.
constexpr double saturation_fraction = 0.5;

/// The sign of the integral of the mode's velocity against a vector field that has no symmetry.
double choose_direction(const FlowSolver& solver, const Perturbation& shape) {
  const Grid& grid = solver.equations().grid();
  const Units& units = solver.equations().flow().units;
  double integral = 0;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    const Point x = (solver.readout().centre_of(cell) - units.origin) / units.length;
    const Point field{std::sin(1 + dot(x, {2, 3, 5})), std::sin(2 + dot(x, {3, -1, 2})),
                      std::sin(3 + dot(x, {-2, 4, 1}))};
    integral += std::sqrt(grid.cells.volume[cell]) * dot(field, vector_at(shape.records, cell));
  }
  return grid.ranks().sum(integral) < 0 ? -1 : 1;
}

void converge_step(FlowSolver& solver) {
  solver.take_up_state();
  solver.measure();
  solver.watch_afresh();
  const double target = step_reduction * solver.balance().momentum;
  for (int cycle = 0; cycle < max_cycles_per_step && solver.balance().momentum > target; ++cycle) {
    solver.improve();
  }
}

}  // namespace

void switch_branch(FlowSolver& solver, const UnstableMode& mode) {
  PerturbedFlow flow(solver.get_finest_level(), solver.equations().get_convection());
  flow.set_state(mode.shape, choose_direction(solver, mode.shape) * initial_displacement *
                                 flow.get_reference_norm());
  double max_change = 0;
  for (int step = 0; step < max_step_count; ++step) {
    flow.begin_nonlinear_step(rate_over_growth_rate * mode.eigenvalue.growth_rate);
    converge_step(solver);
    const double change = flow.compute_norm(flow.get_change());
    max_change = std::max(max_change, change);
    if (!(change > saturation_fraction * max_change)) return;
  }
}

}  // namespace taiflow
