#include <algorithm>

#include "solver/report/run_parts.hpp"

namespace taiflow {
namespace {

using NamedFigures = std::pair<std::string, const Json*>;

/// With the greatest `key` first.
std::vector<NamedFigures> ranked(const Json& kernels, const char* key) {
  std::vector<NamedFigures> list;
  for (const auto& kernel : kernels.items()) list.emplace_back(kernel.key(), &kernel.value());
  std::stable_sort(list.begin(), list.end(), [&](const NamedFigures& a, const NamedFigures& b) {
    return a.second->at(key) > b.second->at(key);
  });
  return list;
}

double total(const Json& kernels, const char* key) {
  double sum = 0;
  for (const Json& kernel : kernels) sum += number(kernel.at(key));
  return sum;
}

std::string per_cent(double share) {
  return std::isfinite(share) ? fmt::format("{:.1f}%", 100 * share) : figure(share);
}

Table phases_of(const Json& seconds) {
  Table table{"Wall time", {"Phase", "Seconds", "Share"}};
  for (const auto& [key, name] :
       {std::pair{"setup", "Set-up"}, {"solve", "Solve"}, {"output", "Output"}}) {
    table.shares.push_back(number(seconds.at(key)) / number(seconds.at("total")));
    table.rows.push_back({name, figure(number(seconds.at(key)), 3), per_cent(table.shares.back())});
  }
  return table;
}

Table ranks_of(const Json& by_rank) {
  Table table{"Seconds after set-up, over the ranks", {"Spent on", "Least", "Mean", "Greatest"}};
  for (const auto& [key, name] : {std::pair{"compute_seconds", "Computing"},
                                  {"halo_seconds", "Halo exchanges"},
                                  {"reduction_seconds", "Reductions"},
                                  {"io_seconds", "Results"}}) {
    table.rows.push_back({name});
    for (const char* part : {"min", "mean", "max"})
      table.rows.back().push_back(figure(number(by_rank.at(key).at(part)), 3));
  }
  return table;
}

Table kernels_of(const Json& kernels) {
  constexpr std::size_t most = 12;
  Table table{"The costliest kernels",
              {"Kernel", "Calls", "MB moved", "Seconds", "Share of all kernels"}};
  const double all = total(kernels, "seconds");
  for (const auto& [name, kernel] : ranked(kernels, "seconds")) {
    if (table.rows.size() == most) break;
    const double seconds = number(kernel->at("seconds"));
    table.shares.push_back(seconds / all);
    table.rows.push_back({name, whole(number(kernel->at("calls"))),
                          whole(number(kernel->at("bytes")) / 1e6), figure(seconds, 3),
                          per_cent(seconds / all)});
  }
  return table;
}

void add_cpe(Page& page, const Json& kernels) {
  const double all = total(kernels, "modelled_seconds");
  Table table{"By kernel, modelled",
              {"Kernel", "Calls", "Peak LDM, KiB", "DMA, MB", "Register messages", "Routed",
               "Direct accesses", "Modelled ms"}};
  double peak = 0;
  for (const auto& [name, kernel] : ranked(kernels, "modelled_seconds")) {
    const auto of = [figures = kernel](const char* key) { return number(figures->at(key)); };
    peak = std::max(peak, of("peak_ldm_bytes"));
    table.shares.push_back(of("modelled_seconds") / all);
    table.rows.push_back(
        {name, whole(of("calls")), fmt::format("{:.1f}", of("peak_ldm_bytes") / 1024),
         fmt::format("{:.2f}", of("dma_bytes") / 1e6), whole(of("register_messages")),
         whole(of("routed_messages")), whole(of("direct_accesses")),
         fmt::format("{:.2f}", 1e3 * of("modelled_seconds"))});
  }
  page.section("On the CPEs (modelled)");
  page.paragraph(
      "The emulator counted this traffic, and its cost model gave these times. None of it was "
      "measured on Sunway hardware, and the wall times above are those of the emulation.");
  page.key_figures({{"Modelled time", figure(all, 3) + " s"},
                    {"Peak LDM of a CPE", fmt::format("{:.1f} KiB", peak / 1024)},
                    {"DMA", whole(total(kernels, "dma_bytes") / 1e6) + " MB"},
                    {"Register messages", whole(total(kernels, "register_messages"))}});
  page.table(table);
}

}  // namespace

void add_costs(Page& page, const Json& run) {
  page.section("Where the time went");
  page.key_figures(
      {{"Wall time", figure(number(run.at("seconds").at("total")), 3) + " s"},
       {"Peak memory", whole(number(run.at("peak_memory_bytes")) / 1e6) + " MB"},
       {"Ranks × threads", fmt::format("{} × {}, {}", whole(number(run.at("ranks"))),
                                       run.value("threads", 1), run.value("backend", ""))}});
  if (run.value("oversubscribed", false))
    page.paragraph("Ranks or threads shared cores, which slows a run.");
  page.table(phases_of(run.at("seconds")));
  if (run.at("ranks") != 1) page.table(ranks_of(run.at("by_rank")));
  // The wall time of a queued loop falls to the kernel that next waits for the CPEs.
  if (run.contains("cpe") && !run.at("cpe").empty()) {
    add_cpe(page, run.at("cpe"));
  } else if (run.value("timings", false)) {
    page.table(kernels_of(run.at("kernels")));
  }
}

}  // namespace taiflow
