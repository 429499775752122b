#pragma once

namespace CLI {
class App;
}

namespace taiflow {

// Each adds a subcommand whose callback does the work, on every rank. It fails by throwing.
void add_run_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_init_command(CLI::App& app);
void add_mesh_command(CLI::App& app);
void add_solve_command(CLI::App& app);
void add_scale_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_linear_benchmarks(CLI::App& parent);

}  // namespace taiflow
