// The points at which a formula in position and time is followed in time.
#pragma once

#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "solver/case/interval_formula.hpp"

namespace taiflow {

/// The same on every rank, and for every partition of the points.
struct ProbePoints {
  SpatialRegion bounding_box;
  /// The point where the formula may vary most, and then a pseudo-random sample of the points
  /// where it varies at all. They differ in the coordinates that the formula uses.
  std::vector<Point> points;
  bool is_complete = false;  ///< Whether `points` omits no point where the formula varies.
};

/// `points` are this rank's. The sample has at most `max_count` points. Collective.
ProbePoints select_probe_points(const IntervalFormula& formula, const std::vector<Point>& points,
                                const Interval& time_span, std::size_t max_count,
                                const Communicator& ranks);

}  // namespace taiflow
