#include <CLI/CLI.hpp>
#include <memory>

#include "solver/run/run.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace taiflow {

void add_run_command(CLI::App& app) {
  const auto request = std::make_shared<RunRequest>();
  CLI::App& command = *app.add_subcommand("run", "Solve a case and write its results");
  command.add_option("case", request->case_path, "The case file")->type_name("FILE")->required();
  command
      .add_option("--out", request->out,
                  "Where the results go; by default, results/ beside the case file")
      ->type_name("DIR");
  add_set_option(command, request->overrides);
  CLI::Option* restart = command.add_flag("--restart", request->restart,
                                          "Continue from the checkpoint in the results");
  command.add_option("--restart-from", request->checkpoint, "Continue from another checkpoint")
      ->type_name("FILE")
      ->excludes(restart);
  command.add_flag("--timings", request->shows_kernel_timings,
                   "List the slowest kernels, in the terminal and in the report");
  add_backend_options(command);
  CLI::Option* systems =
      command
          .add_option("--write-systems", request->systems_folder,
                      "Write one step's momentum and pressure systems there, for taiflow solve")
          ->type_name("DIR");
  command
      .add_option("--at-step", request->systems_step, "Which step that is; the first by default")
      ->check(CLI::Range(1, 1'000'000'000))
      ->needs(systems);
  command.footer(
      "Examples:\n"
      "  taiflow run case.toml\n"
      "  taiflow run case.toml --restart --set checkpoint.time_limit=3600\n"
      "  mpirun -n 4 taiflow run case.toml --out tight --set solver.tolerance=1e-9");
  command.callback([request] {
    place_threads_or_warn();
    run_case(*request, Communicator::world());
  });
}

}  // namespace taiflow
