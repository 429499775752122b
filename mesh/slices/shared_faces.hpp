#pragma once

#include "mesh/elements/loans.hpp"
#include "mesh/faces/piece.hpp"

namespace taiflow {

/// `match_faces` for pieces that hold consecutive cells: fills in the adjacency and the halo. Sides
/// whose least corner several ranks use meet at the holder of that point. Collective.
void match_faces_of_pieces(MeshPiece& piece, const Loans& loans, const Communicator& ranks);

}  // namespace taiflow
