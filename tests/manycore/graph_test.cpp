#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <tuple>

#include "manycore/graph/adjacency.hpp"
#include "manycore/graph/coarsening.hpp"
#include "manycore/ranks/failure.hpp"
#include "tests/support/box_graph.hpp"
#include "tests/support/random.hpp"

namespace taiflow {
namespace {

std::vector<float> strengths(const BoxGraph& box, std::array<float, 3> by_axis) {
  std::vector<float> strength;
  for (const Link& link : box.graph->links) strength.push_back(by_axis[box.axis_of(link)]);
  return strength;
}

/// Whether the aggregates are exactly the blocks of this shape.
bool are_blocks(const BoxGraph& box, const Coarsening& coarsening, std::array<Index, 3> shape) {
  std::set<std::pair<std::array<Index, 3>, Index>> pairs;
  for (Index node = 0; node < box.graph->nodes; ++node) {
    const auto at = box.position(node);
    pairs.insert({{at[0] / shape[0], at[1] / shape[1], at[2] / shape[2]}, coarsening.node[node]});
  }
  return count_of(pairs) == coarsening.coarse->nodes &&
         count_of(pairs) * shape[0] * shape[1] * shape[2] == box.graph->nodes;
}

/// One side of a link: the ids of its ends, and the periodic image in which it sees the second.
using Side = std::tuple<Index, Index, int>;

/// The part of a graph that `owner` deals to this rank. Sets `id` for its own nodes.
Graph part_of(const std::set<Side>& sides, const std::vector<int>& owner, std::vector<Index>& id) {
  const Communicator ranks = Communicator::world();
  std::map<Index, Index> local;
  for (Index node = 0; node < count_of(owner); ++node) {
    if (owner[node] != ranks.rank()) continue;
    local[node] = count_of(id);
    id.push_back(node);
  }
  std::map<std::pair<int, int>, std::pair<std::set<Index>, std::map<Index, Index>>> entries;
  for (const auto& [a, b, image] : sides) {
    if (owner[a] != ranks.rank() || (owner[b] == ranks.rank() && image == 0)) continue;
    auto& [sent, copies] = entries[{owner[b], image}];
    sent.insert(local[a]);
    copies[b];
  }
  std::vector<Halo::Neighbour> neighbours;
  Index next = padded(count_of(id));
  for (auto& [key, entry] : entries) {
    for (auto& copy : entry.second) copy.second = next++;
    neighbours.push_back(
        {key.first, {entry.first.begin(), entry.first.end()}, count_of(entry.second), key.second});
  }
  Graph graph{count_of(id), Halo(ranks, padded(count_of(id)), neighbours), {}};
  for (const auto& [a, b, image] : sides) {
    if (owner[a] != ranks.rank()) continue;
    const bool is_own = owner[b] == ranks.rank() && image == 0;
    if (is_own && b < a) continue;
    graph.links.push_back({local[a], is_own ? local[b] : entries[{owner[b], image}].second[b]});
  }
  return graph;
}

/// By link, as the halo tells them.
std::vector<std::array<Index, 3>> sides_of(const Graph& graph, std::vector<Index> id) {
  id.resize(graph.extent());
  graph.halo.update(id.data());
  std::vector<int> image(graph.halo.first(), 0);
  for (const Halo::Neighbour& entry : graph.halo.neighbours()) {
    image.insert(image.end(), entry.received, entry.image);
  }
  std::vector<std::array<Index, 3>> sides;
  for (const auto [a, b] : graph.links) sides.push_back({id[a], id[b], image[b]});
  return sides;
}

}  // namespace

TEST_CASE("Each link has one entry in each of its own rows", "[ranks]") {
  const BoxGraph box({7, 5, GENERATE(1, 2, 9)}, Communicator::world());
  const Graph& graph = *box.graph;
  const std::vector<Link>& links = graph.links;

  const Adjacency adjacency = adjacency_of(graph);

  std::map<Index, Index> row_of_entry;
  for (Index row = 0; row < graph.nodes; ++row) {
    for (int k = 0; k < adjacency.neighbours.width(row); ++k) {
      row_of_entry[adjacency.neighbours.entry(row, k)] = row;
    }
  }
  const auto claim = [&](Index entry, Index row, Index column) {
    const bool right =
        row_of_entry.at(entry) == row && adjacency.neighbours.target(entry) == column;
    row_of_entry.erase(entry);
    return right;
  };
  for (Index l = 0; l < count_of(links); ++l) {
    const auto [first, second] = links[l];
    CHECK(claim(adjacency.link_entries[l].in_first, first, second));
    if (second < graph.nodes) CHECK(claim(adjacency.link_entries[l].in_second, second, first));
  }
}

TEST_CASE("A box in its natural order needs almost no gathers") {
  const BoxGraph box({36, 20, 10}, Communicator());
  const Stencil neighbours = adjacency_of(*box.graph).neighbours;
  Index consecutive = 0;
  const Tile tile = neighbours.tile({}, nullptr);
  const Index slots = neighbours.entries() / slice_size;
  for (Index slot = 0; slot < slots; ++slot) consecutive += tile.slots[slot].list == 0 ? 1 : 0;
  CHECK(consecutive > 0.98 * slots);
}

TEST_CASE("Aggregates are cubes on a uniform box, and lines across thin cells") {
  const BoxGraph box({8, 8, 8}, Communicator());
  CHECK(are_blocks(box, coarsen(*box.graph, strengths(box, {1, 1, 1}), 3), {2, 2, 2}));
  CHECK(are_blocks(box, coarsen(*box.graph, strengths(box, {1, 100, 1}), 3), {1, 4, 1}));
  CHECK(are_blocks(box, coarsen(*box.graph, strengths(box, {1, 1, 2}), 2), {2, 1, 2}));
}

TEST_CASE("A coarse graph's links and halo agree with the fine ones", "[ranks]") {
  const Communicator ranks = Communicator::world();
  const BoxGraph box({6, 5, GENERATE(2, 11)}, ranks);
  const Graph& fine = *box.graph;
  Random random;
  std::vector<float> strength(fine.links.size());
  for (float& s : strength) s = static_cast<float>(random.between(0.1, 1));

  const Coarsening coarsening = coarsen(fine, strength, 3);

  const Graph& coarse = *coarsening.coarse;
  CHECK(coarse.nodes * 5 <= fine.nodes);
  for (Index l = 0; l < count_of(fine.links); ++l) {
    const auto ends =
        std::minmax(coarsening.node[fine.links[l].first], coarsening.node[fine.links[l].second]);
    CHECK((coarsening.link[l] < 0) == (ends.first == ends.second));
    if (coarsening.link[l] < 0) continue;
    CHECK(coarse.links[coarsening.link[l]].first == ends.first);
    CHECK(coarse.links[coarsening.link[l]].second == ends.second);
  }

  // A label given to each aggregate reaches the halo alike by way of either graph.
  std::vector<Index> label(coarse.extent());
  for (Index node = 0; node < coarse.nodes; ++node) label[node] = 1000 * ranks.rank() + node;
  std::vector<Index> fine_label(fine.extent());
  for (Index node = 0; node < fine.nodes; ++node) fine_label[node] = label[coarsening.node[node]];
  coarse.halo.update(label.data());
  fine.halo.update(fine_label.data());
  for (Index node = fine.halo.first(); node < fine.halo.end(); ++node) {
    CHECK(fine_label[node] == label[coarsening.node[node]]);
  }
}

TEST_CASE("A graph on fewer ranks has the same links and periodic images", "[ranks]") {
  const Communicator ranks = Communicator::world();
  const int width = GENERATE(2, 4);
  const int empty_rank = GENERATE(-1, 0, 1);
  Random random;
  const auto below = [&](int count) { return static_cast<int>(random.between(0, count)); };
  std::vector<int> owner(60);
  for (int& rank : owner) {
    rank = below(ranks.size());
    if (rank == empty_rank) rank = ranks.size() - 1;
  }
  std::set<Side> sides{{7, 7, 1}, {7, 7, -1}};
  while (sides.size() < 400) {
    const Index a = below(60), b = below(60);
    const int image = std::max(below(6) - 3, 0);
    if (a != b) sides.insert({{a, b, image}, {b, a, -image}});
  }
  std::vector<Index> id;
  const Graph graph = part_of(sides, owner, id);

  const Merger merger = merge_ranks(graph, width);

  const Graph& merged = *merger.graph;
  const bool holds = ranks.rank() % width == 0;
  CHECK(merged.ranks().size() == (holds ? (ranks.size() + width - 1) / width : 1));
  const std::vector<Index> merged_id = merger.nodes.collected(id);
  const auto merged_sides = sides_of(merged, merged_id);
  CHECK(merger.by_link(sides_of(graph, id)) == merged_sides);
  std::multiset<Side> found, expected;
  for (Index l = 0; l < count_of(merged_sides); ++l) {
    const auto [a, b, image] = merged_sides[l];
    found.insert({a, b, image});
    if (merged.links[l].second < merged.nodes) found.insert({b, a, 0});
  }
  for (const Side& side : sides) {
    if (owner[std::get<0>(side)] / width * width == ranks.rank()) expected.insert(side);
  }
  CHECK(found == expected);

  std::vector<Index> returned = merged_id;
  returned.resize(merged.extent());
  merger.nodes.hand_back(returned);
  returned.resize(graph.nodes);
  CHECK(returned == id);
}

TEST_CASE("A failure on one rank is thrown on all", "[ranks]") {
  const Communicator ranks = Communicator::world();
  const auto on_last_rank = [&](auto error) {
    collectively(ranks, [&] {
      if (ranks.rank() == ranks.size() - 1) throw decltype(error)(error);
    });
  };
  CHECK_THROWS_MATCHES(on_last_rank(InputError("mend it")), InputError, Catch::Message("mend it"));
  CHECK_THROWS_MATCHES(on_last_rank(std::logic_error("bug")), Failure, Catch::Message("bug"));
  CHECK_NOTHROW(collectively(ranks, [] {}));
}

}  // namespace taiflow
