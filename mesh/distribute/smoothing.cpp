#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <utility>

#include "mesh/distribute/partition.hpp"

namespace taiflow {
namespace {

constexpr double most_imbalance = 1.015;
constexpr double first_chance = 0.45;
constexpr int cold_passes = 4;

/// Simulated annealing of the faces cut. A cell moves to a rank that it touches and that has room:
/// always if that cuts no more faces, and otherwise with a chance that falls from pass to pass.
class Smoother {
 public:
  Smoother(const MeshPiece& piece, std::vector<Index> border, const Communicator& ranks,
           std::vector<int>& rank_of)
      : piece_(piece),
        ranks_(ranks),
        rank_of_(rank_of),
        border_(std::move(border)),
        is_listed_(rank_of.size(), 1),
        held_(ranks.size()),
        most_cells_(most_imbalance * ranks.sum(1.0 * piece.cells()) / ranks.size()) {
    std::fill_n(is_listed_.begin(), piece.cells(), 0);
    for (Index cell = 0; cell < piece.cells(); ++cell) ++held_[rank_of[cell]];
    for (const Index cell : border_) is_listed_[cell] = 1;
  }

  const std::vector<Index>& border() const { return border_; }

  /// `chance` is that of a move for each further face that it cuts.
  void pass(double chance) {
    piece_.halo.update(rank_of_.data());
    share_out_room();
    moves_up_ = !moves_up_;
    for (const Index cell : std::exchange(border_, {})) {
      const int own = rank_of_[cell];
      int other = own;
      bool touches_halo = false;
      piece_.adjacency.for_each_neighbour(cell, [&](Index n) {
        other = rank_of_[n] != own ? rank_of_[n] : other;
        touches_halo |= n >= piece_.cells();
      });
      is_listed_[cell] = 0;
      if (other != own || touches_halo) list(cell);
      // Moves beside the halo go one way at a time, or two pieces would swap cells in vain.
      if (touches_halo && (other > own) != moves_up_) continue;
      if (other != own && room_[other] > 0 && held_[own] > 1 && dares(loss(cell, other), chance)) {
        move(cell, other);
      }
    }
  }

 private:
  /// The pieces that have or touch cells of a rank share its room equally.
  void share_out_room() {
    const int count = ranks_.size();
    std::vector<double> uses(count);
    for (int rank = 0; rank < count; ++rank) uses[rank] = held_[rank] > 0 ? 1 : 0;
    for (Index cell = piece_.halo.first(); cell < piece_.halo.end(); ++cell)
      uses[rank_of_[cell]] = 1;
    std::vector<double> sums(held_.begin(), held_.end());
    sums.insert(sums.end(), uses.begin(), uses.end());
    ranks_.sum(sums.data(), count_of(sums));
    room_.assign(count, 0);
    for (int rank = 0; rank < count; ++rank) {
      if (uses[rank] == 0) continue;
      room_[rank] = static_cast<Index>(std::floor((most_cells_ - sums[rank]) / sums[count + rank]));
    }
  }

  int loss(Index cell, int to) const {
    int faces = 0;
    piece_.adjacency.for_each_neighbour(cell, [&](Index n) {
      faces +=
          static_cast<int>(rank_of_[n] == rank_of_[cell]) - static_cast<int>(rank_of_[n] == to);
    });
    return faces;
  }

  bool dares(int faces, double chance) {
    double bound = std::minstd_rand::modulus;
    for (int k = 0; k < faces; ++k) bound *= chance;
    return static_cast<double>(random_()) < bound;
  }

  void list(Index cell) {
    if (std::exchange(is_listed_[cell], 1) == 0) border_.push_back(cell);
  }

  void move(Index cell, int to) {
    const int from = std::exchange(rank_of_[cell], to);
    --held_[from];
    ++room_[from];
    ++held_[to];
    --room_[to];
    piece_.adjacency.for_each_neighbour(cell, [&](Index neighbour) { list(neighbour); });
  }

  const MeshPiece& piece_;
  const Communicator& ranks_;
  std::vector<int>& rank_of_;
  std::vector<Index> border_;
  std::vector<std::uint8_t> is_listed_;  ///< Set for the halo, which is not this piece's to move.
  std::vector<Index> held_;              ///< This piece's cells for each rank.
  std::vector<Index> room_;              ///< How many more it may give each.
  double most_cells_;
  bool moves_up_ = false;
  std::minstd_rand random_;
};

}  // namespace

void smooth_borders(const MeshPiece& piece, std::vector<Index> border, const Communicator& ranks,
                    std::vector<int>& rank_of) {
  Smoother smoother(piece, std::move(border), ranks, rank_of);
  // Between two ranks they would gain 2% of the cut, and cost a tenth of the loading.
  const int warm_passes = ranks.size() > 2 ? 16 : 0;
  for (int left = warm_passes; left > 0; --left) smoother.pass(first_chance * left / warm_passes);
  for (int pass = 0; pass < cold_passes; ++pass) smoother.pass(0);
  adopt_strays(piece, smoother.border(), ranks, rank_of);
}

}  // namespace taiflow
