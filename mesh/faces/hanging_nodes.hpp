#pragma once

#include <vector>

#include "mesh/elements/element_mesh.hpp"
#include "mesh/faces/matching.hpp"

namespace taiflow {

/// Where a cell meets several smaller ones, its face and theirs seem to be exterior. Finds such
/// faces among the `loose` ones, gives the large cell the small faces, and puts the hanging nodes
/// into every edge that they lie on, so that all cells stay closed. Returns whether there were any.
bool resolve_hanging_nodes(ElementMesh& mesh, const Exterior& exterior,
                           const std::vector<Index>& loose);

struct CoverSearch {
  bool has_hanging_nodes = false;
  std::vector<Index> corners;  ///< Of the smaller faces that were found, from which more may be.
};

/// Only looks for them, on the first `judged` of some `loose` faces. It needs no cells.
CoverSearch search_covers(const ElementMesh& mesh, const Exterior& loose, Index judged);

}  // namespace taiflow
