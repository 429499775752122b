// Which levels nonlinear multigrid uses, and how often. It depends on their sizes alone, and never
// on the ranks.
#pragma once

namespace taiflow {

/// A coarser flow than this resolves too little to be of help.
constexpr double fewest_cells = 200;

/// A deep level has so few of the mesh's cells that its time is all in starting loops and sending
/// messages. Were its visits doubled like the others', that time would grow with the mesh. So a
/// W-cycle visits it only as often as the level above it. For the same reason, the pressure's
/// V-cycle on a coarse level ends at the next deep one, and leaves longer waves to the flow's
/// cycle. A remote level is deeper still. Long waves need its visits more than its iterations.
enum class Depth { shallow, deep, remote };

constexpr Depth depth_of(double cells, double finest_cells) {
  return cells < finest_cells / 2400  ? Depth::remote
         : cells < finest_cells / 300 ? Depth::deep
                                      : Depth::shallow;
}

/// In a step of the default cycle.
constexpr int iterations_on_finest = 2;

/// The iterations of one visit to a coarse level, either side of its correction from the next.
struct Visit {
  int before;
  int after;

  constexpr int iterations() const { return before + after; }
};

constexpr Visit visit_at(Depth depth, bool is_coarsest) {
  if (is_coarsest) return {0, depth == Depth::remote ? 2 : 4};
  return {depth == Depth::remote ? 0 : 1, depth == Depth::shallow ? 2 : 1};
}

}  // namespace taiflow
