#pragma once

#include <utility>

#include "mesh/quality/quality.hpp"
#include "solver/case/wording.hpp"
#include "solver/results/folder.hpp"

namespace taiflow {

constexpr const char* quality_file = "quality.xdmf";

/// By name. The sliver angle is omitted if no cell has one.
std::vector<std::pair<std::string, QualityMeasure>> measures_of(const MeshQuality& mesh);

/// The keys `shapes` and `quality`.
Json interior_json(const MeshQuality& mesh);

/// Writes quality.xdmf and quality.h5: the mesh, with each measure of quality as a cell field.
/// Collective.
void write_quality(const ResultFolder& folder, const LoadedMesh& loaded);

}  // namespace taiflow
