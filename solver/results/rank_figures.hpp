#pragma once

#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "manycore/ranks/ledger.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {

/// Of one figure over the ranks.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;
};

/// A level of multigrid, over the ranks that hold some of it.
struct LevelFigures {
  int ranks = 0;
  Spread cells;
  Spread neighbours;
  Spread halo_cells;
  Spread packed_pieces;
  std::array<Tally, 2> work;  ///< By Work. Each figure is the greatest on any rank.
};

/// How a run was shared among its ranks.
struct RankFigures {
  // The time since the ledger was cleared. What no Booking claims is input and output.
  Spread compute_seconds;
  Spread halo_seconds;
  Spread reduction_seconds;
  Spread io_seconds;
  Spread memory_bytes;
  std::vector<LevelFigures> levels;
};

/// From each rank's ledger and peak of memory. Collective.
RankFigures rank_figures(const Communicator& ranks, double own_memory_bytes);

void to_json(Json& json, const RankFigures& figures);
void from_json(const Json& json, RankFigures& figures);

}  // namespace taiflow
