/* From one time step to the next. */

#include "solver/kernels/unknown.h"

typedef struct {
  real latest;   /* The weight of the last change. */
  real older;    /* The weight of the change before that. */
  real pressure; /* The weight of the last change of pressure. */
} PredictorWeights;

static inline Quad extrapolate_state(const PredictorWeights* weights, Quad now, Quad latest,
                                     Quad older) {
  const Vec step =
      step3(scaled3(splat(weights->latest), xyz(latest)), splat(weights->older), xyz(older));
  return plus4(now, quad(step, splat(weights->pressure) * latest.w));
}

static inline Quad load_change(const float* array, int i, int is_scalar) {
  return is_scalar ? as_record(load_single(array, i)) : load4_single(array, i);
}

typedef struct {
  real* state;
  real* previous;
  real* earlier;
  float* latest_change; /* Receives state - previous. Null unless the limiter alters `earlier`. */
  float* older_change;  /* Receives previous - earlier. Null if no error is estimated. */
  PredictorWeights weights;
  real datum; /* Comes off the pressure, whose level would drift in a closed domain. */
  int is_scalar;
} NextStep;

/* The state becomes the past, and is extrapolated to a first guess at the next. */
KERNEL(begin_step)(const Tile* tile, const NextStep* arguments) {
  const NextStep a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    Quad now = load_unknown(a.state, i, a.is_scalar);
    now.w -= splat(a.datum);
    const Quad previous = load_unknown(a.previous, i, a.is_scalar);
    const Quad latest = minus4(now, previous);
    const Quad older = minus4(previous, load_unknown(a.earlier, i, a.is_scalar));
    store_unknown(a.state, i, extrapolate_state(&a.weights, now, latest, older), a.is_scalar);
    store_unknown(a.previous, i, now, a.is_scalar);
    store_unknown(a.earlier, i, previous, a.is_scalar);
    if (a.latest_change) store_single(a.latest_change, i, latest.x);
    if (a.older_change) store_unknown_single(a.older_change, i, older, a.is_scalar);
  }
}

typedef struct {
  real* state;
  const real* previous;
  const real* earlier;
  const float* older_change;
  PredictorWeights weights;
  int is_scalar;
} RepeatedStep;

/* Extrapolates another first guess from the time levels that `begin_step` left. */
KERNEL(repeat_step)(const Tile* tile, const RepeatedStep* arguments) {
  const RepeatedStep a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Quad previous = load_unknown(a.previous, i, a.is_scalar);
    const Quad latest = minus4(previous, load_unknown(a.earlier, i, a.is_scalar));
    const Quad older = load_change(a.older_change, i, a.is_scalar);
    store_unknown(a.state, i, extrapolate_state(&a.weights, previous, latest, older), a.is_scalar);
  }
}

typedef struct {
  const float* volume;
  const real* state;
  const real* previous;
  real* earlier;
  const float* latest_change; /* If not null, `earlier` is restored from it. */
  const float* older_change;
  PredictorWeights weights;
  real scale; /* Keeps the fourth powers within the range of single precision. */
  int is_scalar;
} StepDifferences;

/* The offset keeps the result from being a subnormal number, which is slow. */
static inline lanes compute_fourth_power(Quad value, lanes scale) {
  const Vec scaled = scaled3(scale, xyz(value));
  const lanes square = dot(scaled, scaled) + splat(1e-18);
  return square * square;
}

/* Totals: the sums of the fourth powers of the state less its extrapolation, of the state less the
 * previous one, and of the state. The pressure is left out. */
KERNEL(measure_step_error)(const Tile* tile, const StepDifferences* arguments) {
  const StepDifferences a = *arguments;
  lanes deviation = splat(0), change = splat(0), size = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Quad state = load_unknown(a.state, i, a.is_scalar);
    const Quad previous = load_unknown(a.previous, i, a.is_scalar);
    if (a.latest_change) store(a.earlier, i, previous.x - load_single(a.latest_change, i));
    const Quad latest = minus4(previous, load_unknown(a.earlier, i, a.is_scalar));
    const Quad older = load_change(a.older_change, i, a.is_scalar);
    const Quad step = minus4(state, previous);
    const lanes scale = if_positive(load_single(a.volume, i), splat(a.scale), splat(0));
    deviation += compute_fourth_power(
        minus4(step, extrapolate_state(&a.weights, zero4(), latest, older)), scale);
    change += compute_fourth_power(step, scale);
    size += compute_fourth_power(state, scale);
  }
  add_to_total(tile, 0, deviation);
  add_to_total(tile, 1, change);
  add_to_total(tile, 2, size);
}

typedef struct {
  const float* volume;
  real* state;
  real shift;
} UniformShift;

/* The padding, which has no volume, stays as it is. */
KERNEL(shift_scalar)(const Tile* tile, const UniformShift* arguments) {
  const UniformShift a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes shift = if_positive(load_single(a.volume, i), splat(a.shift), splat(0));
    store(a.state, i, load(a.state, i) + shift);
  }
}

typedef struct {
  const real* load;
} ScalarLoad;

/* Totals: a scalar's diffusive inflow, its diffusive outflow, and its net convective inflow. */
KERNEL(sum_scalar_fluxes)(const Tile* tile, const ScalarLoad* arguments) {
  const ScalarLoad a = *arguments;
  lanes inflow = splat(0), outflow = splat(0), convective = splat(0);
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Quad fluxes = load4(a.load, f);
    inflow += positive_part(fluxes.y);
    outflow += positive_part(splat(0) - fluxes.y);
    convective += fluxes.z;
  }
  add_to_total(tile, 0, inflow);
  add_to_total(tile, 1, outflow);
  add_to_total(tile, 2, convective);
}

typedef struct {
  const float* volume;
  const real* previous;
  real* earlier;
  real* state;
  real lowest;
  real highest;
  real lag_share; /* lag_rate / rate */
  real lift;      /* This and the next are from 0 to 1. */
  real drop;
} Bounding;

/* A step relaxes a scalar towards the anchor previous + lag_share (previous - earlier), and keeps
 * within bounds if the anchor does. So `earlier` is altered to put the anchor within them, and then
 * to move it up or down by a share of its slack: its room, but no more than its lag. Totals: the
 * integrals of what the anchor lost, and of its slack upwards and downwards. */
KERNEL(bound_anchor)(const Tile* tile, const Bounding* arguments) {
  const Bounding a = *arguments;
  lanes lost = splat(0), slack_up = splat(0), slack_down = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes volume = load_single(a.volume, i), previous = load(a.previous, i);
    const lanes above = positive_part(splat(a.highest) - previous);
    const lanes below = positive_part(previous - splat(a.lowest));
    const lanes lag = splat(a.lag_share) * (previous - load(a.earlier, i));
    const lanes kept = maximum(minimum(lag, above), splat(0) - below);
    const lanes up = minimum(above - kept, magnitude(kept));
    const lanes down = minimum(below + kept, magnitude(kept));
    const lanes loss = lag - kept - splat(a.lift) * up + splat(a.drop) * down;
    store(a.earlier, i, load(a.earlier, i) + loss / splat(a.lag_share));
    store(a.state, i, maximum(minimum(load(a.state, i), previous + above), previous - below));
    lost += volume * loss;
    slack_up += volume * up;
    slack_down += volume * down;
  }
  add_to_total(tile, 0, lost);
  add_to_total(tile, 1, slack_up);
  add_to_total(tile, 2, slack_down);
}

typedef struct {
  const real* flux;
  real* throughput;
} Throughput;

/* Each cell sums the magnitudes of its faces' fluxes. */
KERNEL(add_face_throughput)(const Tile* tile, const Throughput* arguments) {
  const Throughput a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Row face = row_at(tile, f);
    const lanes flux = magnitude(load(a.flux, f));
    add(a.throughput, targets(face, 0), flux);
    add(a.throughput, targets(face, 1), flux);
  }
}

/* Here `flux` is the boundary's loads. */
KERNEL(add_boundary_throughput)(const Tile* tile, const Throughput* arguments) {
  const Throughput a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    add(a.throughput, targets(row_at(tile, f), 0), magnitude(load4(a.flux, f).w));
  }
}
