#pragma once

#include <vector>

#include "manycore/index.hpp"
#include "manycore/ranks/halo.hpp"

namespace taiflow {

/// Joins two nodes. `first` is this rank's own and is less than `second`.
struct Link {
  Index first = 0;
  Index second = 0;
};

/// One rank's part of an undirected graph: the cells and faces of a mesh, or the rows and
/// couplings of a matrix. Own nodes are 0 .. nodes-1, and the halo starts at padded(nodes), so that
/// loops can write whole slices. A link between two ranks is held by both, each from its own side.
struct Graph {
  Index nodes = 0;
  Halo halo;
  std::vector<Link> links;  ///< In order of `first`.

  const Communicator& ranks() const { return halo.ranks(); }
  /// The length of an array with a value for each own and halo node.
  Index extent() const { return padded(halo.end()); }
};

}  // namespace taiflow
