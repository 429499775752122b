#pragma once

#include <vector>

#include "manycore/cpe/plan/claims.hpp"

namespace taiflow::cpe {

/// Makes a sweep's round a wavefront. A piece of a tile runs at the stage after the earlier pieces
/// that it is linked with. In a loose sweep that wraps round: a piece may instead take the first
/// stage that none of those has. Returns the batches that give each piece the latest values.
std::vector<Batch> make_wavefront(const Footprint& footprint, Direction direction,
                                  Numbering& numbering, const std::vector<Batch>& batches,
                                  Round& round);

}  // namespace taiflow::cpe
