/* Small kernels that between them use every loop pattern and every way to reach an array. */

typedef struct {
  const real* x;
  const float* direction;
  const float* record;
  real* y;
  float* narrow;
  real scale;
} OverCells;

KERNEL(probe_cells)(const Tile* tile, const OverCells* arguments) {
  const OverCells a = *arguments;
  lanes sum = splat(0);
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Quad q = load4_single(a.record, i);
    const lanes x = load(a.x, i);
    const lanes y = load(a.y, i) + splat(a.scale) * dot(load3(a.direction, i), xyz(q)) +
                    q.w * square_root(magnitude(x));
    store(a.y, i, y);
    store4_single(a.narrow, i, scaled4(positive_part(x), q));
    sum += x * y;
  }
  add_to_total(tile, 1, sum);
}

typedef struct {
  const float* weight;
  const real* state;
  const float* level;
  float* per_face;
  real* quad_sum;
  real* scalar_sum;
} OverFaces;

KERNEL(probe_faces)(const Tile* tile, const OverFaces* arguments) {
  const OverFaces a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Row face = row_at(tile, f);
    const Cells p = targets(face, 0), n = targets(face, 1);
    const lanes weight = load_single(a.weight, f);
    const Quad flux = scaled4(weight, minus4(gather4(a.state, n), gather4(a.state, p)));
    const lanes level = weight * gather_single(a.level, n);
    store_single(a.per_face, f, level);
    add4(a.quad_sum, p, flux);
    add4(a.quad_sum, n, negated4(flux));
    add(a.scalar_sum, p, level);
  }
}

typedef struct {
  const real* weight;
  const real* x;
  real* term;
  real* record;
} OverRows;

KERNEL(probe_rows)(const Tile* tile, const OverRows* arguments) {
  const OverRows a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    lanes sum = splat(0);
    for (int k = 0; k < row.width; ++k) {
      const lanes term = load(a.weight, entry(row, k)) * gather(a.x, targets(row, k));
      store(a.term, entry(row, k), term);
      sum += term;
    }
    store4(a.record, i, quad(vec(sum, sum + sum, splat(0)), splat(0) - sum));
  }
}
