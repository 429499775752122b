#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <memory>

#include "manycore/machine/machine.hpp"
#include "manycore/ranks/failure.hpp"
#include "solver/case/case.hpp"
#include "solver/run/terminal.hpp"
#include "tools/commands.hpp"
#include "tools/scale/jobs.hpp"
#include "tools/scale/report.hpp"
#include "tools/shared_options.hpp"

namespace taiflow {
namespace {

constexpr int most_ranks = 1'000'000;

struct ScaleRequest {
  Study study;
  Launch launch;
  std::string case_path;
  std::string out;
  std::string collect;
  std::string program;
  std::string backend = "host";
  std::vector<std::string> overrides;
  std::vector<int> projected_ranks;
  bool submits = false;
};

void sort_and_drop_repeats(std::vector<int>& ranks) {
  std::sort(ranks.begin(), ranks.end());
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
}

/// Within a package, its launcher, since the nodes of a job may need another build than this one.
std::string own_program() {
  std::array<char, PATH_MAX> path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) < 0) {
    throw InputError("cannot find this program's own file. Name it with --program.");
  }
  const std::string own = path.data();
  const std::size_t builds = own.rfind("/libexec/taiflow/");
  return builds == std::string::npos ? own : own.substr(0, builds) + "/bin/taiflow";
}

/// The overrides that give the same domain `growth` times the cells.
std::vector<std::string> refinement(const MeshRecipe& recipe, double growth) {
  const Meshing& meshing = recipe.meshing;
  const double finer = std::pow(growth, 1.0 / facts_of(meshing.shape).dimension);
  const auto refined = [&](Index cells) { return std::llround(finer * cells); };
  std::vector<GlobalId> by_axis;
  for (const Index cells : meshing.cells_by_axis) {
    if (cells > 0) by_axis.push_back(refined(cells));
  }
  if (!by_axis.empty()) return {fmt::format("mesh.cells=[{}]", fmt::join(by_axis, ","))};
  std::vector<std::string> overrides{fmt::format("mesh.cells={}", refined(meshing.cells))};
  if (recipe.duct.cells_along > 0) {
    overrides.push_back(fmt::format("mesh.cells_along={}", refined(recipe.duct.cells_along)));
  }
  return overrides;
}

std::vector<std::string> run_command(const ScaleRequest& request, const Case& setup, int ranks) {
  const Study& study = request.study;
  std::vector<std::string> overrides = request.overrides;
  if (study.weak) {
    const auto finer = refinement(*setup.mesh.recipe, 1.0 * ranks / study.ranks.front());
    overrides.insert(overrides.end(), finer.begin(), finer.end());
  }
  if (study.iterations > 0) {
    overrides.push_back(fmt::format("solver.max_iterations={}", study.iterations));
    overrides.emplace_back("solver.tolerance=1e-30");
  }
  std::vector<std::string> words{request.program, "run", absolute(request.case_path)};
  for (const std::string& override : overrides) words.insert(words.end(), {"--set", override});
  if (study.threads > 1) words.insert(words.end(), {"--threads", std::to_string(study.threads)});
  if (!study.machine.empty()) {
    words.insert(words.end(), {"--backend", "cpe", "--machine", study.machine});
  }
  return words;
}

void check_projection(const ScaleRequest& request, const Study& study) {
  if (request.projected_ranks.empty()) return;
  if (study.machine.empty()) {
    throw InputError("--project uses the CPEs' cost model, so the study needs --backend cpe.");
  }
  if (study.ranks.empty() || study.ranks.back() == 1) {
    throw InputError("--project needs a study with more than one rank, for its partition.");
  }
}

void collect(const ScaleRequest& request) {
  const Study study = read_study(request.collect);
  check_projection(request, study);
  std::cout << collect_study(request.collect, study, request.projected_ranks);
}

/// As the runs and later reports can find it from any folder.
std::string machine_named(std::string name) {
  const char* const usual = std::getenv("TAIFLOW_MACHINE");
  if (name.empty() && usual != nullptr) name = usual;
  try {
    if (name.empty()) return machine_in_use().name;
    return Machine::read(name).name == name ? name : absolute(name);
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

void begin(ScaleRequest& request) {
  Study& study = request.study;
  if (request.case_path.empty() || study.ranks.empty()) {
    throw InputError(
        "a study needs a case and its ranks, as in: taiflow scale case.toml --ranks 1,2,4");
  }
  sort_and_drop_repeats(study.ranks);
  study.machine = request.backend == "cpe" ? machine_named(study.machine) : "";
  request.program = request.program.empty() ? own_program() : request.program;
  check_launch(request.launch);
  check_projection(request, study);
  const Case setup = read_case(request.case_path, request.overrides, Communicator());
  if (study.weak && !setup.mesh.recipe) {
    throw InputError(setup.mesh.place +
                     ": --weak refines a generated mesh. Put `generate` and `cells` in place of "
                     "`file`, with the cells for the fewest ranks.");
  }
  if (setup.time && (study.iterations > 0 || !request.projected_ranks.empty())) {
    throw InputError(setup.path +
                     ": --iterations and --project are for steady cases. This one has [time], "
                     "whose end fixes its work.");
  }
  request.launch.command = [&](int ranks) { return run_command(request, setup, ranks); };

  const ResultFolder folder = begin_study(study, request.out, setup.beside("scaling"));
  if (request.launch.scheduler.empty()) {
    const std::string failure = run_study(study, request.launch, folder);
    const std::string tables = write_reports(study, request.projected_ranks, folder);
    std::cout << tables;
    if (!failure.empty()) throw Failure(failure);
    if (tables.empty())
      throw Failure("every run was stopped, by a signal or checkpoint.time_limit.");
    return;
  }
  const std::string script = write_jobs(study, request.launch, folder);
  if (request.submits) {
    submit_jobs(script);
  } else {
    std::cout << "Wrote a job for each number of ranks. To submit them:\n  sh "
              << shell_word(script) << "\n";
  }
  std::cout << "When they have run:\n  taiflow scale --collect " << shell_word(folder.path_of(""));
  if (!request.projected_ranks.empty()) {
    std::cout << fmt::format(" --project {}", fmt::join(request.projected_ranks, ","));
  }
  std::cout << "\n";
}

CLI::Option* add_ranks_option(CLI::App& command, const char* name, std::vector<int>& ranks,
                              const char* help) {
  return command.add_option(name, ranks, help)
      ->type_name("N,N...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, most_ranks).description(""));
}

void add_study_options(CLI::App& command, ScaleRequest& request) {
  Study& study = request.study;
  const auto up_to = [](int most) { return CLI::Range(1, most).description(""); };
  command.add_option("case", request.case_path, "The case file")->type_name("FILE");
  add_ranks_option(command, "--ranks", study.ranks, "The numbers of ranks to run on");
  command.add_flag("--weak", study.weak, "Refine the case's generated mesh as the ranks grow");
  command
      .add_option("--iterations", study.iterations, "Run so many steps, and not to the tolerance")
      ->check(up_to(1'000'000'000));
  command.add_option("--repeat", study.repeats, "Runs on each number of ranks; by default, 3")
      ->check(up_to(1000));
  command
      .add_option("--out", request.out,
                  "A new folder for the study; by default, scaling/ beside the case")
      ->type_name("DIR");
  add_set_option(command, request.overrides);
  command.add_option("--threads", study.threads, "Of each rank")->check(up_to(1024));
  command.add_option("--backend", request.backend, "As for taiflow run")
      ->transform(CLI::IsMember({"host", "cpe"}, CLI::ignore_case));
  command.add_option("--machine", study.machine, "Likewise")->type_name("NAME");
  command.add_option("--program", request.program, "The taiflow to run, if not this one")
      ->type_name("FILE");
  command.add_option("--launcher", request.launch.launcher,
                     "What starts a run; by default, \"mpirun -n {ranks}\"");
  CLI::Option* const scheduler =
      command
          .add_option("--scheduler", request.launch.scheduler,
                      "Write job scripts and run nothing. bsub is Sunway's, and lsf IBM's")
          ->transform(CLI::IsMember(scheduler_names(), CLI::ignore_case));
  command
      .add_option("--job-option", request.launch.job_options, "For the scheduler; may be repeated")
      ->allow_extra_args(false)
      ->needs(scheduler);
  command.add_flag("--submit", request.submits, "Submit the jobs too")->needs(scheduler);
}

}  // namespace

void add_scale_command(CLI::App& app) {
  const auto request = std::make_shared<ScaleRequest>();
  CLI::App& command = *app.add_subcommand("scale", "Run a strong or weak scaling study");
  add_study_options(command, *request);
  const std::vector<CLI::Option*> of_a_new_study = command.get_options();
  CLI::Option* const collects =
      command.add_option("--collect", request->collect, "Report on the runs of an earlier study")
          ->type_name("DIR");
  add_ranks_option(command, "--project", request->projected_ranks,
                   "Also model these numbers of Sunway core groups");
  command.footer(
      "Examples:\n"
      "  taiflow scale case.toml --ranks 1,2,4\n"
      "  taiflow scale case.toml --ranks 64,512 --weak --scheduler slurm --job-option=--time=20\n"
      "  taiflow scale --collect scaling\n"
      "  taiflow scale case.toml --ranks 4,8 --weak --backend cpe --repeat 1 --project 2000");
  command.callback([request, collects, of_a_new_study] {
    if (Communicator::world().size() > 1) {
      throw InputError(
          "taiflow scale starts its own runs. Run it alone, with --launcher if needed.");
    }
    sort_and_drop_repeats(request->projected_ranks);
    if (collects->count() == 0) return begin(*request);
    for (const CLI::Option* option : of_a_new_study) {
      if (option->count() == 0) continue;
      throw InputError(fmt::format("--collect takes the study from its folder. Leave out {}.",
                                   option->get_name()));
    }
    collect(*request);
  });
}

}  // namespace taiflow
