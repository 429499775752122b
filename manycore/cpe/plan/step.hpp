#pragma once

#include <map>
#include <vector>

#include "manycore/cpe/plan/plan.hpp"

namespace taiflow::cpe {

/// So many targets fill whole registers in any array. Copies are zeroed by registers, so what
/// follows them starts on a multiple of this.
constexpr int whole_register = MESSAGE_BYTES / sizeof(float);

/// One CPE's StepPlan, before it is written out.
struct Step {
  long plan_bytes() const;
  long buffer_bytes(const Footprint& footprint) const {
    return plan_bytes() + footprint.stream_bytes(items);
  }

  Range items;
  std::map<int, Range> stages;  ///< The pieces of `items`, by the stage at which each runs.
  int targets = 0;              ///< One more than the greatest that it numbers.
  StepPlan head{};              ///< All but `next` and the tables.
  std::vector<Move> gets;
  std::vector<Move> puts;
  std::vector<Piece> pieces;
  std::vector<Phase> phases;
  std::vector<HeldParcel> held_parcels;
  std::vector<CopiedParcel> copied_parcels;
  std::vector<unsigned short> places;
  std::vector<short> first_slot;
  std::vector<short> slots;  ///< Base and list in turn.
  std::vector<short> lists;
};

/// The steps that the CPEs at work take together.
using Round = std::vector<Step>;

/// Appends to `moves`, or lengthens the last of them.
void add_move(std::vector<Move>& moves, Index first, int local, Index count, bool is_new);

/// What the cost model expects of their transfers and messages.
double expected_seconds(const Footprint& footprint, const std::vector<Round>& rounds);

/// False if the rounds do not fit in LDM. The first has no tiles, and only gets for the second.
Plan write_plan(const Footprint& footprint, const std::vector<Round>& rounds);

}  // namespace taiflow::cpe
