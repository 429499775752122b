#pragma once

#include <memory>

#include "solver/case/posing.hpp"
#include "solver/flow/problem_in_time.hpp"

namespace taiflow {

/// Analyses every formula in t of a time-dependent case. Collective.
std::shared_ptr<const InputTimeline> make_formula_timeline(Posing& posing);

}  // namespace taiflow
