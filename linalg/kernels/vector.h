/* Kernels over the entries of vectors. */

typedef struct {
  const real* x;
  const real* y;
  real* result;
  real factor;
} Combine;

/* result = 0 */
KERNEL(set_zero)(const Tile* tile, const Combine* arguments) {
  const Combine a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) store(a.result, i, splat(0));
}

/* Total 0 is x . y, and total 1 the sum of x. */
KERNEL(dot_and_sum)(const Tile* tile, const Combine* arguments) {
  const Combine a = *arguments;
  lanes product = splat(0), sum = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes x = load(a.x, i);
    product += x * load(a.y, i);
    sum += x;
  }
  add_to_total(tile, 0, product);
  add_to_total(tile, 1, sum);
}

/* result = factor x y, entry by entry */
KERNEL(scaled_product)(const Tile* tile, const Combine* arguments) {
  const Combine a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    store(a.result, i, splat(a.factor) * load(a.x, i) * load(a.y, i));
  }
}

/* result = x + factor result */
KERNEL(scale_and_add)(const Tile* tile, const Combine* arguments) {
  const Combine a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    store(a.result, i, load(a.x, i) + splat(a.factor) * load(a.result, i));
  }
}

typedef struct {
  const real* b;
  const real* inverse_diagonal;
  real* x;
  real* r;
  real mean;
} Start;

/* x = 0 and r = b - mean, in the rows that are not padding; total 0 is r . r */
KERNEL(start_from_zero)(const Tile* tile, const Start* arguments) {
  const Start a = *arguments;
  lanes square = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes is_row = magnitude(load(a.inverse_diagonal, i));
    const lanes r = if_positive(is_row, load(a.b, i) - splat(a.mean), splat(0));
    store(a.x, i, splat(0));
    store(a.r, i, r);
    square += r * r;
  }
  add_to_total(tile, 0, square);
}

typedef struct {
  const real* p;
  const real* q;
  real* x;
  real* r;
  real alpha;
} Advance;

/* x += alpha p and r -= alpha q; total 0 is r . r */
KERNEL(update_solution_and_residual)(const Tile* tile, const Advance* arguments) {
  const Advance a = *arguments;
  lanes square = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes r = load(a.r, i) - splat(a.alpha) * load(a.q, i);
    store(a.x, i, load(a.x, i) + splat(a.alpha) * load(a.p, i));
    store(a.r, i, r);
    square += r * r;
  }
  add_to_total(tile, 0, square);
}
