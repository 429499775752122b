#include "solver/run/closing_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "manycore/machine/machine.hpp"
#include "solver/case/options.hpp"
#include "solver/case/wording.hpp"
#include "solver/results/balances.hpp"
#include "solver/results/coefficients.hpp"

namespace taiflow {
namespace {

std::string format_verdict(const RunSummary& run) {
  if (run.setup.time) {
    const int rejected = run.last.rejected_steps;
    return fmt::format("\n{} t = {:.6g} s after {} steps{}\n",
                       run.converged() ? "Reached" : "STOPPED at", run.last.time, run.iterations,
                       rejected > 0 ? fmt::format(", and {} rejected", rejected) : "");
  }
  return fmt::format(
      "\n{} after {} iterations{}\n", run.converged() ? "Converged" : "NOT CONVERGED",
      run.iterations,
      run.last.stability == Stability::unstable
          ? ", but this steady solution is UNSTABLE: the real flow is unsteady.\n"
            "The figures below are not its time averages. Add a [time] table to compute it."
          : "");
}

std::string format_result_line(const std::string& label, const std::string& value) {
  return fmt::format("  {:<18} {}\n", label, value);
}

/// With the components that a vector has in the run's dimension.
std::string format_components(const Point& vector, const RunSummary& run) {
  const std::string z = run.dimension == 3 ? fmt::format(", {:.5g}", vector.z + 0.0) : "";
  return fmt::format("({:.5g}, {:.5g}{})", vector.x + 0.0, vector.y + 0.0, z);
}

std::string format_balance(const DomainBalance& balance, const char* unit) {
  const std::string source =
      balance.source != 0 ? fmt::format(", {:.6g} from sources", balance.source) : "";
  return fmt::format("{:.6g}{} in, {:.6g} out{}: net {:.3g}", balance.inflow, unit, balance.outflow,
                     source, balance.compute_net_gain());
}

std::string format_through_flow(const RunSummary& run) {
  const std::optional<ThroughFlow> through = compute_through_flow(run);
  if (!through) return "";
  std::string text = format_result_line(
      "pressure drop", fmt::format("{:.6g} Pa, and {:.6g} Pa in total pressure",
                                   through->pressure_drop, through->total_pressure_drop));
  text += format_result_line("flow", format_balance(through->balance, " m^3/s"));
  for (const bool is_inflow : {true, false}) {
    std::vector<std::string> fractions;
    for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
      const double flow = run.patches[patch].flow;
      if (!is_opening_kind(run.patch_kinds[patch]) || (flow < 0) != is_inflow) continue;
      fractions.push_back(fmt::format("{} {:.2f}%", in_quotes(run.patch_names[patch]),
                                      100 * through->compute_fraction(flow)));
    }
    if (fractions.size() < 2) continue;
    text +=
        format_result_line(is_inflow ? "inflow split" : "outflow split", listed(fractions, "and"));
  }
  return text;
}

std::string duct_text(const RunSummary& run) {
  if (!run.duct) return "";
  const DuctFriction friction = friction_of(*run.duct, run);
  std::string text = fmt::format("  periodic duct      {:.6g} m^3/s at {:.6g} Pa/m\n",
                                 run.drive.flow, run.drive.pressure_gradient);
  if (!std::isfinite(friction.darcy)) return text;
  const double product = friction.darcy * friction.reynolds;
  return text + fmt::format(
                    "  friction factor    {:.6g} (Darcy) at Re {:.6g}: fRe is {:.6g} (Darcy) or "
                    "{:.6g} (Fanning)\n",
                    friction.darcy, friction.reynolds, product, product / 4);
}

/// Torques are listed only if a wall moves, or the case gives their centre.
std::string format_wall_loads(const RunSummary& run) {
  const Coordinates& centre = run.setup.reference.centre;
  std::string torques;
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    if (run.patch_kinds[patch] != BoundaryKind::wall) continue;
    if (!run.has_moving_wall && centre.empty()) continue;
    const Point& torque = run.patch_metrics[patch].torque;
    torques += format_result_line(
        torques.empty() ? "torque" : "",
        fmt::format(
            "{} N m on {}, about {}",
            run.dimension == 2 ? fmt::format("{:.5g}", torque.z) : format_components(torque, run),
            in_quotes(run.patch_names[patch]), as_position(point_of(centre), run.dimension)));
  }
  const std::optional<Point> force = compute_wall_force(run);
  if (!force) return "";
  return format_result_line("force on all walls", format_components(*force, run) + " N") + torques;
}

std::string format_main_results(const RunSummary& run) {
  std::string text = format_through_flow(run) + duct_text(run) + format_wall_loads(run);
  for (std::size_t s = 0; s < run.scalar_names.size(); ++s) {
    const bool is_heat = run.scalar_names[s] == temperature_name;
    text += format_result_line(is_heat ? "heat" : run.scalar_names[s],
                               format_balance(compute_scalar_balance(run, s), is_heat ? " W" : ""));
  }
  return text +
         format_result_line("kinetic energy",
                            fmt::format("{:.8g} m^2/s^2", run.last.kinetic_energy)) +
         format_result_line("cell Peclet number",
                            fmt::format("{:.3g} at most", run.max_cell_peclet));
}

std::size_t name_width(const RunSummary& run) {
  std::size_t width = 8;
  for (const std::string& name : run.patch_names) width = std::max(width, name.size());
  return width;
}

std::string boundaries_text(const RunSummary& run) {
  const std::size_t width = name_width(run);
  std::string text =
      fmt::format("\n  {:<{}}  {:<8} {:>11} {:>14} {:>13}  {:>38}\n", "boundary", width, "type",
                  "area m^2", "outflow m^3/s", "pressure Pa", "force N (x, y, z)");
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    const PatchFigures& figures = run.patches[patch];
    text += fmt::format(
        "  {:<{}}  {:<8} {:>11.5g} {:>14.6g} {:>13.6g}  {:>12.5g} {:>12.5g} {:>12.5g}\n",
        run.patch_names[patch], width, name_of(run.patch_kinds[patch]), figures.area, figures.flow,
        figures.pressure, figures.force.x, figures.force.y, figures.force.z);
  }
  if (run.dimension == 2) text += "  Areas, flows and forces are for one metre of depth.\n";
  return text;
}

std::string format_scalar_table(const RunSummary& run, std::size_t s) {
  const std::size_t width = name_width(run);
  const bool is_heat = run.scalar_names[s] == temperature_name;
  const bool has_nusselt = is_heat && nusselt_per_flux(run) > 0;
  std::string text =
      fmt::format("\n  {:<{}}  {:>14} {:<4} {:>15} {:>15}{}\n", "boundary", width,
                  run.scalar_names[s], "", is_heat ? "conducted in W" : "diffused in",
                  is_heat ? "carried in W" : "carried in", has_nusselt ? "      Nusselt" : "");
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    const ScalarOnPatch& scalar = run.patch_scalars[s][patch];
    const bool is_opening = is_opening_kind(run.patch_kinds[patch]);
    const double nusselt = nusselt_per_flux(run) * scalar.diffused / run.patches[patch].area;
    const bool shows_nusselt = has_nusselt && run.patch_kinds[patch] == BoundaryKind::wall;
    text += fmt::format("  {:<{}}  {:>14.6g} {:<4} {:>15.6g} {:>15.6g}{}\n", run.patch_names[patch],
                        width, is_opening ? run.patch_metrics[patch].bulk_values[s] : scalar.mean,
                        is_opening ? "bulk" : "mean", scalar.diffused + 0.0, scalar.carried + 0.0,
                        shows_nusselt ? fmt::format(" {:>12.6g}", nusselt) : "");
  }
  if (!has_nusselt) return text;
  const References scales = references_of(run);
  return text + fmt::format("  Nusselt numbers use {:.4g} K and {:.4g} m, which is {}.\n",
                            scales.temperature_difference, scales.length,
                            describe_reference_length(run));
}

/// Only if the case gives scales for them, or a window.
std::string coefficients_text(const RunSummary& run) {
  const ReferenceScales& given = run.setup.reference;
  if (!given.speed && !given.area && !(run.setup.time && run.setup.time->average_from)) return "";
  const References scales = references_of(run);
  if (std::isnan(scales.speed)) return "";
  const double per_force = coefficient_per_force(run);
  std::string text =
      fmt::format("\n  Force coefficients on {:.4g} m/s and {:.4g} m^2", scales.speed, scales.area);
  if (!run.forces_in_time.empty()) text += fmt::format(", from t = {:.6g} s", run.window_start);
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    for (int axis = 0; run.patch_kinds[patch] == BoundaryKind::wall && axis < run.dimension;
         ++axis) {
      text += fmt::format("\n  {:<{}}  {}", axis == 0 ? run.patch_names[patch] : "",
                          name_width(run), "xyz"[axis]);
      if (run.forces_in_time.empty()) {
        text += fmt::format(" {:>12.6g}", per_force * run.patches[patch].force[axis]);
        continue;
      }
      const SignalFigures& force = run.forces_in_time[patch][axis];
      text += fmt::format("  mean {:>12.6g}, from {:>12.6g} to {:>12.6g}", per_force * force.mean,
                          per_force * force.least, per_force * force.greatest);
      if (!force.frequency) continue;
      text +=
          fmt::format(", Strouhal number {:.4g}", *force.frequency * scales.length / scales.speed);
    }
  }
  return text + "\n";
}

std::string format_kernel_timings(const RunSummary& run) {
  constexpr std::size_t max_kernel_count = 8;
  if (!run.shows_kernel_timings) return "";
  std::string text = fmt::format("\n  {:<36} {:>9} {:>9} {:>9}\n", "slowest kernels", "calls",
                                 "seconds", "of solve");
  for (std::size_t i = 0; i < std::min(max_kernel_count, run.kernels.size()); ++i) {
    const KernelProfile& kernel = run.kernels[i];
    text += fmt::format("  {:<36} {:>9} {:>9.3f} {:>8.0f}%\n", kernel.name, kernel.calls,
                        kernel.seconds, 100 * kernel.seconds / run.seconds.solve);
  }
  return text;
}

std::string format_run_cost(const RunSummary& run) {
  return fmt::format(
      "\n  {:.3f} s in all: set-up {:.3f}, solve {:.3f}, output {:.3f}. "
      "The report took {:.3f} s. Peak memory {:.0f} MB.\n",
      run.seconds.total(), run.seconds.setup, run.seconds.solve, run.seconds.output,
      run.seconds.report, 1e-6 * static_cast<double>(run.peak_memory_bytes));
}

std::string modelled_text(const RunSummary& run) {
  if (run.backend != Backend::cpe) return "";
  double seconds = 0;
  std::vector<std::string> oversized;
  for (const KernelProfile& kernel : run.kernels) {
    seconds += kernel.cpe.modelled_seconds;
    if (kernel.cpe.oversized_calls > 0) oversized.push_back(kernel.name);
  }
  std::string time = fmt::format("  Modelled, not measured: its loops take {:.3g} s on the {}.\n",
                                 seconds, machine_in_use().name);
  if (oversized.empty()) return time;
  return time + fmt::format("  Left to the MPE where one slice outgrows the LDM: {}.\n",
                            fmt::join(oversized, ", "));
}

}  // namespace

std::string format_closing_text(const RunSummary& run) {
  std::string text = format_verdict(run) + format_main_results(run) + boundaries_text(run);
  for (std::size_t s = 0; s < run.scalar_names.size(); ++s) text += format_scalar_table(run, s);
  return text + coefficients_text(run) + format_kernel_timings(run) + format_run_cost(run) +
         modelled_text(run);
}

}  // namespace taiflow
