#pragma once

#include <vector>

#include "manycore/graph/graph.hpp"
#include "manycore/loops/stencil.hpp"

namespace taiflow {

/// A graph by rows: each own node's neighbours, laid out so that as many slots as can be are
/// consecutive.
struct Adjacency {
  /// Where a link stands in the row of its first node, and of its second (-1 if that is not own).
  struct Entries {
    Index in_first = -1;
    Index in_second = -1;
  };

  Stencil neighbours;
  std::vector<Entries> link_entries;
};

/// The graph must outlive the result.
Adjacency adjacency_of(const Graph& graph);

}  // namespace taiflow
