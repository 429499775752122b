#include <catch2/catch.hpp>
#include <numeric>

#include "generated/tests/manycore/cpe/heavy.hpp"
#include "manycore/graph/adjacency.hpp"
#include "manycore/indexed/index_map.hpp"
#include "manycore/loops/fixed_entries.hpp"
#include "manycore/loops/queued_loops.hpp"
#include "tests/manycore/cpe/trials.hpp"
#include "tests/support/box_graph.hpp"

namespace taiflow {
namespace {

using K = HeavyKernels<double>;
using A = K::Rows;

std::vector<double> copy_of(const Array<double>& x) {
  return {x.data(), x.data() + x.size()};
}

/// A matrix whose powers decay, and two vectors.
struct Rows {
  explicit Rows(Stencil columns) : stencil(std::move(columns)) {
    for (Index entry = 0; entry < weight.size(); ++entry) weight[entry] /= 8;
  }

  std::vector<double> sweep(Direction direction, Order order) const {
    std::copy_n(x.data(), x.size(), y.data());
    for_each(K::recurrence(), stencil, reads_entries(&A::weight, weight),
             sweeps(&A::x, y, direction, order, false),
             sets(&A::backwards, direction == Direction::backwards));
    return copy_of(y);
  }

  std::vector<double> multiply(const Array<double>& own) const {
    for_each(K::product(), stencil, reads_entries(&A::weight, weight), reads(&A::own, own),
             exchanges(&A::gathered, x), writes(&A::x, y));
    return copy_of(y);
  }

  Stencil stencil;
  Random random;
  Array<double> weight = random.array<double>(stencil.entries());
  Array<double> x = random.array<double>(std::max(stencil.reach(), stencil.items()));
  Array<double> y{x.size()};
};

Stencil box_stencil(const BoxGraph& box) {
  return adjacency_of(*box.graph).neighbours;
}

}  // namespace

TEST_CASE("A strict sweep on the CPEs is the host's, and a loose one is a sweep in another order") {
  const BoxGraph box({38, 40, 30}, Communicator());
  const Rows rows(GENERATE(true, false) ? box_stencil(box) : random_stencil(3000, {1, 6, 0}, 700));
  const OnMachine machine(GENERATE("sw26010", "sw26010-pro"));
  const Direction direction = GENERATE(Direction::forwards, Direction::backwards);
  std::vector<double> on_cpes;
  const CpeTraffic strict = traffic_of([&] { on_cpes = rows.sweep(direction, Order::strict); });
  CHECK(strict.calls == 1);
  CHECK(largest_difference(on_cpes, rows.sweep(direction, Order::strict)) < 1e-14);

  cpe::Options options;
  options.compares_with_mpe = true;
  const CpeTraffic loose =
      traffic_of([&] { rows.sweep(direction, Order::loose); }, {4, 0, 1}, options);
  CHECK(loose.calls == 1);
  CHECK(loose.worst_difference < 1e-14);
}

TEST_CASE("Loose sweeps are far faster, and the backward one is the transpose of the forward one") {
  const BoxGraph box({38, 40, 30}, Communicator());
  const Rows rows(box_stencil(box));
  const Adjacency adjacency = adjacency_of(*box.graph);
  rows.weight.clear();
  for (const auto& link : adjacency.link_entries)
    rows.weight[link.in_first] = rows.weight[link.in_second] = 0.15;
  // From zero a sweep gives (I - L)^-1 1, whose sum is the same for the transpose.
  rows.x.clear();
  const auto sum_after = [&](Direction direction) {
    std::vector<double> y;
    traffic_of([&] { y = rows.sweep(direction, Order::loose); });
    return std::accumulate(y.begin(), y.end(), 0.0);
  };
  CHECK(sum_after(Direction::forwards) == Approx(sum_after(Direction::backwards)).epsilon(1e-12));

  const auto seconds = [&](Order order) {
    return traffic_of([&] { rows.sweep(Direction::forwards, order); }).modelled_seconds;
  };
  CHECK(5 * seconds(Order::loose) < seconds(Order::strict));
}

TEST_CASE("With RMA, holders may run a step ahead of their readers") {
  const OnMachine machine("sw26010-pro");
  const Rows rows(random_stencil(400000, {5}, 9000));
  cpe::Options options;
  options.compares_with_mpe = true;
  options.gathering = cpe::Gathering::groups;
  CHECK(traffic_of([&] { rows.multiply(rows.x); }, {1}, options).worst_difference < 1e-14);
}

TEST_CASE("An array that is both read and gathered comes in once") {
  const Rows rows(Stencil::uniform(4096, 1, nullptr, [](Index i, int) { return i; }));
  const Array<double> other(4096);
  const auto bytes_reading = [&](const Array<double>& own) {
    return traffic_of([&] { rows.multiply(own); }).dma_bytes;
  };
  CHECK(bytes_reading(other) - bytes_reading(rows.x) == 4096 * sizeof(double));
}

TEST_CASE("A small matrix stays in LDM until something overwrites it") {
  const Rows rows(random_stencil(4096, {6}, 100));
  const auto fill = [](const Array<double>& array) {
    for_each(K::number_in_tile(), array.size(), writes(&K::Heavy::result, array));
  };
  const std::int64_t matrix_bytes = rows.weight.size() * sizeof(double);
  const std::int64_t afresh = traffic_of([&] { rows.multiply(rows.x); }).dma_bytes;
  const auto bytes_saved_after = [&](const auto& interlude) {
    std::vector<double> on_cpes;
    const CpeTraffic traffic = traffic_of([&] {
      const FixedEntries promise;
      rows.multiply(rows.x);
      interlude();
      reset_kernel_profiles();
      on_cpes = rows.multiply(rows.x);
    });
    CHECK(largest_difference(on_cpes, rows.multiply(rows.x)) < 1e-12);
    return afresh - traffic.dma_bytes;
  };
  CHECK(bytes_saved_after([] {}) == matrix_bytes);
  CHECK(bytes_saved_after([&] { rows.sweep(Direction::backwards, Order::loose); }) == matrix_bytes);
  CHECK(bytes_saved_after([&] { fill(Array<double>(1000000)); }) == 0);
  CHECK(bytes_saved_after([&] { fill(rows.weight); }) == 0);
}

TEST_CASE("Queued loops run in order, by the end of their queue, and with no spawn each") {
  const Rows rows(random_stencil(2048, {3}, 100));
  const Array<double> start = Random().array<double>(rows.x.size());
  const auto product = [&](const Array<double>& from, const Array<double>& to) {
    return for_each(K::product(), rows.stencil, reads_entries(&A::weight, rows.weight),
                    reads(&A::own, start), gathers(&A::gathered, from), writes(&A::x, to));
  };
  constexpr int pairs = QUEUE_LENGTH;
  std::vector<double> result;
  bool ran_at_once = false;
  const auto run = [&] {
    const Array<double> a(start.size()), b(start.size());
    {
      const QueuedLoops queued;
      product(start, a);
      ran_at_once = a[0] != 0;
      for (int pair = 0; pair < pairs; ++pair) {
        product(a, b);
        product(b, a);
      }
    }
    result = copy_of(a);
  };
  cpe::Options options;
  options.launching = cpe::Launching::spawned;
  const CpeTraffic spawned = traffic_of(run, {}, options);
  const std::vector<double> expected = result;
  CHECK(ran_at_once);

  const CpeTraffic queued = traffic_of(run, {GENERATE(0U, 1U)});
  CHECK(!ran_at_once);
  CHECK(result == expected);
  CHECK(queued.calls == 2 * pairs + 1);
  CHECK(queued.mpe_only_seconds < 0.1 * spawned.mpe_only_seconds);
}

TEST_CASE("The MPE's work before a job is hidden only while the CPEs have others to do") {
  const Array<double> values(1 << 16);
  const auto fill = [&] {
    for_each(K::number_in_tile(), values.size(), writes(&K::Heavy::result, values));
  };
  const auto seconds_alone = [&](double before_each) {
    cpe::interludes = {before_each, before_each};
    cpe::seconds_of_mpe_alone = 0;
    const double each = traffic_of([&] {
                          const QueuedLoops queued;
                          for (int job = 0; job < 3; ++job) fill();
                        }).modelled_seconds /
                        3;
    cpe::interludes = {};
    return std::make_pair(cpe::seconds_of_mpe_alone, each);
  };
  CHECK(seconds_alone(1e-6).first == Approx(1e-6));
  const auto [alone, each] = seconds_alone(1e-3);
  CHECK(alone == Approx(3e-3 - 2 * each).epsilon(1e-3));
}

TEST_CASE("The MPE exchanges a large halo while the CPEs work on the interior", "[ranks]") {
  const Communicator ranks = Communicator::world();
  const BoxGraph box({128, 128, 6 * ranks.size()}, ranks);
  const Rows rows(box_stencil(box));
  std::vector<double> on_cpes;
  const CpeTraffic traffic = traffic_of([&] { on_cpes = rows.multiply(rows.x); });
  CHECK(traffic.calls == (ranks.size() > 1 ? 2 : 1));
  CHECK(traffic.mpe_only_seconds < 1e-6 * traffic.calls);
  CHECK(largest_difference(on_cpes, rows.multiply(rows.x)) < 1e-14);
}

TEMPLATE_TEST_CASE("An index map gathers and scatters", "", float, double) {
  ON_EVERY_BACKEND();
  const auto [count, targets] =
      GENERATE(table<Index, Index>({{0, 1}, {17, 5}, {30000, 20000}, {9000, 900000}}));
  Random random;
  std::vector<Index> index(count);
  for (Index& target : index) target = random.below(targets);
  const IndexMap map(index);
  const Array<TestType> x(targets), values(count), sums(targets);
  for (Index target = 0; target < targets; ++target)
    x[target] = static_cast<TestType>(target % 1000 + 1);

  map.gather(x, values);
  map.scatter_add(values, sums);

  std::vector<TestType> expected(targets, 0);
  Index wrong = 0;
  for (Index i = 0; i < count; ++i) {
    wrong += static_cast<Index>(values[i] != x[index[i]]);
    expected[index[i]] += x[index[i]];
  }
  CHECK(wrong == 0);
  CHECK(std::equal(expected.begin(), expected.end(), sums.data()));
}

TEST_CASE("An index map refuses what would reach outside its arrays") {
  CHECK_THROWS_WITH(IndexMap({3, -1}), "index 1 is negative");
  CHECK_THROWS_WITH(IndexMap({3, 16}).gather(Array<float>(16), Array<float>(2)),
                    Catch::Contains("17 targets"));
}

}  // namespace taiflow
