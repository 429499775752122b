#pragma once

#include <string>

#include "solver/results/summary.hpp"

namespace taiflow {

/// The verdict and the results of a run that has ended, and then its cost.
std::string format_closing_text(const RunSummary& run);

}  // namespace taiflow
