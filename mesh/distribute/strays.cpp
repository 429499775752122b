// An aggregate cannot span two ranks. So a few cells that are cut off from the rest of their rank
// would be a tiny cell within a large one on every coarse level, and multigrid would diverge.
#include <algorithm>
#include <cstdint>

#include "mesh/distribute/partition.hpp"

namespace taiflow {
namespace {

enum class Footing : std::uint8_t { unvisited, visiting, firm, stray };

/// Marks as stray the groups of fewer than `least` cells of one rank that the `border` touches, as
/// far as this piece shows, and returns their cells.
std::vector<Index> find_strays(const MeshPiece& piece, const std::vector<Index>& border,
                               const std::vector<int>& rank_of, Index least,
                               std::vector<Footing>& footing) {
  std::vector<Index> strays;
  std::vector<Index> group;
  for (const Index seed : border) {
    if (footing[seed] != Footing::unvisited) continue;
    footing[seed] = Footing::visiting;
    group = {seed};
    bool is_firm = false;
    for (Index k = 0; k < count_of(group) && !is_firm; ++k) {
      piece.adjacency.for_each_neighbour(group[k], [&](Index cell) {
        if (cell >= piece.cells() || rank_of[cell] != rank_of[seed]) return;
        is_firm = is_firm || footing[cell] == Footing::firm;
        if (footing[cell] != Footing::unvisited) return;
        footing[cell] = Footing::visiting;
        group.push_back(cell);
      });
      is_firm = is_firm || count_of(group) >= least;
    }
    for (const Index cell : group) footing[cell] = is_firm ? Footing::firm : Footing::stray;
    if (!is_firm) strays.insert(strays.end(), group.begin(), group.end());
  }
  return strays;
}

}  // namespace

void adopt_strays(const MeshPiece& piece, const std::vector<Index>& border,
                  const Communicator& ranks, std::vector<int>& rank_of) {
  const GlobalId each = ranks.sum(GlobalId{piece.cells()}) / ranks.size();
  const auto least = static_cast<Index>(std::min<GlobalId>(32, each / 8));
  std::vector<Footing> footing(rank_of.size(), Footing::unvisited);
  const std::vector<Index> strays = find_strays(piece, border, rank_of, least, footing);
  // First those that reach their own rank through other pieces are let off. The rest then move.
  for (const bool may_move : {false, true}) {
    for (bool has_changed = !strays.empty(); ranks.any(has_changed);) {
      piece.halo.update(footing.data());
      piece.halo.update(rank_of.data());
      has_changed = false;
      for (const Index cell : strays) {
        piece.adjacency.for_each_neighbour(cell, [&](Index neighbour) {
          if (footing[cell] != Footing::stray || footing[neighbour] == Footing::stray) return;
          if (!may_move && rank_of[neighbour] != rank_of[cell]) return;
          rank_of[cell] = rank_of[neighbour];
          footing[cell] = Footing::firm;
          has_changed = true;
        });
      }
    }
  }
}

}  // namespace taiflow
