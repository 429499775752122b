// Small loops that show what each of the CPEs' methods gains.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "linalg/vector.hpp"
#include "manycore/indexed/index_map.hpp"
#include "tools/bench/benchmarks.hpp"
#include "tools/bench/laplacian.hpp"
#include "tools/bench/table.hpp"

namespace taiflow {

Json bench_methods(const Meshing& meshing) {
  const Laplacian laplacian(BenchCavity(meshing, Communicator()).mesh());
  const Index cells = laplacian.matrix().rows();
  std::vector<Index> index(4L * cells);
  std::minstd_rand random;  // NOLINT: the same index in every run
  for (Index& target : index) target = static_cast<Index>(random() % cells);
  const IndexMap map(index);
  const Array<double> x(cells), y(cells), values(count_of(index));

  Json figures = cpe_heading();
  figures["cells"] = cells;
  const auto time = [&](const std::string& name, const std::function<void()>& work,
                        const cpe::Options& options) {
    const CpeWork took = time_on_cpes(work, options);
    figures["methods"][name] = {{"seconds", took.seconds},
                                {"share_of_dma", took.least_seconds / took.seconds}};
  };
  using cpe::Gathering;
  for (const auto& [name, gathering] :
       {std::pair{"default", Gathering::cheapest}, std::pair{"groups", Gathering::groups},
        std::pair{"blocks", Gathering::blocks},
        std::pair{"blocks as published", Gathering::published}}) {
    if (gathering != Gathering::published) {
      time(
          fmt::format("symmetric SpMV, {}", name), [&] { laplacian.multiply_symmetric(); },
          gathering_by(gathering));
    }
    time(fmt::format("SpMV, {}", name), [&] { laplacian.multiply(); }, gathering_by(gathering));
    time(
        fmt::format("random gather, {}", name), [&] { map.gather(x, values); },
        gathering_by(gathering));
    time(
        fmt::format("random scatter, {}", name), [&] { map.scatter_add(values, x); },
        gathering_by(gathering));
  }
  using cpe::Sharing;
  cpe::Options options = cpe::options;
  for (const auto& [name, sharing] :
       {std::pair{"tiles drawn", Sharing::drawn}, std::pair{"MPE takes a share", Sharing::with_mpe},
        std::pair{"default", Sharing::dealt}}) {
    options.sharing = sharing;
    time(
        fmt::format("dot product, {}", name), [&] { dot_and_sum(Communicator(), cells, x, y); },
        options);
  }
  time("sweep, default", [&] { laplacian.sweep(); }, options);
  time("two triangular solves, default", [&] { laplacian.solve_triangles(true); }, options);
  time(
      "two triangular solves, rows not sorted", [&] { laplacian.solve_triangles(false); }, options);
  const auto cycles = [&] { laplacian.solve(PreconditionerKind::multigrid, 2); };
  time("two multigrid cycles, default", cycles, options);
  options.keeps_entries = false;
  time("two multigrid cycles, no resident levels", cycles, options);
  options = cpe::options;
  options.launching = cpe::Launching::spawned;
  time("two multigrid cycles, a spawn a loop", cycles, options);

  figures["methods"] = nlohmann::json(figures["methods"]);  // Sorts them by name.
  return figures;
}

std::string methods_text(const Json& figures) {
  const std::string times = figures.at("times").get<std::string>() + " us";
  return cpe_heading_text(figures) +
         fmt::format("Cavity of {} cells, in double precision.\n\n",
                     figures.at("cells").get<Index>()) +
         table_text("method", figures.at("methods"),
                    {{"seconds", times.c_str(), 1, 1e6}, {"share_of_dma", "% DMA", 0, 100}});
}

}  // namespace taiflow
