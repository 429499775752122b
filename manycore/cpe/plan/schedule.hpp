#pragma once

#include <vector>

#include "manycore/cpe/plan/step.hpp"

namespace taiflow::cpe {

/// Values that a holder has and a reader copies, in the order of the holder's numbers.
struct Batch {
  int holder = 0;
  int reader = 0;
  int block = 0;
  int first_copy = 0;
  std::vector<unsigned short> places;
  int after = -1;  ///< The stage of a sweep that it follows.
};

/// Writes into a round how its batches travel, and when the kernel runs between them. Each step's
/// mailbox, if the machine has RMA, follows its copies.
void schedule(std::vector<Batch> batches, Round& round);

}  // namespace taiflow::cpe
