#pragma once

#include <string>
#include <vector>

#include "solver/results/summary.hpp"

namespace taiflow {

/// What the user should know of the physics before it is solved.
std::vector<std::string> notes_before_solving(const RunSummary& run, bool is_closed);
/// For a run that does not take its temperature from another.
std::vector<std::string> notes_on_initial_temperature(const Case& setup);
/// What the user should know of an answer.
std::vector<std::string> notes_after_solving(const RunSummary& run, bool reynolds_was_guess);

/// What happened, and what to try.
std::string divergence_advice(const RunSummary& run, const DivergenceSite& site);
std::string stopping_advice(const RunSummary& run, const std::string& checkpoint);
std::string iteration_limit_advice(const RunSummary& run);

}  // namespace taiflow
