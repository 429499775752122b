#pragma once

#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/faces/matching.hpp"

namespace taiflow {

/// Whether `resolve_hanging_nodes` would find any in the whole mesh. A rank judges the `loose`
/// faces of its piece's `exterior`, and gets only the faces that touch them or lie on them.
/// Collective.
bool has_hanging_nodes(const ElementMesh& slice, const ElementMesh& piece, const Exterior& exterior,
                       const std::vector<Index>& loose, const Communicator& ranks);

}  // namespace taiflow
