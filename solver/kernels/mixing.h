/* Anderson mixing of a map x -> G(x). Its history is differences, which single precision holds. */

#include "solver/kernels/unknown.h"

enum { MOST_MIXED = 8 };

/* The normal equations magnify the rounding of long sums, so a lane adds up only so many terms
 * before the totals, which are in double precision, take them. */
enum { RUN_OF_SUMS = 64 * LANES };

typedef struct {
  const float* volume;
  const real* image;    /* G(x) */
  const real* argument; /* x */
  const float* old_steps[MOST_MIXED];
  float* step; /* G(x) - x */
  int old_count;
  int is_scalar;
} Step;

/* Over a sample of the cells. Totals: the volume integral of step . old_steps[j] over the
 * velocities or the scalar, and last of step . step. */
KERNEL(record_step)(const Tile* tile, const Step* arguments) {
  const Step a = *arguments;
  for (int first = tile->begin; first < tile->end; first += RUN_OF_SUMS) {
    const int end = tile->end - first > RUN_OF_SUMS ? first + RUN_OF_SUMS : tile->end;
    lanes products[MOST_MIXED + 1];
    for (int j = 0; j <= a.old_count; ++j) products[j] = splat(0);
    for (int i = first; i < end; i += LANES) {
      const Cells cells = targets(row_at(tile, i), 0);
      const Quad step = minus4(gather_unknown(a.image, cells, a.is_scalar),
                               gather_unknown(a.argument, cells, a.is_scalar));
      const Vec weighted = scaled3(gather_single(a.volume, cells), xyz(step));
      for (int j = 0; j < a.old_count; ++j) {
        products[j] += dot(weighted, xyz(load4_single(a.old_steps[j], i)));
      }
      products[a.old_count] += dot(weighted, xyz(step));
      store4_single(a.step, i, step);
    }
    for (int j = 0; j <= a.old_count; ++j) add_to_total(tile, j, products[j]);
  }
}

typedef struct {
  float* newest_change; /* Comes in as x less the last image, and leaves as G(x) less that. */
  const float* older_changes[MOST_MIXED];
  real* state; /* Comes in as G(x). */
  real* argument;
  float* shift; /* May be the oldest change. */
  real factors[MOST_MIXED];
  int count;
  int is_scalar;
} Mix;

/* The state moves by shift = the sum of factors times changes, and is the next argument. */
KERNEL(mix_images)(const Tile* tile, const Mix* arguments) {
  const Mix a = *arguments;
  const int width = width_of(a.is_scalar);
  for (int i = width * tile->begin; i < width * tile->end; i += LANES) {
    const lanes image = load(a.state, i);
    const lanes newest = load_single(a.newest_change, i) + (image - load(a.argument, i));
    lanes shift = splat(0);
    if (a.count > 0) shift = splat(a.factors[0]) * newest;
    for (int j = 1; j < a.count; ++j) {
      shift += splat(a.factors[j]) * load_single(a.older_changes[j - 1], i);
    }
    store_single(a.newest_change, i, newest);
    store(a.state, i, image + shift);
    store(a.argument, i, image + shift);
    store_single(a.shift, i, shift);
  }
}
