#include "solver/flow/equations.hpp"

#include <algorithm>
#include <utility>

#include "generated/solver/kernels/balance.hpp"
#include "generated/solver/kernels/flux.hpp"
#include "generated/solver/kernels/gradient.hpp"
#include "manycore/loops/queued_loops.hpp"
#include "solver/discretisation/turning.hpp"

namespace taiflow {
namespace {

/// Convection draws the profile that enters an opening towards the developed one, and a force of no
/// net sum adds this much again. Without it, numerical diffusion on tetrahedra takes 7% off a flow
/// that pressures drive at Re 1000; with twice as much, the errors of single cells count for more.
constexpr double inflow_profile_stiffness = 0.75;

template <class From, class To, int Width>
void convert(const Array<From, Width>& from, const Array<To, Width>& to) {
  std::copy_n(from.data(), std::ptrdiff_t{from.size()} * Width, to.data());
}

template <class Real, int Width>
void make_room(Unknown<Real, Width>& unknown, const Grid& grid, bool has_past) {
  using Values = Array<Real, Width>;
  unknown.state = Values(grid.field_size());
  unknown.origin = Values(grid.field_size());
  unknown.imbalance = Values(grid.field_size());
  if (grid.is_coarse) unknown.forcing = Values(grid.field_size());
  if (has_past) unknown.previous = Values(grid.cell_count());
  if (has_past) unknown.earlier = Values(grid.cell_count());
}

}  // namespace

template <class Real>
void remove_constrained_part(const Grid& grid, const Quads<Real>& records) {
  if (grid.cells.constrained_direction.size() == 0) return;
  using A = typename GradientKernels<Real>::Constraint;
  for_each(GradientKernels<Real>::remove_constrained_part(), grid.cell_count(),
           reads(&A::direction, grid.cells.constrained_direction), updates(&A::records, records));
}

template void remove_constrained_part(const Grid&, const Quads<float>&);

Equations::Equations(Grid grid, FlowExtent flow, Convection convection)
    : grid_(std::move(grid)),
      flow_(std::move(flow)),
      fields_(make_fields<float>()),
      momentum_weights_(grid_) {
  set_convection(convection);
  for (std::size_t s = 0; s < grid_.scalars.size(); ++s) scalar_weights_.emplace_back(grid_);
  if (flow_.buoyancy) buoyancy_frequency_ = Array<float>(grid_.cell_count());
  take_given_values();
}

template <class Real>
Fields<Real> Equations::make_fields() const {
  const Index cells = grid_.first_boundary_value();
  const Index inside = grid_.face_cells().items(), faces = grid_.boundary.cells.items();
  const bool has_past = flow_.in_time && !grid_.is_coarse;
  Fields<Real> fields;
  make_room(fields, grid_, has_past);
  for (Quads<Real>& component : fields.velocity_gradient) component = Quads<Real>(cells);
  for (Quads<Real>& component : fields.smoothed_gradient) {
    if (grid_.cells.has_few_faces) component = Quads<Real>(cells);
  }
  fields.pressure_gradient = Quads<Real>(cells);
  if (grid_.forces.centre.size() > 0) {
    fields.body_force = Quads<Real>(grid_.field_size());
    fields.head = Array<Real>(inside + faces);
  }
  if (has_past || flow_.periodic || !grid_.scalars.empty()) fields.flux = Array<Real>(inside);
  for (Array<Real>* array :
       {&fields.damping.state, &fields.damping.previous, &fields.damping.earlier}) {
    if (has_past) *array = Array<Real>(inside + faces);
  }
  if (has_past) fields.throughput = Array<Real>(cells);
  fields.given = Quads<Real>(faces);
  fields.given_flux = Array<Real>(faces);
  fields.load = Quads<Real>(faces);
  if (!grid_.openings.list.empty()) {
    fields.developed_speed = Array<Real>(faces);
    for (Quads<Real>* array : {&fields.opening_sums, &fields.opening_coefficients,
                               &fields.bin_amplitudes[0], &fields.bin_amplitudes[1]}) {
      *array = Quads<Real>(count_of(grid_.openings.bins) + 1);
    }
    Unknown<Real, 1>& amplitudes = fields.inflow_amplitudes;
    for (Array<Real>* array : {&amplitudes.state, &amplitudes.previous, &amplitudes.earlier}) {
      if (has_past) *array = Array<Real>(count_of(grid_.openings.list) * inflow_mode_count);
    }
  }

  fields.scalars.resize(grid_.scalars.size());
  for (ScalarFields<Real>& scalar : fields.scalars) {
    make_room(scalar, grid_, has_past);
    scalar.gradient = Quads<Real>(cells);
    if (!grid_.is_coarse) scalar.room_below = Array<Real>(cells);
    scalar.given = Array<Real>(faces);
    scalar.offset = Array<Real>(faces);
    scalar.given_flux = Array<Real>(faces);
    scalar.load = Quads<Real>(faces);
  }
  return fields;
}

void Equations::set_convection(Convection convection) {
  convection_ = convection;
  corrected_ = convection == Convection::linear_upwind || (!grid_.is_coarse && !grid_.regular);
}

void Equations::set_forcing_enabled(bool enabled) {
  if (grid_.is_coarse) return;
  const auto allocate = [&](auto& unknown) {
    using Values = decltype(unknown.forcing);
    unknown.forcing = enabled ? Values(grid_.field_size()) : Values();
  };
  std::visit([&](auto& fields) { for_each_unknown(allocate, fields); }, fields_);
}

void Equations::impose(const Domain& domain) {
  set_given_values(domain, flow_.units, grid_);
  if (domain.drive) flow_.drive = in_own_units(*domain.drive, flow_.units);
  take_given_values();
}

void Equations::take_given_values() const {
  with_fields([&](const auto& fields) {
    convert(grid_.boundary.given, fields.given);
    convert(grid_.boundary.given_flux, fields.given_flux);
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      convert(grid_.scalars[s].given, fields.scalars[s].given);
      convert(grid_.scalars[s].offset, fields.scalars[s].offset);
      convert(grid_.scalars[s].given_flux, fields.scalars[s].given_flux);
    }
  });
}

void Equations::raise_precision() {
  if (!is_single()) return;
  // New memory costs nothing until it is written, so what need not be kept is freed first.
  Fields<float>& single = std::get<Fields<float>>(fields_);
  const Unknown<float, 4> flow = std::move(static_cast<Unknown<float, 4>&>(single));
  const Unknown<float, 1> damping = std::move(single.damping);
  const Unknown<float, 1> amplitudes = std::move(single.inflow_amplitudes);
  const std::vector<ScalarFields<float>> scalars = std::move(single.scalars);
  const Fields<double>& precise = fields_.emplace<Fields<double>>(make_fields<double>());
  const auto carry_over = [](const auto& from, const auto& to) {
    convert(from.state, to.state);
    if (to.origin.size() > 0) convert(from.state, to.origin);
    convert(from.previous, to.previous);
    convert(from.earlier, to.earlier);
  };
  carry_over(flow, precise);
  carry_over(damping, precise.damping);
  carry_over(amplitudes, precise.inflow_amplitudes);
  for (std::size_t s = 0; s < scalars.size(); ++s) carry_over(scalars[s], precise.scalars[s]);
  take_given_values();
}

Quads<float> Equations::spare_records(int which) const {
  return with_fields([&](const auto& fields) {
    return fields.velocity_gradient[which].template lent_as<float>();
  });
}

void Equations::bring_to_rest() {
  if (!is_single()) {
    fields_ = make_fields<float>();
    take_given_values();
  }
  for_each_unknown(
      [](const auto& unknown) {
        for (const auto* array : {&unknown.state, &unknown.origin, &unknown.forcing})
          array->clear();
      },
      single_fields());
}

void Equations::complete_state() const {
  complete_scalars();
  with_fields([&](const auto& fields) {
    using K = KernelsFor<GradientKernels, decltype(fields)>;
    using A = typename K::BoundaryValues;
    const BoundaryFaces& boundary = grid_.boundary;
    remove_constrained_part(grid_, fields.state);
    for_each(K::boundary_values(), boundary.extrapolation.near,
             reads_entries(&A::weight, boundary.extrapolation.weight),
             reads(&A::area, boundary.area), reads(&A::open, boundary.open),
             reads(&A::condition, boundary.condition),
             bind_each(Access::read, &A::curvature, boundary.curvature, 2),
             reads(&A::dynamic_share, boundary.dynamic_share), reads(&A::given, fields.given),
             exchanges_vectors(&A::state, fields.state, grid_),
             writes(&A::value, fields.state.from(grid_.first_boundary_value())));
  });
  complete_openings();
  add_heads_to_boundary();
}

void Equations::evaluate(bool with_weights) const {
  {
    const QueuedLoops queued;
    complete_state();
    with_fields([&](const auto& fields) {
      this->compute_gradients(fields, fields.state, corrected_);
      if (corrected_ && grid_.cells.has_few_faces) this->smooth_gradients(fields);
      this->add_heads_inside();
      this->add_face_fluxes(fields, with_weights);
      this->add_boundary_fluxes(fields);
      remove_constrained_part(grid_, fields.imbalance);
    });
    compute_scalar_gradients(false);
    add_scalar_fluxes();
  }
  add_uniform_sources();
}

void Equations::compute_gradients_of_origins() const {
  compute_gradients(single_fields(), single_fields().origin, true);
  compute_scalar_gradients(true);
}

template <class Real>
void Equations::compute_gradients(const Fields<Real>& fields, const Quads<Real>& of,
                                  bool all) const {
  using A = typename GradientKernels<Real>::Gradients;
  const Array<float> none;
  for_each(GradientKernels<Real>::gradients(), grid_.cells.neighbours,
           reads_entries(&A::weight, grid_.cells.gradient_weight),
           reads_entries(&A::leads_away, grid_.periodic.leads_away),
           reads(&A::stiffness, grid_.cells.stiffness), gathers(&A::state, of),
           reads(&A::own_state, of), reads(&A::forcing, fields.forcing),
           reads(&A::volume, inertia_.rate > 0 ? grid_.cells.volume : none),
           reads(&A::previous, fields.previous), reads(&A::earlier, fields.earlier),
           writes(&A::imbalance, fields.imbalance),
           writes(&A::pressure_gradient, fields.pressure_gradient),
           bind_each(Access::write, &A::velocity_gradient, fields.velocity_gradient, all ? 3 : 0),
           sets(&A::viscosity, flow_.viscosity), sets_rates(inertia_));
}

template <class Real>
void Equations::smooth_gradients(const Fields<Real>& fields) const {
  using A = typename GradientKernels<Real>::Smoothing;
  for_each(GradientKernels<Real>::smooth_gradients(), grid_.pattern->columns,
           reads_entries(&A::weight, grid_.cells.smoothing_weight),
           exchanges_tensors(&A::gradient, fields.velocity_gradient, 3, grid_),
           bind_each(Access::read, &A::own_gradient, fields.velocity_gradient, 3),
           bind_each(Access::write, &A::smoothed, fields.smoothed_gradient, 3));
}

template <class Real>
const std::array<Quads<Real>, 3>& Equations::gradients_for_faces(const Fields<Real>& fields) const {
  return grid_.cells.has_few_faces ? fields.smoothed_gradient : fields.velocity_gradient;
}

template <class Real>
void Equations::add_face_fluxes(const Fields<Real>& fields, bool with_weights) const {
  using A = typename FluxKernels<Real>::FaceFlux;
  const LinkWeights<float>& weights = momentum_weights_.by_link;
  const Unknown<Real, 1>& damping = fields.damping;
  for_each(FluxKernels<Real>::face_flux(), grid_.face_cells(), faces_and_scheme<A>(convection_),
           reads(&A::layer_weight, grid_.faces.layer_weight), reads(&A::head, fields.head),
           gathers(&A::state, fields.state),
           exchanges_vectors(&A::pressure_gradient, fields.pressure_gradient, grid_),
           exchanges_tensors(&A::velocity_gradient, gradients_for_faces(fields), corrected_ ? 3 : 0,
                             grid_),
           reads(&A::previous_damping, damping.previous),
           reads(&A::earlier_damping, damping.earlier), writes(&A::damping, damping.state),
           writes(&A::flux, fields.flux), adds_into(&A::imbalance, fields.imbalance),
           writes(&A::weight_in_first, with_weights ? weights.in_first() : Array<float>()),
           writes(&A::weight_in_second, with_weights ? weights.in_second() : Array<float>()),
           sets(&A::viscosity, flow_.viscosity), sets_rates(inertia_));
}

template <class Real>
void Equations::add_boundary_fluxes(const Fields<Real>& fields) const {
  using A = typename FluxKernels<Real>::BoundaryFlux;
  const BoundaryFaces& boundary = grid_.boundary;
  const Unknown<Real, 1>& damping = fields.damping;
  for_each(
      FluxKernels<Real>::boundary_flux(), boundary.cells, reads(&A::area, boundary.area),
      reads(&A::span, boundary.span), reads(&A::conductance, boundary.conductance),
      reads(&A::open, boundary.open), reads(&A::condition, boundary.condition),
      bind_each(Access::read, &A::curvature, boundary.curvature, 2),
      reads(&A::quadrature_deficit, boundary.quadrature_deficit),
      sets(&A::profile_stiffness, inflow_profile_stiffness),
      reads(&A::developed_speed, fields.developed_speed),
      reads(&A::head, on_boundary(fields.head, grid_)), reads(&A::given_flux, fields.given_flux),
      reads(&A::value, fields.state.from(grid_.first_boundary_value())),
      gathers(&A::state, fields.state), gathers(&A::pressure_gradient, fields.pressure_gradient),
      bind_each(Access::gather, &A::velocity_gradient, gradients_for_faces(fields),
                corrected_ ? 3 : 0),
      reads(&A::previous_damping, on_boundary(damping.previous, grid_)),
      reads(&A::earlier_damping, on_boundary(damping.earlier, grid_)),
      writes(&A::damping, on_boundary(damping.state, grid_)),
      adds_into(&A::imbalance, fields.imbalance), writes(&A::load, fields.load),
      writes(&A::diagonal_part, momentum_weights_.by_boundary_face),
      sets(&A::second_order, convection_ != Convection::upwind),
      sets(&A::viscosity, flow_.viscosity), sets_rates(inertia_));
}

Balance Equations::balance() const {
  return with_fields([&](const auto& fields) {
    using K = KernelsFor<BalanceKernels, decltype(fields)>;
    const auto fourth_magnitudes = [](const auto& load) {
      return for_each(K::measure_boundary_flux(), load.size(),
                      reads(&K::BoundaryLoad::load, load))[0];
    };
    using A = typename K::Measure;
    const Totals flow =
        for_each(K::measure_balance(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
                 reads(&A::stiffness, grid_.cells.stiffness), reads(&A::state, fields.state),
                 reads(&A::imbalance, fields.imbalance), sets(&A::viscosity, flow_.viscosity),
                 sets(&A::rate, inertia_.rate));
    std::vector<double> sums(flow.begin(), flow.begin() + K::TOTAL_COUNT);
    sums.insert(sums.end(), {fourth_magnitudes(fields.load), this->passage()});
    using S = typename K::MeasureScalar;
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      const auto& scalar = fields.scalars[s];
      const Totals own =
          for_each(K::measure_scalar(), grid_.cell_count(), reads(&S::volume, grid_.cells.volume),
                   reads(&S::stiffness, grid_.cells.stiffness), reads(&S::flow, fields.state),
                   reads(&S::state, scalar.state), reads(&S::imbalance, scalar.imbalance),
                   sets(&S::diffusivity, flow_.diffusivities[s]), sets(&S::rate, inertia_.rate));
      sums.insert(sums.end(), {own[0], own[1], fourth_magnitudes(scalar.load)});
    }
    grid_.ranks().sum(sums.data(), count_of(sums));

    Balance balance{sums[K::TOTAL_MOMENTUM],       sums[K::TOTAL_MASS],
                    sums[K::TOTAL_MOMENTUM_TERMS], sums[K::TOTAL_MASS_TERMS],
                    sums[K::TOTAL_ENERGY],         sums[K::TOTAL_PRESSURE],
                    sums[K::TOTAL_COUNT],          sums[K::TOTAL_COUNT + 1]};
    for (std::size_t at = K::TOTAL_COUNT + 2; at < sums.size(); at += 3) {
      balance.scalars.push_back({sums[at], sums[at + 1], sums[at + 2]});
    }
    return balance;
  });
}

}  // namespace taiflow
