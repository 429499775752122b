#pragma once

#include <string>

#include "mesh/load.hpp"

namespace taiflow {

/// A commented case file for a mesh, with the types of its boundaries guessed from their names.
std::string starter_case(const std::string& mesh_file, const LoadedMesh& loaded);

}  // namespace taiflow
