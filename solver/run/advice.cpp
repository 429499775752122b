#include "solver/run/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// Advice goes by the flow's own scales, so it names them if [reference] has given others.
std::string own_reynolds_number(const RunSummary& run) {
  const FlowScales& own = run.scales;
  if (!run.setup.reference.speed && !run.setup.reference.length) {
    return fmt::format("{:.4g}", own.reynolds);
  }
  return fmt::format("{:.4g} (on its own {:.4g} m/s and {:.4g} m)", own.reynolds, own.speed,
                     own.length);
}

/// Roughly where steady laminar flow ends: behind a cylinder or a sphere, in a duct, and in a
/// driven square or cube.
double laminar_limit(const RunSummary& run) {
  const std::vector<BoundaryKind>& kinds = run.patch_kinds;
  const bool flows_through = std::any_of(kinds.begin(), kinds.end(), [](BoundaryKind kind) {
    return kind != BoundaryKind::wall && kind != BoundaryKind::symmetry;
  });
  if (flows_through && run.scales.is_of_body) return run.dimension == 2 ? 47 : 270;
  if (flows_through) return 2300;
  return run.dimension == 2 ? 8000 : 2000;
}

std::string steadier_settings(const RunSummary& run) {
  if (run.setup.time) {
    const TimeSettings& time = *run.setup.time;
    return fmt::format("--set time.{}={:.3g}, or a finer mesh.", time.step ? "step" : "courant",
                       time.step.value_or(time.courant) / 2);
  }
  const FlowSettings& settings = run.setup.solver;
  std::string options =
      fmt::format("--set solver.relaxation={:.2g}", 0.7 * settings.relaxation.value_or(0.8));
  if (settings.convection != Convection::upwind) {
    options += settings.convection == Convection::linear
                   ? " or --set solver.convection=linear-upwind"
                   : " or --set solver.convection=upwind";
  }
  if (run.scales.reynolds <= laminar_limit(run)) return options + ".";
  return options + fmt::format(
                       ". At a Reynolds number of {} there may be no steady flow; [time] "
                       "follows an unsteady one.",
                       own_reynolds_number(run));
}

std::vector<std::string> notes_on_reynolds_number(const RunSummary& run) {
  if (run.setup.time || run.scales.reynolds <= laminar_limit(run)) return {};
  return {fmt::format(
      "Above a Reynolds number of about {:g} such a flow is unlikely to be laminar and steady, "
      "as this case takes it to be. If {} surprises you, check the viscosity and mesh.scale.",
      laminar_limit(run), own_reynolds_number(run))};
}

std::string describe_stall(const RunSummary& run) {
  const std::string prefix =
      "Every solver strategy has stalled, so more iterations will not help.\n  ";
  const Residuals& residuals = run.last.residuals;
  if (std::max(residuals.momentum, residuals.continuity) <= run.setup.solver.tolerance) {
    return prefix +
           "The flow has converged, but a scalar has not. The likely cause is a front or boundary "
           "layer that the mesh does not resolve.\n  Try a finer mesh, a greater diffusivity, or "
           "--set solver.convection=upwind.";
  }
  const std::string cause =
      run.scales.reynolds > laminar_limit(run)
          ? fmt::format(
                "At a Reynolds number of {} the real flow is probably unsteady or turbulent.",
                own_reynolds_number(run))
          : "The likely cause is a flow that is unsteady, or cells that are too coarse or too "
            "distorted for it; `taiflow check` finds bad cells.";
  return fmt::format(
      "{}{}\n  Check the viscosity and mesh.scale. Then try a [time] table to follow the unsteady "
      "flow, or a finer mesh: the greatest cell Peclet number is {:.3g}.",
      prefix, cause, run.max_cell_peclet);
}

}  // namespace

std::vector<std::string> notes_before_solving(const RunSummary& run, bool is_closed) {
  std::vector<std::string> notes;
  if (!run.scales.is_guess) notes = notes_on_reynolds_number(run);
  if (is_closed) notes.emplace_back("No outlet fixes the pressure, so its mean is set to zero.");
  return notes;
}

std::vector<std::string> notes_on_initial_temperature(const Case& setup) {
  if (!setup.time || !setup.fluid.thermal_conductivity || setup.initial.temperature) return {};
  return {fmt::format("The fluid starts at a temperature of {:g}, since [initial] gives none.",
                      setup.fluid.reference_temperature.value_or(0))};
}

std::vector<std::string> notes_after_solving(const RunSummary& run, bool reynolds_was_guess) {
  constexpr double greatest_linear_peclet = 20;
  if (run.is_at_rest) {
    return {
        std::string("The fluid is at rest: nothing drives it, or pressure bears all that does.") +
        (run.setup.reference.speed ? "" : " Force coefficients need a reference.speed.")};
  }
  std::vector<std::string> notes;
  if (reynolds_was_guess) {
    notes = notes_on_reynolds_number(run);
    notes.insert(
        notes.begin(),
        fmt::format("The flow that was found has a Reynolds number of {}, from {:.4g} m/s.",
                    own_reynolds_number(run), run.scales.speed));
  }
  if (run.setup.solver.convection == Convection::linear &&
      run.max_cell_peclet > greatest_linear_peclet) {
    notes.push_back(fmt::format(
        "At a cell Peclet number of {:.3g}, linear convection can give wiggles, and on tetrahedra "
        "a false flow. Compare with linear-upwind, or refine the mesh.",
        run.max_cell_peclet));
  }
  return notes;
}

std::string divergence_advice(const RunSummary& run, const DivergenceSite& site) {
  if (run.setup.time && site.iteration == 0) {  // No residual has grown, so there is no place.
    return fmt::format(
        "{}: step {}, at t = {:g} s, did not converge in {} iterations.\n"
        "  Try {}\n"
        "  No solution was written, but {} and {} were.",
        run.setup.path, run.iterations, run.last.time, run.last.iterations, steadier_settings(run),
        history_file, summary_file);
  }
  const std::string when =
      run.setup.time
          ? fmt::format("step {}, at t = {:g} s. It began", run.iterations, run.last.time)
          : fmt::format("iteration {}. It began at iteration {},", run.iterations, site.iteration);
  return fmt::format(
      "{}: diverged at {} near {}.\n"
      "  Look at the cells and the boundary conditions there; `taiflow check` finds bad cells.\n"
      "  Try {}\n"
      "  No solution was written, but {} and {} were.",
      run.setup.path, when, as_position(site.position, run.dimension), steadier_settings(run),
      history_file, summary_file);
}

std::string stopping_advice(const RunSummary& run, const std::string& checkpoint) {
  return fmt::format("{}: stopped {}, after {} {}.\n  Add --restart to continue from {}.",
                     run.setup.path, run.stopped, run.step_name(), run.iterations, checkpoint);
}

std::string iteration_limit_advice(const RunSummary& run) {
  const std::string remedy =
      run.last.status == FlowStatus::at_rounding
          ? "Only rounding errors are left in them; raise solver.tolerance."
      : run.last.status == FlowStatus::stalled
          ? describe_stall(run)
          : fmt::format(
                "If {} shows them still falling, raise solver.max_iterations.\n  If not, try {}",
                history_file, steadier_settings(run));
  return fmt::format(
      "{}: not converged after {} iterations: the residuals are {:.2e} (momentum){} and {:.2e} "
      "(continuity), and the tolerance is {:g}.\n  {}\n"
      "  The results were written, marked as not converged. Add --restart to go on from them.",
      run.setup.path, run.iterations, run.last.residuals.momentum,
      run.scalar_names.empty() ? "" : fmt::format(", {:.2e} (scalars)", run.last.residuals.scalars),
      run.last.residuals.continuity, run.setup.solver.tolerance, remedy);
}

}  // namespace taiflow
