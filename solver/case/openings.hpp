#pragma once

#include "solver/case/posing.hpp"

namespace taiflow {

/// Adds an outlet or a pressure inlet to `FlowProblem::openings` and `opening_faces`, if it needs
/// to be there. The prescribed fluxes must be set, and `wall_points` is the result of
/// `mark_wall_points`. Returns the `dynamic_share` of its faces.
double add_openings(Posing& posing, const Boundary& boundary, const std::vector<char>& wall_points);

}  // namespace taiflow
