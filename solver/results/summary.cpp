#include "solver/results/summary.hpp"

#include <nlohmann/json.hpp>

#include "manycore/host/cores.hpp"
#include "manycore/host/threads.hpp"
#include "solver/case/options.hpp"
#include "solver/results/balances.hpp"
#include "solver/results/coefficients.hpp"

namespace taiflow {
namespace {

/// Each figure is a vector, of a force times `scale` and of a frequency times `time_scale`.
Json signal_json(const ForceInTime& force, double scale, const char* frequency, double time_scale) {
  Json figures;
  for (const SignalFigures& part : force) {
    figures["mean"].push_back(scale * part.mean);
    figures["min"].push_back(scale * part.least);
    figures["max"].push_back(scale * part.greatest);
    figures[frequency].push_back(part.frequency ? Json(time_scale * *part.frequency) : Json());
  }
  return figures;
}

void add_wall(const RunSummary& run, std::size_t patch, Json& wall) {
  const double coefficient = coefficient_per_force(run);
  wall["force_coefficient"] = json_vector(coefficient * run.patches[patch].force);
  if (run.forces_in_time.empty()) return;
  const References scales = references_of(run);
  const ForceInTime& force = run.forces_in_time[patch];
  wall["force_in_time"] = signal_json(force, 1, "frequency", 1);
  wall["force_coefficient_in_time"] =
      signal_json(force, coefficient, "strouhal", scales.length / scales.speed);
}

void add_scalars(const RunSummary& run, std::size_t patch, Json& boundary) {
  for (std::size_t s = 0; s < run.scalar_names.size(); ++s) {
    const ScalarOnPatch& scalar = run.patch_scalars[s][patch];
    const bool is_opening = is_opening_kind(run.patch_kinds[patch]);
    const double bulk_value = run.patch_metrics[patch].bulk_values[s];
    if (run.scalar_names[s] != temperature_name) {
      Json& figures = boundary["scalars"][run.scalar_names[s]];
      figures = {{"mean", scalar.mean}, {"diffused", scalar.diffused}, {"carried", scalar.carried}};
      if (is_opening) figures["bulk"] = bulk_value;
      continue;
    }
    if (is_opening) boundary["bulk_temperature"] = bulk_value;
    const double flux = scalar.diffused / run.patches[patch].area;
    boundary.update({{"temperature", scalar.mean},
                     {"heat_flow", scalar.diffused},
                     {"heat_carried", scalar.carried},
                     {"heat_flux", flux}});
    if (nusselt_per_flux(run) > 0) boundary["nusselt"] = nusselt_per_flux(run) * flux;
  }
}

Json boundaries_json(const RunSummary& run) {
  Json boundaries = Json::object();
  const std::optional<ThroughFlow> through = compute_through_flow(run);
  for (std::size_t patch = 0; patch < run.patches.size(); ++patch) {
    const PatchFigures& figures = run.patches[patch];
    const PatchMetrics& metrics = run.patch_metrics[patch];
    Json boundary = {{"type", name_of(run.patch_kinds[patch])},
                     {"area", figures.area},
                     {"flow", figures.flow},
                     {"pressure", figures.pressure},
                     {"force", json_vector(figures.force)},
                     {"viscous_force", json_vector(figures.viscous_force)},
                     {"torque", json_vector(metrics.torque)},
                     {"viscous_torque", json_vector(metrics.viscous_torque)}};
    if (is_opening_kind(run.patch_kinds[patch])) {
      boundary["total_pressure"] = metrics.total_pressure;
      if (through) boundary["flow_fraction"] = through->compute_fraction(figures.flow);
    }
    if (run.patch_kinds[patch] == BoundaryKind::wall) add_wall(run, patch, boundary);
    add_scalars(run, patch, boundary);
    boundaries[run.patch_names[patch]] = std::move(boundary);
  }
  for (const DuctInlet& inlet : run.duct_inlets) {
    const double reynolds = compute_bulk_speed(inlet, run) * inlet.hydraulic_diameter /
                            run.setup.fluid.kinematic_viscosity;
    for (const Index patch : inlet.patches) {
      boundaries[run.patch_names[patch]].update(
          {{"hydraulic_diameter", inlet.hydraulic_diameter}, {"reynolds", reynolds}});
    }
  }
  return boundaries;
}

Json make_balance_json(const DomainBalance& balance, bool has_source) {
  Json json = {{"in", balance.inflow}, {"out", balance.outflow}};
  if (has_source) json["source"] = balance.source;
  json["net"] = balance.compute_net_gain();
  return json;
}

void add_balances(const RunSummary& run, Json& summary) {
  if (const std::optional<ThroughFlow> through = compute_through_flow(run)) {
    summary["pressure_drop"] = through->pressure_drop;
    summary["total_pressure_drop"] = through->total_pressure_drop;
    summary["balances"]["flow"] = make_balance_json(through->balance, false);
  }
  for (std::size_t s = 0; s < run.scalar_names.size(); ++s) {
    const std::string& name = run.scalar_names[s];
    Json& balances = summary["balances"];
    (name == temperature_name ? balances["heat"] : balances["scalars"][name]) =
        make_balance_json(compute_scalar_balance(run, s), !run.setup.time);
  }
}

const char* get_stability_name(Stability stability) {
  if (stability == Stability::not_checked) return "not checked";
  return stability == Stability::stable ? "stable" : "unstable";
}

Json duct_json(const DuctShape& duct, const RunSummary& run) {
  const DuctFriction friction = friction_of(duct, run);
  return {{"pressure_gradient", run.drive.pressure_gradient},
          {"flow_rate", run.drive.flow},
          {"area", duct.area},
          {"hydraulic_diameter", duct.hydraulic_diameter},
          {"bulk_speed", friction.bulk_speed},
          {"reynolds", friction.reynolds},
          {"darcy_friction_factor", friction.darcy},
          {"darcy_fRe", friction.darcy * friction.reynolds},
          {"fanning_friction_factor", friction.darcy / 4},
          {"fanning_fRe", friction.darcy / 4 * friction.reynolds}};
}

Json references_json(const RunSummary& run) {
  const References scales = references_of(run);
  Json json = {{"speed", scales.speed}, {"length", scales.length}, {"area", scales.area}};
  if (nusselt_per_flux(run) > 0) json["temperature_difference"] = scales.temperature_difference;
  return json;
}

Json kernels_json(const std::vector<KernelProfile>& kernels) {
  Json table = Json::object();
  for (const KernelProfile& kernel : kernels) {
    table[kernel.name] = {
        {"calls", kernel.calls}, {"seconds", kernel.seconds}, {"bytes", kernel.bytes}};
  }
  return table;
}

Json cpe_json(const std::vector<KernelProfile>& kernels) {
  Json table = Json::object();
  for (const KernelProfile& kernel : kernels) {
    const CpeTraffic& cpe = kernel.cpe;
    if (cpe.calls == 0) continue;
    table[kernel.name] = {{"calls", cpe.calls},
                          {"dma_bytes", cpe.dma_bytes},
                          {"register_messages", cpe.register_messages},
                          {"routed_messages", cpe.routed_messages},
                          {"direct_accesses", cpe.direct_accesses},
                          {"peak_ldm_bytes", cpe.peak_ldm_bytes},
                          {"modelled_seconds", cpe.modelled_seconds}};
  }
  return table;
}

Json summary_json(const RunSummary& run) {
  const Residuals& residuals = run.last.residuals;
  const References scales = references_of(run);
  Json summary = {
      {"converged", run.converged()},
      {"diverged", run.diverged()},
      {"stability", get_stability_name(run.last.stability)},
      {"iterations", run.iterations},
      {"rejected_steps", run.last.rejected_steps},
      {"stopped", !run.stopped.empty()},
      {"restarted_at", run.restarted_at},
      {"pressure_iterations", run.pressure_iterations},
      {"residuals", {{"momentum", residuals.momentum}, {"continuity", residuals.continuity}}},
      {"cells", run.level_sizes.front()},
      {"dimension", run.dimension},
      {"levels", run.level_sizes},
      {"ranks", run.ranks},
      {"threads", thread_count()},
      {"oversubscribed", placement() == Placement::oversubscribed},
      {"pinned", placement() == Placement::pinned},
      {"backend", name_of(run.backend)},
      {"kinetic_energy", run.last.kinetic_energy},
      {"reynolds", scales.reynolds},
      {"reference_speed", scales.speed},
      {"reference_length", scales.length},
      {"reference_length_source", describe_reference_length(run)},
      {"coefficient_scales", references_json(run)},
      {"max_cell_peclet", run.max_cell_peclet},
      {"peak_memory_bytes", run.peak_memory_bytes},
      {"seconds",
       {{"total", run.seconds.total()},
        {"setup", run.seconds.setup},
        {"solve", run.seconds.solve},
        {"output", run.seconds.output}}},
      {"boundaries", boundaries_json(run)},
      {"case", printable(real_path(run.setup.path))},
      {"notes", run.notes},
      {"settings", settings_in_force(run.setup)},
      {"kernels", kernels_json(run.kernels)},
      {"timings", run.shows_kernel_timings},
      {"by_rank", run.by_rank},
      {"version", TAIFLOW_VERSION}};
  if (!run.scalar_names.empty()) summary["residuals"]["scalars"] = residuals.scalars;
  if (const std::optional<Point> force = compute_wall_force(run))
    summary["wall_force"] = json_vector(*force);
  add_balances(run, summary);
  if (run.duct) summary["duct"] = duct_json(*run.duct, run);
  if (run.setup.time) summary.update({{"time", run.last.time}, {"window_start", run.window_start}});
  if (run.backend == Backend::cpe) summary["cpe"] = cpe_json(run.kernels);
  return summary;
}

}  // namespace

const char* name_of(Backend backend) {
  return backend == Backend::cpe ? "cpe" : "host";
}

void write_summary(const ResultFolder& folder, const RunSummary& summary) {
  folder.write_text(summary_file, [&] { return json_text(summary_json(summary), 2) + "\n"; });
}

}  // namespace taiflow
