// The part of Equations that completes the boundary values of openings: prescribed flow rates,
// hydrostatic pressure, and the developed flow that enters.
#include "generated/solver/kernels/openings.hpp"
#include "linalg/vector.hpp"
#include "manycore/loops/queued_loops.hpp"
#include "solver/flow/equations.hpp"

namespace taiflow {
namespace {

using ModeAmplitudes = std::array<double, inflow_mode_count>;
/// Of a polynomial in a face's height above its bin's.
using PressureCoefficients = std::array<double, 3>;

/// The numbers of a bin's record of sums.
enum { outflow_sum, projection_sum, temperature_sum, sums_per_bin = 4 };

/// Developed flow w obeys dw/dt = viscosity laplacian(w) + a uniform gradient. With T the inverse
/// Laplacian in the basis of the modes, the amplitudes obey T da/dt + viscosity a = 0 in every row
/// but the first, which has the gradient. `amplitudes` comes in with the first one set, and da/dt
/// is rate a - `past`. This solves the tridiagonal system for the others.
void solve_higher_modes(const Opening& opening, double viscosity, double rate,
                        const ModeAmplitudes& past, ModeAmplitudes& amplitudes) {
  const ModeAmplitudes& diagonal = opening.inverse_laplacian_diagonal;
  const ModeAmplitudes& lower = opening.inverse_laplacian_subdiagonal;
  ModeAmplitudes upper_over_pivot{};
  for (int k = 1; k < inflow_mode_count; ++k) {
    const bool is_last = k + 1 == inflow_mode_count;
    const double load =
        lower[k] * past[k - 1] + diagonal[k] * past[k] + (is_last ? 0 : lower[k + 1] * past[k + 1]);
    const double pivot = viscosity + rate * (diagonal[k] - lower[k] * upper_over_pivot[k - 1]);
    upper_over_pivot[k] = is_last ? 0 : rate * lower[k + 1] / pivot;
    amplitudes[k] = (load - rate * lower[k] * amplitudes[k - 1]) / pivot;
  }
  for (int k = inflow_mode_count - 2; k > 0; --k) {
    amplitudes[k] -= upper_over_pivot[k] * amplitudes[k + 1];
  }
}

/// Integrates dp/dz = `forces` upwards through an opening's bins, by the trapezoidal rule. The
/// pressure has an area mean of zero, and is exact for a linear stratification.
std::vector<PressureCoefficients> integrate_hydrostatic_pressure(
    const HeightBin* bins, const std::vector<double>& forces) {
  const int count = count_of(forces);
  std::vector<PressureCoefficients> pressures(count);
  double pressure = 0, integral = 0, area = 0;
  for (int k = 0; k < count; ++k) {
    const int below = std::max(k - 1, 0), above = std::min(k + 1, count - 1);
    pressure += (forces[below] + forces[k]) / 2 * (bins[k].height - bins[below].height);
    const double span = bins[above].height - bins[below].height;
    pressures[k] = {pressure, forces[k], span > 0 ? (forces[above] - forces[below]) / span / 2 : 0};
    for (int power = 0; power < 3; ++power)
      integral += pressures[k][power] * bins[k].moments[power];
    area += bins[k].moments[0];
  }
  for (PressureCoefficients& coefficients : pressures) coefficients[0] -= integral / area;
  return pressures;
}

}  // namespace

template <class Real>
void Equations::set_opening_coefficients(const Fields<Real>& fields, Index index,
                                         const std::vector<double>& sums) const {
  const GridOpening& opening = grid_.openings.list[index];
  const HeightBin* bins = grid_.openings.bins.data() + opening.first_bin;
  double outflow = 0, projection = 0;
  std::vector<double> forces(opening.end_bin - opening.first_bin);
  for (Index k = 0; k < count_of(forces); ++k) {
    const double* sum = &sums[sums_per_bin * (opening.first_bin + k)];
    outflow += sum[outflow_sum];
    projection += sum[projection_sum];
    if (!opening.is_hydrostatic || !flow_.buoyancy) continue;
    forces[k] = norm(flow_.buoyancy->per_degree) *
                (sum[temperature_sum] / bins[k].temperature_weight - flow_.buoyancy->reference);
  }
  const std::vector<PressureCoefficients> pressures = integrate_hydrostatic_pressure(bins, forces);
  const double lacking_speed =
      opening.has_flow_rate ? (opening.flow_rate - outflow) / opening.area : 0;

  const Unknown<Real, 1>& history = fields.inflow_amplitudes;
  const Index first_mode = index * inflow_mode_count;
  ModeAmplitudes past{}, amplitudes{};
  for (int k = 0; k < inflow_mode_count && history.previous.size() > 0; ++k) {
    past[k] = (inertia_.rate + inertia_.lag_rate) * history.previous[first_mode + k] -
              inertia_.lag_rate * history.earlier[first_mode + k];
  }
  if (opening.first_mode_norm > 0) amplitudes[0] = projection / opening.first_mode_norm;
  solve_higher_modes(opening, flow_.viscosity, inertia_.rate, past, amplitudes);

  for (Index bin = opening.first_bin; bin < opening.end_bin; ++bin) {
    const PressureCoefficients& pressure = pressures[bin - opening.first_bin];
    set_vector(fields.opening_coefficients, bin, {pressure[0], pressure[1], pressure[2]});
    fields.opening_coefficients(bin, 3) = static_cast<Real>(lacking_speed);
    for (int k = 0; k < inflow_mode_count; ++k) {
      fields.bin_amplitudes[k / 4](bin, k % 4) = static_cast<Real>(amplitudes[k]);
    }
  }
  if (history.state.size() == 0) return;
  std::copy(amplitudes.begin(), amplitudes.end(), &history.state[first_mode]);
}

void Equations::complete_openings() const {
  const GridOpenings& openings = grid_.openings;
  if (openings.list.empty()) return;
  with_fields([&](const auto& fields) {
    using K = KernelsFor<OpeningKernels, decltype(fields)>;
    using S = typename K::OpeningSums;
    using V = typename K::OpeningValues;
    const Index first = grid_.first_boundary_value();
    const auto with_temperature = [&](S& arguments, Loop& loop) {
      if (!flow_.buoyancy) return;
      reads(&S::temperature_weight, openings.temperature_weight)(arguments, loop);
      reads(&S::admits, grid_.scalars[0].admits)(arguments, loop);
      reads(&S::temperature, fields.scalars[0].state.from(first))(arguments, loop);
      reads(&S::prescribed_temperature, fields.scalars[0].given)(arguments, loop);
    };
    set_zero(sums_per_bin * fields.opening_sums.size(), fields.opening_sums.numbers());
    for_each(K::sum_over_openings(), openings.face_bin, reads(&S::area, grid_.boundary.area),
             reads(&S::first_modes, openings.inflow_modes[0]),
             reads(&S::value, fields.state.from(first)), with_temperature,
             adds_into(&S::sums, fields.opening_sums));

    QueuedLoops::wait();
    const auto* local_sums = fields.opening_sums.data();
    std::vector<double> sums(local_sums, local_sums + sums_per_bin * openings.bins.size());
    grid_.ranks().sum(sums.data(), count_of(sums));
    for (Index k = 0; k < count_of(openings.list); ++k) {
      this->set_opening_coefficients(fields, k, sums);
    }

    for_each(K::complete_opening_values(), openings.face_bin, reads(&V::area, grid_.boundary.area),
             reads(&V::dynamic_share, grid_.boundary.dynamic_share),
             reads(&V::height_offset, openings.height_offset),
             bind_each(Access::read, &V::modes, openings.inflow_modes, 2),
             gathers(&V::coefficients, fields.opening_coefficients),
             bind_each(Access::gather, &V::amplitudes, fields.bin_amplitudes, 2),
             updates(&V::value, fields.state.from(first)),
             writes(&V::developed_speed, fields.developed_speed));
  });
}

}  // namespace taiflow
