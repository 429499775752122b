#include "solver/flow/simple.hpp"

#include <algorithm>
#include <utility>

#include "generated/solver/kernels/correction.hpp"
#include "generated/solver/kernels/gradient.hpp"
#include "generated/solver/kernels/prediction.hpp"
#include "linalg/preconditioners/gauss_seidel.hpp"
#include "linalg/vector.hpp"
#include "manycore/loops/queued_loops.hpp"
#include "solver/discretisation/turning.hpp"
#include "solver/flow/system_files.hpp"

namespace taiflow {
namespace {

using Predict = PredictionKernels<float>;

// A checkerboard of pressure loses 1/2 of itself by the first, times any overshoot, and 2 x 0.3 by
// the second, at most.
constexpr double least_over_flux_mobility = 2;
constexpr double local_relaxation = 0.3;

/// One step of the pressure solver can achieve next to nothing, as where ranks cut across a layer
/// of thin cells. An effort that insists then solves again, with more steps.
constexpr double futile_reduction = 0.7;
constexpr int insistent_iterations = 20;

/// The pressure matrix and its coarser levels are kept until some cell's mobility is this far off.
constexpr double allowed_drift = 0.2;

/// Well above the rounding of single precision, near 1e-6. CG that just misses its goal there
/// drifts along the null space of a closed domain, to a pressure whose rounding hides the flow.
constexpr StoppingRule to_rest{1e-4, 500};
/// A smaller defect, in the flow's units, comes from forces that are zero but for rounding. On the
/// way to `to_rest`, its square would underflow in single precision.
constexpr double min_force_defect = 1e-9;

// Of scalars in a thorough effort, over those of momentum.
constexpr double thorough_damping = 0.02;
constexpr int thorough_sweeps = 5;

NullSpace null_space_of(const Equations& equations) {
  return equations.flow().closed ? NullSpace::constant : NullSpace::none;
}

Direction direction_of(int sweep) {
  return sweep % 2 == 0 ? Direction::forwards : Direction::backwards;
}

}  // namespace

Simple::Simple(const Equations& equations, const FlowSettings& settings)
    : equations_(equations),
      grid_(equations.grid()),
      algorithm_(settings.algorithm),
      transport_(grid_.pattern),
      scalar_change_(grid_.scalars.empty() ? Array<float>() : transport_.make_vector()),
      flux_mobility_(grid_.cell_count()),
      mobility_(transport_.make_vector()),
      latest_mobility_(transport_.make_vector()),
      mass_defect_(transport_.make_vector()),
      pressure_(grid_.pattern),
      pressure_change_(grid_.field_size()),
      preconditioner_(make_preconditioner(pressure_, settings.pressure.preconditioner)),
      krylov_(make_krylov(settings.pressure.method, pressure_, null_space_of(equations))) {
  if (settings.pressure.method == Method::cg)
    single_step_.emplace(pressure_, null_space_of(equations));
}

SolveReport Simple::iterate(const Effort& effort) {
  force_ = equations_.spare_records(0);
  velocity_change_ = equations_.spare_records(1);
  // Temperature comes last, since the momentum equation needs its change.
  for (std::size_t s = grid_.scalars.size(); s-- > 0;) improve_scalar(s, effort);
  assemble_momentum(effort);
  if (!systems_folder_.empty()) write_momentum_system(systems_folder_, transport_, force_);
  {
    const QueuedLoops queued;
    predict_velocity(effort.momentum_sweeps);
    predict_mass_defect();
  }
  if (!effort.keeps_matrices && mobility_has_drifted(effort.relaxation)) assemble_pressure();
  if (!systems_folder_.empty()) {
    write_pressure_system(std::exchange(systems_folder_, {}), pressure_, mass_defect_);
  }
  const auto solve = [&](const StoppingRule& stop) {
    return krylov_->solve(*preconditioner_, mass_defect_, pressure_change_, stop);
  };
  preconditioner_->limit_levels(effort.pressure_levels);
  const bool by_single_step = effort.insists && single_step_;
  SolveReport report = by_single_step
                           ? single_step_->take(*preconditioner_, mass_defect_, pressure_change_)
                           : solve(effort.pressure);
  // A cycle that ends on the next level leaves long waves on purpose, so it may achieve little.
  const bool is_futile =
      effort.insists && effort.pressure_levels != 2 && report.reduction > futile_reduction;
  if (is_futile) {
    preconditioner_->limit_levels(0);
    report = solve({effort.pressure.reduction, insistent_iterations});
  }
  correct_state(effort, is_futile || !by_single_step);
  return report;
}

void Simple::bear_forces() {
  std::fill_n(latest_mobility_.data(), grid_.cell_count(), 1.0F);
  assemble_pressure();
  const Fields<float>& fields = equations_.single_fields();
  using A = Predict::Unrest;
  set_zero(grid_.cell_count(), mass_defect_);
  for_each(Predict::face_unrest(), grid_.face_cells(),
           reads(&A::weight, equations_.momentum_weights().by_link.in_first()),
           reads(&A::head, fields.head), gathers(&A::state, fields.state),
           adds_into(&A::mass_defect, mass_defect_));
  for_each(Predict::outlet_unrest(), grid_.boundary.cells,
           reads(&A::weight, grid_.boundary.conductance), reads(&A::open, grid_.boundary.open),
           reads(&A::head, on_boundary(fields.head, grid_)), gathers(&A::state, fields.state),
           reads(&A::value, fields.state.from(grid_.first_boundary_value())),
           adds_into(&A::mass_defect, mass_defect_));
  const double defect_squared =
      dot_and_sum(grid_.ranks(), grid_.cell_count(), mass_defect_, mass_defect_).dot;
  if (defect_squared > min_force_defect * min_force_defect) {
    static_cast<void>(krylov_->solve(*preconditioner_, mass_defect_, pressure_change_, to_rest));
    for (Index cell = 0; cell < grid_.cell_count(); ++cell) {
      fields.state(cell, 3) += pressure_change_[cell];
    }
  }
  forget();
}

void Simple::assemble_transport(const TransportWeights& weights, bool is_buoyant, bool is_vector) {
  using A = Predict::Inertia;
  const Array<float> none;
  for_each(Predict::start_row_sums(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
           reads(&A::turning, is_vector ? grid_.periodic.turning : none),
           reads(&A::buoyancy_frequency, is_buoyant ? equations_.buoyancy_frequency() : none),
           writes(&A::row_sum, transport_.row_sums()), sets(&A::rate, equations_.inertia().rate),
           sets(&A::viscosity, equations_.flow().viscosity));
  for_each(Predict::add_to_cells(), grid_.boundary.cells,
           reads(&Predict::Deposit::by_face, weights.by_boundary_face),
           adds_into(&Predict::Deposit::by_cell, transport_.row_sums()));
  transport_.assemble(weights.by_link);
}

void Simple::improve_scalar(std::size_t s, const Effort& effort) {
  if (equations_.is_scalar_frozen(s)) return;
  const QueuedLoops queued;
  assemble_transport(equations_.scalar_weights(s), s == 0, false);
  const double relaxation =
      effort.is_thorough ? 1 - (1 - effort.relaxation) * thorough_damping : effort.relaxation;
  const int sweeps = effort.momentum_sweeps * (effort.is_thorough ? thorough_sweeps : 1);
  const Array<float>& residual = mass_defect_;
  equations_.with_fields([&](const auto& fields) {
    using K = KernelsFor<CorrectionKernels, decltype(fields)>;
    using R = typename K::ScalarRelaxation;
    using C = typename K::ScalarCorrection;
    for_each(K::relax_scalar(), grid_.cell_count(),
             reads(&R::imbalance, fields.scalars[s].imbalance),
             updates(&R::inverse_diagonal, transport_.inverse_diagonal()),
             writes(&R::residual, residual), writes(&R::change, scalar_change_),
             sets(&R::relaxation, relaxation));
    set_halo_zero(grid_.graph().halo, scalar_change_);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      gauss_seidel(transport_, residual, scalar_change_, direction_of(sweep), sweep > 0);
    }
    for_each(K::correct_scalar(), grid_.cell_count(), reads(&C::change, scalar_change_),
             updates(&C::state, fields.scalars[s].state));
  });
}

void Simple::assemble_momentum(const Effort& effort) {
  const QueuedLoops queued;
  if (!effort.keeps_matrices) assemble_transport(equations_.momentum_weights(), true, true);
  const std::optional<Buoyancy>& buoyancy = equations_.flow().buoyancy;
  const Array<float> none;
  equations_.with_fields([&](const auto& fields) {
    using K = KernelsFor<CorrectionKernels, decltype(fields)>;
    using A = typename K::Relaxation;
    const auto new_matrix = [&](A& arguments, Loop& loop) {
      if (effort.keeps_matrices) return;
      reads(&A::pressure_gradient, fields.pressure_gradient)(arguments, loop);
      updates(&A::inverse_diagonal, transport_.inverse_diagonal())(arguments, loop);
      writes(&A::flux_mobility, flux_mobility_)(arguments, loop);
    };
    for_each(K::relax_momentum(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
             reads(&A::imbalance, fields.imbalance), new_matrix, writes(&A::force, force_),
             writes(&A::change, velocity_change_), writes(&A::mass_defect, mass_defect_),
             reads(&A::warming, buoyancy ? scalar_change_ : none),
             sets_vector(&A::buoyancy, buoyancy ? buoyancy->per_degree : Point{}),
             sets(&A::relaxation, effort.relaxation), sets(&A::overshoot, effort.overshoot));
  });
  remove_constrained_part(grid_, force_);
}

void Simple::predict_velocity(int sweeps) {
  set_halo_zero(grid_.graph().halo, velocity_change_);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    gauss_seidel(transport_, force_, velocity_change_, direction_of(sweep),
                 sweep > 0 && !refresh_turned(grid_, &velocity_change_, 1));
  }
}

void Simple::predict_mass_defect() {
  using A = Predict::FluxChange;
  for_each(Predict::face_flux_change(), grid_.face_cells(), reads(&A::area, grid_.faces.area),
           reads(&A::share, grid_.faces.bias),
           exchanges_vectors(&A::change, velocity_change_, grid_),
           adds_into(&A::mass_defect, mass_defect_));
  if (!grid_.boundary.some_are_open) return;
  for_each(Predict::outlet_flux_change(), grid_.boundary.cells,
           reads(&A::area, grid_.boundary.area), reads(&A::share, grid_.boundary.open),
           gathers(&A::change, velocity_change_), adds_into(&A::mass_defect, mass_defect_));
}

bool Simple::mobility_has_drifted(double relaxation) {
  using A = Predict::Mobility;
  const Totals drift =
      for_each(Predict::find_mobility(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
               reads(&A::inverse_diagonal, transport_.inverse_diagonal()),
               reads(&A::row_sum, transport_.row_sums()), reads(&A::change, velocity_change_),
               reads(&A::flux_mobility, flux_mobility_), reads(&A::in_use, mobility_),
               writes(&A::latest, latest_mobility_), sets(&A::relaxation, relaxation),
               sets(&A::consistent, algorithm_ == Algorithm::simplec),
               sets(&A::least_over_flux_mobility, least_over_flux_mobility),
               sets(&A::allowed_drift, allowed_drift), sets(&A::rate, equations_.inertia().rate));
  return grid_.ranks().any(drift[0] != 0);
}

void Simple::assemble_pressure() {
  std::swap(mobility_, latest_mobility_);
  using A = Predict::PressureCoupling;
  const LinkWeights<float>& weights = equations_.momentum_weights().by_link;
  for_each(Predict::face_coupling(), grid_.face_cells(),
           reads(&A::conductance, grid_.faces.conductance), exchanges(&A::mobility, mobility_),
           reads(&A::area, grid_.faces.area), reads(&A::slant, grid_.faces.slant),
           writes(&A::weight_in_first, weights.in_first()),
           writes(&A::weight_in_second, weights.in_second()));
  if (grid_.boundary.some_are_open) {
    set_zero(grid_.cell_count(), pressure_.row_sums());
    for_each(Predict::outlet_coupling(), grid_.boundary.cells,
             reads(&A::conductance, grid_.boundary.conductance),
             reads(&A::open, grid_.boundary.open), gathers(&A::mobility, mobility_),
             adds_into(&A::row_sum, pressure_.row_sums()));
  }
  pressure_.assemble(weights);
  preconditioner_->update();
}

void Simple::correct_state(const Effort& effort, bool refresh_halo) {
  const QueuedLoops queued;
  using B = GradientKernels<float>::BoundaryNumbers;
  for_each(GradientKernels<float>::boundary_numbers(), grid_.boundary.extrapolation.near,
           reads_entries(&B::weight, grid_.boundary.extrapolation.weight),
           reads(&B::held, grid_.boundary.open),
           bind(Access::gather, &B::field, pressure_change_, refresh_halo),
           writes(&B::value, pressure_change_.from(grid_.first_boundary_value())));

  // SIMPLE's mobility is too small by the factor 1 - relaxation, so its pressure is too large.
  const double pressure_relaxation = algorithm_ == Algorithm::simple ? 1 - effort.relaxation : 1;
  const double share = effort.moves_pressure ? 1 : 0;
  equations_.with_fields([&](const auto& fields) {
    using K = KernelsFor<CorrectionKernels, decltype(fields)>;
    using A = typename K::Correction;
    for_each(K::correct_state(), grid_.cells.neighbours,
             reads_entries(&A::gradient_weight, grid_.cells.gradient_weight),
             reads(&A::flux_mobility, flux_mobility_), reads(&A::mobility, mobility_),
             reads(&A::velocity_change, velocity_change_),
             gathers(&A::pressure_change, pressure_change_),
             reads(&A::own_pressure_change, pressure_change_), reads(&A::mass_defect, mass_defect_),
             updates(&A::state, fields.state),
             reads(&A::inverse_diagonal, pressure_.inverse_diagonal()),
             sets(&A::pressure_relaxation, share * effort.overshoot * pressure_relaxation),
             sets(&A::local_relaxation, share * local_relaxation),
             sets(&A::rate, equations_.inertia().rate));
  });
}

}  // namespace taiflow
