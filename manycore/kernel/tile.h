/* What a back end hands to a kernel. This header is C99 and C++. */
#ifndef TAIFLOW_MANYCORE_KERNEL_TILE_H
#define TAIFLOW_MANYCORE_KERNEL_TILE_H

enum { SLICE = 16 };

/* A CPE numbers only what its local store holds, so half the bytes will do. */
#ifdef __cplusplus
typedef int TileIndex;
#else
typedef short TileIndex;
#endif

/* The k-th targets of the items of one slice: item l reaches base + lists[list + l]. Slots share
 * their lists. The list at 0 counts 0, 1, 2, ..., so its targets are consecutive. */
typedef struct {
  TileIndex base;
  TileIndex list;
} Slot;

/* The items begin .. end-1 of a loop, in whole slices. The kernel's arrays, and the targets of its
 * slots, are numbered to match: in place on the host, from zero in a CPE's local store. */
typedef struct {
  int begin;
  int end;
  const TileIndex*
      first_slot; /* By slice, with one more to end the last. Null without a stencil. */
  const Slot* slots;
  const TileIndex* lists;
  double* totals; /* The loop's reductions. */
} Tile;

/* One target for each lane: base + offsets[lane]. */
typedef struct {
  int base;
  const TileIndex* offsets;
  int consecutive;
} Cells;

#endif
