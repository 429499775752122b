// The part of Equations that transports temperature and other scalars with the flow's fluxes.
#include <utility>

#include "generated/solver/kernels/gradient.hpp"
#include "generated/solver/kernels/scalar.hpp"
#include "linalg/vector.hpp"
#include "manycore/loops/queued_loops.hpp"
#include "solver/discretisation/turning.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {
namespace {

/// The limiter can make convection answer twice as strongly as upwind does.
constexpr double caution_when_limited = 1.4;

}  // namespace

void Equations::freeze_scalars(std::vector<bool> is_frozen) {
  is_frozen_ = std::move(is_frozen);
  with_fields([&](const auto& fields) {
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      if (!is_scalar_frozen(s)) continue;
      const auto& scalar = fields.scalars[s];
      set_zero(grid_.cell_count(), scalar.imbalance);
      // On a coarse grid it is the gradient of the correction, which prolongation reads.
      if (grid_.is_coarse) scalar.gradient.clear();
    }
  });
}

void Equations::evaluate_scalars() const {
  const QueuedLoops queued;
  complete_scalars();
  compute_scalar_gradients(false);
  add_scalar_fluxes();
}

void Equations::complete_scalars() const {
  with_fields([&](const auto& fields) {
    using K = KernelsFor<GradientKernels, decltype(fields)>;
    using A = typename K::BoundaryNumbers;
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      if (is_scalar_frozen(s)) continue;
      const auto& scalar = fields.scalars[s];
      for_each(K::boundary_numbers(), grid_.scalars[s].extrapolation.near,
               reads_entries(&A::weight, grid_.scalars[s].extrapolation.weight),
               reads(&A::offset, scalar.offset), exchanges(&A::field, scalar.state),
               writes(&A::value, scalar.state.from(grid_.first_boundary_value())));
    }
  });
}

void Equations::compute_scalar_gradients(bool of_origins) const {
  with_fields([&](const auto& fields) {
    using K = KernelsFor<ScalarKernels, decltype(fields)>;
    using A = typename K::ScalarGradients;
    const Array<float> none;
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      if (is_scalar_frozen(s)) continue;
      const auto& scalar = fields.scalars[s];
      const auto& of = of_origins ? scalar.origin : scalar.state;
      for_each(K::scalar_gradients(), grid_.cells.neighbours,
               reads_entries(&A::weight, grid_.cells.gradient_weight),
               reads_entries(&A::bounding, grid_.scalars[s].bounding),
               reads(&A::volume, grid_.cells.volume), reads(&A::source, grid_.scalars[s].source),
               reads(&A::forcing, scalar.forcing), reads(&A::previous, scalar.previous),
               reads(&A::earlier, scalar.earlier), gathers(&A::state, of), reads(&A::own_state, of),
               writes(&A::imbalance, scalar.imbalance), writes(&A::gradient, scalar.gradient),
               writes(&A::room_below, scalar.room_below),
               writes(&A::buoyancy_frequency, s == 0 ? buoyancy_frequency_ : none),
               sets(&A::buoyancy, flow_.buoyancy ? norm(flow_.buoyancy->per_degree) : 0),
               sets_rates(inertia_));
    }
  });
}

void Equations::add_scalar_fluxes() const {
  // With a limiter, `linear` would be of first order, and slow to converge.
  const Convection scheme =
      convection_ == Convection::upwind ? convection_ : Convection::linear_upwind;
  const bool uses_gradient = corrected_ || scheme != Convection::upwind;
  const bool is_limited = !grid_.is_coarse && scheme != Convection::upwind;
  with_fields([&](const auto& fields) {
    using K = KernelsFor<ScalarKernels, decltype(fields)>;
    using A = typename K::ScalarFlux;
    using B = typename K::ScalarBoundaryFlux;
    const BoundaryFaces& boundary = grid_.boundary;
    const Quads<typename K::real> none;
    const Array<typename K::real> no_limiter;
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      if (is_scalar_frozen(s)) continue;
      const auto& scalar = fields.scalars[s];
      const auto& gradient = uses_gradient ? scalar.gradient : none;
      const TransportWeights& weights = scalar_weights_[s];
      for_each(
          K::scalar_flux(), grid_.face_cells(), faces_and_scheme<A>(scheme),
          reads(&A::flux, fields.flux), sets(&A::caution, is_limited ? caution_when_limited : 1),
          gathers(&A::state, scalar.state), exchanges_vectors(&A::gradient, gradient, grid_),
          exchanges(&A::room_below, scalar.room_below), adds_into(&A::imbalance, scalar.imbalance),
          writes(&A::weight_in_first, weights.by_link.in_first()),
          writes(&A::weight_in_second, weights.by_link.in_second()),
          sets(&A::diffusivity, flow_.diffusivities[s]));
      for_each(K::scalar_boundary_flux(), boundary.cells, reads(&B::area, boundary.area),
               reads(&B::span, boundary.span), reads(&B::conductance, boundary.conductance),
               reads(&B::firmness, grid_.scalars[s].firmness),
               reads(&B::admits, grid_.scalars[s].admits), reads(&B::given, scalar.given),
               reads(&B::given_flux, scalar.given_flux), reads(&B::flow_load, fields.load),
               gathers(&B::state, scalar.state), gathers(&B::gradient, gradient),
               gathers(&B::room_below, is_limited ? scalar.room_below : no_limiter),
               adds_into(&B::imbalance, scalar.imbalance), writes(&B::load, scalar.load),
               writes(&B::diagonal_part, weights.by_boundary_face),
               sets(&B::diffusivity, flow_.diffusivities[s]));
    }
  });
}

}  // namespace taiflow
