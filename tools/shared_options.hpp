// The options that several commands take.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace taiflow {

struct SolverSettings;

/// --machine, --on-mpe and --launch, which take effect as they are parsed.
void add_cpe_options(CLI::App& command);

/// Those, --backend and --threads, likewise.
void add_backend_options(CLI::App& command);

/// Pins the threads, and warns on standard error if they or the ranks share cores.
void place_threads_or_warn();

/// For a command that prints only measured times, which a reader might take for Sunway's.
void warn_if_emulated();

/// --method, --preconditioner and the other choices of a linear solver.
void add_solver_options(CLI::App& command, SolverSettings& settings);

/// --set, for the commands that read a case.
void add_set_option(CLI::App& command, std::vector<std::string>& overrides);

}  // namespace taiflow
