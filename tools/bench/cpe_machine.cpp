// Checks the machine file against small loops, and the cost model against published figures.
#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "linalg/vector.hpp"
#include "manycore/machine/machine.hpp"
#include "tools/bench/benchmarks.hpp"
#include "tools/bench/laplacian.hpp"
#include "tools/bench/table.hpp"

namespace taiflow {
namespace {

/// Over the MPE, by Ye et al., Computer Science 49(6), 2022, and the cube of about that size.
struct Published {
  const char* cells;
  Index size;
  double product;
  double solve;  // Zero where they give none.
};
constexpr std::array<Published, 6> published{{{"10k", 22, 13.5, 7},
                                              {"20k", 27, 17.9, 0},
                                              {"40k", 34, 21.7, 0},
                                              {"80k", 43, 22.3, 0},
                                              {"160k", 54, 23.8, 15.4},
                                              {"320k", 68, 22.4, 0}}};

Laplacian seven_point_matrix(Index size) {
  Meshing meshing;
  meshing.cells = size;
  return Laplacian(BenchCavity(meshing, Communicator()).mesh());
}

/// Rates come from the difference between two lengths of a loop, which cancels its spawn.
Json probe_constants() {
  constexpr Index items = 1 << 18;
  const Array<double> x(2 * items), y(2 * items);
  const auto rate = [&](const auto& loop, const cpe::Options& options) {
    const double half = time_on_cpes([&] { loop(items); }, options).seconds;
    const double whole = time_on_cpes([&] { loop(2 * items); }, options).seconds;
    return 0.5e-9 * kernel_profiles().at(0).bytes / (whole - half);
  };
  const auto read = [&](Index count) { dot_and_sum(Communicator(), count, x, y); };
  const auto write = [&](Index count) { set_zero(count, x); };
  cpe::Options on_mpe;
  for (const std::string& name : kernel_names()) on_mpe.on_mpe.insert(name);

  constexpr int spawns = 100;
  cpe::Options spawning;
  spawning.launching = cpe::Launching::spawned;
  const CpeWork idle = time_on_cpes(
      [&] {
        for (int spawn = 0; spawn < spawns; ++spawn) write(1);
      },
      spawning);
  const double mpe_rate = rate(read, on_mpe);
  const Laplacian laplacian = seven_point_matrix(40);
  const double product = time_on_cpes([&] { laplacian.multiply(); }, on_mpe).seconds;
  const double indexing = 1e9 * product - kernel_profiles().at(0).bytes / mpe_rate;

  const Machine& machine = machine_in_use();
  const auto row = [](double in_file, double found) {
    return Json{{"in_file", in_file}, {"found", std::max(found, 1e-3)}};
  };
  return {{"dma_get_gigabytes_a_second", row(machine.dma_get_gigabytes_a_second, rate(read, {}))},
          {"dma_put_gigabytes_a_second", row(machine.dma_put_gigabytes_a_second, rate(write, {}))},
          {"spawn_microseconds",
           row(machine.spawn_microseconds,
               machine.spawn_microseconds + 1e6 * (idle.seconds - idle.planned_seconds) / spawns)},
          {"mpe_gigabytes_a_second", row(machine.mpe_gigabytes_a_second, mpe_rate)},
          {"mpe_indexed_access_nanoseconds",
           row(machine.mpe_indexed_access_nanoseconds,
               indexing / laplacian.matrix().pattern().columns.entries())}};
}

}  // namespace

Json bench_machine(Index largest_size) {
  Json figures = cpe_heading();
  figures["constants"] = probe_constants();
  figures["speed_ups"] = Json::object();
  cpe::Options options = gathering_by(cpe::Gathering::published);
  options.launching = cpe::Launching::spawned;
  const auto compare = [&](const char* work, const Published& paper, double theirs, double ours) {
    figures["speed_ups"][fmt::format("{}, {} cells", work, paper.cells)] = {
        {"published", theirs}, {"found", ours}, {"miss", ours / theirs - 1}};
  };
  for (const Published& paper : published) {
    if (paper.size > largest_size) break;
    const Laplacian laplacian = seven_point_matrix(paper.size);
    compare("SpMV", paper, paper.product, laplacian.product_speed_up(options));
    if (paper.solve > 0) compare("PCG", paper, paper.solve, laplacian.solve_speed_up(options));
  }
  return figures;
}

std::string machine_text(const Json& figures) {
  const std::string found = figures.at("times");
  return cpe_heading_text(figures) + "\n" +
         table_text("constant", figures.at("constants"),
                    {{"in_file", "in the file", 2}, {"found", found.c_str(), 2}}) +
         "\nBlock reconnection on a 7-point matrix, beside Ye et al. on their hardware:\n\n" +
         table_text("speed-up over the MPE", figures.at("speed_ups"),
                    {{"published", "published", 1},
                     {"found", found.c_str(), 1},
                     {"miss", "% off", 0, 100}});
}

std::string machine_file_text(const Json& figures) {
  std::map<std::string, double> values;
  for (const auto& constant : figures.at("constants").items())
    values[constant.key()] = constant.value().at("found");
  return machine_in_use().rewritten(
      values, figures.at("times").get<std::string>() + " by taiflow bench machine");
}

}  // namespace taiflow
