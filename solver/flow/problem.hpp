#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "manycore/index.hpp"
#include "mesh/point.hpp"
#include "solver/discretisation/tensor.hpp"
#include "solver/flow/state.hpp"

namespace taiflow {

/// Fluid crosses a `pressure_inlet` along the normal, at a given pressure. The faces of a
/// `periodic` patch are joined to their partners' in the mesh, and bound nothing. A
/// `flow_rate_outlet` has the profile and the pressure of the flow inside, and must be an
/// `Opening`.
enum class BoundaryKind {
  wall,
  inlet,
  outlet,
  symmetry,
  periodic,
  pressure_inlet,
  flow_rate_outlet
};

inline bool gives_pressure(BoundaryKind kind) {
  return kind == BoundaryKind::outlet || kind == BoundaryKind::pressure_inlet;
}

inline bool gives_flux(BoundaryKind kind) {
  return kind == BoundaryKind::inlet || kind == BoundaryKind::flow_rate_outlet;
}

inline bool is_outlet(BoundaryKind kind) {
  return kind == BoundaryKind::outlet || kind == BoundaryKind::flow_rate_outlet;
}

inline bool extrapolates_velocity(BoundaryKind kind) {
  return is_outlet(kind) || kind == BoundaryKind::pressure_inlet;
}

inline bool is_inlet(BoundaryKind kind) {
  return kind == BoundaryKind::inlet || kind == BoundaryKind::pressure_inlet;
}

inline bool has_inlet(const std::vector<BoundaryKind>& kinds) {
  return std::any_of(kinds.begin(), kinds.end(), is_inlet);
}

/// What is given on one boundary face. Zero where its kind gives no such value.
struct BoundaryValue {
  Point velocity;  ///< Walls (tangential to the face) and inlets.
  /// Inlets: volume per second, outward positive. On a flow-rate outlet only the sum counts.
  double flux = 0;
  double pressure = 0;  ///< Outlets and pressure inlets: pressure over density.
  /// Their static pressure is lower by this fraction of the squared speed with which fluid enters,
  /// beyond that of the opening's developed flow. Bernoulli's equation has 1/2.
  double dynamic_share = 0;
};

/// Enough for Womersley's profile up to a Womersley number of about 30.
constexpr int inflow_mode_count = 8;

/// Faces whose condition depends on each other: a connected piece of an outlet or a pressure inlet,
/// or a whole flow-rate outlet. Fluid that enters there comes from a long straight duct, whose
/// profile is a sum of inflow modes. They are orthonormal, and the first is the steady profile.
struct Opening {
  bool has_flow_rate = false;
  /// Whether its prescribed pressure is a mean, about which the pressure bears the forces.
  bool is_hydrostatic = false;
  /// The inverse of minus the Laplacian on the opening is symmetric and tridiagonal in the modes.
  std::array<double, inflow_mode_count> inverse_laplacian_diagonal{};
  std::array<double, inflow_mode_count> inverse_laplacian_subdiagonal{};  ///< By row.
};

struct OpeningFace {
  Index opening = -1;  ///< Its index in `FlowProblem::openings`, or -1.
  std::array<double, inflow_mode_count> inflow_modes{};  ///< Zero if fluid is drawn from rest.
};

/// What diffuses into the fluid through unit area of a boundary face is
/// flux + transfer (value - that on the face). An infinite transfer fixes the value, and fluid that
/// enters there brings it along. Through an outlet nothing diffuses.
struct ScalarCondition {
  double value = 0;
  double transfer = 0;
  double flux = 0;
};

/// Temperature, or something else that the flow carries. The fluxes, transfers and sources of heat
/// are divided by its `capacity`.
struct Scalar {
  std::string name;
  double diffusivity = 0;
  double capacity = 1;                      ///< Of temperature: density times specific heat.
  std::vector<ScalarCondition> conditions;  ///< By face of `Mesh::boundary`.
  std::vector<double> source;               ///< By own cell, per volume; or empty.
};

/// Boussinesq's: the fluid accelerates by `per_degree` (T - reference). T is the first scalar.
struct Buoyancy {
  Point per_degree;  ///< Minus the coefficient of expansion times gravity.
  double reference = 0;
};

/// What pushes the fluid along a periodic duct.
struct Drive {
  Point period;                     ///< The mesh's translation, pointing downstream.
  double pressure_gradient = 0;     ///< The fall of pressure per length.
  std::optional<double> flow_rate;  ///< If given, the solver finds the gradient.
};

/// The physics of a flow on a mesh at one time, in SI units with pressure divided by density.
/// Unless some boundary gives the pressure, the fluxes must sum to zero over all ranks, to
/// rounding.
struct FlowProblem {
  double viscosity = 0;               ///< Kinematic.
  std::vector<BoundaryKind> kinds;    ///< By patch.
  std::vector<BoundaryValue> values;  ///< By face of `Mesh::boundary`.
  std::vector<Point> body_force{};    ///< By own cell, per mass; or empty.
  std::vector<Scalar> scalars{};      ///< Temperature, if there is any, is the first.
  std::optional<Buoyancy> buoyancy{};
  std::optional<Drive> drive{};
  /// Any of "velocity", "pressure" and the scalars' names. The same names on every rank.
  FlowState initial{};

  // These do not change with time.
  std::vector<Opening> openings{};  ///< The same on every rank.
  std::vector<OpeningFace>
      opening_faces{};  ///< By face of `Mesh::boundary`, if there is an opening.
  /// By face of `Mesh::boundary`, the gradient of the outward normal along symmetry boundaries and
  /// moving walls. Empty if they are all flat.
  std::vector<Tensor> curvature{};
};

}  // namespace taiflow
