/* The conditions on an opening that depend on all of its faces. A loop sums over bins of faces, the
 * caller turns the sums into coefficients by bin, and a second loop takes those to the faces. */

#include "solver/kernels/boundary.h"

typedef struct {
  const float* area;
  const float* first_modes;
  const real* value;
  const float* temperature_weight; /* Null without buoyancy, as are the next three. */
  const float* admits;
  const real* temperature;
  const real* prescribed_temperature;
  real* sums;
} OpeningSums;

/* Each bin sums the outflow; the inflow weighted by the first mode; and the weighted temperature of
 * the fluid beyond the faces, which is the prescribed one if there is one. */
KERNEL(sum_over_openings)(const Tile* tile, const OpeningSums* arguments) {
  const OpeningSums a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const lanes outflow = dot(xyz(load4(a.value, f)), load3(a.area, f));
    const lanes projection = splat(0) - load4_single(a.first_modes, f).x * outflow;
    lanes temperature = splat(0);
    if (a.temperature_weight) {
      temperature = load_single(a.temperature_weight, f) *
                    if_positive(load_single(a.admits, f), load(a.prescribed_temperature, f),
                                load(a.temperature, f));
    }
    add4(a.sums, targets(row_at(tile, f), 0),
         quad(vec(outflow, projection, temperature), splat(0)));
  }
}

typedef struct {
  const float* area;
  const float* dynamic_share;
  const float* height_offset;
  const float* modes[2];
  /* By bin: the hydrostatic pressure's three coefficients in the height offset, and the outward
   * speed that an outlet lacks of its flow rate. */
  const real* coefficients;
  const real* amplitudes[2]; /* By bin, of the modes. */
  real* value;
  real* developed_speed; /* Inward, or zero. */
} OpeningValues;

/* The values come in as `boundary_values` leaves them, which knows of no developed flow. */
KERNEL(complete_opening_values)(const Tile* tile, const OpeningValues* arguments) {
  const OpeningValues a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Cells bin = targets(row_at(tile, f), 0);
    lanes developed = splat(0);
    for (int k = 0; k < 2; ++k) {
      const Quad modes = load4_single(a.modes[k], f), amplitudes = gather4(a.amplitudes[k], bin);
      developed += dot(xyz(modes), xyz(amplitudes)) + modes.w * amplitudes.w;
    }
    developed = positive_part(developed);
    const Quad value = load4(a.value, f), c = gather4(a.coefficients, bin);
    const Vec normal = normalise3(load3(a.area, f));
    const lanes entering = positive_part(splat(0) - dot(xyz(value), normal));
    const lanes excess = compute_excess_speed(entering, developed);
    const lanes dz = load_single(a.height_offset, f);
    const lanes rise = c.x + dz * (c.y + dz * c.z) +
                       load_single(a.dynamic_share, f) * (entering * entering - excess * excess);
    store4(a.value, f, plus4(value, quad(scaled3(c.w, normal), rise)));
    store(a.developed_speed, f, developed);
  }
}
