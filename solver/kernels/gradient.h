/* From a state, which is a record (u, v, w, p) for each cell, to its boundary values and gradients.
 */

#include "solver/kernels/boundary.h"
#include "solver/kernels/transport.h"

typedef struct {
  const float* direction; /* A unit vector, or zero. */
  real* records;
} Constraint;

KERNEL(remove_constrained_part)(const Tile* tile, const Constraint* arguments) {
  const Constraint a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Vec direction = load3(a.direction, i);
    const Quad record = load4(a.records, i);
    const lanes part = dot(xyz(record), direction);
    store4(a.records, i, quad(step3(xyz(record), splat(0) - part, direction), record.w));
  }
}

typedef struct {
  const float* weight;
  const float* area;
  const float* open;
  const float* condition;
  const float* curvature[2]; /* Null if there is none. */
  const float* dynamic_share;
  const real* given;
  const real* state;
  real* value;
} BoundaryValues;

/* Walls and inlets give the velocity, outlets the pressure, symmetry planes a normal velocity of
 * zero. Pressure inlets give the pressure, and no velocity but the normal one. The rest comes from
 * inside. With no shear, the velocity along a curved symmetry boundary has du/dn = curvature u. */
KERNEL(boundary_values)(const Tile* tile, const BoundaryValues* arguments) {
  const BoundaryValues a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Row near = row_at(tile, f);
    const Quad cell = gather4(a.state, targets(near, 0));
    Quad inside = cell;
    for (int k = 1; k < near.width; ++k) {
      const Quad jump = minus4(gather4(a.state, targets(near, k)), cell);
      inside = step4(inside, load_single(a.weight, entry(near, k)), jump);
    }
    const Quad given = load4(a.given, f);
    const Condition is = load_condition(a.condition, f);
    const Vec normal = normalise3(load3(a.area, f));
    const lanes leaving = dot(normal, xyz(inside)), entering = positive_part(splat(0) - leaving);
    const Vec along = step3(xyz(inside), splat(0) - leaving, normal);
    Vec sliding = along;
    for (int pass = 0; a.curvature[0] && pass < 2; ++pass) {
      sliding = plus3(along, multiply_symmetric(a.curvature, f, sliding));
    }
    const Vec velocity =
        step3(step3(step3(xyz(given), is.outlet, xyz(inside)), is.symmetry, sliding),
              is.pressure_inlet * leaving, normal);
    const lanes pressure = given.w - load_single(a.dynamic_share, f) * entering * entering;
    store4(a.value, f, quad(velocity, if_positive(load_single(a.open, f), pressure, inside.w)));
  }
}

typedef struct {
  const float* weight;
  const float* held; /* Null if there is none, and so the next. */
  const real* offset;
  const real* field;
  real* value;
} BoundaryNumbers;

/* The same for a field of single numbers, which is zero on the faces that are `held`. */
KERNEL(boundary_numbers)(const Tile* tile, const BoundaryNumbers* arguments) {
  const BoundaryNumbers a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Row near = row_at(tile, f);
    const lanes cell = gather(a.field, targets(near, 0));
    lanes inside = cell + load_single(a.weight, entry(near, 0)) * cell;
    for (int k = 1; k < near.width; ++k) {
      inside += load_single(a.weight, entry(near, k)) * (gather(a.field, targets(near, k)) - cell);
    }
    if (a.offset) inside += load(a.offset, f);
    store(a.value, f, if_positive(load_or_zero(a.held, f), splat(0), inside));
  }
}

typedef struct {
  const float* weight;
  const float* stiffness;
  const float* leads_away; /* By entry, 0 towards the cell's own image. Null if there is none. */
  const float* volume;     /* Null in steady flow. */
  const real* previous;    /* Null there and on coarse grids, and so the next. */
  const real* earlier;
  const real* state;
  const real* own_state;
  const real* forcing;        /* Null if there is none. */
  real* imbalance;            /* Starts as the forcing and the inertia, ready for the fluxes. */
  real* pressure_gradient;    /* And, fourth, the Rhie-Chow mobility. */
  real* velocity_gradient[3]; /* Of u, v and w. Null if not wanted. */
  real viscosity;
  real rate;
  real lag_rate;
} Gradients;

static inline Vec acceleration_of(const Gradients* a, int i, Quad now) {
  const Quad previous = a->previous ? load4(a->previous, i) : zero4();
  const Quad earlier = a->previous ? load4(a->earlier, i) : zero4();
  return vec(rate_of_change(now.x, previous.x, earlier.x, a->rate, a->lag_rate),
             rate_of_change(now.y, previous.y, earlier.y, a->rate, a->lag_rate),
             rate_of_change(now.z, previous.z, earlier.z, a->rate, a->lag_rate));
}

static inline void gradients_of(const Tile* tile, const Gradients* arguments,
                                const int of_velocity) {
  const Gradients a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    const Quad own = load4(a.own_state, i);
    Vec u = zero3(), v = zero3(), w = zero3(), p = zero3();
    lanes convection = splat(0);
    for (int k = 0; k < row.width; ++k) {
      look_ahead(a.state, row, k, 16);
      const Vec weight = load3(a.weight, entry(row, k));
      const Quad jump = minus4(gather4(a.state, targets(row, k)), own);
      lanes rate = dot(weight, xyz(own));
      if (a.leads_away) rate *= load_single(a.leads_away, entry(row, k));
      convection += rate * rate;
      p = step3(p, jump.w, weight);
      u = step3(u, jump.x, weight);
      v = step3(v, jump.y, weight);
      w = step3(w, jump.z, weight);
    }
    /* The mobility is about the time in which diffusion and convection renew the cell's momentum.
     * It comes from the state alone, so the converged answer owes nothing to how it was reached.
     * With much less, tetrahedra have patterns of pressure that the equations barely see. */
    const lanes diffusion = splat(a.viscosity) * load_single(a.stiffness, i);
    const lanes renewal = splat(1.25) * diffusion + square_root(convection) + splat(a.rate);
    store4(a.pressure_gradient, i, quad(p, inverse_or_zero(renewal)));
    Quad start = a.forcing ? load4(a.forcing, i) : zero4();
    if (a.volume) {
      start = step4(start, load_single(a.volume, i), quad(acceleration_of(&a, i, own), splat(0)));
    }
    store4(a.imbalance, i, start);
    if (of_velocity) {
      store4(a.velocity_gradient[0], i, quad(u, splat(0)));
      store4(a.velocity_gradient[1], i, quad(v, splat(0)));
      store4(a.velocity_gradient[2], i, quad(w, splat(0)));
    }
  }
}

KERNEL(gradients)(const Tile* tile, const Gradients* arguments) {
  if (arguments->velocity_gradient[0]) {
    gradients_of(tile, arguments, 1);
  } else {
    gradients_of(tile, arguments, 0);
  }
}

typedef struct {
  const float* weight;
  const real* gradient[3];
  const real* own_gradient[3];
  real* smoothed[3];
} Smoothing;

/* Each gradient moves towards its neighbours', by the weights. */
KERNEL(smooth_gradients)(const Tile* tile, const Smoothing* arguments) {
  const Smoothing a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    for (int c = 0; c < 3; ++c) {
      const Vec own = xyz(load4(a.own_gradient[c], i));
      Vec sum = own;
      for (int k = 0; k < row.width; ++k) {
        look_ahead(a.gradient[c], row, k, 8);
        const Vec jump = minus3(xyz(gather4(a.gradient[c], targets(row, k))), own);
        sum = step3(sum, load_single(a.weight, entry(row, k)), jump);
      }
      store4(a.smoothed[c], i, quad(sum, splat(0)));
    }
  }
}
