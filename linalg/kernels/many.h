/* Kernels over several vectors at once, so that each passes through memory once. */

enum { MOST_VECTORS = 16 };

typedef struct {
  const real* x;
  const real* y[MOST_VECTORS];
  int count;
} Dots;

/* Total k is x . y_k */
KERNEL(multi_dot)(const Tile* tile, const Dots* arguments) {
  const Dots a = *arguments;
  lanes sums[MOST_VECTORS];
  for (int k = 0; k < MOST_VECTORS; ++k) sums[k] = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes x = load(a.x, i);
    for (int k = 0; k < MOST_VECTORS; ++k) {
      if (k < a.count) sums[k] += x * load(a.y[k], i);
    }
  }
  for (int k = 0; k < MOST_VECTORS; ++k) {
    if (k < a.count) add_to_total(tile, k, sums[k]);
  }
}

typedef struct {
  real* result;
  const real* y[MOST_VECTORS];
  real factor[MOST_VECTORS];
  real own_factor;
  int count;
} Terms;

/* result = own_factor result + sum_k factor_k y_k; total 0 is result . result. With an own factor
 * of zero it does not read the result. */
KERNEL(multi_add)(const Tile* tile, const Terms* arguments) {
  const Terms a = *arguments;
  lanes square = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    lanes sum = splat(0);
    if (a.own_factor != 0) sum = splat(a.own_factor) * load(a.result, i);
    for (int k = 0; k < a.count; ++k) sum += splat(a.factor[k]) * load(a.y[k], i);
    store(a.result, i, sum);
    square += sum * sum;
  }
  add_to_total(tile, 0, square);
}
