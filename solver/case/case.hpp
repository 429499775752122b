#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/generate/recipe.hpp"
#include "solver/case/formula.hpp"
#include "solver/flow/problem.hpp"
#include "solver/flow/settings.hpp"
#include "solver/flow/time_settings.hpp"

namespace taiflow {

// Each `place` below is where the user wrote the thing, for messages: "case.toml:12".

struct MeshSource {
  std::string place;
  std::string file;
  double scale = 1;
  std::optional<MeshRecipe> recipe;  ///< In place of a file.

  std::string name() const { return recipe ? "generated" : file; }
};

/// Two coordinates or three; or none, where a key is left out.
using Coordinates = std::vector<double>;

inline Point point_of(const Coordinates& given) {
  return given.empty() ? Point{} : Point{given[0], given[1], given.size() > 2 ? given[2] : 0};
}

/// Among the scalars.
constexpr const char* temperature_name = "temperature";

struct Fluid {
  double kinematic_viscosity = 0;
  double density = 1;
  std::optional<double> thermal_conductivity;  ///< Turns temperature on.
  double specific_heat = 1;
  std::optional<double> thermal_expansion;
  std::optional<double> reference_temperature;
};

struct Forces {
  Coordinates gravity;
  std::vector<Formula> body_force;
  std::optional<Formula> heat_source;
};

struct DriveRequest {
  std::optional<Formula> pressure_gradient;
  std::optional<Formula> flow_rate;
  Coordinates direction;
};

struct ScalarRequest {
  std::string place;
  std::string name;
  double diffusivity = 0;
  std::optional<Formula> source{};
  std::optional<Formula> initial{};
};

struct ScalarOnBoundary {
  std::optional<Formula> value;
  std::optional<Formula> flux;
  std::optional<Formula> transfer;
  std::optional<Formula> ambient;
};

struct PeriodicSide {
  std::string partner;
  Coordinates translation;
  std::optional<double> rotation_angle;
  Coordinates rotation_axis;
  Coordinates rotation_centre;

  bool has_motion() const { return rotation_angle || !translation.empty(); }
};

enum class InletProfile { uniform, developed };

struct BoundaryCondition {
  std::string place;
  std::string name;  ///< Of a boundary, or a pattern.
  BoundaryKind kind = BoundaryKind::wall;
  std::vector<Formula> velocity;  ///< No components, two or three.
  std::optional<Formula> speed;
  std::optional<Formula> flow_rate;
  Formula pressure;
  std::optional<Formula> static_pressure;  ///< Of an inlet.
  std::optional<Formula> total_pressure;
  InletProfile profile = InletProfile::uniform;
  std::string table;
  Coordinates centre;
  PeriodicSide periodic;
  std::map<std::string, ScalarOnBoundary> scalars;  ///< By name; temperature is one.

  /// Whether the velocity, or the speed along the normal, is the same on every face.
  bool has_uniform_velocity() const;
  bool velocity_varies() const;
};

/// Either a list of points or a line.
struct SampleRequest {
  std::string place;
  std::string name;
  std::vector<Coordinates> points;
  Coordinates from;
  Coordinates to;
  int count = 101;
  std::string reference{};  ///< A table to draw the sample over, or empty.
};

/// Means over `count` planes across a line.
struct SectionRequest {
  std::string place;
  std::string name;
  Coordinates from;
  Coordinates to;
  int count = 21;
};

/// For force coefficients and Nusselt numbers.
struct ReferenceScales {
  std::optional<double> speed;
  std::optional<double> length;
  std::optional<double> area;
  std::optional<double> temperature_difference;
  Coordinates centre;  ///< Of torques.
};

struct InitialFlow {
  std::vector<Formula> velocity;
  std::optional<Formula> pressure;
  std::optional<Formula> temperature;
  std::string from;  ///< Results to start from, or empty.
};

struct CheckpointSettings {
  std::optional<int> every_iterations;
  double every_seconds = 600;
  std::optional<double> time_limit;  ///< In seconds from the start of the process.
};

/// What a case file says, in the user's units.
struct Case {
  std::string path;
  MeshSource mesh;
  Fluid fluid;
  std::vector<BoundaryCondition> boundaries;
  Forces forces;
  DriveRequest drive;
  std::vector<ScalarRequest> scalars;  ///< Without temperature.
  InitialFlow initial;
  std::optional<TimeSettings> time;
  FlowSettings solver;
  CheckpointSettings checkpoint;
  ReferenceScales reference;
  std::vector<SampleRequest> samples;
  std::vector<SectionRequest> sections;
  /// Of the tables that are given, and of their keys: "time" and "time.end".
  std::map<std::string, std::string> places;

  /// Of such a key, or else of its table, or else of the file.
  std::string place_of(const std::string& key) const;
  /// Resolves a path that is relative to the case file.
  std::string beside(const std::string& file) const;
};

/// Reads a case file and applies `overrides`, each KEY=VALUE. Collective: all that is wrong with
/// them, as far as it shows without the mesh, is one InputError on every rank.
Case read_case(const std::string& path, const std::vector<std::string>& overrides,
               const Communicator& ranks);

/// The same for the `text` of the file at `path`.
Case parse_case(const std::string& text, const std::string& path,
                const std::vector<std::string>& overrides = {});

}  // namespace taiflow
