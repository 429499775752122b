#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace taiflow {

enum class Method { cg, flexible_cg, pipelined_cg, bicgstab, gmres, pipelined_gmres };
enum class PreconditionerKind { multigrid, neumann, jacobi, gauss_seidel, ic0, ilu0, none };
enum class SmootherKind { neumann, gauss_seidel };

constexpr int default_restart = 32;

struct PreconditionerSettings {
  PreconditionerKind kind = PreconditionerKind::multigrid;
  SmootherKind smoother = SmootherKind::neumann;  ///< Of multigrid.
  /// Of the Neumann polynomial, as preconditioner or as smoother. Degree 0 is Jacobi.
  int degree = 1;
};

/// The words by which users choose.
template <class Choice>
using Names = std::vector<std::pair<std::string, Choice>>;

inline Names<Method> method_names() {
  return {{"cg", Method::cg},
          {"flexible-cg", Method::flexible_cg},
          {"pipelined-cg", Method::pipelined_cg},
          {"bicgstab", Method::bicgstab},
          {"gmres", Method::gmres},
          {"pipelined-gmres", Method::pipelined_gmres}};
}

inline Names<PreconditionerKind> preconditioner_names() {
  using Kind = PreconditionerKind;
  return {{"multigrid", Kind::multigrid},
          {"neumann", Kind::neumann},
          {"jacobi", Kind::jacobi},
          {"gauss-seidel", Kind::gauss_seidel},
          {"ic0", Kind::ic0},
          {"ilu0", Kind::ilu0},
          {"none", Kind::none}};
}

template <class Choice>
std::string name_in(const Names<Choice>& names, Choice choice) {
  const auto is_it = [&](const auto& named) { return named.second == choice; };
  return std::find_if(names.begin(), names.end(), is_it)->first;
}

inline std::string name_of(Method method) {
  return name_in(method_names(), method);
}

inline std::string name_of(PreconditionerKind kind) {
  return name_in(preconditioner_names(), kind);
}

}  // namespace taiflow
