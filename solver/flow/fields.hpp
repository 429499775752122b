// The unknowns of a flow on one grid, and what follows from them, in one precision.
#pragma once

#include <array>
#include <type_traits>
#include <vector>

#include "manycore/loops/array.hpp"

namespace taiflow {

/// What multigrid, mixing and time steps need of the flow (u, v, w, p) or of a scalar.
template <class Real, int Width>
struct Unknown {
  using Number = Real;
  static constexpr bool is_scalar = Width == 1;

  Array<Real, Width> state;      ///< As a field of the grid. Callers change the own cells.
  Array<Real, Width> origin;     ///< Room for the state from which a cycle set out.
  Array<Real, Width> imbalance;  ///< What leaves each cell. For the flow: momentum, and mass.
  Array<Real, Width> forcing;    ///< On a coarse grid, a fixed part of the imbalance.
  /// The states of the last two time steps. Empty in steady flow and on a coarse grid.
  Array<Real, Width> previous;
  Array<Real, Width> earlier;
};

template <class Real>
struct ScalarFields : Unknown<Real, 1> {
  Quads<Real> gradient;    ///< And, fourth, the limiter's room above.
  Array<Real> room_below;  ///< Empty on a coarse grid, which has no limiter.

  // By boundary face.
  Array<Real> given;
  Array<Real> offset;
  Array<Real> given_flux;
  Quads<Real> load;  ///< The value; what diffuses in; what the flow brings; those two's sizes.
};

/// An array is empty where nothing needs it.
template <class Real>
struct Fields : Unknown<Real, 4> {
  std::array<Quads<Real>, 3> velocity_gradient;  ///< Of u, v and w. Untouched unless needed.
  std::array<Quads<Real>, 3> smoothed_gradient;  ///< Its stand-in where cells have few faces.
  Quads<Real> pressure_gradient;  ///< Less the body force. And, fourth, the Rhie-Chow mobility.
  Quads<Real> body_force;

  Array<Real> throughput;  ///< Room for the flow into and out of each cell.

  Array<Real> flux;  ///< By interior face.
  // By interior face, and then by boundary face.
  Array<Real> head;
  Unknown<Real, 1> damping;  ///< The Rhie-Chow part of the flux, which has a past of its own.

  // By boundary face.
  Quads<Real> given;
  Array<Real> given_flux;
  Quads<Real> load;             ///< The viscous force on it, and the volume flux out through it.
  Array<Real> developed_speed;  ///< Into an opening, or zero.

  // By bin of `GridOpenings`, as in solver/kernels/openings.h.
  Quads<Real> opening_sums;
  Quads<Real> opening_coefficients;
  std::array<Quads<Real>, 2> bin_amplitudes;
  /// By opening and then by inflow mode. Like the damping, they have a past of their own.
  Unknown<Real, 1> inflow_amplitudes;

  std::vector<ScalarFields<Real>> scalars;
};

/// The kernels of `Set` in the precision of `F`, which is some Fields or Unknown.
template <template <class> class Set, class F>
using KernelsFor = Set<typename std::decay_t<F>::Number>;

/// Calls `visit(sets...)` for the flow, and then for each of the sets' `scalars` in turn.
template <class Visit, class First, class... Others>
void for_each_unknown(Visit visit, First& first, Others&... others) {
  visit(first, others...);
  for (std::size_t s = 0; s < first.scalars.size(); ++s) {
    visit(first.scalars[s], others.scalars[s]...);
  }
}

}  // namespace taiflow
