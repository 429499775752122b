#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/flow/state.hpp"
#include "solver/flow/step_schedule.hpp"
#include "solver/flow/time_history.hpp"

namespace taiflow {

/// Chooses the length of each time step from the errors of those before it. Steps are in seconds,
/// and `courant_rate` is the Courant number of a step of one unit of the flow's time.
class StepController {
 public:
  /// `cell_size` is a typical length. Collective; no other member communicates.
  StepController(const Equations& equations, const TimeSettings& settings, double cell_size);

  /// The longest step that may follow the steps in `history`.
  double propose_step(const StepHistory& history, const StepWindow& window, double courant_rate);

  /// Accepts the latest step of `history`, or returns a shorter one to repeat it with.
  std::optional<double> assess_step(const std::vector<StepMetrics>& metrics,
                                    const StepHistory& history, const StepWindow& window,
                                    double courant_rate);

  /// A step with which to repeat one whose iterations diverged, unless that was short already.
  std::optional<double> shorten_diverged_step(const StepHistory& history,
                                              const StepWindow& window) const;

  /// The order of magnitude of the velocity and then of each scalar, in the flow's units.
  std::vector<double> get_scales() const;
  /// The least of those among the scalars, or 1.
  double get_min_scalar_amplitude() const;

  void store_state(FlowState& state) const;
  void load_state(const FlowState& state);

 private:
  /// The velocity or a scalar. All but `name` and `unit` is in the flow's units.
  struct ControlledField {
    std::string name;
    double unit = 1;
    double diffusion_rate = 0;   ///< In the thinnest cell.
    double amplitude = 0;        ///< The greatest so far, as a fourth-power mean over the cells.
    double diffusive_flux = 0;   ///< In plus out, after the latest step.
    double diffused_in = 0;      ///< The integral of the diffusive inflow since t = 0.
    double diffused_out = 0;     ///< The integral of the diffusive outflow since t = 0.
    double convective_dose = 0;  ///< The integral of the net convective flux's magnitude.
  };

  double compute_safe_step(const ControlledField& field, const StepWindow& window,
                           double courant_rate) const;
  double compute_dose_step(const ControlledField& field, double flux,
                           const StepHistory& history) const;
  template <class Self, class Visit>
  static void for_each_stored_number(Self& self, Visit visit);

  TimeSettings settings_;
  double time_unit_;
  double volume_unit_;
  double volume_;
  double cell_count_root_;       // The 4-norm of a field of ones.
  double typical_courant_rate_;  // At the flow's full speed, across a typical cell.
  double max_courant_rate_;      // At the flow's full speed, across the thinnest cell.
  std::vector<ControlledField> fields_;
  double next_step_ = 0;  // 0 if it is not known.
  double min_step_ = 0;   // Between sampled events; else 0.
};

}  // namespace taiflow
