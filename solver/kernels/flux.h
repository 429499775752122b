/* The equations of the flow: what each face carries out of its cells, as a record of the three
 * components of momentum and of mass. A cell is charged (p_face - p_cell) S for pressure. */

#include "solver/kernels/boundary.h"
#include "solver/kernels/transport.h"

typedef struct {
  const float* area;
  const float* conductance;
  const float* slant; /* Null if there is none, and so the next four. */
  const float* bias;
  const float* skew;
  const float* layer_weight;
  const real* head; /* The jump in pressure that body forces hold up. */
  const real* state;
  const real* pressure_gradient;
  const real* velocity_gradient[3]; /* Null: no corrections, and no linear-upwind. */
  const real* previous_damping;     /* Null in steady flow, and so the next two. */
  const real* earlier_damping;
  real* damping;
  real* flux; /* Null if not wanted. */
  real* imbalance;
  float* weight_in_first; /* Null if not wanted, and so the next. */
  float* weight_in_second;
  real viscosity;
  real upwind_share; /* 0 for linear, 1 for the upwind schemes. */
  real upwind_reach;
  real linear_peclet;
  real rate;
  real lag_rate;
} FaceFlux;

/* Rhie-Chow: the volume flux is u.S + e, with the damping e = -D g (p_N - p_P - grad p . d) and D
 * the mobility. `drawn` is g d. In time, e follows its own past as a velocity does, so that the
 * flux of a settled flow owes nothing to the step. */
static inline lanes damping_of(Vec drawn, lanes conductance, lanes pressure_jump,
                               Quad pressure_gradient, lanes change_to_zero) {
  return pressure_gradient.w *
         (dot(xyz(pressure_gradient), drawn) - conductance * pressure_jump - change_to_zero);
}

/* The rate at which the damping would have to change to become zero. */
static inline lanes change_to_zero(const real* previous, const real* earlier, int f, real rate,
                                   real lag_rate) {
  if (!previous) return splat(0);
  return rate_of_change(splat(0), load(previous, f), load(earlier, f), rate, lag_rate);
}

static inline OnFace component_on_face(const FaceFlux* a, const Face* face, int component,
                                       lanes jump, Cells p, Cells n, const int corrected) {
  if (!corrected) return on_face(face, jump, zero3(), zero3(), 0, corrected);
  const real* gradient = a->velocity_gradient[component];
  return on_face(face, jump, xyz(gather4(gradient, p)), xyz(gather4(gradient, n)), a->upwind_reach,
                 corrected);
}

static inline void carry_across(const FaceFlux* a, int f, Cells p, Cells n, const int corrected) {
  Face face = face_at(f, a->area, a->conductance, a->slant, a->bias, a->skew, corrected);
  if (corrected == FOR_LAYERS_TOO) follow_layer(&face, load_single(a->layer_weight, f));
  const Quad in_p = gather4(a->state, p);
  Quad jump = minus4(gather4(a->state, n), in_p);
  if (a->head) jump.w -= load(a->head, f);
  const Quad slope_p = gather4(a->pressure_gradient, p), slope_n = gather4(a->pressure_gradient, n);
  /* The greater mobility, or a sliver's pressure would come loose from its neighbours'. */
  const Quad slope = quad(step3(xyz(slope_p), face.fraction, minus3(xyz(slope_n), xyz(slope_p))),
                          maximum(slope_p.w, slope_n.w));
  const OnFace u = component_on_face(a, &face, 0, jump.x, p, n, corrected);
  const OnFace v = component_on_face(a, &face, 1, jump.y, p, n, corrected);
  const OnFace w = component_on_face(a, &face, 2, jump.z, p, n, corrected);
  lanes pressure = face.fraction * jump.w;
  if (corrected >= FOR_GEOMETRY_TOO) pressure += dot(xyz(slope), face.skew);
  if (corrected == FOR_LAYERS_TOO) pressure += dot(minus3(xyz(slope_p), xyz(slope_n)), face.bend);

  const lanes damping =
      damping_of(face.drawn, face.conductance, jump.w, slope,
                 change_to_zero(a->previous_damping, a->earlier_damping, f, a->rate, a->lag_rate));
  const lanes flux = dot(plus3(xyz(in_p), vec(u.linear, v.linear, w.linear)), face.area) + damping;
  const Carriage c =
      carriage_of(&face, flux, splat(a->viscosity), a->upwind_share, a->linear_peclet, corrected);
  const Vec force =
      step3(vec(transported(&c, u), transported(&c, v), transported(&c, w)), pressure, face.area);

  const Vec between_cells = step3(scaled3(flux, xyz(jump)), jump.w, face.area);
  add4(a->imbalance, p, quad(force, flux));
  add4(a->imbalance, n, quad(minus3(between_cells, force), splat(0) - flux));
  if (a->weight_in_first) store_weights(a->weight_in_first, a->weight_in_second, f, &c);
  if (a->damping) store(a->damping, f, damping);
  if (a->flux) store(a->flux, f, flux);
}

static inline void face_fluxes(const Tile* tile, const FaceFlux* arguments, const int corrected) {
  const FaceFlux a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Row face = row_at(tile, f);
    const Cells p = targets(face, 0), n = targets(face, 1);
    look_ahead(a.state, face, 1, 6);
    look_ahead(a.pressure_gradient, face, 1, 6);
    look_ahead(a.imbalance, face, 1, 6);
    for (int c = 0; corrected && c < 3; ++c) look_ahead(a.velocity_gradient[c], face, 1, 6);
    if (p.consecutive && n.consecutive) {
      carry_across(&a, f, known_as(p, 1), known_as(n, 1), corrected);
    } else {
      carry_across(&a, f, known_as(p, 0), known_as(n, 0), corrected);
    }
  }
}

KERNEL(face_flux)(const Tile* tile, const FaceFlux* arguments) {
  if (!arguments->velocity_gradient[0]) {
    face_fluxes(tile, arguments, FOR_NOTHING);
  } else if (!arguments->skew && !arguments->slant) {
    face_fluxes(tile, arguments, FOR_CONVECTION);
  } else if (!arguments->layer_weight) {
    face_fluxes(tile, arguments, FOR_GEOMETRY_TOO);
  } else {
    face_fluxes(tile, arguments, FOR_LAYERS_TOO);
  }
}

typedef struct {
  const float* area;
  const float* span;
  const float* conductance;
  const float* open;
  const float* condition;
  const float* curvature[2]; /* Null if there is none, and so the next three. */
  const float* quadrature_deficit;
  const real* developed_speed;
  const real* head;
  const real* given_flux;
  const real* value;
  const real* state;
  const real* pressure_gradient;
  const real* velocity_gradient[3];
  const real* previous_damping;
  const real* earlier_damping;
  real* damping;
  real* imbalance;
  real* load;           /* The viscous force on the face, and the volume flux. */
  float* diagonal_part; /* Of the momentum matrix. */
  real viscosity;
  real second_order; /* 0 for upwind, else 1. */
  real rate;
  real lag_rate;
  real profile_stiffness;
} BoundaryFlux;

/* The velocity that fluid brings in through an opening, whose cell has `own` there: that of the
 * developed flow, and in proportion to the excess speed, the excess and half of the tangential
 * part. With the fall of pressure, that gives it the total pressure of the developed flow, so it
 * cannot feed on itself. Where the pressure is not `open` to such a fall, momentum bears it. */
static inline Vec compute_entering_velocity(Vec own, Vec normal, lanes developed, lanes open,
                                            lanes outlet) {
  const lanes leaving = dot(own, normal);
  const lanes excess = compute_excess_speed(splat(0) - leaving, developed);
  const lanes fraction = excess / (excess + developed + splat(1e-30));
  const lanes speed = developed + splat(0.5) * (splat(1) + open) * fraction * excess;
  const Vec along = step3(own, splat(0) - leaving, normal);
  return step3(scaled3(splat(0.5) * outlet * fraction, along), splat(0) - speed, normal);
}

/* What the gradient of velocity in a boundary face's cell adds. */
typedef struct {
  Vec diffusion;  /* Through the slant. */
  Vec along_face; /* To the velocity, from the cell's centre to the normal through the face's. */
  lanes normal_shear_squared; /* Of the normal velocity, along the face. */
} BoundaryCorrection;

static inline BoundaryCorrection compute_boundary_correction(const BoundaryFlux* a, Cells p,
                                                             Vec area, Vec normal, Vec span,
                                                             lanes conductance) {
  BoundaryCorrection c = {zero3(), zero3(), splat(0)};
  if (!a->velocity_gradient[0]) return c;
  const Vec slant = step3(area, splat(0) - conductance, span);
  const Vec sideways = step3(span, splat(0) - inverse_or_zero(conductance), area);
  const Vec u = xyz(gather4(a->velocity_gradient[0], p));
  const Vec v = xyz(gather4(a->velocity_gradient[1], p));
  const Vec w = xyz(gather4(a->velocity_gradient[2], p));
  const Vec shear = step3(step3(scaled3(normal.x, u), normal.y, v), normal.z, w);
  c.diffusion = vec(dot(u, slant), dot(v, slant), dot(w, slant));
  c.along_face = vec(dot(u, sideways), dot(v, sideways), dot(w, sideways));
  c.normal_shear_squared = dot(shear, shear) - dot(shear, normal) * dot(shear, normal);
  return c;
}

KERNEL(boundary_flux)(const Tile* tile, const BoundaryFlux* arguments) {
  const BoundaryFlux a = *arguments;
  for (int f = tile->begin; f < tile->end; f += LANES) {
    const Cells p = targets(row_at(tile, f), 0);
    const Vec area = load3(a.area, f), normal = normalise3(area), span = load3(a.span, f);
    const lanes conductance = load_single(a.conductance, f), open = load_single(a.open, f);
    const Condition is = load_condition(a.condition, f);
    const lanes is_free = is.outlet + is.pressure_inlet;
    const Quad value = load4(a.value, f), cell = gather4(a.state, p);
    Quad jump = minus4(value, cell);
    if (a.head) jump.w -= load(a.head, f);
    const BoundaryCorrection correction =
        compute_boundary_correction(&a, p, area, normal, span, conductance);

    const lanes damping =
        damping_of(scaled3(conductance, span), conductance, jump.w, gather4(a.pressure_gradient, p),
                   change_to_zero(a.previous_damping, a.earlier_damping, f, a.rate, a.lag_rate));
    const lanes flux =
        if_positive(open, dot(plus3(xyz(cell), correction.along_face), area) + damping,
                    load(a.given_flux, f) + is_free * dot(xyz(value), area));
    const lanes inflow = positive_part(splat(0) - flux);

    /* Fluid that leaves carries the cell's own velocity, to the face's centre. A prescribed
     * velocity reaches upstream only as far as friction outweighs the flux. */
    const lanes friction_rate = splat(a.viscosity) * conductance;
    const lanes reach =
        (splat(1) - is_free) * friction_rate / (maximum(friction_rate, flux) + splat(1e-30));
    const Vec to_face = scaled3(splat(a.second_order), correction.along_face);
    const Vec own = plus3(xyz(cell), to_face);
    const lanes developed = a.developed_speed ? load(a.developed_speed, f) : splat(0);
    const Vec entering = compute_entering_velocity(own, normal, developed, open, is.outlet);
    const Vec carried = step3(step3(to_face, reach, minus3(xyz(jump), to_face)),
                              if_positive(inflow, is_free, splat(0)), minus3(entering, own));
    const lanes stiffness = splat(a.profile_stiffness) * developed;
    const lanes normal_stress =
        jump.w + stiffness * (dot(own, normal) + developed) -
        load_or_zero(a.quadrature_deficit, f) * correction.normal_shear_squared;

    /* An outlet bears no viscous stress, a symmetry plane only the normal one, and a pressure inlet
     * only the shear. */
    const Vec diffusion = step3(correction.diffusion, conductance, xyz(jump));
    Vec borne = step3(scaled3(splat(1) - is.outlet - is.symmetry, diffusion),
                      (is.symmetry - is.pressure_inlet) * dot(normal, diffusion), normal);
    if (a.curvature[0]) {
      borne =
          step3(borne, is.symmetry * conductance, multiply_symmetric(a.curvature, f, xyz(value)));
    }
    const Vec friction = scaled3(splat(-a.viscosity), borne);

    add4(a.imbalance, p, quad(step3(step3(friction, flux, carried), normal_stress, area), flux));
    store4(a.load, f, quad(friction, flux));
    store_single(a.diagonal_part, f,
                 friction_rate * is.implicit_fraction + inflow + stiffness * dot(area, normal));
    if (a.damping) store(a.damping, f, open * damping);
  }
}
