/* Moving unknowns between the levels of nonlinear multigrid, and to and from perturbation vectors.
 * `real` is the precision of the finer
 * level; a coarse one is always in single precision. */

#include "solver/kernels/unknown.h"

typedef struct {
  const float* volume;
  const real* state;
  const real* imbalance;
  float* coarse_state;
  float* coarse_imbalance;
  real gain;
  int is_scalar;
} Restriction;

/* An aggregate takes the volume mean of its members' states, and the sum of their imbalances. */
KERNEL(restrict_flow)(const Tile* tile, const Restriction* arguments) {
  const Restriction a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    Quad state = zero4(), imbalance = zero4();
    lanes total = splat(0);
    for (int k = 0; k < row.width; ++k) {
      if (!a.is_scalar) look_ahead(a.state, row, k, 16);
      if (!a.is_scalar) look_ahead(a.imbalance, row, k, 16);
      const Cells members = targets(row, k);
      const lanes volume = gather_single(a.volume, members);
      state = step4(state, volume, gather_unknown(a.state, members, a.is_scalar));
      imbalance = plus4(imbalance, gather_unknown(a.imbalance, members, a.is_scalar));
      total += volume;
    }
    store_unknown_single(a.coarse_state, i, scaled4(inverse_or_zero(total), state), a.is_scalar);
    store_unknown_single(a.coarse_imbalance, i, scaled4(splat(a.gain), imbalance), a.is_scalar);
  }
}

typedef struct {
  const real* state;
  real* origin;
  real* imbalance;
  real* forcing;
  int is_scalar;
} VisitEnds;

/* The forcing comes in as the wanted imbalance, and the imbalance as that plus the level's own. The
 * forcing becomes their difference, and the state is noted. */
KERNEL(begin_visit)(const Tile* tile, const VisitEnds* arguments) {
  const VisitEnds a = *arguments;
  const int width = width_of(a.is_scalar);
  for (int i = width * tile->begin; i < width * tile->end; i += LANES) {
    const lanes wanted = load(a.forcing, i);
    store(a.forcing, i, wanted - (load(a.imbalance, i) - wanted));
    store(a.imbalance, i, wanted);
    store(a.origin, i, load(a.state, i));
  }
}

/* The origin becomes the correction: the way from there to the state. */
KERNEL(end_visit)(const Tile* tile, const VisitEnds* arguments) {
  const VisitEnds a = *arguments;
  const int width = width_of(a.is_scalar);
  for (int i = width * tile->begin; i < width * tile->end; i += LANES) {
    store(a.origin, i, load(a.state, i) - load(a.origin, i));
  }
}

typedef struct {
  const float* offset; /* From the aggregate's centre to the cell's. */
  const float* correction;
  const float* gradient[4]; /* Of each number of the unknown. */
  real* state;
  real factor;
  int is_scalar;
} Prolongation;

static inline lanes along(const float* gradient, Cells aggregate, Vec offset) {
  return dot(xyz(gather4_single(gradient, aggregate)), offset);
}

/* Each cell takes its aggregate's correction, carried to its own centre along the gradient. */
KERNEL(prolong_correction)(const Tile* tile, const Prolongation* arguments) {
  const Prolongation a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Cells aggregate = targets(row_at(tile, i), 0);
    const Vec offset = load3(a.offset, i);
    Quad correction = gather_unknown_single(a.correction, aggregate, a.is_scalar);
    correction.x += along(a.gradient[0], aggregate, offset);
    if (!a.is_scalar) {
      correction.y += along(a.gradient[1], aggregate, offset);
      correction.z += along(a.gradient[2], aggregate, offset);
      correction.w += along(a.gradient[3], aggregate, offset);
    }
    const Quad state = load_unknown(a.state, i, a.is_scalar);
    store_unknown(a.state, i, step4(state, splat(a.factor), correction), a.is_scalar);
  }
}

static inline Quad load_unknown_single(const float* array, int i, int is_scalar) {
  return is_scalar ? as_record(load_single(array, i)) : load4_single(array, i);
}

/* A perturbation vector holds sqrt(volume) times a change of velocity or of a scalar, so that its
 * dot product is the volume integral. It holds no pressure. */
typedef struct {
  const float* volume;
  const real* base;           /* The state that is perturbed. */
  const real* base_imbalance; /* Null stands for zero. */
  const float* vector;
  real* state;
  real* forcing;
  real state_amplitude;
  real past_amplitude;
  real rate;
  int is_scalar;
} ApplyPerturbation;

/* Sets state = base + state_amplitude vector. The forcing cancels `base_imbalance`, and makes the
 * equations an implicit Euler step of length 1 / rate from base + past_amplitude vector. */
KERNEL(apply_perturbation)(const Tile* tile, const ApplyPerturbation* arguments) {
  const ApplyPerturbation a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes volume = load_single(a.volume, i);
    const Quad base = load_unknown(a.base, i, a.is_scalar);
    const Quad change = scaled4(inverse_or_zero(square_root(volume)),
                                load_unknown_single(a.vector, i, a.is_scalar));
    const Vec past = step3(xyz(base), splat(a.past_amplitude), xyz(change));
    Quad forcing = quad(scaled3(splat(-a.rate) * volume, past), splat(0));
    if (a.base_imbalance) forcing = minus4(forcing, load_unknown(a.base_imbalance, i, a.is_scalar));
    store_unknown(a.state, i, step4(base, splat(a.state_amplitude), change), a.is_scalar);
    store_unknown(a.forcing, i, forcing, a.is_scalar);
  }
}

typedef struct {
  const float* volume;
  const real* base;
  const real* state;
  const real* imbalance;
  float* vector;   /* state - base */
  float* residual; /* imbalance / volume. Null if not needed. */
  int is_scalar;
} ExtractPerturbation;

/* Writes two perturbation vectors. Total 0 is the unweighted sum of |state - base|^2. */
KERNEL(extract_perturbation)(const Tile* tile, const ExtractPerturbation* arguments) {
  const ExtractPerturbation a = *arguments;
  lanes squares = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes weight = square_root(load_single(a.volume, i));
    const Vec change = minus3(xyz(load_unknown(a.state, i, a.is_scalar)),
                              xyz(load_unknown(a.base, i, a.is_scalar)));
    squares += dot(change, change);
    store_unknown_single(a.vector, i, quad(scaled3(weight, change), splat(0)), a.is_scalar);
    if (!a.residual) continue;
    const Vec residual =
        scaled3(inverse_or_zero(weight), xyz(load_unknown(a.imbalance, i, a.is_scalar)));
    store_unknown_single(a.residual, i, quad(residual, splat(0)), a.is_scalar);
  }
  add_to_total(tile, 0, squares);
}
