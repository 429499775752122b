// The linear stability of a converged steady flow.
#pragma once

#include <optional>

#include "solver/acceleration/arnoldi.hpp"

namespace taiflow {

/// A perturbation that grows on the finest level.
struct UnstableMode {
  RitzValue eigenvalue;
  Perturbation shape;  ///< Its norm is 1.
};

struct StabilityResult {
  bool is_conclusive = true;  ///< False if the implicit steps were not finite.
  std::optional<UnstableMode> unstable_mode;
};

/// Searches a coarse level for a mode that grows or is nearly neutral, and follows such a mode up
/// through the finer levels. Only the finest level can declare it unstable. The state is left as it
/// was, but needs evaluating. Scalars that do not act on the flow should be frozen. Collective.
StabilityResult analyse_stability(Level& finest, const FlowSettings& settings);

}  // namespace taiflow
