/* Moving numbers through an index. */

typedef struct {
  const real* from;
  real* to;
} Through;

KERNEL(gather_by_index)(const Tile* tile, const Through* arguments) {
  const Through a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    store(a.to, i, gather(a.from, targets(row_at(tile, i), 0)));
  }
}

KERNEL(scatter_by_index)(const Tile* tile, const Through* arguments) {
  const Through a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    add(a.to, targets(row_at(tile, i), 0), load(a.from, i));
  }
}
