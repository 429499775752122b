#include <catch2/catch.hpp>

#include "generated/solver/kernels/levels.hpp"
#include "solver/acceleration/anderson.hpp"
#include "solver/acceleration/tactics.hpp"
#include "tests/solver/flow/stirred_duct.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {

TEMPLATE_TEST_CASE("Restriction and prolongation match plain loops", "", float, double) {
  ON_EVERY_BACKEND();
  using K = LevelKernels<TestType>;
  using R = typename K::Restriction;
  using P = typename K::Prolongation;
  const Index groups = GENERATE(1, 17, 600), cells = 5 * groups + 2, spare = padded(cells);
  Random random;
  std::vector<Index> group;
  const Array<float> volume(spare + 1);
  for (Index cell = 0; cell < cells; ++cell) {
    group.push_back(cell < groups ? cell : random.below(groups));
    volume[cell] = static_cast<float>(random.between(0.1, 1));
  }
  const Quads<TestType> state(spare + 1), imbalance(spare + 1);
  for (Index i = 0; i < 4 * cells; ++i) {
    state.data()[i] = static_cast<TestType>(random.between(-1, 1));
    imbalance.data()[i] = static_cast<TestType>(random.between(-1, 1));
  }
  const std::vector<double> before(state.data(), state.data() + 4 * cells);
  const Vectors offset = random.array<float, 3>(cells);
  std::array<Quads<float>, 4> slopes;
  for (Quads<float>& slope : slopes) slope = random.array<float, 4>(groups);
  const Quads<float> means(groups), sums(groups), copy(groups);

  for_each(K::restrict_flow(), Stencil::of_groups(group, groups, spare),
           gathers(&R::volume, volume), gathers(&R::state, state),
           gathers(&R::imbalance, imbalance), writes(&R::coarse_state, means),
           writes(&R::coarse_imbalance, sums), sets(&R::gain, 3));
  using Single = LevelKernels<float>;
  using V = Single::VisitEnds;
  const Quads<float> imbalance_found = random.array<float, 4>(groups);
  const std::vector<double> found(imbalance_found.data(), imbalance_found.data() + 4 * groups);
  for_each(Single::begin_visit(), groups, reads(&V::state, means), writes(&V::origin, copy),
           updates(&V::imbalance, imbalance_found), updates(&V::forcing, sums));
  for_each(Single::end_visit(), groups, reads(&V::state, sums), updates(&V::origin, copy));
  for_each(K::prolong_correction(),
           Stencil::uniform(cells, 1, nullptr, [&](Index cell, int) { return group[cell]; }),
           reads(&P::offset, offset), gathers(&P::correction, copy),
           bind_each(Access::gather, &P::gradient, slopes, 4), updates(&P::state, state),
           sets(&P::factor, 0.5));

  std::vector<double> volumes(groups), moments(4 * groups), totals(4 * groups);
  for (Index i = 0; i < 4 * cells; ++i) {
    volumes[group[i / 4]] += volume[i / 4] / 4.0;
    moments[4 * group[i / 4] + i % 4] += volume[i / 4] * before[i];
    totals[4 * group[i / 4] + i % 4] += imbalance.data()[i];
  }
  WorstError error;
  for (Index i = 0; i < 4 * cells; ++i) {
    const Index g = group[i / 4], c = i % 4;
    const double wanted = 3 * totals[4 * g + c], forcing = 2 * wanted - found[4 * g + c];
    error.compare(imbalance_found(g, c), wanted);
    const double correction = forcing - moments[4 * g + c] / volumes[g] +
                              dot(vector_at(slopes[c], g), vector_at(offset, i / 4));
    error.compare(state.data()[i], before[i] + 0.5 * correction);
  }
  CHECK(error.roundings<float>() < 32);
}

TEST_CASE("Mixing solves a linear map of three rates from four of its images", "[ranks]") {
  ON_EVERY_BACKEND();
  // The larger duct is fitted on a sample.
  const Index across = GENERATE(3, 130);
  const Communicator ranks = Communicator::world();
  const StirredDuct duct({across}, Convection::upwind, across == 3 && GENERATE(false, true), ranks);
  const auto fixed_point = [&](Index cell, int c) { return c + duct.mesh.cell_centre[cell].y; };
  constexpr std::array<double, 4> rates{0.7, -1.5, 0, 0.7};
  Anderson anderson(duct.equations, 4);
  anderson.restart();

  for (int image = 0; image < 4; ++image) {
    duct.equations.with_fields([&](const auto& fields) {
      for (Index i = 0; i < 4 * duct.mesh.cells(); ++i) {
        auto& x = fields.state.data()[i];
        x = fixed_point(i / 4, i % 4) + rates[i % 4] * (x - fixed_point(i / 4, i % 4));
      }
    });
    anderson.mix();
  }

  const auto state = duct.state();
  WorstError error;
  for (Index i = 0; i < 4 * duct.mesh.cells(); ++i) {
    error.compare(state[i / 4][i % 4], fixed_point(i / 4, i % 4));
  }
  CHECK(error.value() < 1e-3);
}

TEST_CASE("A tactic is given up when the residual stops halving, or blows up") {
  ProgressWatch watch(2);
  for (const double residual : {8.0, 9.0, 7.0, 4.0, 3.0, 2.5}) {
    CHECK(watch.observe(residual) == Trend::progress);
  }
  CHECK(watch.observe(2.1) == Trend::stalled);
  CHECK_FALSE(watch.is_astray());
  CHECK(watch.observe(GENERATE(1e7, HUGE_VAL, std::nan(""))) == Trend::blown_up);
  CHECK(watch.is_astray());
}

TEST_CASE("The tactics end in those of plain iterations, and keep to what the user has set") {
  FlowSettings settings;
  const std::vector<Tactic> all = tactics_for(settings, 64);
  settings.acceleration = Acceleration::none;
  const std::vector<Tactic> plain = tactics_for(settings, 64);
  REQUIRE(all.size() > plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) {
    CHECK(all[all.size() - plain.size() + i].description == plain[i].description);
    CHECK(plain[i].patience == 0);
  }

  settings = {};
  settings.relaxation = 0.65;
  settings.momentum_sweeps = 7;
  for (const Tactic& tactic : tactics_for(settings, 64)) {
    CHECK(tactic.cycle.effort.relaxation == 0.65);
    CHECK(tactic.cycle.effort.momentum_sweeps == 7);
  }
}

}  // namespace taiflow
