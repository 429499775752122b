#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <vector>

#include "generated/tests/manycore/kernels/probe.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

/// Targets that are consecutive, near or anywhere, by turns.
Index some_target(Random& random, Index item, Index targets) {
  switch (item / 64 % 3) {
    case 0:
      return (item + 5) % targets;
    case 1:
      return (item + random.below(40)) % targets;
    default:
      return random.below(targets);
  }
}

}  // namespace

TEMPLATE_TEST_CASE("A loop over cells matches plain arithmetic", "", float, double) {
  ON_EVERY_BACKEND();
  using K = ProbeKernels<TestType>;
  using A = typename K::OverCells;
  const Index n = GENERATE(0, 1, 17, 8193, 40000);
  Random random;
  const auto x = random.array<TestType>(n);
  const auto direction = random.array<float, 3>(n);
  const auto record = random.array<float, 4>(n);
  const auto y = random.array<TestType>(n);
  const std::vector<double> old_y(y.data(), y.data() + n);
  const Quads<float> narrow(n);

  const Totals totals = for_each(K::probe_cells(), n, reads(&A::x, x), sets(&A::scale, 0.5),
                                 reads(&A::direction, direction), reads(&A::record, record),
                                 updates(&A::y, y), writes(&A::narrow, narrow));

  WorstError error;
  WorstError narrow_error;
  double total = 0;
  for (Index i = 0; i < n; ++i) {
    double expected = old_y[i] + record(i, 3) * std::sqrt(std::abs(double{x[i]}));
    for (int c = 0; c < 3; ++c) expected += 0.5 * direction(i, c) * record(i, c);
    error.compare(y[i], expected);
    for (int c = 0; c < 4; ++c) {
      narrow_error.compare(narrow(i, c), std::max<double>(x[i], 0) * record(i, c));
    }
    total += x[i] * expected;
  }
  CHECK(error.roundings<TestType>() < 8);
  CHECK(narrow_error.roundings<float>() < 2);
  CHECK(totals[0] == 0);
  CHECK(std::abs(totals[1] - total) <= 4.0 * n * std::numeric_limits<TestType>::epsilon());
}

TEMPLATE_TEST_CASE("A loop over faces adds into both cells", "", float, double) {
  ON_EVERY_BACKEND();
  using K = ProbeKernels<TestType>;
  using A = typename K::OverFaces;
  const Index faces = GENERATE(0, 1, 17, 8193, 40000);
  const Index cells = faces / 3 + 2;
  Random random;
  std::vector<std::array<Index, 2>> sides(faces);
  for (Index f = 0; f < faces; ++f) sides[f] = {f / 3, some_target(random, f / 3, cells)};
  const Stencil stencil =
      Stencil::uniform(faces, 2, nullptr, [&](Index f, int k) { return sides[f][k]; });
  const auto weight = random.array<float>(faces);
  const auto state = random.array<TestType, 4>(cells);
  const auto level = random.array<float>(cells);
  const auto scalar_sum = random.array<TestType>(cells);
  std::vector<double> expected_scalars(scalar_sum.data(), scalar_sum.data() + cells);
  const Array<float> per_face(faces);
  const Quads<TestType> quad_sum(cells);

  for_each(K::probe_faces(), stencil, reads(&A::weight, weight), gathers(&A::state, state),
           gathers(&A::level, level), writes(&A::per_face, per_face),
           adds_into(&A::quad_sum, quad_sum), adds_into(&A::scalar_sum, scalar_sum));

  const Quads<double> expected_quads(cells);
  WorstError face_error;
  for (Index f = 0; f < faces; ++f) {
    const auto [p, n] = sides[f];
    face_error.compare(per_face[f], double{weight[f]} * level[n]);
    expected_scalars[p] += double{weight[f]} * level[n];
    for (int c = 0; c < 4; ++c) {
      const double flux = weight[f] * (double{state(n, c)} - state(p, c));
      expected_quads(p, c) += flux;
      expected_quads(n, c) -= flux;
    }
  }
  WorstError error;
  for (Index i = 0; i < cells; ++i) {
    error.compare(scalar_sum[i], expected_scalars[i]);
    for (int c = 0; c < 4; ++c) error.compare(quad_sum(i, c), expected_quads(i, c));
  }
  CHECK(face_error.roundings<float>() < 2);
  CHECK(error.roundings<TestType>() < 32);
}

TEMPLATE_TEST_CASE("A loop over rows of differing widths gathers and writes entries", "", float,
                   double) {
  ON_EVERY_BACKEND();
  using K = ProbeKernels<TestType>;
  using A = typename K::OverRows;
  const Index rows = GENERATE(0, 16, 8208, 40000);
  const Index columns = rows + 7;
  Random random;
  Stencil stencil;
  std::vector<Index> column_of_entry;
  for (Index first = 0; first < rows; first += slice_size) {
    for (int k = random.below(9); k > 0; --k) {
      Stencil::Targets targets;
      for (Index l = 0; l < slice_size; ++l) targets[l] = some_target(random, first + l, columns);
      stencil.add_slot(targets);
      column_of_entry.insert(column_of_entry.end(), targets.begin(), targets.end());
    }
    stencil.end_slice();
  }
  const auto weight = random.array<TestType>(stencil.entries());
  const auto x = random.array<TestType>(columns);
  const Array<TestType> term(stencil.entries());
  const Quads<TestType> record(rows);

  for_each(K::probe_rows(), stencil, reads_entries(&A::weight, weight), gathers(&A::x, x),
           writes_entries(&A::term, term), writes(&A::record, record));

  WorstError error;
  for (Index i = 0; i < rows; ++i) {
    double sum = 0;
    for (int k = 0; k < stencil.width(i); ++k) {
      const Index entry = stencil.entry(i, k);
      const double expected = double{weight[entry]} * x[column_of_entry[entry]];
      error.compare(term[entry], expected);
      sum += expected;
    }
    const std::array<double, 4> expected{sum, 2 * sum, 0, -sum};
    for (int c = 0; c < 4; ++c) error.compare(record(i, c), expected[c]);
  }
  CHECK(error.roundings<TestType>() < 32);
}

TEST_CASE("A loop sees a fresh halo", "[ranks]") {
  ON_EVERY_BACKEND();
  using K = ProbeKernels<double>;
  using A = K::OverRows;
  // A chain of items over all ranks, in which each reads the next; the very last reads itself.
  const Communicator ranks = Communicator::world();
  const Index n = 2000;
  const bool last_rank = ranks.rank() + 1 == ranks.size();
  std::vector<Halo::Neighbour> neighbours;
  if (!ranks.is_root()) neighbours.push_back({ranks.rank() - 1, {0}, 0});
  if (!last_rank) neighbours.push_back({ranks.rank() + 1, {}, 1});
  const Halo halo(ranks, padded(n), neighbours);
  const Stencil stencil = Stencil::uniform(n, 1, &halo, [&](Index i, int /*k*/) {
    return i + 1 < n ? i + 1 : last_rank ? i : halo.first();
  });
  const Array<double> weight(n);
  const Array<double> x(halo.end());
  for (Index i = 0; i < n; ++i) {
    weight[i] = 1;
    x[i] = ranks.rank() * n + i;
  }
  const Array<double> term(n);
  const Quads<double> record(n);

  for_each(K::probe_rows(), stencil, reads_entries(&A::weight, weight), exchanges(&A::x, x),
           writes_entries(&A::term, term), writes(&A::record, record));

  WorstError error;
  for (Index i = 0; i < n; ++i)
    error.compare(term[i], std::min<double>(x[i] + 1, ranks.size() * n - 1));
  CHECK(error.roundings<double>() == 0);
}

}  // namespace taiflow
