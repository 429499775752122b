#pragma once

#include <tuple>

#include "solver/acceleration/level.hpp"

namespace taiflow {

/// A change of the velocity and, in a buoyant flow, of the temperature. Each cell's numbers are
/// weighted by the square root of its volume, so that the dot product is the volume integral.
struct Perturbation {
  Quads<float> records;  ///< The velocities, with zero as the fourth number.
  Array<float> numbers;  ///< The same memory, which goes on with the temperatures.
};

/// Takes implicit Euler steps from near a base state of one level. While it exists, the level's
/// equations have inertia and a forcing, and its convection scheme is of second order if the finest
/// level's is. Every member is collective over the level's ranks.
class PerturbedFlow {
 public:
  /// The level's state is the base state. `finest_convection` is the finest level's scheme.
  PerturbedFlow(Level& level, Convection finest_convection);
  PerturbedFlow(const PerturbedFlow&) = delete;
  PerturbedFlow& operator=(const PerturbedFlow&) = delete;
  /// Makes the equations steady again, and leaves the state as it is.
  ~PerturbedFlow();

  const Equations& get_equations() const { return equations_; }
  Perturbation make_zero_perturbation() const;
  double compute_norm(const Perturbation& perturbation) const;
  void normalise(const Perturbation& perturbation) const;

  /// Sets the state to base + amplitude * perturbation.
  void set_state(const Perturbation& perturbation, double amplitude) const;
  /// Returns state - base.
  Perturbation get_change() const;
  /// The factor that makes a perturbation of norm 1 small enough for the equations to be linear in
  /// it.
  double get_linear_amplitude() const { return linear_amplitude_; }

  /// The norm of the base state's velocity, or in a buoyant flow that of the unit of speed.
  double get_reference_norm() const { return reference_norm_; }

  /// Sets the length of the steps to 1 / rate, and the forcing that makes the base state steady.
  void linearise(double rate);
  /// Of the linearised equations dx/dt = A x.
  struct LinearStep {
    Perturbation end;
    /// A end = rate (end - start). It differs from the requested start by what the cycles leave.
    Perturbation start;
  };
  /// Takes a step of the linearised equations from `start`, whose norm is 1, in `cycle_count`
  /// cycles.
  LinearStep take_linear_step(const Perturbation& start, const Level::Cycle& cycle,
                              int cycle_count);

  /// Makes the state the base state, and the equations a step of length 1 / rate from it.
  void begin_nonlinear_step(double rate);

 private:
  template <class Visit>
  void for_each_perturbed_unknown(Visit visit) const;
  void save_base_state();
  void set_rate(double rate);
  void apply(const Perturbation& perturbation, double state_amplitude, double past_amplitude) const;
  /// Returns this rank's sum of the unweighted squares of the change.
  double extract(const Perturbation& change, const Perturbation* residual) const;

  Level& level_;
  Equations& equations_;
  const Grid& grid_;
  Convection original_convection_;
  /// The state and the imbalance at it, in whichever precision the equations have.
  mutable std::tuple<Fields<float>, Fields<double>> base_;
  bool cancels_base_imbalance_ = false;
  double target_change_ = 0;  // The root mean square over the cells that a linear step aims at.
  double reference_norm_ = 0;
  double linear_amplitude_ = 0;
};

}  // namespace taiflow
