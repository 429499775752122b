#pragma once

#include <array>

namespace taiflow {

struct StoppingRule {
  double reduction = 1e-8;  ///< Of the residual's 2-norm.
  int max_iterations = 1000;
};

/// `stagnated` means that the true residual has stopped falling, whatever the recurrence says.
enum class Outcome { converged, iteration_limit, breakdown, not_finite, stagnated };

inline const char* name_of(Outcome outcome) {
  constexpr std::array<const char*, 5> names{"converged", "iteration limit", "breakdown",
                                             "not finite", "stagnated"};
  return names.at(static_cast<int>(outcome));
}

struct [[nodiscard]] SolveReport {
  Outcome outcome = Outcome::converged;
  int iterations = 0;
  /// Of the residual: by its recurrence from a Krylov method, and recomputed from a LinearSolver.
  double reduction = 0;
};

}  // namespace taiflow
