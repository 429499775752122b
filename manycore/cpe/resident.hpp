#pragma once

#include "manycore/cpe/plan/plan.hpp"

namespace taiflow::cpe {

/// While a FixedEntries lives, lets a job of one round leave the arrays that it reads by entry at
/// the top of the CPEs' space, and lets a later job with the same tiles find them there. Every job
/// passes through here, since it may overwrite them. `plan` is null for a loop over a count.
void keep_entries_resident(Job& job, const Footprint& footprint, const Plan* plan);

/// For a loop that runs elsewhere, and so may change anything.
void forget_resident_entries();

}  // namespace taiflow::cpe
