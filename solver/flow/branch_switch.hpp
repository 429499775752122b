#pragma once

#include "solver/acceleration/stability.hpp"
#include "solver/flow/flow_solver.hpp"

namespace taiflow {

/// Displaces an unstable steady flow along its stationary `mode`, and takes long implicit time
/// steps until the growth saturates. Mixing, which is drawn to any steady state, then finds the new
/// one. The direction of the displacement depends on the geometry alone, and not on the ranks.
/// Collective.
void switch_branch(FlowSolver& solver, const UnstableMode& mode);

}  // namespace taiflow
