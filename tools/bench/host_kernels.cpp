#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "manycore/loops/array.hpp"
#include "solver/run/usage.hpp"
#include "tools/bench/benchmarks.hpp"
#include "tools/bench/stopwatch.hpp"
#include "tools/bench/table.hpp"

namespace taiflow {
namespace {

/// a = b + 3 c on every rank at once, in arrays that outgrow any cache. It counts 24 bytes an item,
/// as a kernel's bytes are counted: each array once.
double triad_bytes_a_second(const Communicator& ranks) {
  const Index items = std::max((Index{1} << 24) / ranks.size(), Index{1} << 21);
  const Array<double> a(items), b(items), c(items);
  std::fill_n(b.data(), items, 1.0);
  std::fill_n(c.data(), items, 2.0);
  double fastest = 0;
  Stopwatch watch(ranks);
  watch.lap();  // The ranks start together.
  for (int trial = 0; trial < 6; ++trial) {
    std::transform(b.data(), b.data() + items, c.data(), a.data(),
                   [](double x, double y) { return x + 3 * y; });
    const double seconds = watch.lap();
    fastest = std::max(fastest, 3.0 * sizeof(double) * items * ranks.size() / seconds);
  }
  return fastest;
}

}  // namespace

Json bench_host_kernels(const KernelBench& bench, const Communicator& ranks) {
  const double triad = triad_bytes_a_second(ranks);
  const auto flow = BenchCavity(bench.meshing, ranks).flow(bench.settings);
  // The first step in each precision is not timed, since it is the first to touch its memory.
  bool in_single = false;
  double start = 0;
  for (int timed = -1; timed < bench.steps; ++timed) {
    const bool was_single = std::exchange(in_single, flow->advance().in_single);
    if (timed >= 0 && in_single == was_single) continue;
    if (!in_single) flow->advance();
    reset_kernel_profiles();
    start = seconds_since_process_start();
    timed = -1;
  }
  const double seconds = ranks.max(seconds_since_process_start() - start);

  const GlobalId cells = flow->level_sizes().front();
  const double cell_steps = static_cast<double>(cells) * bench.steps;
  const auto figures = [&](double time, double bytes) {
    return Json{{"seconds", time},
                {"share_of_time", time / seconds},
                {"nanoseconds_per_cell", 1e9 * time / cell_steps},
                {"bytes", bytes},
                {"bytes_per_cell", bytes / cell_steps},
                {"bytes_per_second", bytes / time},
                {"share_of_triad", bytes / time / triad}};
  };
  Json kernels = Json::object();
  double all_bytes = 0;
  double in_kernels = 0;
  for (const KernelProfile& kernel : job_kernel_profiles(ranks)) {
    kernels[kernel.name] = figures(kernel.seconds, kernel.bytes);
    kernels[kernel.name]["calls"] = kernel.calls;
    all_bytes += kernel.bytes;
    in_kernels += kernel.seconds;
  }
  return {{"backend", "host"},
          {"cells", cells},
          {"ranks", ranks.size()},
          {"steps", bench.steps},
          {"precision", in_single ? "single" : "double"},
          {"triad_bytes_per_second", triad},
          {"seconds_outside_kernels", std::max(seconds - in_kernels, 0.0)},
          {"total", figures(seconds, all_bytes)},
          {"kernels", kernels}};
}

std::string host_kernels_text(const Json& figures) {
  const auto number = [&](const char* key) { return figures.at(key).get<double>(); };
  Json rows = figures.at("kernels");
  rows["outside kernels"] = {{"seconds", number("seconds_outside_kernels")}};
  rows["total"] = figures.at("total");
  return fmt::format(
             "Cavity of {:.0f} cells; ranks: {:.0f}; steps timed: {:.0f}, in {} precision. A triad "
             "reaches {:.1f} GB/s.\n"
             "Figures per cell are for one step. A kernel whose arrays stay in cache can pass the "
             "triad.\n\n",
             number("cells"), number("ranks"), number("steps"),
             figures.at("precision").get<std::string>(), 1e-9 * number("triad_bytes_per_second")) +
         table_text("kernel", rows,
                    {{"calls", "calls"},
                     {"seconds", "ms", 2, 1e3},
                     {"share_of_time", "% time", 1, 100},
                     {"nanoseconds_per_cell", "ns/cell", 2},
                     {"bytes_per_cell", "bytes/cell", 1},
                     {"bytes_per_second", "GB/s", 1, 1e-9},
                     {"share_of_triad", "% triad", 0, 100}});
}

}  // namespace taiflow
