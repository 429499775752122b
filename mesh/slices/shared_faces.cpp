#include "mesh/slices/shared_faces.hpp"

#include <cstdint>
#include <optional>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/faces/halo_sides.hpp"

namespace taiflow {
namespace {

struct PostedSide {
  std::uint64_t mark;
  Index point;  ///< Its least corner, by its place in the whole mesh.
  Index cell;
};

constexpr RankCell nobody = {-1, 0};

/// The borrowed points that other ranks use too, by their places among the borrowed. Collective.
std::vector<Index> shared_points(const Loans& loans) {
  std::vector<std::uint8_t> borrowers(loans.held());
  loans.for_each_lent(
      [&](int /*borrower*/, Index point) { borrowers[point] = borrowers[point] == 0 ? 1 : 2; });
  borrowers = loans.borrow(borrowers);
  std::vector<Index> shared;
  for (Index point = 0; point < count_of(borrowers); ++point) {
    if (borrowers[point] > 1) shared.push_back(point);
  }
  return shared;
}

/// The rank that holds the cell which a clash is blamed on describes it. Collective.
void refuse_any(const std::optional<Clash>& own, const MeshPiece& piece,
                const Communicator& ranks) {
  const auto first = static_cast<int>(ranks.min(own ? ranks.rank() : ranks.size()));
  if (first == ranks.size()) return;
  std::vector<Clash> clash = {own.value_or(Clash{})};
  ranks.broadcast(clash, first);
  const GlobalId cell = clash[0].later - ranks.sum_before(piece.cells());
  collectively(ranks, [&] {
    if (cell < 0 || cell >= piece.cells()) return;
    clash[0].refuse(piece.elements.describe_cell(static_cast<Index>(cell)));
  });
}

/// For each side that has come to this holder, the cell beyond it, or `nobody`.
std::vector<RankCell> find_twins(RankMailbag<PostedSide>& mail, const MeshPiece& piece,
                                 const Loans& loans, const Communicator& ranks) {
  std::vector<RankCell> cells;
  Buckets buckets;
  {
    const std::vector<PostedSide> sides = mail.exchange();
    reserve_large(cells, sides.size());
    buckets.ends = large_vector<Index>(loans.held());
    for (const PostedSide& side : sides) ++buckets.ends[side.point - loans.first_held()];
    buckets.make_room();
    for (int rank = 0, k = 0; rank < ranks.size(); ++rank) {
      for (const Index end = k + mail.received()[rank]; k < end; ++k) {
        buckets.add(sides[k].point - loans.first_held(), {sides[k].mark, k, k});
        cells.push_back({rank, sides[k].cell});
      }
    }
  }
  std::vector<Index> partners;  // Here each side stands for its cell.
  std::optional<Clash> clash = pair_sides(buckets, {}, partners);
  buckets = {};

  std::vector<RankCell> twins = large_vector(cells.size(), nobody);
  for (Index k = 0; k < count_of(twins); ++k) {
    if (partners[k] == CellAdjacency::outside) continue;
    twins[k] = cells[partners[k]];
    if (!clash && twins[k].rank == cells[k].rank && twins[k].cell == cells[k].cell) clash = {k, k};
  }
  const SlabHolders holders(ranks, piece.cells());
  if (clash) {
    for (GlobalId* side : {&clash->earlier, &clash->later, &clash->third}) {
      if (*side >= 0) *side = holders.first_of(cells[*side].rank) + cells[*side].cell;
    }
  }
  refuse_any(clash, piece, ranks);
  return twins;
}

}  // namespace

void match_faces_of_pieces(MeshPiece& piece, const Loans& loans, const Communicator& ranks) {
  const ElementMesh& mesh = piece.elements;
  const std::vector<Index> shared = shared_points(loans);
  RankMailbag<PostedSide> mail(ranks);
  std::vector<Index> entries;  // Of the sides posted. Their holders rise with their points.
  collectively(ranks, [&] {
    const Buckets buckets = bucket_sides(mesh, piece.adjacency.starts);
    match_own_faces(mesh, buckets, shared, piece.adjacency);
    for (const Index point : shared) {
      const Index id = mesh.point_ids[point];
      std::vector<PostedSide>& posted = mail.to(loans.holder_of(id));
      for (Index k = point == 0 ? 0 : buckets.ends[point - 1]; k < buckets.ends[point]; ++k) {
        posted.push_back({buckets.sides[k].mark, id, buckets.sides[k].cell});
        entries.push_back(buckets.sides[k].entry);
      }
    }
  });

  std::vector<RankCell> twins = find_twins(mail, piece, loans, ranks);
  twins = mail.reply(twins);
  for (Index k = 0; k < count_of(twins); ++k) {
    if (twins[k].rank == nobody.rank) continue;
    const bool is_own = twins[k].rank == ranks.rank();
    piece.adjacency.beyond[entries[k]] = is_own ? twins[k].cell : foreign_mark(k);
  }
  attach_halo(piece, twins, ranks);
}

}  // namespace taiflow
