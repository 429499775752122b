/* The two ends of a SIMPLE iteration, where the state meets single-precision changes to it. */

typedef struct {
  const float* volume;
  const real* imbalance;
  const float* warming;          /* Since the imbalance was found. Null without buoyancy. */
  const real* pressure_gradient; /* Null if the matrix is the last one, and so the next two. */
  float* inverse_diagonal;
  float* flux_mobility;
  float* force;
  float* change;
  float* mass_defect;
  real relaxation;
  real overshoot;
  real buoyancy[3]; /* Per degree. */
} Relaxation;

/* Under-relaxes the momentum matrix, a_P becoming a_P / relaxation, and starts the change of
 * velocity from zero. The fourth right-hand side is the force of a unit gradient of pressure. */
KERNEL(relax_momentum)(const Tile* tile, const Relaxation* arguments) {
  const Relaxation a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Quad residual = negated4(load4(a.imbalance, i));
    if (a.inverse_diagonal) {
      store_single(a.inverse_diagonal, i, splat(a.relaxation) * load_single(a.inverse_diagonal, i));
      store_single(a.flux_mobility, i, load4(a.pressure_gradient, i).w);
    }
    const lanes volume = load_single(a.volume, i);
    const Vec force = step3(xyz(residual), volume * load_or_zero(a.warming, i), splat3(a.buoyancy));
    store4_single(a.force, i, quad(scaled3(splat(a.overshoot), force), volume));
    store4_single(a.change, i, zero4());
    store_single(a.mass_defect, i, residual.w);
  }
}

typedef struct {
  const float* gradient_weight;
  const float* flux_mobility;
  const float* mobility;
  const float* velocity_change;
  const float* pressure_change;
  const float* own_pressure_change;
  const float* mass_defect;
  const float* inverse_diagonal; /* Of the pressure matrix. */
  real* state;
  real pressure_relaxation;
  real local_relaxation;
  real rate;
} Correction;

/* u += du - D grad dp, and p += dp. Short waves of pressure move the fluid far less than D has it,
 * and would linger. So the pressure also takes a Jacobi step on the mass defect, with the mobility
 * of the face fluxes. Where friction rules, that is Cahouet and Chabard's -viscosity div u.
 * The share of that mobility which comes from a time step needs no such help. */
KERNEL(correct_state)(const Tile* tile, const Correction* arguments) {
  const Correction a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    const Row row = row_at(tile, i);
    const lanes change = load_single(a.own_pressure_change, i);
    Vec gradient = zero3();
    for (int k = 0; k < row.width; ++k) {
      const lanes jump = gather_single(a.pressure_change, targets(row, k)) - change;
      gradient = step3(gradient, jump, load3(a.gradient_weight, entry(row, k)));
    }
    const Vec velocity = step3(xyz(load4_single(a.velocity_change, i)),
                               splat(0) - load_single(a.mobility, i), gradient);
    const lanes stiffer = load_single(a.mobility, i) *
                          (inverse_or_zero(load_single(a.flux_mobility, i)) - splat(a.rate));
    const lanes local =
        stiffer * load_single(a.inverse_diagonal, i) * load_single(a.mass_defect, i);
    const lanes pressure =
        splat(a.pressure_relaxation) * change + splat(a.local_relaxation) * local;
    store4(a.state, i, plus4(load4(a.state, i), quad(velocity, pressure)));
  }
}

typedef struct {
  const real* imbalance;
  float* inverse_diagonal;
  float* residual;
  float* change;
  real relaxation;
} ScalarRelaxation;

/* As `relax_momentum`. */
KERNEL(relax_scalar)(const Tile* tile, const ScalarRelaxation* arguments) {
  const ScalarRelaxation a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    store_single(a.inverse_diagonal, i, splat(a.relaxation) * load_single(a.inverse_diagonal, i));
    store_single(a.residual, i, splat(0) - load(a.imbalance, i));
    store_single(a.change, i, splat(0));
  }
}

typedef struct {
  const float* change;
  real* state;
} ScalarCorrection;

KERNEL(correct_scalar)(const Tile* tile, const ScalarCorrection* arguments) {
  const ScalarCorrection a = *arguments;
  for (int i = tile->begin; i < tile->end; i += LANES) {
    store(a.state, i, load(a.state, i) + load_single(a.change, i));
  }
}
