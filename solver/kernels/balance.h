/* How far a state is from solving the equations. */

typedef struct {
  const float* volume;
  const float* stiffness;
  const real* state;
  const real* imbalance;
  real viscosity;
  real rate;
} Measure;

enum {
  TOTAL_MOMENTUM,
  TOTAL_MASS,
  TOTAL_MOMENTUM_TERMS,
  TOTAL_MASS_TERMS,
  TOTAL_ENERGY,
  TOTAL_PRESSURE,
  TOTAL_COUNT
};

/* The terms are inertia, friction, convection and pressure, and the flux that velocity and pressure
 * drive through a cell. Rounding the state leaves an imbalance of about that size times the
 * precision. */
KERNEL(measure_balance)(const Tile* tile, const Measure* arguments) {
  const Measure a = *arguments;
  lanes totals[TOTAL_COUNT];
  for (int t = 0; t < TOTAL_COUNT; ++t) totals[t] = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Quad imbalance = load4(a.imbalance, i), state = load4(a.state, i);
    const lanes volume = load_single(a.volume, i), stiffness = load_single(a.stiffness, i);
    const lanes section = volume * square_root(stiffness);
    const lanes speed_squared = dot(xyz(state), xyz(state)), speed = square_root(speed_squared);
    const lanes renewal =
        splat(a.rate) + splat(a.viscosity) * stiffness + speed * square_root(stiffness);
    /* Per volume, since the square of a tiny cell's imbalance would underflow. */
    const Vec force = scaled3(inverse_or_zero(volume), xyz(imbalance));
    totals[TOTAL_MOMENTUM] += volume * square_root(dot(force, force));
    totals[TOTAL_MASS] += magnitude(imbalance.w);
    totals[TOTAL_MOMENTUM_TERMS] += volume * renewal * speed + section * magnitude(state.w);
    totals[TOTAL_MASS_TERMS] +=
        section * speed + volume * stiffness * magnitude(state.w) * inverse_or_zero(renewal);
    totals[TOTAL_ENERGY] += splat(0.5) * volume * speed_squared;
    totals[TOTAL_PRESSURE] += volume * state.w;
  }
  for (int t = 0; t < TOTAL_COUNT; ++t) add_to_total(tile, t, totals[t]);
}

typedef struct {
  const float* volume;
  const float* stiffness;
  const real* flow;
  const real* state;
  const real* imbalance;
  real diffusivity;
  real rate;
} MeasureScalar;

/* Total 0 is the imbalance, and total 1 the size of its terms. */
KERNEL(measure_scalar)(const Tile* tile, const MeasureScalar* arguments) {
  const MeasureScalar a = *arguments;
  lanes imbalance = splat(0), terms = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Vec velocity = xyz(load4(a.flow, i));
    const lanes stiffness = load_single(a.stiffness, i);
    const lanes renewal = splat(a.rate) + splat(a.diffusivity) * stiffness +
                          square_root(dot(velocity, velocity) * stiffness);
    imbalance += magnitude(load(a.imbalance, i));
    terms += load_single(a.volume, i) * renewal * magnitude(load(a.state, i));
  }
  add_to_total(tile, 0, imbalance);
  add_to_total(tile, 1, terms);
}

typedef struct {
  const real* load;
} BoundaryLoad;

/* Total 0 is the flux in through the boundary plus the flux out. */
KERNEL(measure_boundary_flux)(const Tile* tile, const BoundaryLoad* arguments) {
  const BoundaryLoad a = *arguments;
  lanes flux = splat(0);
  for (int f = tile->begin; f < tile->end; f += LANES) flux += magnitude(load4(a.load, f).w);
  add_to_total(tile, 0, flux);
}

typedef struct {
  const real* load;      /* Of the scalar. */
  const real* flow_load; /* The volume flux out is its fourth number. */
  real reference;
} ScalarExchange;

enum {
  EXCHANGE_NET,        /* Diffusive plus convective flux into the domain. */
  EXCHANGE_MAGNITUDE,  /* The sum of those fluxes' magnitudes. */
  EXCHANGE_NET_FLOW,   /* Volume flux out of the domain. */
  EXCHANGE_GROSS_FLOW, /* The sum of the volume fluxes' magnitudes. */
  EXCHANGE_MOMENT,     /* The sum of those magnitudes times the convected value. */
  EXCHANGE_COUNT
};

/* Sums over boundary faces. The convected value is measured from `reference`. */
KERNEL(measure_scalar_exchange)(const Tile* tile, const ScalarExchange* arguments) {
  const ScalarExchange a = *arguments;
  lanes totals[EXCHANGE_COUNT];
  for (int t = 0; t < EXCHANGE_COUNT; ++t) totals[t] = splat(0);
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Quad load = load4(a.load, f);
    const lanes flux = load4(a.flow_load, f).w, convected = load.z + splat(a.reference) * flux;
    totals[EXCHANGE_NET] += load.y + convected;
    totals[EXCHANGE_MAGNITUDE] += magnitude(load.y) + magnitude(convected);
    totals[EXCHANGE_NET_FLOW] += flux;
    totals[EXCHANGE_GROSS_FLOW] += magnitude(flux);
    totals[EXCHANGE_MOMENT] += if_positive(flux, splat(0) - convected, convected);
  }
  for (int t = 0; t < EXCHANGE_COUNT; ++t) add_to_total(tile, t, totals[t]);
}

typedef struct {
  const float* volume;
  const float* source; /* Null if there is none. */
  const real* state;
  real reference;
} ScalarMoments;

enum { MOMENT_FIRST, MOMENT_SECOND, MOMENT_SOURCE, MOMENT_SOURCE_MAGNITUDE, MOMENT_COUNT };

/* Volume integrals of state - reference, of its square, of the source and of its magnitude. */
KERNEL(measure_scalar_moments)(const Tile* tile, const ScalarMoments* arguments) {
  const ScalarMoments a = *arguments;
  lanes totals[MOMENT_COUNT];
  for (int t = 0; t < MOMENT_COUNT; ++t) totals[t] = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes volume = load_single(a.volume, i), source = load_or_zero(a.source, i);
    const lanes deviation = load(a.state, i) - splat(a.reference);
    totals[MOMENT_FIRST] += volume * deviation;
    totals[MOMENT_SECOND] += volume * deviation * deviation;
    totals[MOMENT_SOURCE] += volume * source;
    totals[MOMENT_SOURCE_MAGNITUDE] += volume * magnitude(source);
  }
  for (int t = 0; t < MOMENT_COUNT; ++t) add_to_total(tile, t, totals[t]);
}
