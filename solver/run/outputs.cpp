#include "solver/run/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/results/balances.hpp"
#include "solver/results/coefficients.hpp"
#include "solver/run/usage.hpp"

namespace taiflow {
namespace {

/// Shows solution.h5 where solution.xdmf shows a series.
constexpr const char* last_state_file = "last.xdmf";

std::string table_file(const char* folder, const std::string& name) {
  return fmt::format("{}/{}.csv", folder, name);
}

/// How much of it a checkpoint vouches for is a number under this name.
std::string probe_file(const SampleRequest& sample) {
  return table_file("probes", sample.name);
}

RunReport begin_report(PreparedCase& prepared, RunSummary& run) {
  const TimeSpent on_report(run.seconds.report);
  return {prepared.loaded, run.setup, run.wedge, std::move(prepared.references)};
}

}  // namespace

std::vector<std::string> planned_files(const Case& setup, const std::string& folder) {
  std::vector<std::string> files;
  if (setup.time && setup.time->write_every) {
    files = frame_files_in(folder);
    files.emplace_back(last_state_file);
  }
  for (const std::string& file : report_files(setup)) files.push_back(file);
  files.insert(files.end(), {solution_file, solution_data_file, history_file, summary_file});
  for (const SampleRequest& sample : setup.samples) {
    files.push_back(table_file("samples", sample.name));
    if (setup.time) files.push_back(probe_file(sample));
  }
  for (const SectionRequest& sections : setup.sections)
    files.push_back(table_file("sections", sections.name));
  return files;
}

RunOutputs::RunOutputs(PreparedCase& prepared, const Readout& readout, RunSummary& run,
                       RunFolder& folder)
    : run_(run),
      folder_(folder),
      ranks_(folder.ranks()),
      observer_(readout, prepared.loaded.mesh, prepared.problem, run.setup.fluid.density),
      sampler_(std::move(prepared.sampler)),
      sections_(std::move(prepared.sections)),
      report_(begin_report(prepared, run)) {
  run.scalar_names = observer_.scalar_names();
  run.patch_scalars.resize(run.scalar_names.size());
  run.scalar_sources = integrate_scalar_sources(prepared.loaded.mesh, prepared.problem);
  run.duct = duct_of(prepared.loaded.mesh, prepared.problem);
  if (observer_.has_temperature())
    run.temperature_range = given_range(prepared.problem.scalars.front(), ranks_);
}

void RunOutputs::begin(const SolutionLayout& layout, Checkpoint& start) {
  layout_ = &layout;
  if (run_.setup.time) begin_in_time(start);
  history_.emplace(folder_, run_, start.texts["history"]);
}

void RunOutputs::begin_in_time(Checkpoint& start) {
  const TimeSettings& time = *run_.setup.time;
  const double now = run_.last.time;
  // What the checkpoint says of other files holds only in the folder where it was written.
  const bool continues = folder_.has_checkpoint();
  const std::string frames = continues ? start.texts["frames"] : "";
  if (ranks_.any(time.write_every || !frames.empty()))
    series_.emplace(folder_, *layout_, fields(), now, frames);

  const std::vector<SampleSet> sets = samples();
  if (continues) spare_ended_probes(sets, start.state);
  for (std::size_t k = 0; k < sets.size(); ++k) {
    const std::string file = probe_file(run_.setup.samples[k]);
    const std::string header = probe_header(sets[k], run_.scalar_names);
    const auto kept = static_cast<GlobalId>(continues ? start.state.numbers[file] : 0);
    GrowingFile& probe = probes_.emplace_back(folder_, file, header, kept);
    on_root(ranks_, [&] {
      if (probe.bytes() == count_of(header)) probe.append(probe_row(sets[k], now));
    });
  }

  if (!time.average_from) return;
  average_.emplace([this] { return observer_.cell_rows(); }, observer_.quantities(),
                   *time.average_from, now, start.state);
  if (average_->span() == 0 && now > std::max(*time.average_from, 0.0)) {
    run_.notes.push_back(fmt::format(
        "The checkpoint has no such time averages of the fields, so they start at {:g} s.", now));
  }
}

/// A restart cannot add to a probe whose sample is gone, or now has other columns.
void RunOutputs::spare_ended_probes(const std::vector<SampleSet>& sets, const FlowState& start) {
  const std::string spared = folder_.spare([&](const std::string& file) {
    const auto bytes = start.numbers.find(file);
    if (bytes == start.numbers.end()) return false;
    for (std::size_t k = 0; k < sets.size(); ++k) {
      if (file != probe_file(run_.setup.samples[k])) continue;
      return !can_go_on(folder_.path_of(file), probe_header(sets[k], run_.scalar_names),
                        static_cast<GlobalId>(bytes->second));
    }
    return true;
  });
  if (spared.empty()) return;
  run_.notes.push_back(
      fmt::format("Probes that this case cannot continue are now in {}/probes/.", spared));
}

std::vector<SampleSet> RunOutputs::samples() const {
  if (run_.setup.samples.empty()) return {};
  return sampler_.interpolate(observer_.near(sampler_.cells()), sampler_.reads_boundary()
                                                                    ? observer_.boundary_rows()
                                                                    : std::vector<double>());
}

FlowFields RunOutputs::fields() const {
  return observer_.fields(nusselt_per_flux(run_));
}

/// At the end, and after the first step to reach each multiple of the interval.
bool RunOutputs::frame_is_due() const {
  const FlowProgress& last = run_.last;
  if (!series_ || run_.diverged()) return false;
  const double interval = run_.setup.time->write_every.value_or(HUGE_VAL);
  const double rounding = 1e-3 * last.step;
  const auto frames_by = [&](double time) { return std::floor((time + rounding) / interval); };
  return run_.converged() || frames_by(last.time) > frames_by(last.time - last.step);
}

void RunOutputs::after_step(bool is_last) {
  if (is_last || history_->needs_patches()) {
    run_.patches = observer_.patch_figures();
    for (int s = 0; s < count_of(run_.patch_scalars); ++s)
      run_.patch_scalars[s] = observer_.patch_scalar(s);
  }
  if (is_last)
    run_.patch_metrics = observer_.compute_patch_metrics(point_of(run_.setup.reference.centre));
  if (run_.duct) run_.drive = observer_.drive_figures();
  const std::vector<SampleSet> sets = probes_.empty() ? std::vector<SampleSet>() : samples();
  on_root(ranks_, [&] {
    history_->add_row();
    for (std::size_t k = 0; k < sets.size(); ++k)
      probes_[k].append(probe_row(sets[k], run_.last.time));
  });
  if (average_) average_->advance_to(run_.last.time);
  if (frame_is_due()) series_->add_frame(fields(), run_.last.time);
  if (series_ && is_last) series_->publish_index();
}

void RunOutputs::add_to(Checkpoint& checkpoint) {
  checkpoint.texts["history"] = history_->text();
  if (series_) checkpoint.texts["frames"] = series_->text();
  for (std::size_t k = 0; k < probes_.size(); ++k) {
    checkpoint.state.numbers[probe_file(run_.setup.samples[k])] =
        static_cast<double>(probes_[k].bytes());
  }
  if (average_) average_->add_to(checkpoint.state);
}

void RunOutputs::draft_results(const std::function<void()>& free_solver) {
  const ResultFolder& drafts = folder_.drafts();
  for (const SampleSet& sample : samples()) {
    drafts.write_text(table_file("samples", sample.name),
                      [&] { return sample_text(sample, run_.scalar_names); });
  }
  for (const Sections& sections : sections_) {
    std::string table = sections.table(observer_, run_.setup.fluid);
    drafts.write_text(table_file("sections", sections.name()), [&] { return std::move(table); });
  }
  {
    const TimeSpent on_report(run_.seconds.report);
    report_.draft_slice(drafts, observer_, layout_->drawing);
  }
  FlowFields last = fields();
  free_solver();

  if (average_ && average_->span() > 0) {
    for (NamedField& field : observer_.split(average_->mean(), "mean_"))
      last.cells.push_back(std::move(field));
    for (NamedField& field : observer_.split(average_->rms(), "rms_"))
      last.cells.push_back(std::move(field));
  }
  if (run_.setup.time) {
    run_.window_start =
        std::clamp(run_.setup.time->average_from.value_or(run_.last.time / 2), 0.0, run_.last.time);
    if (ranks_.is_root()) run_.forces_in_time = history_->forces_in_time(run_.window_start);
  }
  const std::vector<StoredGrid> grids = write_solution(drafts, *layout_, last, run_.converged());
  drafts.write_text(series_ ? last_state_file : solution_file,
                    [&] { return xdmf_text(solution_data_file, grids, run_.converged()); });
}

}  // namespace taiflow
