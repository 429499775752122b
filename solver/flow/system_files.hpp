// A step's linear systems as Matrix Market files, in the solver's own units and numbering.
#pragma once

#include <string>

#include "linalg/matrix.hpp"

namespace taiflow {

/// momentum.mtx and momentum-rhs-{x,y,z}.mtx in `folder`. The diagonal is the relaxed one.
void write_momentum_system(const std::string& folder, const Matrix<float>& matrix,
                           const Quads<float>& force);

/// pressure.mtx and pressure-rhs.mtx, whose mean is taken out if the matrix is singular.
void write_pressure_system(const std::string& folder, const Matrix<float>& matrix,
                           const Array<float>& mass_defect);

}  // namespace taiflow
