#pragma once

#include <memory>

#include "mesh/generate/generate.hpp"
#include "solver/flow/steady_flow.hpp"

namespace taiflow {

/// The work that benchmarks time: the lid-driven cube at a Reynolds number of 100.
class BenchCavity {
 public:
  /// Collective.
  BenchCavity(const Meshing& meshing, const Communicator& ranks);

  const Mesh& mesh() const { return mesh_; }
  std::unique_ptr<SteadyFlow> flow(const FlowSettings& settings) const;

 private:
  Mesh mesh_;
  FlowProblem problem_;
};

}  // namespace taiflow
