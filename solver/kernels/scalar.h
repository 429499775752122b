/* The transport of temperature or another scalar q, with bounded convection. */

#include "solver/kernels/transport.h"

typedef struct {
  const float* weight;
  const float* bounding; /* By entry, whether that value bounds the cell's. Null: no limiter. */
  const float* volume;
  const float* source; /* Null if there is none, and so the next three. */
  const real* forcing;
  const real* previous;
  const real* earlier;
  const real* state;
  const real* own_state;
  real* imbalance; /* Starts as all but the fluxes. */
  real* gradient;  /* And, fourth, the room above. */
  real* room_below;
  float* buoyancy_frequency; /* Null if not wanted. */
  real buoyancy;             /* Its magnitude per degree. */
  real rate;
  real lag_rate;
} ScalarGradients;

/* The room is how far the value on a face may rise above the cell's own, or fall below it. It keeps
 * that value short of the neighbours' extreme, and it shrinks to nothing as the cell becomes an
 * extremum. So convection makes no new extremum, and leaves a linear field alone. */
KERNEL(scalar_gradients)(const Tile* tile, const ScalarGradients* arguments) {
  const ScalarGradients a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    const lanes own = load(a.own_state, i);
    Vec gradient = zero3();
    lanes highest = splat(0), deepest = splat(0), rises = splat(0), falls = splat(0);
    for (int k = 0; k < row.width; ++k) {
      const lanes jump = gather(a.state, targets(row, k)) - own;
      gradient = step3(gradient, jump, load3(a.weight, entry(row, k)));
      const lanes bound = jump * load_or_zero(a.bounding, entry(row, k));
      const lanes rise = positive_part(bound), fall = rise - bound;
      highest = maximum(highest, rise);
      deepest = maximum(deepest, fall);
      rises += rise;
      falls += fall;
    }
    store4(a.gradient, i, quad(gradient, minimum(splat(0.9) * highest, falls)));
    if (a.room_below) store(a.room_below, i, minimum(splat(0.9) * deepest, rises));
    if (a.buoyancy_frequency) {
      store_single(a.buoyancy_frequency, i,
                   square_root(splat(a.buoyancy) * square_root(dot(gradient, gradient))));
    }

    lanes stored = splat(a.rate) * own;
    if (a.previous) {
      stored = rate_of_change(own, load(a.previous, i), load(a.earlier, i), a.rate, a.lag_rate);
    }
    lanes start = load_single(a.volume, i) * (stored - load_or_zero(a.source, i));
    if (a.forcing) start += load(a.forcing, i);
    store(a.imbalance, i, start);
  }
}

typedef struct {
  const float* area;
  const float* conductance;
  const float* slant;
  const float* bias;
  const float* skew;
  const real* flux;
  const real* state;
  const real* gradient;   /* Null: no corrections, and no linear-upwind. */
  const real* room_below; /* Null: no limiter. */
  real* imbalance;
  float* weight_in_first;
  float* weight_in_second;
  real diffusivity;
  real upwind_share;
  real upwind_reach;
  real linear_peclet;
  real caution; /* How much the matrix overstates convection, as the limiter can steepen it. */
} ScalarFlux;

/* A step from a cell to a face is whole up to 0.6 of the room, and then bends smoothly to reach the
 * room at 1.4 times that. A corner would stall the iteration. */
static inline lanes limited(lanes step, lanes room_above, lanes room_below) {
  const lanes room = if_positive(step, room_above, room_below);
  const lanes size = minimum(magnitude(step), splat(1.4) * room);
  const lanes over = positive_part(size - splat(0.6) * room);
  const lanes kept = size - over * (over / (splat(1.6) * room + splat(1e-30)));
  return if_positive(step, kept, splat(0) - kept);
}

static inline void scalar_fluxes(const Tile* tile, const ScalarFlux* arguments,
                                 const int corrected) {
  const ScalarFlux a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Row ends = row_at(tile, f);
    const Cells p = targets(ends, 0), n = targets(ends, 1);
    const Face face = face_at(f, a.area, a.conductance, a.slant, a.bias, a.skew, corrected);
    const lanes flux = load(a.flux, f), jump = gather(a.state, n) - gather(a.state, p);
    const Quad in_p = corrected ? gather4(a.gradient, p) : zero4();
    const Quad in_n = corrected ? gather4(a.gradient, n) : zero4();
    OnFace q = on_face(&face, jump, xyz(in_p), xyz(in_n), a.upwind_reach, corrected);
    Carriage c =
        carriage_of(&face, flux, splat(a.diffusivity), a.upwind_share, a.linear_peclet, corrected);
    if (corrected && a.room_below) {
      q.from_p = limited(q.from_p, in_p.w, gather(a.room_below, p));
      q.from_n = jump + limited(q.from_n - jump, in_n.w, gather(a.room_below, n));
    }
    const lanes charge = transported(&c, q);
    add(a.imbalance, p, charge);
    add(a.imbalance, n, flux * jump - charge);
    c.inflow *= splat(a.caution);
    c.outflow *= splat(a.caution);
    store_weights(a.weight_in_first, a.weight_in_second, f, &c);
  }
}

KERNEL(scalar_flux)(const Tile* tile, const ScalarFlux* arguments) {
  if (arguments->gradient) {
    scalar_fluxes(tile, arguments, FOR_GEOMETRY_TOO);
  } else {
    scalar_fluxes(tile, arguments, FOR_NOTHING);
  }
}

typedef struct {
  const float* area;
  const float* span;
  const float* conductance;
  const float* firmness;
  const float* admits;
  const real* given;
  const real* given_flux;
  const real* flow_load;
  const real* state;
  const real* gradient;
  const real* room_below; /* Null: fluid that leaves carries its cell's own value. */
  real* imbalance;
  /* The value on the face; what diffuses in; what the flow brings; those two's sizes. */
  real* load;
  float* diagonal_part;
  real diffusivity;
} ScalarBoundaryFlux;

/* `inside` is q on the face's normal, as far in as the cell's centre. The face's conductance G and
 * the transfer H lie in series, and the firmness is H / (G + H). */
KERNEL(scalar_boundary_flux)(const Tile* tile, const ScalarBoundaryFlux* arguments) {
  const ScalarBoundaryFlux a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Cells p = targets(row_at(tile, f), 0);
    const lanes conductance = load_single(a.conductance, f), own = gather(a.state, p);
    lanes inside = own, step = splat(0);
    if (a.gradient) {
      const Vec sideways =
          step3(load3(a.span, f), splat(0) - inverse_or_zero(conductance), load3(a.area, f));
      const Quad gradient = gather4(a.gradient, p);
      inside += dot(xyz(gradient), sideways);
      if (a.room_below)
        step = limited(dot(xyz(gradient), sideways), gradient.w, gather(a.room_below, p));
    }
    const lanes firmness = load_single(a.firmness, f), given = load(a.given, f);
    const lanes friction = splat(a.diffusivity) * conductance;
    const lanes pushed = (splat(1) - firmness) * load(a.given_flux, f);
    const lanes diffused = firmness * friction * (given - inside) + pushed;
    const lanes value = inside + firmness * (given - inside) + pushed * inverse_or_zero(friction);

    const lanes flux = load4(a.flow_load, f).w;
    const lanes inflow = load_single(a.admits, f) * positive_part(splat(0) - flux);
    const lanes brought = inflow * (given - own) - positive_part(flux) * step;
    const lanes carried = brought - flux * own;
    add(a.imbalance, p, splat(0) - diffused - brought);
    store4(a.load, f,
           quad(vec(value, diffused, carried), magnitude(diffused) + magnitude(carried)));
    store_single(a.diagonal_part, f, firmness * friction + inflow);
  }
}
