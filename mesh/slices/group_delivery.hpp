#pragma once

#include <vector>

#include "mesh/elements/element_mesh.hpp"
#include "mesh/elements/loans.hpp"

namespace taiflow {

/// Gives each rank what it can use of the slices' `groups`, with corners as places among the
/// `points` that it borrows. Groups with a claim beyond `weakest` come empty, and claim nothing.
/// Collective.
std::vector<FaceGroup> deliver_groups(const std::vector<FaceGroup>& groups, Claim weakest,
                                      const Loans& points);

}  // namespace taiflow
