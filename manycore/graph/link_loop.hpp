#pragma once

#include <vector>

#include "manycore/graph/adjacency.hpp"

namespace taiflow {

/// A graph's links as the items of a loop. Where the rows of a slice all have a link in one
/// direction, those links make a slice, and both its ends are consecutive.
struct LinkLoop {
  Stencil ends;              ///< The first node, and the second. Some items are only padding.
  std::vector<Index> place;  ///< Of each link among the items.
};

/// The graph must outlive the result.
LinkLoop link_loop_of(const Graph& graph, const Adjacency& adjacency);

}  // namespace taiflow
