#include "tools/bench/cavity.hpp"

#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/load.hpp"

namespace taiflow {

BenchCavity::BenchCavity(const Meshing& meshing, const Communicator& ranks) {
  ElementMesh elements;
  collectively(ranks, [&] {
    if (ranks.is_root()) elements = make_cavity(meshing);
  });
  mesh_ = distribute(std::move(elements), ranks).mesh;

  problem_.viscosity = 0.01;
  problem_.kinds.assign(mesh_.patch_names.size(), BoundaryKind::wall);
  for (const BoundaryFace& face : mesh_.boundary) {
    problem_.values.emplace_back().velocity.x = mesh_.patch_names[face.patch] == "lid" ? 1 : 0;
  }
}

std::unique_ptr<SteadyFlow> BenchCavity::flow(const FlowSettings& settings) const {
  return std::make_unique<SteadyFlow>(mesh_, problem_, settings);
}

}  // namespace taiflow
