#pragma once

#include <string>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/case/complaints.hpp"
#include "solver/results/observer.hpp"
#include "solver/results/plane_cuts.hpp"

namespace taiflow {

/// Means over the planes across a line, to second order on any mesh. Every member but `name` is
/// collective.
class Sections {
 public:
  /// Complains if no plane meets the mesh. Keeps no reference to its arguments.
  Sections(const LoadedMesh& loaded, const std::vector<BoundaryKind>& kinds,
           const SectionRequest& request, Complaints& complaints);

  const std::string& name() const { return name_; }
  /// As CSV, with a row for each plane that meets the mesh.
  std::string table(const Observer& observer, const Fluid& fluid) const;

 private:
  /// A wall face near a plane.
  struct WallShare {
    PlaneCut cut;
    double offset;  ///< Of its centre from the plane.
    double weight;
  };
  struct WallMean {
    double perimeter;
    double value;
  };

  std::vector<double> cell_integrals(const Observer& observer) const;
  std::vector<double> compute_flows(const Observer& observer) const;
  /// By plane, over the faces that `counts(face)`, of `value(face)`.
  template <class Counts, class Value>
  std::vector<WallMean> wall_means(Counts counts, Value value) const;

  Communicator ranks_;
  std::string name_;
  ParallelPlanes planes_;
  std::vector<PlaneCut> cuts_;  ///< With centres relative to their cells'.
  std::vector<double> areas_;   ///< By plane.
  std::vector<Point> centres_;  ///< Likewise.
  std::vector<WallShare> walls_;
  std::vector<PlaneCut> open_faces_;  ///< As `split_patch` gives them.
};

}  // namespace taiflow
