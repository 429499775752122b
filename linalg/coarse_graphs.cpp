// Chooses the levels of multigrid: their aggregates, and the ranks that hold them.
#include <algorithm>
#include <utility>

#include "linalg/pattern.hpp"

namespace taiflow {
namespace {

/// A level that keeps more than this share of its nodes is not worth having.
constexpr double stalled_share = 0.8;

/// A row that its sum holds far more than its links do needs no coarse correction, and would pin
/// any aggregate that it joined. So its links lose their strength.
std::vector<float> without_anchored(const Graph& graph, std::vector<float> strength,
                                    std::vector<float> anchor) {
  if (std::none_of(anchor.begin(), anchor.end(), [](float a) { return a > 0; })) return strength;
  anchor.resize(graph.extent(), 0);
  for (Index l = 0; l < count_of(strength); ++l) {
    anchor[graph.links[l].first] -= 2 * strength[l];
    anchor[graph.links[l].second] -= 2 * strength[l];
  }
  for (Index l = 0; l < count_of(strength); ++l) {
    if (anchor[graph.links[l].first] > 0 || anchor[graph.links[l].second] > 0) strength[l] = 0;
  }
  return strength;
}

std::vector<float> within_rank(const Graph& graph, std::vector<float> strength) {
  for (Index l = 0; l < count_of(strength); ++l) {
    if (graph.links[l].second >= graph.nodes) strength[l] = 0;
  }
  return strength;
}

/// Up to the four ranks that one aggregate's line could span.
int widest_merger(double nodes, int ranks, double most_a_rank) {
  int width = 1;
  while (width < std::min(ranks, 4) && 2 * width * nodes <= most_a_rank * ranks) width *= 2;
  return width;
}

}  // namespace

std::vector<Coarsening> coarsen_fully(const Graph& graph, std::vector<float> strength, int passes,
                                      std::optional<std::vector<float>> anchor) {
  const auto all_nodes = [](const Graph& of) { return of.ranks().sum(1.0 * of.nodes); };
  const double most_a_rank = anchor ? 2 * all_nodes(graph) / graph.ranks().size() : 0;
  std::vector<Coarsening> levels;
  for (const Graph* fine = &graph;; fine = levels.back().next().get()) {
    const double nodes = all_nodes(*fine);
    if (nodes <= small_enough) break;
    Coarsening level =
        anchor ? coarsen(*fine, without_anchored(*fine, strength, *anchor), passes, Nodes::rows)
               : coarsen(*fine, strength, passes);
    double fewer = all_nodes(*level.coarse);
    const auto stalls = [&] { return fewer > stalled_share * nodes; };
    // Strong links between ranks may hold it up, and on fewer ranks they lie within one.
    const int ranks = fine->ranks().size();
    const int forced_width = anchor && stalls() ? widest_merger(fewer, ranks, most_a_rank) : 1;
    if (anchor && nodes > largest_dense && stalls() && forced_width == 1) {
      // Poor aggregates are better than none.
      level = coarsen(*fine, within_rank(*fine, without_anchored(*fine, strength, *anchor)), passes,
                      Nodes::rows);
      fewer = all_nodes(*level.coarse);
    }
    const int width = std::max(forced_width, ranks_to_merge(fewer, ranks));
    if (stalls() && width == 1) break;  // On fewer ranks it could go on.

    strength = level.sum_by_link(strength);
    if (anchor) anchor = level.sum_by_node(*anchor);
    if (width > 1) {
      const Merger& merger = level.merger.emplace(merge_ranks(*level.coarse, width));
      strength = merger.by_link(std::move(strength));
      if (anchor) anchor = merger.nodes.collected(std::move(*anchor));
    }
    levels.push_back(std::move(level));
  }
  return levels;
}

}  // namespace taiflow
