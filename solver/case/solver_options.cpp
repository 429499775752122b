#include "solver/case/options.hpp"

namespace taiflow {

std::vector<CaseOption> make_solver_options(FlowSettings& flow) {
  return {{"algorithm",
           bind_choice(flow.algorithm,
                       {{"simple", Algorithm::simple}, {"simplec", Algorithm::simplec}}),
           "How pressure and velocity are coupled."},
          {"convection",
           bind_choice(flow.convection, {{"upwind", Convection::upwind},
                                         {"linear", Convection::linear},
                                         {"linear-upwind", Convection::linear_upwind}}),
           "The scheme: upwind is of first order, the others of second."},
          {"acceleration",
           bind_choice(flow.acceleration, {{"none", Acceleration::none},
                                           {"anderson", Acceleration::anderson},
                                           {"multigrid", Acceleration::multigrid}}),
           "Anderson mixing of iterations, or of cycles of nonlinear multigrid."},
          {"relaxation", bind_number(flow.relaxation, zero_to_one),
           "Of momentum: lower is safer and slower. Left out, the solver chooses.", "0.8"},
          {"momentum_sweeps", bind_count(flow.momentum_sweeps, 1, 1000),
           "Sweeps over the momentum equations in each iteration. Left out, 2 within multigrid and "
           "else 4.",
           "4"},
          {"tolerance", bind_number(flow.tolerance, zero_to_one),
           "The run has converged when all scaled residuals are below this."},
          {"max_iterations", bind_count(flow.max_iterations, 1, max_iteration_count),
           "The run stops unconverged after this many iterations or multigrid cycles."},
          {"check_stability", bind_boolean(flow.check_stability),
           "Whether a converged steady flow is perturbed, to see if it is stable."}};
}

std::vector<CaseOption> make_pressure_options(PressureSettings& pressure) {
  PreconditionerSettings& preconditioner = pressure.preconditioner;
  return {{"method", bind_choice(pressure.method, method_names()),
           "The Krylov method of each pressure solve."},
          {"preconditioner", bind_choice(preconditioner.kind, preconditioner_names()),
           "Of that method."},
          {"smoother",
           bind_choice(preconditioner.smoother, {{"neumann", SmootherKind::neumann},
                                                 {"gauss-seidel", SmootherKind::gauss_seidel}}),
           "Of the multigrid preconditioner."},
          {"degree", bind_count(preconditioner.degree, 0, 100),
           "Of the Neumann polynomial, as preconditioner or smoother. 0 is Jacobi."},
          {"reduction", bind_number(pressure.reduction, zero_to_one),
           "A pressure solve stops at this share of its residual, or at max_iterations."},
          {"max_iterations", bind_count(pressure.max_iterations, 1, max_iteration_count),
           "Of each pressure solve. Left out, 1 within multigrid and else 500.", "500"}};
}

}  // namespace taiflow
