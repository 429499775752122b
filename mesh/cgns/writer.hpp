#pragma once

#include <string>
#include <vector>

#include "mesh/elements/element_mesh.hpp"

namespace taiflow {

/// Writes one unstructured zone in an HDF5 container, with a boundary condition for the faces of
/// each group, which must be exterior and wound outwards. Cells are sorted by shape; if one is a
/// polyhedron, all are written so. The file appears whole or not at all. Returns a note for each
/// name that CGNS cannot hold as it is.
std::vector<std::string> write_cgns(const ElementMesh& mesh, const std::string& path);

}  // namespace taiflow
