#include <CLI/CLI.hpp>
#include <fstream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "manycore/ranks/failure.hpp"
#include "solver/results/folder.hpp"
#include "solver/run/terminal.hpp"
#include "tools/bench/benchmarks.hpp"
#include "tools/choices.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace taiflow {
namespace {

struct BenchRequest {
  KernelBench bench;
  std::optional<Index> size;
  std::optional<int> steps;
  Backend backend = Backend::host;
  std::string machine_file;
  bool as_json = false;

  /// The CPEs' published figures are for 160k cells.
  Meshing meshing(Backend on) const {
    Meshing meshing = bench.meshing;
    const bool hexahedra = meshing.shape == Shape::hexahedron;
    meshing.cells =
        size.value_or(on == Backend::cpe ? (hexahedra ? 54 : 30) : (hexahedra ? 64 : 36));
    return meshing;
  }

  void print(const Json& figures, std::string (*text)(const Json&)) const {
    print_once(Communicator::world(), as_json ? json_text(figures, 2) + "\n" : text(figures));
  }
};

void bench_kernels(const BenchRequest& request) {
  const Communicator ranks = Communicator::world();
  KernelBench bench = request.bench;
  bench.meshing = request.meshing(request.backend);
  bench.steps = request.steps.value_or(request.backend == Backend::cpe ? 1 : 3);
  if (request.backend == Backend::host)
    return request.print(bench_host_kernels(bench, ranks), host_kernels_text);

  const Json figures = bench_cpe_kernels(bench, ranks);
  request.print(figures, cpe_kernels_text);
  if (!figures.at("self_test").at("passed")) throw Failure(self_test_text(figures.at("self_test")));
}

void probe_machine(const BenchRequest& request) {
  const Json figures = bench_machine(request.size.value_or(68));
  request.print(figures, machine_text);
  on_root(Communicator::world(), [&] {
    if (request.machine_file.empty()) return;
    if (std::ofstream(request.machine_file) << machine_file_text(figures) << std::flush) return;
    throw InputError("cannot write " + request.machine_file + ". Give --write another path.");
  });
}

CLI::App& add_benchmark(CLI::App& bench, BenchRequest& request, const char* name, const char* help,
                        const char* size_help) {
  CLI::App& command = *bench.add_subcommand(name, help);
  command.add_option_function<Index>(
      "--size", [&request](Index size) { request.size = size; }, size_help);
  command.add_flag("--json", request.as_json, "Print JSON");
  add_cpe_options(command);
  return command;
}

void add_shape_option(CLI::App& command, BenchRequest& request) {
  add_choice(command, "--shape", request.bench.meshing.shape, "Of the cells; hexahedra by default",
             {{"hexahedra", Shape::hexahedron}, {"tetrahedra", Shape::tetrahedron}});
}

}  // namespace

void add_bench_command(CLI::App& app) {
  const auto request = std::make_shared<BenchRequest>();
  CLI::App& command = *app.add_subcommand("bench", "Measure how fast this machine runs the solver");
  command.require_subcommand(1);
  command.footer("Example:\n  taiflow bench kernels");

  CLI::App& kernels = add_benchmark(
      command, *request, "kernels", "Time every kernel in the steps of a lid-driven cube",
      "Cells across the cube; by default it has about 260k, or 160k for cpe");
  add_shape_option(kernels, *request);
  add_choice(kernels, "--acceleration", request->bench.settings.acceleration,
             "With none a step is one iteration on the mesh itself; by default, a multigrid cycle",
             {{"none", Acceleration::none},
              {"anderson", Acceleration::anderson},
              {"multigrid", Acceleration::multigrid}});
  kernels
      .add_option_function<int>(
          "--steps", [request](int steps) { request->steps = steps; },
          "How many to time; by default 3, or 1 for cpe")
      ->check(CLI::Range(1, 1000));
  add_choice(kernels, "--backend", request->backend,
             "Where loops run; cpe also checks each kernel against the MPE",
             {{"host", Backend::host}, {"cpe", Backend::cpe}});
  kernels.footer(
      "Examples:\n"
      "  taiflow bench kernels --size 100 --acceleration none\n"
      "  taiflow bench kernels --backend cpe --machine sw26010-pro\n"
      "  mpirun -n 2 taiflow bench kernels --shape tetrahedra --size 40 --json");
  kernels.callback([request] { bench_kernels(*request); });

  CLI::App& methods = add_benchmark(command, *request, "methods",
                                    "Compare the ways in which the CPEs can run a loop",
                                    "Cells across the cube; by default it has about 160k");
  add_shape_option(methods, *request);
  methods.footer("Example:\n  taiflow bench methods --size 32");
  methods.callback(
      [request] { request->print(bench_methods(request->meshing(Backend::cpe)), methods_text); });

  CLI::App& machine =
      add_benchmark(command, *request, "machine",
                    "Check the CPEs' machine file against small loops and published figures",
                    "Cells across the largest cube to compare; 68 by default");
  machine.add_option("--write", request->machine_file, "Write a machine file with what was found")
      ->type_name("FILE");
  machine.footer("Example:\n  taiflow bench machine --write mine.toml");
  machine.callback([request] { probe_machine(*request); });

  add_linear_benchmarks(command);
}

}  // namespace taiflow
