#include "solver/run/record.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "solver/case/options.hpp"
#include "solver/results/carry_over.hpp"
#include "solver/results/earlier_runs.hpp"
#include "solver/results/folder_records.hpp"
#include "solver/results/time_average.hpp"
#include "solver/run/outputs.hpp"
#include "solver/run/prepare.hpp"
#include "solver/run/terminal.hpp"

namespace taiflow {
namespace {

std::string folder_of(const RunRequest& request, const Case& setup) {
  return request.out.empty() ? setup.beside("results") : request.out;
}

/// A short steady run that converges leaves no checkpoint, since its solution serves as one.
std::string file_to_resume(const RunRequest& request, const Case& setup,
                           const Communicator& ranks) {
  if (!request.restart) {
    const std::string inside = request.checkpoint + "/" + checkpoint_file;
    const bool names_folder = ranks.any(ranks.is_root() && request.is_restart() && exists(inside));
    return names_folder ? inside : request.checkpoint;
  }
  const std::string folder = folder_of(request, setup) + "/";
  std::string path = folder + checkpoint_file;
  on_root(ranks, [&] {
    refuse_if_in_use(folder_of(request, setup));
    if (exists(path)) return;
    if (setup.time || !exists(folder + solution_data_file)) {
      throw InputError(
          path + ": there is no checkpoint to restart from. Leave out --restart to start afresh.");
    }
    path = folder + solution_data_file;
  });
  ranks.broadcast(path);
  return path;
}

std::string mesh_in_words(const Case& setup) {
  return setup.mesh.recipe ? "the one that " + setup.path + " generates" : setup.mesh.file;
}

/// Names the tables that define the flow and are not as they were.
std::vector<std::string> notes_on_changes(const std::string& earlier_settings, const Case& setup) {
  // The order of keys does not count in these.
  auto now = nlohmann::json::parse(json_text(settings_in_force(setup)));
  auto earlier = nlohmann::json::parse(earlier_settings, nullptr, false);
  if (!earlier.is_object()) return {};
  std::vector<std::string> notes;
  for (const char* table : {"fluid", "boundary", "forces", "drive", "scalar", "sample"}) {
    const bool are_blank = now[table].empty() && earlier[table].empty();
    if (are_blank || now[table] == earlier[table]) continue;
    notes.push_back(
        fmt::format("[{}] has changed since the checkpoint. The case file counts.", table));
  }
  return notes;
}

FlowState initial_state(RunSummary& run, const Mesh& mesh) {
  const Case& setup = run.setup;
  std::vector<std::string>& notes = run.notes;
  constexpr double least_share_to_mention = 0.05;
  const std::string path = setup.beside(setup.initial.from);
  CarriedFlow carried = carry_over(read_initial_flow(setup, run.scalar_names, mesh.ranks()), mesh);
  notes.push_back(fmt::format("Starting from the flow in {}.", path));
  if (carried.share_outside > least_share_to_mention) {
    notes.push_back(fmt::format(
        "{:.0f}% of the cells lie outside that flow's mesh, and take its nearest values. "
        "If that surprises you, check mesh.scale.",
        100 * carried.share_outside));
  }
  return std::move(carried.state);
}

}  // namespace

RunRecord::RunRecord(const RunRequest& request, const Case& setup, const Communicator& ranks)
    : resumed_(file_to_resume(request, setup, ranks)),
      has_checkpoint_(request.is_restart() &&
                      resumed_ != folder_of(request, setup) + "/" + solution_data_file),
      folder_(folder_of(request, setup), planned_files(setup, folder_of(request, setup)),
              request.restart, ranks) {}

Checkpoint RunRecord::load(LoadedMesh loaded, RunSummary& run) {
  Checkpoint start;
  if (resumed_.empty() && !run.setup.initial.from.empty())
    start.state = initial_state(run, loaded.mesh);
  layout_ = layout_of(std::move(loaded));
  if (has_checkpoint_) return load_checkpoint(run);
  if (!resumed_.empty()) {
    start = read_solution_as_checkpoint(resumed_, layout_, mesh_in_words(run.setup),
                                        run.scalar_names, folder_.ranks());
    run.notes.push_back(fmt::format("There is no checkpoint, so restarting from {}.", resumed_));
  }
  // A solution's pressure falls along a duct, but the solver's repeats.
  if (run.duct) start.state.fields.erase("pressure");
  return start;
}

Checkpoint RunRecord::load_checkpoint(RunSummary& run) {
  const Case& setup = run.setup;
  Checkpoint start = read_checkpoint(resumed_, layout_, mesh_in_words(setup), folder_.ranks());
  const bool was_in_time = start.state.numbers.count("time") != 0;
  if (was_in_time != setup.time.has_value()) {
    run.notes.push_back(
        fmt::format("{} is of a {} run, so this is a new run that starts from its flow.", resumed_,
                    was_in_time ? "time-dependent" : "steady"));
    has_checkpoint_ = false;
    return {0, std::move(start.state), {}};
  }

  if (setup.time) run.last.time = start.state.numbers["time"];
  if (setup.time && run.last.time >= setup.time->end * (1 - 1e-12)) {
    throw InputError(
        fmt::format("{}: this checkpoint is at t = {:g} s, and the case ends at {:g} s. Raise "
                    "time.end to go on.",
                    resumed_, run.last.time, setup.time->end));
  }
  if (!setup.time && start.steps >= setup.solver.max_iterations) {
    throw InputError(
        fmt::format("{}: this checkpoint is at iteration {}, and the case allows {} in all. Raise "
                    "solver.max_iterations to go on.",
                    resumed_, start.steps, setup.solver.max_iterations));
  }
  const std::optional<double> averaged_from = start_of_average(start.state);
  if (setup.time && !setup.time->average_from && averaged_from && continues_here()) {
    throw InputError(fmt::format(
        "{}: this checkpoint has time averages, which would be lost. Set time.average_from = {} to "
        "go on with them, or use --restart-from with another --out.",
        resumed_, *averaged_from));
  }
  run.iterations = run.restarted_at = static_cast<int>(start.steps);
  run.notes.push_back(
      fmt::format("Restarting after {} {}, from {}.", run.step_name(), start.steps, resumed_));
  for (const std::string& note : notes_on_changes(start.texts["settings"], setup))
    run.notes.push_back(note);
  return start;
}

bool RunRecord::continues_here() const {
  const Communicator& ranks = folder_.ranks();
  return ranks.any(ranks.is_root() && has_checkpoint_ &&
                   is_same_file(resumed_, folder_.path_of(checkpoint_file)));
}

void RunRecord::make_room(RunSummary& run) {
  const Communicator& ranks = folder_.ranks();
  const bool continues = continues_here();
  const std::string spared = continues ? "" : folder_.spare_earlier_run();
  if (!spared.empty()) {
    run.notes.push_back(
        fmt::format("The earlier run's results are now in {0}/.{1}", spared,
                    exists(spared + "/" + checkpoint_file)
                        ? " To continue it, add --restart --out " + shell_word(spared)
                        : ""));
  }
  on_root(ranks, [&] {
    remove_file(folder_.path(), quick_mark_file);
    const std::string& from = run.setup.initial.from;
    const std::string in_use =
        resumed_.empty() && !from.empty() ? run.setup.beside(from) : resumed_;
    for (const std::string& deleted : delete_old_quick_runs(folder_.path(), in_use)) {
      run.notes.push_back(fmt::format(
          "The results in {}/ are deleted: of runs that took under {:g} s, the latest {} are kept.",
          deleted, longest_quick_run, quick_runs_kept));
    }
  });
  if (run.setup.time && !continues) folder_.set_results_aside();
  if (!folder_.is_locked()) {
    run.notes.emplace_back(
        "This file system has no locks: keep other runs out of the results folder.");
  }
}

void RunRecord::publish_results(const RunSummary& run) {
  folder_.publish_results(run.converged());
  on_root(folder_.ranks(), [&] {
    // A restart has the work of earlier runs in it.
    if (resumed_.empty() && run.seconds.total() < longest_quick_run) mark_as_quick(folder_.path());
  });
}

void RunRecord::save(const RunSummary& run, Checkpoint checkpoint) {
  checkpoint.texts["settings"] = json_text(settings_in_force(run.setup));
  try {
    write_checkpoint(folder_, layout_, std::move(checkpoint), run.is_kill_imminent);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}\n  The checkpoint of {} {} was not saved.{}", failure.what(),
                              run.step_name(), run.iterations,
                              has_checkpoint_ ? " The one before it is intact." : ""));
  }
  has_checkpoint_ = true;
  if (run.stopped.empty()) return;
  // A kill may come before the results are written.
  print_once(folder_.ranks(),
             fmt::format("\nStopping {}. The checkpoint is saved.\n", run.stopped));
}

}  // namespace taiflow
