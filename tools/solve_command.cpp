#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>

#include "linalg/formats/matrix_market.hpp"
#include "linalg/linear_solver.hpp"
#include "manycore/host/threads.hpp"
#include "manycore/loops/recycled_arrays.hpp"
#include "solver/results/files.hpp"
#include "solver/run/run.hpp"
#include "solver/run/set_up_heap.hpp"
#include "solver/run/terminal.hpp"
#include "tools/bench/stopwatch.hpp"
#include "tools/bench/table.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace taiflow {
namespace {

struct SolveRequest {
  std::string matrix;
  std::string right_side;
  std::string output;
  SolverSettings settings;
  bool keeps_order = false;
  bool as_json = false;
};

/// Ones; but where that has no solution, a ramp with a mean of zero.
std::vector<double> default_right_side(const SparseMatrix& matrix) {
  std::vector<double> b(matrix.own_rows(), 1.0);
  if (!matrix.traits().rows_sum_to_zero) return b;
  const auto first = static_cast<double>(matrix.ranks().sum_before(matrix.own_rows()));
  const auto rows = static_cast<double>(matrix.ranks().sum(GlobalId{matrix.own_rows()}));
  std::iota(b.begin(), b.end(), first - (rows - 1) / 2);
  return matrix.traits().symmetric ? b : matrix.multiply(b);
}

void keep_inputs_safe(const SolveRequest& request) {
  for (const std::string& path : {request.matrix, request.right_side}) {
    if (is_same_file(path, request.output)) {
      throw InputError("the answer would overwrite " + path + ". Give -o another name.");
    }
  }
}

std::string solve_text(const Json& figures) {
  const auto number = [&](const char* key) { return figures.at(key).get<double>(); };
  const auto word = [&](const char* key) { return figures.at(key).get<std::string>(); };
  const auto seconds = [&](const char* key) { return figures.at("seconds").at(key).get<double>(); };
  Json levels = Json::object();
  for (const Json& level : figures.at("levels")) levels[std::to_string(levels.size())] = level;
  return fmt::format(
             "Matrix     {:.0f} rows, {:.0f} entries, {}\nMethod     {} with {}, in {} precision\n",
             number("rows"), number("entries"),
             figures.at("symmetric") ? "symmetric" : "not symmetric", word("method"),
             word("preconditioner"), word("precision")) +
         (levels.empty()
              ? ""
              : table_text("level", levels, {{"rows", "     rows"}, {"entries", "   entries"}})) +
         fmt::format(
             "Outcome    {} after {:.0f} iterations; |b - A x| / |b| = {:.2e}\n"
             "Seconds    read {:.3f}, build {:.3f}, set-up {:.3f}, solve {:.3f}\n",
             word("outcome"), number("iterations"), number("relative_residual"), seconds("read"),
             seconds("build"), seconds("setup"), seconds("solve"));
}

const char* advice_on(Outcome outcome, const MatrixTraits& traits) {
  if (outcome == Outcome::iteration_limit)
    return "Raise --max-iterations, or try another --preconditioner.";
  if (traits.rows_sum_to_zero && traits.symmetric) {
    return "The matrix is singular, so b must sum to zero over each connected part.";
  }
  if (outcome == Outcome::breakdown)
    return "The matrix may be indefinite or singular. Try --method gmres.";
  return "The matrix may be singular, or --tolerance below its rounding. Or try --method gmres "
         "with a longer --restart.";
}

void solve(const SolveRequest& request, const Communicator& ranks) {
  collectively(ranks, [&] { keep_inputs_safe(request); });
  place_threads_or_warn();
  warn_if_emulated();
  const SetUpHeap heap;
  Stopwatch watch(ranks);
  Json seconds;
  Entries entries = read_matrix(request.matrix, ranks);
  const GlobalId entry_count = ranks.sum(static_cast<GlobalId>(entries.row.size()));
  std::vector<double> b;
  if (!request.right_side.empty()) b = read_vector(request.right_side, entries.own_rows, ranks);
  seconds["read"] = watch.lap();
  SparseMatrix matrix(ranks, std::exchange(entries, {}),
                      request.keeps_order ? RowOrder::as_given : RowOrder::fastest);
  if (request.right_side.empty()) b = default_right_side(matrix);
  seconds["build"] = watch.lap();
  const RecycledArrays in_the_memory_that_reading_used;
  LinearSolver solver(matrix, request.settings);
  seconds["setup"] = watch.lap();
  std::vector<double> x;
  const SolveReport report = solver.solve(b, x);
  seconds["solve"] = watch.lap();

  Json levels = Json::array();
  for (const LevelSize& level : solver.levels()) {
    levels.push_back({{"rows", level.rows}, {"entries", level.entries}});
  }
  const Json figures{{"converged", report.outcome == Outcome::converged},
                     {"outcome", name_of(report.outcome)},
                     {"iterations", report.iterations},
                     {"relative_residual", report.reduction},
                     {"method", name_of(solver.method())},
                     {"preconditioner", name_of(solver.preconditioner())},
                     {"precision", solver.iterates_in_single() ? "mixed" : "double"},
                     {"rows", ranks.sum(GlobalId{matrix.own_rows()})},
                     {"entries", entry_count},
                     {"symmetric", matrix.traits().symmetric},
                     {"ranks", ranks.size()},
                     {"threads", thread_count()},
                     {"levels", levels},
                     {"seconds", seconds}};
  print_once(ranks, request.as_json ? json_text(figures, 2) + "\n" : solve_text(figures));
  if (!request.output.empty() && report.outcome != Outcome::not_finite) {
    write_vector(request.output, x, ranks);
  }
  if (report.outcome == Outcome::converged) return;
  throw NotConverged(fmt::format("{} did not converge: {}. {}", name_of(solver.method()),
                                 name_of(report.outcome),
                                 advice_on(report.outcome, matrix.traits())));
}

}  // namespace

void add_solve_command(CLI::App& app) {
  const auto request = std::make_shared<SolveRequest>();
  CLI::App& command =
      *app.add_subcommand("solve", "Solve a linear system from Matrix Market files");
  command.add_option("matrix", request->matrix, "The square matrix A")
      ->type_name("FILE")
      ->required();
  command.add_option("--rhs", request->right_side, "The right-hand side b; by default, ones")
      ->type_name("FILE");
  command.add_option("-o,--output", request->output, "Where to write x")->type_name("FILE");
  add_solver_options(command, request->settings);
  command.add_flag("--keep-order", request->keeps_order,
                   "Store and sweep the rows in the file's order");
  command.add_flag("--json", request->as_json, "Print JSON");
  add_backend_options(command);
  command.footer(
      "Examples:\n"
      "  taiflow solve A.mtx --rhs b.mtx -o x.mtx\n"
      "  mpirun -n 4 taiflow solve A.mtx --method pipelined-gmres --preconditioner ilu0");
  command.callback([request] { solve(*request, Communicator::world()); });
}

}  // namespace taiflow
