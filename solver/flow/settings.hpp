#pragma once

#include <optional>

#include "linalg/settings.hpp"

namespace taiflow {

enum class Algorithm { simple, simplec };
enum class Convection { upwind, linear, linear_upwind };
enum class Acceleration { none, anderson, multigrid };

struct PressureSettings {
  Method method = Method::cg;
  PreconditionerSettings preconditioner;
  double reduction = 0.1;             ///< Of the residual, by each solve.
  std::optional<int> max_iterations;  ///< Of each solve.
};

/// How to solve. Only `convection` changes the converged answer. The solver chooses what is unset.
struct FlowSettings {
  Algorithm algorithm = Algorithm::simplec;
  Convection convection = Convection::linear_upwind;
  /// `anderson` mixes iterations; `multigrid` mixes cycles of nonlinear multigrid.
  Acceleration acceleration = Acceleration::multigrid;
  std::optional<double> relaxation;  ///< Of momentum, between 0 and 1.
  std::optional<int> momentum_sweeps;
  double tolerance = 1e-5;
  int max_iterations = 20000;
  bool check_stability = true;  ///< Of a converged steady flow.
  PressureSettings pressure;
};

}  // namespace taiflow
