// The figures of a run without their units.
#pragma once

#include <optional>

#include "solver/results/summary.hpp"

namespace taiflow {

/// Of a flow that has a drive. Collective.
std::optional<DuctShape> duct_of(const Mesh& mesh, const FlowProblem& problem);
/// From the least to the greatest of the fixed and ambient values on the boundary. Collective.
double given_range(const Scalar& scalar, const Communicator& ranks);

/// Whether the motion is lost in the rounding of the pressure, as in a fluid that only bears its
/// weight. A speed that was no guess was given, unless the flow shows nothing of it.
bool shows_no_motion(const RunSummary& run, bool speed_was_guess);

/// Whether the prescribed velocity of some wall is not zero. Collective.
bool detect_moving_wall(const Mesh& mesh, const FlowProblem& problem);
/// The mean speed of the flow through `inlet`, after a step.
double compute_bulk_speed(const DuctInlet& inlet, const RunSummary& run);
/// The solver's `scales`, on the hydraulic diameter of the run's first duct inlet if there is one.
/// If that inlet's flow is not prescribed, the speed is a guess until the run has patch figures.
/// A body in a wedge gets the size of the whole body of revolution.
FlowScales apply_geometric_scales(FlowScales scales, const RunSummary& run);
/// What the reference length is: "the hydraulic diameter of "inlet"".
std::string describe_reference_length(const RunSummary& run);

/// What [reference] gives, and else the flow's own scales.
struct References {
  double speed;  ///< Not a number if there is none.
  double length;
  double reynolds;  ///< Of those two.
  double area;
  double temperature_difference;  ///< 0 if there is none.
};

References references_of(const RunSummary& run);
/// 2 / (density speed^2 area)
double coefficient_per_force(const RunSummary& run);
/// length / (conductivity temperature_difference), or 0 without those.
double nusselt_per_flux(const RunSummary& run);

struct DuctFriction {
  double bulk_speed;
  double reynolds;  ///< On the hydraulic diameter.
  double darcy;     ///< Four times Fanning's factor.
};

DuctFriction friction_of(const DuctShape& duct, const RunSummary& run);

}  // namespace taiflow
