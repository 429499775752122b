#pragma once

#include <string>
#include <vector>

#include "mesh/mesh.hpp"
#include "solver/flow/figures.hpp"
#include "solver/flow/problem.hpp"
#include "solver/results/fields.hpp"

namespace taiflow {

class Readout;

/// Totals of a scalar over one patch and all ranks. Those of heat are in watts.
struct ScalarOnPatch {
  double mean = 0;      ///< By area.
  double diffused = 0;  ///< Into the fluid.
  double carried = 0;   ///< Likewise, by the flow.
};

/// The figures of one patch that only the final results need, over all ranks.
struct PatchMetrics {
  Point torque;  ///< Of the fluid on the patch: pressure and viscous.
  Point viscous_torque;
  double absolute_flow = 0;  ///< The sum of the magnitudes of its faces' flows.
  // Means weighted by flow.
  double total_pressure = 0;
  std::vector<double> bulk_values;  ///< By scalar.
};

/// Whether it is an inlet or an outlet of any kind.
inline bool is_opening_kind(BoundaryKind kind) {
  return kind != BoundaryKind::wall && kind != BoundaryKind::symmetry &&
         kind != BoundaryKind::periodic;
}

/// Reads a flow in the user's terms. The solver knows pressure and force over density, and heat
/// over its capacity: this is where they become pascals, newtons and watts.
class Observer {
 public:
  /// Keeps a reference to `readout` only.
  Observer(const Readout& readout, const Mesh& mesh, const FlowProblem& problem, double density);

  const std::vector<std::string>& scalar_names() const { return scalar_names_; }
  bool has_temperature() const;
  /// How many numbers a row has.
  int quantities() const { return first_scalar + count_of(scalar_names_); }

  std::vector<double> cell_rows() const;
  std::vector<double> boundary_rows() const;
  LocalFlow near(const std::vector<Index>& cells) const;
  /// Cuts rows into velocity, pressure and the scalars, with `prefix` before their names.
  std::vector<NamedField> split(const std::vector<double>& rows,
                                const std::string& prefix = "") const;

  /// By boundary face: the volume per second, outward positive.
  std::vector<double> get_boundary_flows() const;
  // By boundary face, and per area.
  std::vector<Point> wall_shear() const;
  std::vector<double> diffused_flux(int scalar) const;

  /// All that a viewer is shown. A heat flux times `nusselt_per_flux` is a Nusselt number, unless
  /// that is 0.
  FlowFields fields(double nusselt_per_flux) const;

  // These are collective.
  std::vector<PatchFigures> patch_figures() const;
  std::vector<ScalarOnPatch> patch_scalar(int scalar) const;
  std::vector<PatchMetrics> compute_patch_metrics(const Point& torque_centre) const;
  DriveFigures drive_figures() const;

 private:
  template <class ScalarValues>
  std::vector<double> rows_of(const std::vector<FlowValue>& values, ScalarValues scalar) const;
  void add_rotation(std::vector<NamedField>& fields) const;
  /// By patch, from values by boundary face. Collective.
  std::vector<double> compute_bulk_means(const std::vector<double>& flows,
                                         const std::vector<double>& values) const;

  const Readout& readout_;
  Communicator ranks_;
  double density_;
  Index cells_;
  std::vector<std::string> scalar_names_;
  std::vector<double> capacities_;
  std::vector<BoundaryKind> kinds_;
  std::vector<Index> patch_starts_;  ///< In `areas_`, with the end of the last.
  std::vector<Point> areas_;
  std::vector<Point> face_centres_;
};

}  // namespace taiflow
