#pragma once

#include <vector>

#include "mesh/load.hpp"
#include "solver/flow/problem.hpp"

namespace taiflow {

/// Inlet patches that adjoin each other, and together are the cross-section of a duct.
struct DuctInlet {
  std::vector<Index> patches;
  double area = 0;
  double hydraulic_diameter = 0;  ///< 4 area / the length of the rim that lies on walls.
  double prescribed_speed = 0;    ///< The area mean at t = 0. It is 0 on a pressure inlet.
};

/// In descending order of prescribed speed, and then of area. The inlet of an external flow is
/// omitted: one that touches an outlet, or too little wall to enclose it. Collective.
std::vector<DuctInlet> find_duct_inlets(const LoadedMesh& loaded, const FlowProblem& problem);

}  // namespace taiflow
