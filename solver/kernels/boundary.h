/* What the kernels of boundary faces share. They include this, so it has no guard. */

/* A face's condition, from the record `BoundaryFaces::condition`. The masks are 1 or 0. */
typedef struct {
  lanes outlet;            /* The velocity is extrapolated, and the face bears no viscous stress. */
  lanes pressure_inlet;    /* Only the normal velocity is extrapolated, and only shear is borne. */
  lanes symmetry;          /* Only the tangential velocity is extrapolated. */
  lanes implicit_fraction; /* Of the face's friction, on the diagonal of the momentum matrix. */
} Condition;

static inline Condition load_condition(const float* array, int f) {
  const Quad record = load4_single(array, f);
  const Condition condition = {record.x, record.y, record.z, record.w};
  return condition;
}

static inline Vec normalise3(Vec v) {
  return scaled3(inverse_or_zero(square_root(dot(v, v))), v);
}

/* M v, for a symmetric tensor M that is stored as (xx, yy, zz) and (yz, zx, xy). */
static inline Vec multiply_symmetric(const float* const* tensor, int f, Vec v) {
  const Vec d = load3(tensor[0], f), o = load3(tensor[1], f);
  return vec(d.x * v.x + o.z * v.y + o.y * v.z, o.z * v.x + d.y * v.y + o.x * v.z,
             o.y * v.x + o.x * v.y + d.z * v.z);
}

/* Fluid that enters faster than the opening's developed flow does is drawn from rest by this much,
 * and its static pressure is lower by half the square. */
static inline lanes compute_excess_speed(lanes entering_speed, lanes developed_speed) {
  return positive_part(entering_speed - developed_speed);
}
