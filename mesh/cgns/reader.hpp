#pragma once

#include <optional>
#include <string>

#include "mesh/elements/element_mesh.hpp"
#include "mesh/elements/window.hpp"

namespace taiflow {

/// Whether the file opens as one of the two containers of CGNS: ADF or HDF5.
bool is_cgns_file(const std::string& path);

/// Reads all zones of the first base of the highest dimension.
ElementMesh read_cgns(const std::string& path);

/// No larger mesh is read whole for the sake of speed.
constexpr GlobalId most_cells_read_whole = 1'000'000;

/// A slice of the same, unless the file is better read whole or its dialect needs that.
std::optional<ElementMesh> read_cgns_slice(const std::string& path, Share share);

}  // namespace taiflow
