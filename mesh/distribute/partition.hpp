#pragma once

#include <vector>

#include "mesh/distribute/migration.hpp"
#include "mesh/distribute/ordering.hpp"

namespace taiflow {

/// Equal shares of a mesh, with few faces between them. The pieces must hold consecutive cells. If
/// those lie scattered, they first migrate to form compact pieces. Collective.
Partition partition_cells(MeshPiece& piece, const Communicator& ranks);

/// The rank of each cell, if the cells form one box that planes can cut into equal, stout parts.
std::optional<std::vector<int>> cut_by_planes(const CellOrder& order, int ranks);

/// Moves single cells so as to shorten the borders, and leaves no strays. `rank_of` has room for
/// the halo, and `border` includes all cells that touch another rank. Collective.
void smooth_borders(const MeshPiece& piece, std::vector<Index> border, const Communicator& ranks,
                    std::vector<int>& rank_of);

/// Gives each small group of cells that is cut off from the rest of its rank to a rank that it
/// touches. The arguments are the same. Collective.
void adopt_strays(const MeshPiece& piece, const std::vector<Index>& border,
                  const Communicator& ranks, std::vector<int>& rank_of);

/// Roughly equal shares that are each a box in space. Collective.
Partition partition_by_position(const MeshPiece& piece, const Communicator& ranks);

}  // namespace taiflow
