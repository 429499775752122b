#include <algorithm>
#include <catch2/catch.hpp>

#include "generated/solver/kernels/levels.hpp"
#include "solver/acceleration/arnoldi.hpp"
#include "solver/acceleration/tactics.hpp"
#include "solver/discretisation/flow_measure.hpp"
#include "tests/solver/flow/box_flow.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

template <class Real, int Width>
double compare_perturbation_kernels(Index cell_count) {
  using K = LevelKernels<Real>;
  using A = typename K::ApplyPerturbation;
  using E = typename K::ExtractPerturbation;
  Random random;
  const Array<float> volume(cell_count);
  for (Index i = 0; i < cell_count; ++i) volume[i] = static_cast<float>(random.between(0.5, 2));
  const auto base = random.array<Real, Width>(cell_count),
             imbalance = random.array<Real, Width>(cell_count);
  const auto vector = random.array<float, Width>(cell_count);
  const Array<Real, Width> state(cell_count), forcing(cell_count);
  const Array<float, Width> change(cell_count), residual(cell_count);
  for_each(K::apply_perturbation(), cell_count, reads(&A::volume, volume), reads(&A::base, base),
           reads(&A::base_imbalance, imbalance), reads(&A::vector, vector),
           writes(&A::state, state), writes(&A::forcing, forcing), sets(&A::state_amplitude, 0.5),
           sets(&A::past_amplitude, 0.25), sets(&A::rate, 2), sets(&A::is_scalar, Width == 1));
  const Totals totals = for_each(K::extract_perturbation(), cell_count, reads(&E::volume, volume),
                                 reads(&E::base, base), reads(&E::state, state),
                                 reads(&E::imbalance, imbalance), writes(&E::vector, change),
                                 writes(&E::residual, residual), sets(&E::is_scalar, Width == 1));

  WorstError error;
  double sum_of_squares = 0;
  for (Index i = 0; i < cell_count; ++i) {
    for (int c = 0; c < Width; ++c) {
      const double weight = std::sqrt(volume[i]), value = vector(i, c) / weight;
      const double mask = c < 3 ? 1 : 0;  // The pressure has no inertia.
      error.compare(state(i, c), base(i, c) + 0.5 * value);
      error.compare(forcing(i, c),
                    -2 * mask * volume[i] * (base(i, c) + 0.25 * value) - imbalance(i, c));
      error.compare(change(i, c), mask * 0.5 * vector(i, c));
      error.compare(residual(i, c), mask * imbalance(i, c) / weight);
      sum_of_squares += mask * 0.25 * value * value;
    }
  }
  error.compare(totals[0] / cell_count, sum_of_squares / cell_count);
  return error.roundings<float>();
}

}  // namespace

TEMPLATE_TEST_CASE("Applying and extracting a perturbation match plain loops", "", float, double) {
  ON_EVERY_BACKEND();
  const Index cell_count = GENERATE(1, 17, 600);
  CHECK(compare_perturbation_kernels<TestType, 4>(cell_count) < 32);
  CHECK(compare_perturbation_kernels<TestType, 1>(cell_count) < 32);
}

TEST_CASE("The eigenpairs of a cyclic matrix are found, though it defeats Wilkinson's shift") {
  const std::size_t size = GENERATE(1, 2, 7, 24);
  ComplexMatrix matrix(size, ComplexVector(size));
  for (std::size_t i = 0; i < size; ++i) matrix[i][(i + 1) % size] = 2;
  const ComplexVector eigenvalues = compute_eigenvalues(matrix);
  REQUIRE(eigenvalues.size() == size);
  for (std::size_t k = 0; k < size; ++k) {
    const Complex expected = std::polar(2.0, 2 * std::acos(-1.0) * k / size);
    const auto found =
        std::ranges::min(eigenvalues, {}, [&](Complex z) { return std::abs(z - expected); });
    CHECK(std::abs(found - expected) < 1e-12);
    const ComplexVector vector = compute_eigenvector(matrix, found);
    CHECK(std::abs(2.0 * vector[1 % size] - expected * vector[0]) < 1e-9);
  }
}

TEST_CASE("The Arnoldi method finds the slowest decay of Stokes flow in a square", "[ranks]") {
  constexpr double expected_rate =
      -52.3447;  // Over viscosity / side^2: the buckling of a clamped plate.
  BoxFlow box({32, Shape::quadrilateral}, {1, 1, 32}, 1);
  box.move(north, BoundaryKind::wall, [](const Point& /*at*/) { return Point{1e-2, 0, 0}; });
  const FinestDomain finest = finest_domain(box.mesh, box.problem);
  const FlowExtent extent = FlowMeasure(finest.domain, 1).extent();
  const Level::Cycle cycle = make_perturbation_cycle({});
  const auto level = Level::build(finest.domain, extent, {});
  level->start(cycle);

  PerturbedFlow flow(*level, Convection::linear_upwind);
  flow.linearise(50 * extent.viscosity);
  const Perturbation start = flow.make_zero_perturbation();
  for (Index cell = 0; cell < box.mesh.cells(); ++cell)
    start.records(cell, 0) = box.mesh.cell_centre[cell].y;
  flow.normalise(start);
  RationalArnoldi arnoldi(flow, flow.take_linear_step(start, cycle, 4).end);
  arnoldi.extend_basis(6, cycle, 4);
  const RitzValue value = arnoldi.compute_ritz_pairs(1).at(0).value;
  CHECK(value.growth_rate / extent.viscosity == Approx(expected_rate).epsilon(0.02));
  CHECK(value.angular_frequency == 0);
}

TEST_CASE("Plain iterations are stagnant if they oscillate, and not if they are only slow") {
  const auto count_steps = [](auto get_residual, auto get_energy) {
    StagnationMonitor monitor(100);
    int step = 0;
    for (; step < 5000 && !monitor.is_stagnant(); ++step)
      monitor.add_sample(get_residual(step), get_energy(step));
    return step;
  };
  const auto oscillate = [](int step) { return 2 + std::sin(step); };
  CHECK(count_steps(oscillate, oscillate) == 300);
  CHECK(count_steps([&](int step) { return oscillate(step) * std::exp(-1e-3 * step); },
                    oscillate) == 5000);
  CHECK(count_steps(oscillate, [](int step) { return 1e-9 * step; }) == 5000);
}

}  // namespace taiflow
