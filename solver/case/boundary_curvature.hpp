#pragma once

#include <vector>

#include "mesh/load.hpp"
#include "solver/discretisation/tensor.hpp"

namespace taiflow {

/// By face of `Mesh::boundary`, the gradient of the outward normal along the surface that `patches`
/// form, and zero on other faces. It is empty on every rank if those patches are flat. `patches`
/// must be sorted. Collective.
std::vector<Tensor> compute_curvature(const LoadedMesh& loaded, std::vector<Index> patches);

}  // namespace taiflow
