#pragma once

#include "manycore/loops/loop.hpp"

namespace taiflow {

/// Runs a loop in place. Its halo exchange overlaps the items that do not depend on it.
Totals run_on_host(const Loop& loop);

/// One call of its kernel, with no exchange.
void run_tile(const Loop& loop, Range range, Totals& totals);

}  // namespace taiflow
