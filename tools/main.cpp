#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "manycore/ranks/job_ending.hpp"
#include "solver/run/run.hpp"
#include "tools/commands.hpp"

namespace taiflow {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_input = 2, not_converged = 3 };

/// Carries out the command that the arguments name.
void dispatch(int argc, char** argv, const Communicator& ranks) {
  CLI::App app("Laminar incompressible flow by finite volumes.", "taiflow");
  app.set_version_flag("--version", "taiflow " TAIFLOW_VERSION);
  app.require_subcommand(0, 1);
  add_run_command(app);
  add_check_command(app);
  add_init_command(app);
  add_mesh_command(app);
  add_solve_command(app);
  add_bench_command(app);
  add_scale_command(app);
  add_report_command(app);
  app.footer(
      "Example:\n"
      "  taiflow mesh cavity --cells 32 -o cavity.cgns\n"
      "  taiflow init cavity.cgns > case.toml\n"
      "  mpirun -n 2 taiflow run case.toml\n\n"
      "Exit status: 0 done, 2 bad input, 3 not converged, stopped or diverged, 1 anything else.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (ranks.is_root()) app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty()) {
      throw InputError("there is no command \"" + std::string(argv[1]) + "\".\n" + app.help());
    }
    throw InputError(std::string(error.what()) + "\n  Add --help to see the usage and an example.");
  }
  if (app.get_subcommands().empty()) throw InputError("no command was given.\n" + app.help());
}

int exit_status_of(int argc, char** argv, const Communicator& ranks) {
  const JobEnding ending(ranks);
  const auto report = [&](const char* message, ExitStatus own_status) {
    const int status = ending.report("taiflow: ", message, own_status);
    // After a write has failed, HDF5 crashes in its own clean-up at exit. So that is skipped.
    if (status == failed) ranks.abort(status);
    return status;
  };
  // A file that outgrows its limit is then reported, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(argc, argv, ranks);
    collectively(ranks, [] {
      if (!std::cout.flush()) throw Failure("cannot write to standard output.");
    });
    return done;
  } catch (const InputError& failure) {
    return report(failure.what(), bad_input);
  } catch (const NotConverged& failure) {
    return report(failure.what(), not_converged);
  } catch (const std::bad_alloc&) {
    return report("out of memory; use a smaller mesh, or more nodes.", failed);
  } catch (const std::exception& error) {
    return report(error.what(), failed);
  }
}

}  // namespace
}  // namespace taiflow

int main(int argc, char** argv) {
  const taiflow::MpiRuntime runtime;
  return taiflow::exit_status_of(argc, argv, taiflow::Communicator::world());
}
