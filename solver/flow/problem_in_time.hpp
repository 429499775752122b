#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solver/flow/problem.hpp"

namespace taiflow {

/// A jump or a kink of a prescribed value.
struct InputEvent {
  double time = 0;
  /// Whether it stands for many events at other faces or cells, which are not reported.
  bool is_sampled = false;
};

/// Where the prescribed values of a problem need short time steps. Times are in seconds. The
/// results are the same on every rank, and nothing communicates.
class InputTimeline {
 public:
  virtual ~InputTimeline() = default;

  /// The first event between `from` and `to`.
  virtual std::optional<InputEvent> find_event(double from, double to) const = 0;
  /// The longest step from `from` that resolves the prescribed values, or infinity if a step to
  /// `to` does. There must be no event between `from` and `to`.
  virtual double find_max_step(double from, double to) const = 0;
  /// The times at which the prescribed values have their minima and maxima.
  virtual std::vector<double> get_extremum_times() const = 0;
  /// How long the sources and fluxes of a scalar would take, at their peak, to supply the amount
  /// that they do. It is infinite unless they all vary in time.
  virtual double get_supply_duration(const std::string& scalar_name) const = 0;
};

/// Rewrites a problem's boundary values, forces, sources and drive for a time. Collective. It is
/// empty if none of them changes.
struct ProblemInTime : std::function<void(double time, FlowProblem& problem)> {
  using function::function;

  /// May be null. The steps then follow only the error estimate.
  std::shared_ptr<const InputTimeline> timeline;
};

}  // namespace taiflow
