#pragma once

#include <optional>
#include <vector>

#include "mesh/mesh.hpp"
#include "solver/flow/problem.hpp"

namespace taiflow {

struct Domain;

/// Takes the uniform part out of a domain's forces, and the linear pressure that bears it out of
/// the prescribed pressures. Under water's own weight, the rounding of that pressure alone would
/// hide a slow flow.
class UniformForceRemover {
 public:
  UniformForceRemover() = default;
  /// `domain` needs only its faces and openings. It keeps no reference to its arguments.
  /// Collective.
  UniformForceRemover(const Domain& domain, const FlowProblem& problem);

  /// Sets `Domain::hydrostatic_gradient`. It does not use the mesh. Collective.
  void apply(Domain& domain) const;

 private:
  /// Whether a pressure with this gradient is the same in each periodic image.
  bool is_periodic(const Point& gradient) const;

  Communicator ranks_;
  std::vector<Motion> motions_;
  double size_ = 0;  // The cube root of the volume.
  /// The nearest to the buoyancy's reference within the prescribed and initial temperatures.
  std::optional<double> reference_temperature_;
  /// By face, from the domain's centroid to where its prescribed pressure holds. Empty if there are
  /// no forces.
  std::vector<Point> pressure_offsets_;
  bool has_forces_ = false;
};

}  // namespace taiflow
