#include <catch2/catch.hpp>
#include <numeric>

#include "generated/linalg/kernels/precision.hpp"
#include "linalg/many_vectors.hpp"
#include "linalg/preconditioners/gauss_seidel.hpp"
#include "linalg/transfer.hpp"
#include "linalg/vector.hpp"
#include "tests/linalg/box_matrix.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

using Size = std::array<Index, 3>;

template <class Real>
BoxMatrix<Real> unsymmetric(Size size) {
  return {size, [](Index row, Index column, int) { return 1.1 + scrambled(3 * row + column); },
          0.7};
}

}  // namespace

TEMPLATE_TEST_CASE("Products with a matrix match plain ones", "[ranks]", float, double) {
  ON_EVERY_BACKEND();
  const auto a = unsymmetric<TestType>(GENERATE(Size{1, 1, 1}, Size{17, 1, 2}, Size{23, 19, 21}));
  const auto exact_x = a.vector(scrambled);
  const auto b = a.vector([](Index id) { return scrambled(id + 7); });
  const auto with_stale_halo = [&] {
    auto x = a.matrix.make_vector();
    std::copy_n(exact_x.data(), a.matrix.rows(), x.data());
    return x;
  };
  const auto product = a.matrix.make_vector();
  const auto residual = a.matrix.make_vector();
  const auto step = a.matrix.make_vector();

  const double energy = a.matrix.multiply(with_stale_halo(), product);
  a.matrix.residual(b, with_stale_halo(), residual);
  a.matrix.jacobi_step(b, with_stale_halo(), 0.75, step);

  WorstError error;
  double expected_energy = 0;
  for (Index row = 0; row < a.matrix.rows(); ++row) {
    const double ax = a.product(row, exact_x);
    error.compare(product[row], ax);
    error.compare(residual[row], b[row] - ax);
    error.compare(step[row], exact_x[row] + 0.75 * (b[row] - ax) / a.diagonal[row]);
    expected_energy += exact_x[row] * ax;
  }
  CHECK(error.roundings<TestType>() < 64);
  CHECK(energy == Approx(expected_energy).epsilon(64 * std::numeric_limits<TestType>::epsilon()));
}

TEMPLATE_TEST_CASE("Sweeps match plain Gauss-Seidel", "[ranks]", float, double) {
  ON_EVERY_BACKEND();
  const auto a = unsymmetric<TestType>(GENERATE(Size{1, 1, 1}, Size{9, 7, 1}, Size{13, 9, 11}));
  const Direction direction = GENERATE(Direction::forwards, Direction::backwards);
  const Index rows = a.matrix.rows();
  const auto b = a.vector([](Index id) { return scrambled(id + 7); });
  const auto x = a.vector(scrambled);
  std::vector<double> expected(x.data(), x.data() + x.size());
  const Quads<TestType> b4(x.size());
  const Quads<TestType> x4(x.size());
  for (Index row = 0; row < rows; ++row) {
    for (int side = 0; side < 4; ++side) {
      b4(row, side) = side * b[row];
      x4(row, side) = side * x[row];
    }
  }

  gauss_seidel(a.matrix, b, x, direction, true, Order::strict);
  gauss_seidel(a.matrix, b4, x4, direction, true, Order::strict);

  WorstError error;
  for (Index step = 0; step < rows; ++step) {
    const Index row = direction == Direction::forwards ? step : rows - 1 - step;
    expected[row] += (b[row] - a.product(row, expected)) / a.diagonal[row];
    error.compare(x[row], expected[row]);
    for (int side = 0; side < 4; ++side) error.compare(x4(row, side), side * expected[row]);
  }
  CHECK(error.roundings<TestType>() < 32);
}

TEMPLATE_TEST_CASE("Transfers between levels match plain ones", "[ranks]", float, double) {
  ON_EVERY_BACKEND();
  const auto a = unsymmetric<TestType>({13, 9, 11});
  const Pattern::Coarser& transfer = *a.matrix.pattern().coarser;
  const auto fine = a.vector(scrambled);
  const auto raised = a.vector(scrambled);
  const Array<TestType> sums(transfer.pattern->vector_size());

  sum_members(transfer.members, fine, sums);
  add_from_aggregate(transfer.aggregate, sums, raised);

  std::vector<double> expected(sums.size(), 0);
  for (Index row = 0; row < a.matrix.rows(); ++row) {
    expected[transfer.aggregate.target(row)] += fine[row];
  }
  WorstError error;
  for (Index row = 0; row < a.matrix.rows(); ++row) {
    error.compare(raised[row], fine[row] + expected[transfer.aggregate.target(row)]);
  }
  CHECK(error.roundings<TestType>() < 16);
}

TEMPLATE_TEST_CASE("A coarse matrix is the same problem on a coarser box", "[ranks]", float,
                   double) {
  ON_EVERY_BACKEND();
  // Cells of twice the size have faces of four times the area, twice as far apart.
  const auto weight = [](double size) {
    return [size](Index row, Index column, int) { return size * (row < column ? 1.0 : 1.5); };
  };
  const BoxMatrix<TestType> fine({12, 8, 12}, weight(1), 0.7);
  const BoxMatrix<TestType> expected({6, 4, 6}, weight(2), 2 * 0.7);
  const Pattern::Coarser& transfer = *fine.matrix.pattern().coarser;
  const Index rows = expected.matrix.rows();
  Matrix<TestType> coarse(transfer.pattern);
  REQUIRE(coarse.ranks().size() == 1);
  REQUIRE(coarse.rows() == (Communicator::world().is_root() ? 6 * 4 * 6 : 0));
  const auto x = expected.vector(scrambled);
  const auto own_x = coarse.make_vector();
  std::copy_n(x.data(), rows, own_x.data());
  const auto product = coarse.make_vector();
  const auto inverse_diagonal = coarse.make_vector();

  coarse.assemble_from_finer(fine.matrix);
  transfer.funnel.collect(own_x);
  coarse.multiply(own_x, product);
  std::copy_n(coarse.inverse_diagonal().data(), coarse.rows(), inverse_diagonal.data());
  transfer.funnel.hand_back(product, inverse_diagonal);

  WorstError error;
  for (Index row = 0; row < rows; ++row) {
    error.compare(product[row], expected.product(row, x));
    error.compare(inverse_diagonal[row], 1 / expected.diagonal[row]);
  }
  CHECK(error.roundings<TestType>() < 64);
}

TEMPLATE_TEST_CASE("Vector operations match plain ones", "", float, double) {
  ON_EVERY_BACKEND();
  const Index n = GENERATE(0, 1, 17, 8193);
  Random random;
  const auto x = random.array<TestType>(n);
  const auto y = random.array<TestType>(n);
  const auto z = random.array<TestType>(n);
  const auto cleared = random.array<TestType>(n);

  const DotAndSum totals = dot_and_sum(Communicator(), n, x, y);
  scaled_product(n, 3, x, y, z);
  scale_and_add(n, x, 0.25, z);
  set_zero(n, cleared);

  DotAndSum expected;
  WorstError error;
  for (Index i = 0; i < n; ++i) {
    expected.dot += double{x[i]} * y[i];
    expected.sum += x[i];
    error.compare(z[i], x[i] + 0.75 * x[i] * y[i]);
    error.compare(cleared[i], 0);
  }
  error.compare(totals.dot / (n + 1), expected.dot / (n + 1));
  error.compare(totals.sum / (n + 1), expected.sum / (n + 1));
  CHECK(error.roundings<TestType>() < 4);
}

TEMPLATE_TEST_CASE("Fused dots and sums match plain ones", "", float, double) {
  ON_EVERY_BACKEND();
  const Index rows = GENERATE(1, 2100);
  const int count = GENERATE(1, 16, 35);
  const double own_factor = GENERATE(0.0, -0.5);
  Random random;
  const auto x = random.array<TestType>(rows);
  std::vector<double> expected(rows);
  for (Index i = 0; i < rows; ++i) expected[i] = own_factor * x[i];
  std::vector<Array<TestType>> vectors(count);
  std::vector<const Array<TestType>*> others;
  std::vector<Term<TestType>> terms;
  for (auto& y : vectors) {
    y = random.array<TestType>(rows);
    others.push_back(&y);
    terms.push_back({random.between(-1, 1), &y});
    for (Index i = 0; i < rows; ++i) expected[i] += terms.back().factor * y[i];
  }

  WorstError error;
  const std::vector<double> sums = dots(rows, x, others);
  for (int k = 0; k < count; ++k) {
    double sum = 0;
    for (Index i = 0; i < rows; ++i) sum += double{x[i]} * vectors[k][i];
    error.compare(sums.at(k) / rows, sum / rows);
  }
  if (own_factor == 0) x[0] = NAN;
  const double square = combine(rows, x, own_factor, terms);
  for (Index i = 0; i < rows; ++i) error.compare(x[i], expected[i]);
  CHECK(error.roundings<TestType>() < 30);
  CHECK(square ==
        Approx(std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0)));
}

TEST_CASE("Copies between precisions round once") {
  ON_EVERY_BACKEND();
  using K = PrecisionKernels<double>;
  const Index rows = 2100;
  const auto x = Random().array<double>(rows);
  const Array<float> single(rows);
  const Array<double> back(rows);
  for_each(K::to_single(), rows, reads(&K::Narrow::from, x), writes(&K::Narrow::to, single),
           sets(&K::Narrow::factor, 4));
  for_each(K::add_single(), rows, reads(&K::Widen::from, single), updates(&K::Widen::to, back),
           sets(&K::Widen::factor, 0.25));
  CHECK(std::equal(x.data(), x.data() + rows, back.data(),
                   [](double given, double copy) { return copy == static_cast<float>(given); }));
}

}  // namespace taiflow
