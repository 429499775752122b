#include "solver/run/run.hpp"

#include <cmath>
#include <memory>
#include <utility>

#include "solver/flow/readout.hpp"
#include "solver/flow/steady_flow.hpp"
#include "solver/flow/transient_flow.hpp"
#include "solver/report/page.hpp"
#include "solver/results/coefficients.hpp"
#include "solver/results/earlier_runs.hpp"
#include "solver/run/advice.hpp"
#include "solver/run/closing_text.hpp"
#include "solver/run/outputs.hpp"
#include "solver/run/record.hpp"
#include "solver/run/set_up_heap.hpp"
#include "solver/run/terminal.hpp"
#include "solver/run/triggers.hpp"
#include "solver/run/usage.hpp"

namespace taiflow {
namespace {

void append_notes(std::vector<std::string>& notes, const std::vector<std::string>& more) {
  notes.insert(notes.end(), more.begin(), more.end());
}

std::unique_ptr<Flow> flow_of(PreparedCase& prepared) {
  const Case& setup = prepared.setup;
  const Mesh& mesh = prepared.loaded.mesh;
  if (!setup.time) return std::make_unique<SteadyFlow>(mesh, prepared.problem, setup.solver);
  return std::make_unique<TransientFlow>(
      mesh, prepared.problem, std::move(prepared.problem_in_time), setup.solver, *setup.time);
}

RunSummary first_figures(const PreparedCase& prepared, const Flow& flow) {
  const Mesh& mesh = prepared.loaded.mesh;
  RunSummary run;
  run.setup = prepared.setup;
  run.setup.solver = flow.settings();
  run.backend = runs_on_local_stores() ? Backend::cpe : Backend::host;
  run.ranks = mesh.ranks().size();
  run.dimension = mesh.dimension;
  run.level_sizes = flow.level_sizes();
  run.patch_names = mesh.patch_names;
  run.patch_kinds = prepared.problem.kinds;
  run.duct_inlets = find_duct_inlets(prepared.loaded, prepared.problem);
  run.wedge = find_wedge_frame(mesh, run.patch_kinds);
  run.has_moving_wall = detect_moving_wall(mesh, prepared.problem);
  run.scales = apply_geometric_scales(flow.scales(), run);
  run.notes = prepared.notes;
  append_notes(run.notes, notes_before_solving(run, flow.is_closed()));
  return run;
}

/// A prepared case on its way to results, by iterations or by steps in time.
class Run {
 public:
  Run(PreparedCase prepared, const RunRequest& request, const Communicator& ranks)
      : ranks_(ranks),
        record_(request, prepared.setup, ranks),
        flow_(flow_of(prepared)),
        run_(first_figures(prepared, *flow_)),
        outputs_(prepared, flow_->readout(), run_, record_.folder()) {
    run_.shows_kernel_timings = request.shows_kernel_timings;
    Checkpoint start = record_.load(std::move(prepared.loaded), run_);
    if (!start.state.fields.empty()) flow_->resume(start.state);
    if (start.state.fields.count(temperature_name) == 0)
      append_notes(run_.notes, notes_on_initial_temperature(run_.setup));
    record_.make_room(run_);
    outputs_.begin(record_.layout(), start);
  }

  void solve(const RunRequest& request) {
    print_once(ranks_, setup_text(run_));
    CheckpointTriggers triggers(run_.setup.checkpoint, ranks_);
    ProgressTable progress(run_, ranks_);
    PhaseSeconds& seconds = run_.seconds;
    seconds.setup = seconds_since_process_start();
    clear_ledger();
    for (bool is_last = false; !is_last;) {
      run_.last =
          flow_->advance(++run_.iterations == request.systems_step ? request.systems_folder : "");
      seconds.latest_step = seconds_since_process_start();
      run_.pressure_iterations += run_.last.pressure_iterations;
      is_last = run_.last.status != FlowStatus::iterating ||
                (!run_.setup.time && run_.iterations == run_.setup.solver.max_iterations);
      // A flow that is not finite must not replace a good checkpoint. Its next step starts afresh.
      const bool is_finite = std::isfinite(run_.last.kinetic_energy);
      if (is_last && !is_finite) run_.last.status = FlowStatus::diverged;
      const Due due = is_finite && !is_last ? triggers.after_step(run_.iterations) : Due::nothing;
      if (due == Due::stop) {
        run_.stopped = triggers.reason();
        run_.is_kill_imminent = triggers.is_kill_imminent();
        is_last = true;
      }
      progress.add_row(is_last);
      if (!run_.last.note.empty()) run_.notes.push_back(run_.last.note);
      outputs_.after_step(is_last);
      if (due == Due::checkpoint) {
        save();
        triggers.note_checkpoint();
      }
      seconds.output += seconds_since_process_start() - seconds.latest_step;
    }
    if (run_.iterations < request.systems_step) {
      run_.notes.emplace_back("The run ended before --at-step, so no systems were written.");
      print_once(ranks_, notes_text({run_.notes.back()}));
    }
    flow_->stop();
    seconds.solve = seconds_since_process_start() - seconds.setup - seconds.output;
    run_.setup.solver = flow_->settings();
    run_.max_cell_peclet = flow_->readout().max_cell_peclet();
  }

  void finish() {
    if (run_.diverged()) {
      const DivergenceSite site = flow_->divergence_site();
      write_figures();
      throw NotConverged(divergence_advice(run_, site));
    }
    // Results without a checkpoint give way to the next run's, which suits only a quick run.
    const bool took_long = ranks_.any(run_.seconds.total() >= longest_quick_run);
    if (!run_.converged() || run_.setup.time || record_.has_checkpoint() || took_long) save();

    const bool reynolds_was_guess = run_.scales.is_guess;
    run_.scales = apply_geometric_scales(flow_->scales(), run_);
    run_.is_at_rest = shows_no_motion(run_, reynolds_was_guess);
    outputs_.draft_results([&] { flow_.reset(); });
    const std::vector<std::string> notes = notes_after_solving(run_, reynolds_was_guess);
    append_notes(run_.notes, notes);
    write_figures();
    print_once(ranks_, format_closing_text(run_) + notes_text(notes) + "\nOpen " +
                           folder().path_of(report_file) + " in a browser,\nor " +
                           folder().path_of(solution_file) +
                           " in ParaView, with Xdmf3 Reader T.\n");
    if (!run_.stopped.empty()) {
      throw NotConverged(stopping_advice(run_, folder().path_of(checkpoint_file)));
    }
    if (!run_.converged()) throw NotConverged(iteration_limit_advice(run_));
  }

 private:
  RunFolder& folder() { return record_.folder(); }

  void save() {
    Checkpoint checkpoint{run_.iterations, flow_->state(), {}};
    outputs_.add_to(checkpoint);
    record_.save(run_, std::move(checkpoint));
  }

  void write_figures() {
    outputs_.report().draft_inputs(folder().drafts());
    run_.by_rank = rank_figures(ranks_, static_cast<double>(peak_memory_bytes(Communicator())));
    run_.kernels = job_kernel_profiles(ranks_);
    run_.peak_memory_bytes = peak_memory_bytes(ranks_);
    run_.seconds.output = seconds_since_process_start() - run_.seconds.setup - run_.seconds.solve;
    write_summary(folder().drafts(), run_);
    record_.publish_results(run_);
    const TimeSpent on_report(run_.seconds.report);
    publish_run_page(folder());
  }

  Communicator ranks_;
  RunRecord record_;
  std::unique_ptr<Flow> flow_;
  RunSummary run_;
  RunOutputs outputs_;
};

}  // namespace

void run_case(const RunRequest& request, const Communicator& ranks) {
  auto heap = std::make_unique<SetUpHeap>();
  PreparedCase prepared = prepare_case(request.case_path, request.overrides, ranks);
  if (!request.systems_folder.empty()) {
    const ResultFolder made_and_writable(request.systems_folder, ranks);
  }
  Run run(std::move(prepared), request, ranks);
  heap.reset();
  run.solve(request);
  run.finish();
}

}  // namespace taiflow
