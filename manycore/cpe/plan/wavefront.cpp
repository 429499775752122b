#include "manycore/cpe/plan/wavefront.hpp"

#include <algorithm>
#include <set>

namespace taiflow::cpe {
namespace {

constexpr int most_loose_stages = 3;

/// A CPE idles at the stages of other pieces, so a tile of several has it at work for longer.
constexpr Index most_pieces = 4;
constexpr Index shortest_piece = 2 * slice_size;

struct Node {
  int cpe;
  Range items;
  int stage = 0;
  std::set<int> readers{};
  std::set<int> earlier{};  // Those that it reads or is read by.
};

std::vector<Node> cut_pieces(const Footprint& footprint, const Round& round) {
  // With RMA, two CPEs exchange only one batch in a step.
  const Index most = footprint.order == Order::loose && !machine_in_use().has_rma ? most_pieces : 1;
  std::vector<Node> nodes;
  for (int c = 0; c < count_of(round); ++c) {
    const Range tile = round[c].items;
    const Index length = std::max(padded(divide_up(tile.end - tile.begin, most)), shortest_piece);
    for (Index first = tile.begin; first < tile.end; first += length) {
      Node node{c, {first, std::min(first + length, tile.end)}};
      for (Index before = 1; before <= (first - tile.begin) / length; ++before)
        node.earlier.insert(count_of(nodes) - before);
      nodes.push_back(node);
    }
  }
  return nodes;
}

void link(const Footprint& footprint, Numbering& numbering, std::vector<Node>& nodes) {
  for (int n = 0; n < count_of(nodes); ++n) {
    for (const Claim& claim : numbering.claims_of(nodes[n].items)) {
      const Index target = claim.group * footprint.group;
      const auto owner = std::partition_point(
          nodes.begin(), nodes.end(), [&](const Node& node) { return node.items.end <= target; });
      const auto other = static_cast<int>(owner - nodes.begin());
      if (owner == nodes.end() || target < owner->items.begin || other == n) continue;
      owner->readers.insert(n);
      nodes[std::max(n, other)].earlier.insert(std::min(n, other));
    }
  }
}

void assign_stages(Order order, Direction direction, std::vector<Node>& nodes) {
  int last = 0;
  for (Node& node : nodes) {
    std::set<int> taken{-1};
    for (const int other : node.earlier) taken.insert(nodes[other].stage);
    node.stage = *taken.rbegin() + 1;
    if (order == Order::loose && node.stage >= most_loose_stages) {
      for (node.stage = 0; taken.count(node.stage) > 0;) ++node.stage;
    }
    last = std::max(last, node.stage);
  }
  if (direction == Direction::forwards) return;
  for (Node& node : nodes) node.stage = last - node.stage;
}

}  // namespace

std::vector<Batch> make_wavefront(const Footprint& footprint, Direction direction,
                                  Numbering& numbering, const std::vector<Batch>& batches,
                                  Round& round) {
  std::vector<Node> nodes = cut_pieces(footprint, round);
  link(footprint, numbering, nodes);
  assign_stages(footprint.order, direction, nodes);
  std::vector<std::vector<const Node*>> nodes_of(round.size());
  for (const Node& node : nodes) {
    nodes_of[node.cpe].push_back(&node);
    round[node.cpe].stages.emplace(node.stage, node.items);
  }

  std::vector<Batch> timed;
  for (const Batch& batch : batches) {
    const Step& holder = round[batch.holder];
    const std::size_t whole = timed.size();
    timed.push_back(batch);
    for (const Node* written : nodes_of[batch.holder]) {
      const auto awaits = [&](int n) {
        return nodes[n].cpe == batch.reader && nodes[n].stage > written->stage;
      };
      if (std::none_of(written->readers.begin(), written->readers.end(), awaits)) continue;
      if (nodes_of[batch.holder].size() == 1 && nodes_of[batch.reader].size() == 1) {
        timed[whole].after = written->stage;  // No piece needs the old values.
        continue;
      }
      const auto place_of = [&](Index item) {
        return std::lower_bound(batch.places.begin(), batch.places.end(),
                                holder.head.origin + item - holder.items.begin);
      };
      const auto first = place_of(written->items.begin);
      timed.push_back({batch.holder,
                       batch.reader,
                       0,
                       batch.first_copy + static_cast<int>(first - batch.places.begin()),
                       {first, place_of(written->items.end)},
                       written->stage});
    }
  }
  return timed;
}

}  // namespace taiflow::cpe
