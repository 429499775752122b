#pragma once

#include "manycore/loops/loop.hpp"

namespace taiflow {

/// Runs a loop on the CPEs, and adds what they did to its kernel's profile. The MPE keeps the
/// kernels that cpe::options names, and loops in which one slice is too large for the LDM.
Totals run_on_cpes(const Loop& loop);

}  // namespace taiflow
