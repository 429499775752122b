#pragma once

#include <string>
#include <vector>

#include "mesh/quality/quality.hpp"

namespace taiflow {

struct MeshVerdict {
  std::string grade;                  ///< "good", "fair" or "poor".
  std::string explanation;            ///< What the grade means for the results.
  std::vector<std::string> warnings;  ///< One for each measure that exceeds its limit somewhere.
};

/// Of the result of `measure_quality`.
MeshVerdict judge_mesh(const MeshQuality& quality, int dimension);

}  // namespace taiflow
