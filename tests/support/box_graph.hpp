#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "manycore/graph/graph.hpp"

namespace taiflow {

/// The seven-point graph of a box of nodes, numbered along x first and cut into slabs of z.
struct BoxGraph {
  std::array<Index, 3> size;
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  std::vector<Index> id;  ///< Of each own and halo node in the whole box; -1 for padding.

  BoxGraph(std::array<Index, 3> nodes, const Communicator& ranks) : size(nodes) {
    const Index plane = size[0] * size[1];
    const int used_ranks = std::min(ranks.size(), size[2]);
    const auto first_of = [&](int rank) {
      return plane * (size[2] * std::min(rank, used_ranks) / used_ranks);
    };
    const Index first = first_of(ranks.rank());
    const Index own = graph->nodes = first_of(ranks.rank() + 1) - first;
    for (Index node = 0; node < own; ++node) id.push_back(first + node);
    id.resize(padded(own), -1);

    std::vector<Halo::Neighbour> neighbours;
    for (const int side : {-1, 1}) {
      const int rank = ranks.rank() + side;
      if (own == 0 || rank < 0 || rank >= used_ranks) continue;
      neighbours.push_back({rank, {}, plane});
      for (Index i = 0; i < plane; ++i) {
        const Index node = side < 0 ? i : own - plane + i;
        neighbours.back().sent.push_back(node);
        graph->links.push_back({node, count_of(id)});
        id.push_back(first + node + side * plane);
      }
    }
    graph->halo = Halo(ranks, padded(own), neighbours);
    id.resize(graph->extent(), -1);

    for (Index node = 0; node < own; ++node) {
      if (node % size[0] + 1 < size[0]) graph->links.push_back({node, node + 1});
      if (node % plane + size[0] < plane) graph->links.push_back({node, node + size[0]});
      if (node + plane < own) graph->links.push_back({node, node + plane});
    }
    std::sort(graph->links.begin(), graph->links.end(), [](const Link& a, const Link& b) {
      return a.first != b.first ? a.first < b.first : a.second < b.second;
    });
  }

  std::array<Index, 3> position(Index node) const {
    return {id[node] % size[0], id[node] / size[0] % size[1], id[node] / (size[0] * size[1])};
  }

  int axis_of(const Link& link) const {
    const auto a = position(link.first), b = position(link.second);
    return a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
  }
};

}  // namespace taiflow
