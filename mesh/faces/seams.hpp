#pragma once

#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/elements/element_mesh.hpp"
#include "mesh/faces/matching.hpp"

namespace taiflow {

/// Joins the blocks of a mesh in slices: of the corners that coincide on and behind the `loose`
/// faces of each rank's piece, all but the lowest are removed. Two faces back to back that both
/// have a boundary condition stay apart, as a thin wall. Refuses blocks that fill the same space.
/// Returns whether it joined any. A whole mesh on one rank is both slice and piece. Collective.
bool weld_seams(ElementMesh& slice, const ElementMesh& piece, const Exterior& exterior,
                const std::vector<Index>& loose, const Communicator& ranks);

}  // namespace taiflow
