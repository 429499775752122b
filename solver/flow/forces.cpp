// The part of Equations that pushes the fluid: body forces, buoyancy, and a periodic duct's drive.
#include "generated/solver/kernels/forces.hpp"

#include "generated/solver/kernels/periodic.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {

void Equations::add_heads_to_boundary() const {
  if (grid_.forces.centre.size() == 0) return;
  with_fields([&](const auto& fields) {
    using K = KernelsFor<ForceKernels, decltype(fields)>;
    using F = typename K::BodyForce;
    const Array<typename K::real> none;
    const Buoyancy buoyancy = flow_.buoyancy.value_or(Buoyancy{});
    for_each(K::find_body_force(), grid_.field_size(), reads(&F::given, grid_.forces.given),
             reads(&F::temperature, flow_.buoyancy ? fields.scalars.front().state : none),
             writes(&F::force, fields.body_force), sets_vector(&F::buoyancy, buoyancy.per_degree),
             sets(&F::reference, buoyancy.reference));

    using A = typename K::Heads;
    const Index first = grid_.first_boundary_value();
    for_each(K::boundary_heads(), grid_.boundary.extrapolation.near,
             reads_entries(&A::weight, grid_.boundary.extrapolation.weight),
             reads(&A::open, grid_.boundary.open), gathers(&A::centre, grid_.forces.centre),
             gathers(&A::force, fields.body_force),
             reads(&A::own_centre, grid_.forces.centre.from(first)),
             reads(&A::own_force, fields.body_force.from(first)),
             writes(&A::head, on_boundary(fields.head, grid_)),
             updates(&A::balanced, fields.state.from(first)));
  });
}

void Equations::add_heads_inside() const {
  const Quads<float>& centre = grid_.forces.centre;
  if (centre.size() == 0) return;
  with_fields([&](const auto& fields) {
    using K = KernelsFor<ForceKernels, decltype(fields)>;
    using A = typename K::Heads;
    for_each(K::balance_gradients(), grid_.cells.neighbours,
             reads_entries(&A::weight, grid_.cells.gradient_weight), gathers(&A::centre, centre),
             gathers(&A::force, fields.body_force), reads(&A::own_centre, centre),
             reads(&A::own_force, fields.body_force),
             updates(&A::balanced, fields.pressure_gradient));
    for_each(K::face_heads(), grid_.face_cells(), gathers(&A::centre, centre),
             gathers(&A::force, fields.body_force), writes(&A::head, fields.head));
  });
}

double Equations::passage() const {
  if (!flow_.drive) return 0;
  return with_fields([&](const auto& fields) {
    using K = KernelsFor<PeriodicKernels, decltype(fields)>;
    using A = typename K::Passage;
    return for_each(K::measure_passage(), fields.flux.size(),
                    reads(&A::crossing, grid_.periodic.crossing), reads(&A::flux, fields.flux))[0];
  });
}

/// For a given flow rate the drive is a function of the state, too: it cancels the net imbalance
/// along the duct, and pushes on in proportion to the speed that is lacking. So the imbalances
/// vanish only at that flow rate.
///
/// The two ends of a periodic face round a turned area or a head differently. In a closed domain
/// no pressure could make up for the mass that this loses, so it is spread evenly.
void Equations::add_uniform_sources() const {
  const bool holds_rate = flow_.drive && flow_.drive->flow_rate;
  const bool leaks =
      flow_.closed && flow_.periodic && (flow_.turns || grid_.forces.centre.size() > 0);
  if (!flow_.drive && !leaks) return;
  with_fields([&](const auto& fields) {
    using K = KernelsFor<PeriodicKernels, decltype(fields)>;
    Totals net{};
    if (holds_rate || leaks) {
      using N = typename K::NetImbalance;
      net = for_each(K::sum_imbalances(), grid_.cell_count(),
                     reads(&N::imbalance, fields.imbalance), reads(&N::forcing, fields.forcing));
      net[4] = holds_rate ? this->passage() : 0;
      grid_.ranks().sum(net.data(), 5);
    }
    Point force;
    if (flow_.drive) {
      const double period = norm(flow_.drive->period);
      const Point direction = flow_.drive->period / period;
      drive_gradient_ = flow_.drive->pressure_gradient;
      if (holds_rate) {
        const double resistance = inertia_.rate + poiseuille_factor * flow_.viscosity;
        const double lacking = (*flow_.drive->flow_rate - net[4]) * period;
        drive_gradient_ =
            (dot({net[0], net[1], net[2]}, direction) + resistance * lacking) / flow_.volume;
      }
      force = drive_gradient_ * direction;
    }
    using A = typename K::UniformSource;
    for_each(K::add_uniform_source(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
             updates(&A::imbalance, fields.imbalance), sets_vector(&A::force, force),
             sets(&A::mass, leaks ? net[3] / flow_.volume : 0));
  });
}

}  // namespace taiflow
