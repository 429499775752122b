#pragma once

#include <variant>
#include <vector>

#include "linalg/matrix.hpp"
#include "manycore/loops/patterns.hpp"
#include "solver/discretisation/grid.hpp"
#include "solver/flow/fields.hpp"
#include "solver/flow/settings.hpp"

namespace taiflow {

/// Sums over all cells.
struct Balance {
  struct OfScalar {
    double imbalance = 0;
    double terms = 0;
    double exchange = 0;  ///< In plus out, through the boundary.
  };

  double momentum = 0;  ///< Of the imbalances' magnitudes, this and the next.
  double mass = 0;
  double momentum_terms = 0;  ///< Of the size of the terms that cancel in those, this and the next.
  double mass_terms = 0;
  double energy = 0;  ///< Volume integrals, this and the next.
  double pressure = 0;
  double boundary_flux = 0;  ///< In plus out.
  double passage = 0;        ///< The flow along a driven duct.
  std::vector<OfScalar> scalars{};
};

/// d/dt is rate (state - previous) - lag_rate (previous - earlier). Both are zero in steady flow.
struct Inertia {
  double rate = 0;
  double lag_rate = 0;
};

/// A transport equation, linearised. Whoever has used these may overwrite them.
struct TransportWeights {
  explicit TransportWeights(const Grid& grid)
      : by_link(*grid.pattern), by_boundary_face(grid.boundary.cells.items()) {}

  LinkWeights<float> by_link;
  Array<float> by_boundary_face;
};

/// The discrete equations of a flow and its scalars on one grid, and the state at which they are
/// evaluated. The face fluxes are a function of that state and of the past, so the state is all
/// that an iteration carries over.
class Equations {
 public:
  /// At rest, and in single precision.
  Equations(Grid grid, FlowExtent flow, Convection convection);

  const Grid& grid() const { return grid_; }
  const FlowExtent& flow() const { return flow_; }
  const Inertia& inertia() const { return inertia_; }
  void set_inertia(const Inertia& inertia) { inertia_ = inertia; }
  Convection get_convection() const { return convection_; }
  void set_convection(Convection convection);
  /// Allocates or frees the `forcing` arrays of the finest grid. Coarse grids always have them.
  void set_forcing_enabled(bool enabled);
  /// A frozen scalar has an imbalance of zero, and is neither evaluated nor iterated. `is_frozen`
  /// has one flag for each scalar, or is empty to release all of them.
  void freeze_scalars(std::vector<bool> is_frozen);
  bool is_scalar_frozen(std::size_t s) const { return !is_frozen_.empty() && is_frozen_[s]; }
  /// Evaluates the scalars alone, with the face fluxes of the last `evaluate`.
  void evaluate_scalars() const;
  /// Takes the boundary values, forces, sources and drive of `domain`. Collective.
  void impose(const Domain& domain);

  template <class Visit>
  decltype(auto) with_fields(Visit visit) const {
    return std::visit(visit, fields_);
  }
  /// Of equations that are in single precision, as coarse ones always are.
  const Fields<float>& single_fields() const { return std::get<Fields<float>>(fields_); }
  /// Of equations that are in double precision.
  const Fields<double>& double_fields() const { return std::get<Fields<double>>(fields_); }
  bool is_single() const { return fields_.index() == 0; }
  /// Keeps the state, as the origin too, and the past. All else needs evaluating afresh.
  void raise_precision();
  /// And back to single precision.
  void bring_to_rest();

  /// Makes the halo and the boundary values follow the own cells.
  void complete_state() const;
  /// Brings all that follows from the state up to date, or all but the weights of momentum.
  void evaluate(bool with_weights = true) const;
  /// Of equations that have just been evaluated, this and the next two. Collective.
  Balance balance() const;
  /// This rank's part of the flow along a driven duct.
  double passage() const;
  /// The fall of pressure per length that drives a periodic duct.
  double drive_gradient() const { return drive_gradient_; }

  const TransportWeights& momentum_weights() const { return momentum_weights_; }
  const TransportWeights& scalar_weights(std::size_t s) const { return scalar_weights_[s]; }
  /// By cell, how fast buoyancy would make the fluid swing. Empty if there is none.
  const Array<float>& buoyancy_frequency() const { return buoyancy_frequency_; }

  /// Room for records by cell, halo included, until the next evaluation. `which` is 0, 1 or 2.
  Quads<float> spare_records(int which) const;

  /// Puts the gradients of the origins, which must be complete, in the place of the states', on a
  /// coarse grid.
  void compute_gradients_of_origins() const;

 private:
  /// Upwind would make a coarse grid far more viscous than the flow that it corrects.
  static constexpr double coarse_linear_peclet = 4;

  /// The geometry of the interior faces and a convection scheme, for a kernel of fluxes.
  template <class Arguments>
  auto faces_and_scheme(Convection convection) const;

  // In equations.cpp.
  void take_given_values() const;
  template <class Real>
  Fields<Real> make_fields() const;
  template <class Real>
  void compute_gradients(const Fields<Real>& fields, const Quads<Real>& of, bool all) const;
  template <class Real>
  void smooth_gradients(const Fields<Real>& fields) const;
  template <class Real>
  const std::array<Quads<Real>, 3>& gradients_for_faces(const Fields<Real>& fields) const;
  template <class Real>
  void add_face_fluxes(const Fields<Real>& fields, bool with_weights) const;
  template <class Real>
  void add_boundary_fluxes(const Fields<Real>& fields) const;

  // In scalar_equations.cpp.
  void complete_scalars() const;
  void compute_scalar_gradients(bool of_origins) const;
  void add_scalar_fluxes() const;

  // In opening_conditions.cpp.
  void complete_openings() const;
  template <class Real>
  void set_opening_coefficients(const Fields<Real>& fields, Index index,
                                const std::vector<double>& sums) const;

  // In forces.cpp.
  void add_heads_to_boundary() const;
  void add_heads_inside() const;
  void add_uniform_sources() const;

  Grid grid_;
  FlowExtent flow_;
  Convection convection_{};
  Inertia inertia_;
  bool corrected_ = false;  // Whether the fluxes use the gradient of velocity.
  std::variant<Fields<float>, Fields<double>> fields_;
  TransportWeights momentum_weights_;
  std::vector<TransportWeights> scalar_weights_;
  std::vector<bool> is_frozen_;  // By scalar, or empty.
  Array<float> buoyancy_frequency_;
  mutable double drive_gradient_ = 0;
};

template <class A>
auto Equations::faces_and_scheme(Convection convection) const {
  return [this, convection](A& arguments, Loop& loop) {
    const InteriorFaces& faces = grid_.faces;
    reads(&A::area, faces.area)(arguments, loop);
    reads(&A::conductance, faces.conductance)(arguments, loop);
    reads(&A::slant, faces.slant)(arguments, loop);
    reads(&A::bias, faces.bias)(arguments, loop);
    if (corrected_) reads(&A::skew, faces.skew)(arguments, loop);
    arguments.linear_peclet = grid_.is_coarse ? coarse_linear_peclet : 0;
    arguments.upwind_share = convection != Convection::linear;
    arguments.upwind_reach = convection == Convection::linear_upwind;
  };
}

/// Takes `CellGeometry::constrained_direction` out of the vectors that start the records.
template <class Real>
void remove_constrained_part(const Grid& grid, const Quads<Real>& records);

/// For kernels that have a `rate` and a `lag_rate`.
inline auto sets_rates(const Inertia& inertia) {
  return [=](auto& arguments, Loop& /*loop*/) {
    arguments.rate = inertia.rate;
    arguments.lag_rate = inertia.lag_rate;
  };
}

/// As `sets`, for three numbers.
template <class Arguments, class T>
auto sets_vector(T (Arguments::*member)[3], const Point& value) {
  return [=](Arguments& arguments, Loop& /*loop*/) {
    for (int axis = 0; axis < 3; ++axis) (arguments.*member)[axis] = static_cast<T>(value[axis]);
  };
}

/// The part of an array by face that belongs to the boundary. Empty if the array is.
template <class Real>
Array<Real> on_boundary(const Array<Real>& by_face, const Grid& grid) {
  return by_face.size() > 0 ? by_face.from(grid.face_cells().items()) : Array<Real>();
}

}  // namespace taiflow
