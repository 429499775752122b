/* Kernels over the rows of a matrix, which is held as (A x)_i = s_i x_i + sum_k w_ik (x_i - x_k).
 * `x` is gathered, and `own_x` is the same array at the rows themselves. */

typedef struct {
  const real* weight;
  const real* row_sum;
  const real* x;
  const real* own_x;
  const real* b;
  const real* inverse_diagonal;
  real* result;
  real damping;
} Product;

/* A x in rows i .. i+LANES-1, where x is `own_x`. The row sums are null if all are zero. */
static inline lanes row_product(const Tile* tile, const Product* a, int i, lanes own_x) {
  const Row row = row_at(tile, i);
  lanes product = splat(0);
  if (a->row_sum) product = load(a->row_sum, i) * own_x;
  for (int k = 0; k < row.width; ++k) {
    /* Most of the traffic is the weights, so they are asked for further ahead than a load does. */
    expect(a->weight, entry(row, k) + 96L * LANES);
    product += load(a->weight, entry(row, k)) * (own_x - gather(a->x, targets(row, k)));
  }
  return product;
}

/* result = A x; total 0 is x . A x */
KERNEL(spmv)(const Tile* tile, const Product* arguments) {
  const Product a = *arguments;
  lanes energy = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes x = load(a.own_x, i);
    const lanes product = row_product(tile, &a, i, x);
    store(a.result, i, product);
    energy += x * product;
  }
  add_to_total(tile, 0, energy);
}

enum { SUM_B, SUM_X, B_DOT_B, B_DOT_X, B_DOT_AX, X_DOT_AX, AX_DOT_AX, TRIAL_TOTALS };

/* The totals that tell what a step along x would make of the residual b. A x is not kept. */
KERNEL(spmv_trial)(const Tile* tile, const Product* arguments) {
  const Product a = *arguments;
  lanes sums[TRIAL_TOTALS];
  for (int k = 0; k < TRIAL_TOTALS; ++k) sums[k] = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes x = load(a.own_x, i);
    const lanes product = row_product(tile, &a, i, x);
    const lanes b = if_positive(magnitude(load(a.inverse_diagonal, i)), load(a.b, i), splat(0));
    sums[SUM_B] += b;
    sums[SUM_X] += x;
    sums[B_DOT_B] += b * b;
    sums[B_DOT_X] += b * x;
    sums[B_DOT_AX] += b * product;
    sums[X_DOT_AX] += x * product;
    sums[AX_DOT_AX] += product * product;
  }
  for (int k = 0; k < TRIAL_TOTALS; ++k) add_to_total(tile, k, sums[k]);
}

/* result = b - A x */
KERNEL(spmv_residual)(const Tile* tile, const Product* arguments) {
  const Product a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes x = load(a.own_x, i);
    const lanes product = row_product(tile, &a, i, x);
    store(a.result, i, load(a.b, i) - product);
  }
}

/* result = x + damping (b - A x) / D: one more term of the Neumann series */
KERNEL(spmv_neumann)(const Tile* tile, const Product* arguments) {
  const Product a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const lanes x = load(a.own_x, i);
    const lanes product = row_product(tile, &a, i, x);
    const lanes step = splat(a.damping) * load(a.inverse_diagonal, i);
    store(a.result, i, x + step * (load(a.b, i) - product));
  }
}

typedef struct {
  const real* by_link;
  const real* known_weight;
  const real* row_sum;
  real* weight;
  real* inverse_diagonal;
} Assemble;

/* Inverts the diagonal s_i + sum_k w_ik, with the weights known, or else taken from their links. */
KERNEL(assemble_rows)(const Tile* tile, const Assemble* arguments) {
  const Assemble a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    lanes diagonal = load(a.row_sum, i);
    for (int k = 0; k < row.width; ++k) {
      if (a.known_weight) {
        diagonal += load(a.known_weight, entry(row, k));
      } else {
        const lanes weight = gather(a.by_link, targets(row, k));
        store(a.weight, entry(row, k), weight);
        diagonal += weight;
      }
    }
    store(a.inverse_diagonal, i, inverse_or_zero(diagonal));
  }
}

typedef struct {
  const real* from;
  real* to;
} Transfer;

/* to = the sum over an aggregate's members */
KERNEL(sum_members)(const Tile* tile, const Transfer* arguments) {
  const Transfer a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    lanes sum = splat(0);
    for (int k = 0; k < row.width; ++k) sum += gather(a.from, targets(row, k));
    store(a.to, i, sum);
  }
}

/* to += the value of its aggregate */
KERNEL(add_from_aggregate)(const Tile* tile, const Transfer* arguments) {
  const Transfer a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    store(a.to, i, load(a.to, i) + gather(a.from, targets(row_at(tile, i), 0)));
  }
}

typedef struct {
  const real* fine;
  const float* per_member; /* One over the number of rows in the aggregates concerned. */
  real* coarse;
  real least_share;
} Merge;

/* A coarse weight is the sum of the fine ones over the distance between its aggregates, counted in
 * rows. That is about the aggregate's size over the number of weights that leave it this way: 2 for
 * a cube of eight, but 4 along a line of four and 1 across it. Row sums merge alike. */
KERNEL(merge_weights)(const Tile* tile, const Merge* arguments) {
  const Merge a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    lanes sum = splat(0), count = splat(0);
    for (int k = 0; k < row.width; ++k) {
      const lanes weight = gather(a.fine, targets(row, k));
      sum += weight;
      count += if_positive(magnitude(weight), splat(1), splat(0));
    }
    const lanes share = maximum(count * load_single(a.per_member, i), splat(a.least_share));
    store(a.coarse, i, sum * (share - positive_part(share - splat(1))));
  }
}
