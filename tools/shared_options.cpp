#include "tools/shared_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "linalg/settings.hpp"
#include "manycore/cpe/device/device.hpp"
#include "manycore/cpe/options.hpp"
#include "manycore/host/cores.hpp"
#include "manycore/host/threads.hpp"
#include "manycore/loops/backend.hpp"
#include "manycore/machine/machine.hpp"
#include "manycore/ranks/failure.hpp"
#include "solver/case/wording.hpp"
#include "tools/choices.hpp"

namespace taiflow {

void add_set_option(CLI::App& command, std::vector<std::string>& overrides) {
  command.add_option("--set", overrides, "Override a key of the case file; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_cpe_options(CLI::App& command) {
  const auto choose_machine = [](const std::string& name) {
    collectively(Communicator::world(), [&] {
      try {
        use_machine(Machine::read(name));
      } catch (const std::invalid_argument& error) {
        throw InputError(error.what());
      }
    });
  };
  command
      .add_option_function<std::string>(
          "--machine", choose_machine,
          "Whose CPEs to plan for and emulate: sw26010, sw26010-pro or a machine file")
      ->type_name("NAME")
      ->envname("TAIFLOW_MACHINE");

  const auto send_back = [](const std::vector<std::string>& names) {
    const std::vector<std::string> known = kernel_names();
    for (const std::string& name : names) {
      if (std::count(known.begin(), known.end(), name) == 0) {
        throw InputError(fmt::format("--on-mpe: no kernel is called {}. They are {}.",
                                     in_quotes(name), fmt::join(known, ", ")));
      }
      cpe::options.on_mpe.insert(name);
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--on-mpe", send_back, "Keep this kernel off the CPEs; may be repeated")
      ->type_name("KERNEL")
      ->allow_extra_args(false);

  add_choice(command, "--launch", cpe::options.launching,
             "How loops reach the CPEs: queued in a mailbox (the default), posted there one at a "
             "time, or each spawned",
             {{"queued", cpe::Launching::queued},
              {"posted", cpe::Launching::posted},
              {"spawned", cpe::Launching::spawned}});
}

void add_solver_options(CLI::App& command, SolverSettings& settings) {
  add_named_choice(command, "--method", "By default, one that suits the matrix", method_names(),
                   [&settings](Method method) { settings.method = method; });
  add_named_choice(command, "--preconditioner", "Likewise", preconditioner_names(),
                   [&settings](PreconditionerKind kind) { settings.preconditioner = kind; });
  const auto set_tolerance = [&settings](double tolerance) {
    if (!(tolerance > 0 && tolerance < 1))
      throw InputError("--tolerance must lie between 0 and 1.");
    settings.stop.reduction = tolerance;
  };
  command.add_option_function<double>("--tolerance", set_tolerance, "Of |b - A x| / |b|")
      ->default_str(fmt::format("{}", settings.stop.reduction));
  command.add_option("--max-iterations", settings.stop.max_iterations, "Where it gives up")
      ->check(CLI::Range(1, 1'000'000'000))
      ->capture_default_str();
  command.add_option("--restart", settings.restart, "The length of GMRES's cycles")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  command.add_option("--degree", settings.degree, "Of the Neumann preconditioner")
      ->check(CLI::Range(0, 100))
      ->capture_default_str();
  add_named_choice(command, "--precision",
                   "Of the iterations; mixed, the default, is single where that is safe",
                   Names<bool>{{"mixed", true}, {"double", false}},
                   [&settings](bool mixed) { settings.mixed_precision = mixed; });
}

void place_threads_or_warn() {
  const Communicator ranks = Communicator::world();
  const std::string warning = place_threads(ranks);
  if (ranks.is_root() && !warning.empty()) fmt::print(stderr, "Warning: {}\n", warning);
}

void warn_if_emulated() {
  if (!runs_on_local_stores() || !cpe::is_emulated() || !Communicator::world().is_root()) return;
  fmt::print(stderr,
             "Note: these times are the emulation's own, not Sunway's. For modelled times, run "
             "taiflow bench kernels --backend cpe.\n");
}

void add_backend_options(CLI::App& command) {
  add_named_choice(
      command, "--backend",
      "Where loops run: host (the default), or Sunway's CPEs, emulated on other machines",
      Names<Backend>{{"host", Backend::host}, {"cpe", Backend::cpe}}, use_backend);
  add_cpe_options(command);
  command.add_option_function<int>("--threads", use_threads, "How many share each rank's loops")
      ->check(CLI::Range(1, most_threads))
      ->default_str("1");
}

}  // namespace taiflow
