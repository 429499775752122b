/* The transport equation, which momentum, temperature and scalars share: what a face carries of one
 * quantity q, and what a cell stores of it. P is a face's first cell and N its second; S, d and g
 * are its area, span and conductance. Headers of kernels include this, so it has no guard.
 *
 * A cell is charged F (q_face - q_cell) for convection. The cell's own terms sum to nothing once
 * mass is conserved; without them a uniform field is exact whatever the rounding, and convection is
 * bounded before mass is conserved. */

/* What the gradients of q are needed for. */
enum { FOR_NOTHING, FOR_CONVECTION, FOR_GEOMETRY_TOO, FOR_LAYERS_TOO };

typedef struct {
  Vec area;
  Vec drawn; /* g d */
  Vec slant;
  lanes conductance;
  lanes fraction;
  Vec skew;   /* This and the next two only with gradients. */
  Vec from_p; /* To the face's centre. */
  Vec from_n;
  Vec bend; /* What the difference of the two gradients adds to a value on the face, in a layer. */
} Face;

/* The last three arrays may be null. */
static inline Face face_at(int f, const float* area, const float* conductance, const float* slant,
                           const float* bias, const float* skew, const int corrected) {
  Face face;
  face.area = load3(area, f);
  face.slant = load3_or_zero(slant, f);
  face.drawn = minus3(face.area, face.slant);
  face.conductance = load_single(conductance, f);
  face.fraction = splat(0.5) + load_or_zero(bias, f);
  face.skew = face.from_p = face.from_n = face.bend = zero3();
  if (corrected) {
    const Vec span = scaled3(inverse_or_zero(face.conductance), face.drawn);
    face.skew = load3_or_zero(skew, f);
    face.from_p = step3(face.skew, face.fraction, span);
    face.from_n = minus3(face.from_p, span);
  }
  return face;
}

/* At a `weight` of 1, the value on the face interpolates between those that its cells extrapolate.
 */
static inline void follow_layer(Face* face, lanes weight) {
  face->bend = scaled3(weight * face->fraction * (splat(1) - face->fraction),
                       minus3(face->from_p, face->from_n));
}

/* Three estimates of q on a face, less q in P; and S . grad q there. */
typedef struct {
  lanes linear, from_p, from_n, slope;
} OnFace;

/* `reach` is 1 for linear-upwind, else 0. */
static inline OnFace on_face(const Face* face, lanes jump, Vec gradient_p, Vec gradient_n,
                             real reach, const int corrected) {
  OnFace q;
  q.linear = face->fraction * jump;
  q.from_p = splat(0);
  q.from_n = jump;
  q.slope = face->conductance * jump;
  if (corrected) {
    q.from_p = splat(reach) * dot(gradient_p, face->from_p);
    q.from_n += splat(reach) * dot(gradient_n, face->from_n);
  }
  if (corrected >= FOR_GEOMETRY_TOO) {
    const Vec mean = step3(gradient_p, face->fraction, minus3(gradient_n, gradient_p));
    q.linear += dot(mean, face->skew);
    q.slope += dot(mean, face->slant);
  }
  if (corrected == FOR_LAYERS_TOO) q.linear += dot(minus3(gradient_p, gradient_n), face->bend);
  return q;
}

/* How a face moves q. Its diffusivity is its own, so that it may vary from cell to cell. */
typedef struct {
  lanes outflow, inflow; /* The volume flux out of P is the first less the second. */
  lanes diffusivity;
  lanes friction; /* Diffusivity times conductance. */
  lanes upwind_share;
} Carriage;

/* Up to `linear_peclet`, a face without gradients is linear whatever `upwind_share` says. */
static inline Carriage carriage_of(const Face* face, lanes flux, lanes diffusivity,
                                   real upwind_share, real linear_peclet, const int corrected) {
  Carriage c;
  c.outflow = positive_part(flux);
  c.inflow = c.outflow - flux;
  c.diffusivity = diffusivity;
  c.friction = diffusivity * face->conductance;
  c.upwind_share = splat(upwind_share);
  if (!corrected && linear_peclet > 0) {
    c.upwind_share *= positive_part(splat(1) - splat(linear_peclet) * c.friction *
                                                   inverse_or_zero(c.outflow + c.inflow));
  }
  return c;
}

/* What P is charged. N is charged F (q_N - q_P) less that. */
static inline lanes transported(const Carriage* c, OnFace q) {
  const lanes upwind = c->outflow * q.from_p - c->inflow * q.from_n;
  return c->upwind_share * upwind +
         (splat(1) - c->upwind_share) * (c->outflow - c->inflow) * q.linear -
         c->diffusivity * q.slope;
}

/* The matrix that stands in for all this in an iteration has diffusion and first-order upwind. */
static inline void store_weights(float* in_first, float* in_second, int f, const Carriage* c) {
  store_single(in_first, f, c->friction + c->inflow);
  store_single(in_second, f, c->friction + c->outflow);
}

/* Backward differences in time: dq/dt = rate (q - previous) - lag_rate (previous - earlier). */
static inline lanes rate_of_change(lanes q, lanes previous, lanes earlier, real rate,
                                   real lag_rate) {
  return splat(rate) * (q - previous) - splat(lag_rate) * (previous - earlier);
}
