#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>
#include <nlohmann/json.hpp>

#include "solver/run/run.hpp"
#include "solver/run/terminal.hpp"
#include "tools/bench/linear_benchmarks.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace taiflow {
namespace {

struct LinearBench {
  Index hpcg_size = 104;
  Index lines = 3;
  Index points = 0;
  int dimensions = 6;
  bool nonsymmetric = false;
  std::string matrix;
  SolverSettings settings;
  bool as_json = false;

  void print(const Json& figures, const std::string& text) const {
    print_once(Communicator::world(), as_json ? json_text(figures, 2) + "\n" : text);
  }
};

double number(const Json& figures, const char* key) {
  return figures.at(key).get<double>();
}

std::string solves_text(const Json& figures) {
  std::string text;
  for (const auto& solve : figures.at("solves").items()) {
    const Json& one = solve.value();
    text += fmt::format("  {:<16} {:.0f} iterations, {:.3f} s, residual {:.1e}, error {:.1e}\n",
                        solve.key(), number(one, "iterations"), number(one, "seconds"),
                        number(one, "relative_residual"), number(one, "error_norm"));
  }
  return text;
}

void require_convergence(const Json& figures) {
  for (const Json& solve : figures.at("solves")) {
    if (!solve.at("converged")) throw NotConverged("a solve of the benchmark did not converge.");
  }
}

void run_hpcg(const LinearBench& bench) {
  const Json f = bench_hpcg(bench.hpcg_size, Communicator::world());
  bench.print(
      f, fmt::format("HPCG, {}^3 points a rank, one set; too short for an official result.\n"
                     "  taiflow        {:6.2f} GFLOP/s, residual {:.5e} after {:.0f} iterations\n"
                     "  reference CSR  {:6.2f} GFLOP/s, residual {:.5e} after 50 iterations\n",
                     bench.hpcg_size, number(f, "gflops"), number(f, "residual"),
                     number(f, "iterations"), number(f, "reference_gflops"),
                     number(f, "reference_residual")));
}

void run_gmres(const LinearBench& bench) {
  std::vector<std::pair<int, Index>> sizes{{7, 10}, {6, 15}, {6, 18}, {6, 20}, {8, 10}};
  if (bench.points > 0) sizes = {{bench.dimensions, bench.points}};
  Json all = Json::array();
  std::string text;
  for (const auto& [dimensions, points] : sizes) {
    const Json f = bench_gmres(dimensions, points, Communicator::world());
    text +=
        fmt::format("{}^{} points, {:.0f} non-zeros\n", points, dimensions, number(f, "nonzeros"));
    text += !f.at("solves").empty()
                ? solves_text(f)
                : fmt::format("  left out: it needs {:.0f} GB\n", 1e-9 * number(f, "bytes"));
    all.push_back(f);
  }
  bench.print({{"systems", all}}, text);
  for (const Json& figures : all) require_convergence(figures);
}

void run_ksp(const LinearBench& bench) {
  const Json f = bench_ksp(bench.lines, bench.nonsymmetric, bench.settings, Communicator::world());
  bench.print(f, fmt::format("{:.0f} rows\n", number(f, "rows")) + solves_text(f));
  require_convergence(f);
}

void run_spmv(const LinearBench& bench) {
  const Json f = bench_spmv(bench.matrix, Communicator::world());
  bench.print(f, fmt::format("{:.0f} rows; {:.2f} ns a row, in the median of 50 products\n",
                             number(f, "rows"), number(f, "nanoseconds_per_row")));
}

}  // namespace

void add_linear_benchmarks(CLI::App& parent) {
  const auto bench = std::make_shared<LinearBench>();
  const auto add = [&](const std::string& name, const char* help, const char* example,
                       void (*run)(const LinearBench&)) {
    CLI::App* command = parent.add_subcommand(name, help);
    command->add_flag("--json", bench->as_json, "Print JSON");
    add_backend_options(*command);
    command->footer("Example:\n  taiflow bench " + name + " " + example);
    command->callback([bench, run] {
      place_threads_or_warn();
      warn_if_emulated();
      run(*bench);
    });
    return command;
  };

  add("hpcg", "Run one set of HPCG, beside its reference algorithm", "--size 64", run_hpcg)
      ->add_option("--size", bench->hpcg_size, "Points across each rank's cube, a multiple of 8")
      ->check(CLI::Range(16, 256))
      ->capture_default_str();

  CLI::App& gmres = *add("gmres", "Time GMRES on stencils in 6 to 8 dimensions",
                         "--dimensions 6 --size 10", run_gmres);
  CLI::Option* dimensions =
      gmres
          .add_option("--dimensions", bench->dimensions, "Of the one stencil to run; 6 by default")
          ->check(CLI::Range(1, 10));
  dimensions->needs(gmres
                        .add_option("--size", bench->points,
                                    "Its points along each axis; by default, five published sizes")
                        ->check(CLI::Range(3, 100'000)));

  CLI::App& ksp = *add("ksp", "Solve two systems with one solver, as PETSc's KSP example 5 does",
                       "--size 1000 --nonsymmetric", run_ksp);
  ksp.add_option("--size", bench->lines, "Lines of the grid, each of twice as many points as ranks")
      ->check(CLI::Range(1, 10'000'000))
      ->capture_default_str();
  ksp.add_flag("--nonsymmetric", bench->nonsymmetric, "Add -1.5 on a further diagonal");
  add_solver_options(ksp, bench->settings);

  add("spmv", "Time the product with a matrix", "A.mtx", run_spmv)
      ->add_option("matrix", bench->matrix, "A Matrix Market file")
      ->type_name("FILE")
      ->required();
}

}  // namespace taiflow
