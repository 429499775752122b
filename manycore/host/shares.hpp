// How threads divide a loop, so that none writes what another reads or writes at the same time.
#pragma once

#include <vector>

#include "manycore/loops/stencil.hpp"

namespace taiflow {

/// For each thread that has work, its items. All the threads end a round before the next begins.
using Round = std::vector<std::vector<Range>>;

/// Where the items of a loop get in each other's way.
enum class Contact {
  none,
  targets,  ///< They add into their targets.
  sweep,    ///< They gather what other items write.
};

/// How many of `threads` are worth starting for so many items.
int threads_for(Index items, int threads);

/// The share of one thread among `threads`, in whole slices.
Range share_of(Index items, int thread, int threads);

/// Each round deals the slices that are left into shares. A slice waits for the next round if it
/// has contact with a slice of an earlier share. The plan is kept with the stencil.
const std::vector<Round>& rounds_of(const Stencil& stencil, StencilPart part, Contact contact,
                                    int threads);

}  // namespace taiflow
