#pragma once

#include <string>

#include "mesh/elements/element_mesh.hpp"

namespace taiflow {

/// Reads Gmsh's format 2.2 or 4.1, as text or binary. The elements of the highest dimension are the
/// cells, and the physical groups of their faces are the boundaries.
ElementMesh read_gmsh(const std::string& path);

}  // namespace taiflow
