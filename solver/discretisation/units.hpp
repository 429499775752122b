#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/flow/problem.hpp"

namespace taiflow {

/// The solver's scalar is (the user's - level) / size.
struct ScalarUnit {
  std::string name;
  double level = 0;
  double size = 1;
};

/// The solver works in the flow's own units, so that single precision has range enough and
/// "converged" means the same in millimetres as in miles. Each member is one unit, in SI.
struct Units {
  double length = 1;
  double speed = 1;
  double pressure_level = 0;  ///< The solver's zero of pressure.
  Point origin{};
  std::vector<ScalarUnit> scalars{};

  double area() const { return length * length; }
  double volume() const { return length * length * length; }
  double flux() const { return speed * area(); }
  double pressure() const { return speed * speed; }
  double viscosity() const { return speed * length; }
  double time() const { return length / speed; }
  double acceleration() const { return speed * speed / length; }
};

/// The size of a flow as a whole and its constants, in its own units.
struct FlowExtent {
  Units units;
  double viscosity = 0;
  double volume = 0;
  /// The volume rate against which imbalances of mass are measured.
  double throughput = 0;
  bool closed = true;
  double body_size = 0;  ///< If the walls are a body in a stream.
  double open_area = 0;  ///< Of inlets and outlets.
  double given_speed = 0;
  // Whether the unit of speed is guessed from the outlets' pressures, or from forces.
  bool pressure_driven = false;
  bool forced = false;

  std::vector<double> diffusivities;
  std::optional<Buoyancy> buoyancy;
  std::optional<Drive> drive;
  Point plane_normal;  ///< Of a 2D flow. Zero in 3D.
  bool in_time = false;
  bool periodic = false;
  bool turns = false;  ///< Whether some periodic boundary is turned.
};

inline Drive in_own_units(Drive drive, const Units& units) {
  drive.period = drive.period / units.length;
  drive.pressure_gradient /= units.acceleration();
  if (drive.flow_rate) *drive.flow_rate /= units.flux();
  return drive;
}

/// The pressure gradient that drives a mean speed U through a pipe of diameter L is this many times
/// viscosity U / L^2.
constexpr double poiseuille_factor = 32;

}  // namespace taiflow
