#pragma once

#include <string>
#include <vector>

#include "mesh/load.hpp"
#include "mesh/periodic/join.hpp"
#include "solver/case/case.hpp"
#include "solver/case/complaints.hpp"
#include "solver/flow/problem_in_time.hpp"

namespace taiflow {

/// What a case means on its mesh. It keeps no reference to either.
struct PosedCase {
  std::vector<BoundaryCondition> conditions;  ///< By patch.
  std::vector<PeriodicJoin> joins;            ///< With their motions.
  FlowProblem problem;                        ///< At t = 0.
  /// Rewrites what depends on t in a copy of `problem`; empty if nothing does. It is collective,
  /// and a value that cannot be is an InputError on every rank.
  ProblemInTime problem_in_time;
  std::vector<std::string> notes;  ///< What the user should know.
};

/// Joins the mesh's periodic boundaries, and evaluates all that the case gives. A fault that leaves
/// nothing more to check is thrown, and the others are complaints. Collective.
PosedCase pose_case(const Case& setup, LoadedMesh& loaded, Complaints& complaints);

}  // namespace taiflow
