/* Kernels for the CPEs' tests. The first is as large as the solver's largest: 128 bytes gathered
 * and 32 added for each target. */

typedef struct {
  const real* weight;
  const real* own;
  const real* first;
  const real* second;
  const real* third;
  const real* fourth;
  real* sum;
  real* result;
} Heavy;

KERNEL(heavy)(const Tile* tile, const Heavy* arguments) {
  const Heavy a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    Quad result = load4(a.own, i);
    for (int k = 0; k < row.width; ++k) {
      const Cells cells = targets(row, k);
      const Quad term = scaled4(load(a.weight, entry(row, k)),
                                plus4(minus4(gather4(a.first, cells), gather4(a.second, cells)),
                                      minus4(gather4(a.third, cells), gather4(a.fourth, cells))));
      add4(a.sum, cells, term);
      result = plus4(result, term);
    }
    store4(a.result, i, result);
    add_to_total(tile, 0, result.w);
  }
}

/* Wrong, since back ends number a tile's items differently. */
KERNEL(number_in_tile)(const Tile* tile, const Heavy* arguments) {
  for (int i = tile->begin; i < tile->end; i += LANES) store(arguments->result, i, splat(i));
}

typedef struct {
  const real* weight;
  const real* own;
  real* x;
  const real* gathered;
  int backwards;
} Rows;

/* x_i = 1 + the sum of w_ik x_k, row after row. */
KERNEL(recurrence)(const Tile* tile, const Rows* arguments) {
  const Rows a = *arguments;
  for (int step = 0; step < tile->end - tile->begin; ++step) {
    const int i = a.backwards ? tile->end - 1 - step : tile->begin + step, lane = i % SLICE;
    const Row row = row_at(tile, i - lane);
    real sum = 1;
    for (int k = 0; k < row.width; ++k) {
      const Cells cells = targets(row, k);
      sum += a.weight[entry(row, k) + lane] * a.x[cells.base + cells.offsets[lane]];
    }
    a.x[i] = sum;
  }
}

KERNEL(product)(const Tile* tile, const Rows* arguments) {
  const Rows a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    lanes sum = load(a.own, i);
    for (int k = 0; k < row.width; ++k)
      sum += load(a.weight, entry(row, k)) * gather(a.gathered, targets(row, k));
    store(a.x, i, sum);
  }
}
