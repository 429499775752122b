#include "solver/flow/scalar_drift.hpp"

#include <algorithm>
#include <cmath>

#include "generated/solver/kernels/stepping.hpp"
#include "linalg/vector.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {
namespace {

/// The diffusivity times the step, over the square of the flow's length. In a shorter step an error
/// stays local, and a constant would not be the right correction.
constexpr double min_fourier_number = 0.1;

}  // namespace

double remove_scalar_drift(const Equations& equations) {
  const FlowExtent& flow = equations.flow();
  const Grid& grid = equations.grid();
  const double rate = equations.inertia().rate;
  double max_shift = 0;
  equations.with_fields([&](const auto& fields) {
    using K = KernelsFor<SteppingKernels, decltype(fields)>;
    using A = typename K::UniformShift;
    const auto sum_entries = [&](Index count, const auto& array) {
      return dot_and_sum(grid.ranks(), count, array, array).sum;
    };
    for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
      if (flow.diffusivities[s] < min_fourier_number * rate) continue;
      const Array<float>& boundary_diagonal = equations.scalar_weights(s).by_boundary_face;
      const double net_residual = sum_entries(grid.cell_count(), fields.scalars[s].imbalance);
      const double shift =
          -net_residual /
          (rate * flow.volume + sum_entries(boundary_diagonal.size(), boundary_diagonal));
      for_each(K::shift_scalar(), grid.cell_count(), reads(&A::volume, grid.cells.volume),
               updates(&A::state, fields.scalars[s].state), sets(&A::shift, shift));
      max_shift = std::max(max_shift, std::abs(shift));
    }
  });
  return max_shift;
}

}  // namespace taiflow
