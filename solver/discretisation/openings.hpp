#pragma once

#include <array>
#include <vector>

#include "manycore/loops/array.hpp"
#include "manycore/loops/stencil.hpp"
#include "solver/discretisation/domain.hpp"
#include "solver/discretisation/units.hpp"

namespace taiflow {

/// The faces of one opening that lie at about one height. Height counts along buoyancy.
struct HeightBin {
  double height = 0;              ///< The mean of its faces', by `temperature_weight`.
  double temperature_weight = 0;  ///< The sum of its faces'.
  /// The integrals of 1, dz and dz^2 over its faces, where dz is the height above the bin's.
  std::array<double, 3> moments{};
};

/// An `Opening` in the flow's units.
struct GridOpening : Opening {
  double area = 0;
  double first_mode_norm = 0;  ///< The integral of the first inflow mode's square.
  double flow_rate = 0;        ///< Outward, if it is prescribed.
  /// Its bins, from the lowest up. It has one unless it is hydrostatic.
  Index first_bin = 0;
  Index end_bin = 0;
};

/// The openings of a grid, in the layout of the loops. All is empty if there is none. The two
/// vectors are the same on each of the grid's ranks.
struct GridOpenings {
  std::vector<GridOpening> list;
  std::vector<HeightBin> bins;
  /// From each boundary face to its bin. Faces of no opening reach one beyond the last.
  Stencil face_bin;
  /// By boundary face: the area times the squared sine of the face's tilt from level, and the
  /// height above its bin's.
  Array<float> temperature_weight;
  Array<float> height_offset;
  std::array<Quads<float>, inflow_mode_count / 4> inflow_modes;
};

/// Collective.
GridOpenings make_openings(const Domain& domain, const Units& units);

/// Takes the prescribed flow rates of `domain`. Collective.
void set_flow_rates(const Domain& domain, const Units& units, const Communicator& ranks,
                    GridOpenings& openings);

}  // namespace taiflow
