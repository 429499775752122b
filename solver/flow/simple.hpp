#pragma once

#include <memory>
#include <optional>
#include <string>

#include "linalg/krylov/single_step.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {

/// How much one iteration does.
struct Effort {
  double relaxation = 0;    ///< Of momentum.
  int momentum_sweeps = 0;  ///< And of each scalar.
  StoppingRule pressure;
  /// Not for a guess that is far from conserving mass, which would give the pressure a jolt.
  bool moves_pressure = true;
  bool insists = false;     ///< On a pressure solve that achieves something, whatever its limit.
  int pressure_levels = 0;  ///< Of multigrid, until it insists. 0 is for all.
  /// On closed streamlines only diffusion moves a scalar, and relaxed convection holds that back. A
  /// thorough effort takes most of the relaxation off scalars, and sweeps them more.
  bool is_thorough = false;
  /// Multiplies the changes of velocity and pressure. The upwind matrix, a few sweeps and the
  /// pressure's mobility all make too little of the short waves that multigrid leaves to them.
  double overshoot = 1;
  /// Whether the last iteration's matrices will do. Then the equations need no weights.
  bool keeps_matrices = false;
};

/// The SIMPLE or SIMPLEC iteration on one grid. It solves for changes, in single precision.
class Simple {
 public:
  /// `equations` must outlive it.
  Simple(const Equations& equations, const FlowSettings& settings);
  Simple(const Simple&) = delete;
  Simple& operator=(const Simple&) = delete;
  ~Simple() = default;

  /// Improves the state of equations that have just been evaluated.
  SolveReport iterate(const Effort& effort);
  /// Gives such equations, in single precision, the pressure that bears the body forces and the
  /// given pressures as far as any can.
  void bear_forces();
  /// Has the next iteration write its linear systems into `folder`, unless that is empty.
  void write_next_systems(const std::string& folder) { systems_folder_ = folder; }
  /// After a divergence, so that nothing of it is reused.
  void forget() const { mobility_.clear(); }

 private:
  /// Into `transport_`. The flags say what holds a change back besides time and the faces.
  void assemble_transport(const TransportWeights& weights, bool is_buoyant, bool is_vector);
  void improve_scalar(std::size_t s, const Effort& effort);
  void assemble_momentum(const Effort& effort);
  void predict_velocity(int sweeps);
  void predict_mass_defect();
  bool mobility_has_drifted(double relaxation);
  void assemble_pressure();
  /// The halo is that of the change in pressure.
  void correct_state(const Effort& effort, bool refresh_halo);

  const Equations& equations_;
  const Grid& grid_;
  Algorithm algorithm_;

  Matrix<float> transport_;  // Of each scalar in turn, and then of momentum.
  Array<float> scalar_change_;
  Quads<float> force_;  // This and the next are borrowed from the equations.
  Quads<float> velocity_change_;
  Array<float> flux_mobility_;  // That of the face fluxes (Rhie-Chow).
  Array<float> mobility_;  // That of the pressure matrix, which is kept while it is nearly right.
  Array<float> latest_mobility_;
  Array<float> mass_defect_;

  Matrix<float> pressure_;
  Array<float> pressure_change_;
  std::unique_ptr<Preconditioner<float>> preconditioner_;
  std::unique_ptr<Krylov<float>> krylov_;
  std::optional<SingleStep<float>> single_step_;  // If the method is CG.
  std::string systems_folder_;
};

}  // namespace taiflow
