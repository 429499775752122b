#include "manycore/host/threads.hpp"

#include <atomic>
#include <catch2/catch.hpp>
#include <chrono>
#include <set>
#include <thread>

#include "manycore/host/run.hpp"
#include "manycore/host/shares.hpp"
#include "manycore/ranks/failure.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/random.hpp"

namespace taiflow {
namespace {

/// Each item reaches two items near it, and now and then one anywhere.
Stencil banded_stencil(Index items) {
  Random random;
  return Stencil::uniform(items, 2, nullptr, [&](Index item, int /*k*/) {
    return random.below(500) == 0 ? random.below(items) : (item + random.below(300)) % items;
  });
}

/// Counts the visits to each item's two targets, and how often a thread reaches what another
/// changes.
int clashes_in(const Round& round, const Stencil& stencil, Contact contact,
               std::vector<int>& visits) {
  const auto for_each_target = [&](auto visit) {
    for (int thread = 0; thread < count_of(round); ++thread) {
      for (const Range& range : round[thread]) {
        for (Index item = range.begin; item < range.end; ++item) {
          for (int k = 0; k < 2; ++k) visit(thread, item, stencil.target(stencil.entry(item, k)));
        }
      }
    }
  };
  std::vector<int> changed_by(stencil.items(), -1);
  for_each_target([&](int thread, Index item, Index target) {
    ++visits[item];
    changed_by[contact == Contact::sweep ? item : target] = thread;
  });
  int clashes = 0;
  for_each_target([&](int thread, Index /*item*/, Index target) {
    clashes += static_cast<int>(changed_by[target] >= 0 && changed_by[target] != thread);
  });
  return clashes;
}

}  // namespace

TEST_CASE("In no round does a thread reach what another changes, and each item runs once") {
  const Stencil stencil = banded_stencil(60000);
  const Contact contact = GENERATE(Contact::targets, Contact::sweep);
  const int threads = GENERATE(2, 3, 16);
  const std::vector<Round>& rounds = rounds_of(stencil, StencilPart::whole, contact, threads);
  std::vector<int> visits(stencil.items(), 0);
  for (const Round& round : rounds) {
    CHECK(clashes_in(round, stencil, contact, visits) == 0);
    if (&round != &rounds.front()) continue;
    CHECK(count_of(round) == threads);
    CHECK(std::count(visits.begin(), visits.end(), 2) > 0.7 * stencil.items());
  }
  CHECK(std::count(visits.begin(), visits.end(), 2) == stencil.items());
}

TEST_CASE("The shares of a round are even, though the later ones leave slices waiting") {
  constexpr Index items = 64000, band = 6400;
  const Stencil stencil =
      Stencil::uniform(items, 2, nullptr, [&](Index item, int k) { return item + k * band; });
  const Round& round = rounds_of(stencil, StencilPart::whole, Contact::targets, 2).front();
  for (const std::vector<Range>& share : round) {
    REQUIRE(share.size() == 1);
    CHECK(share[0].end - share[0].begin == (items - band) / 2);
  }
}

TEST_CASE("Threads take over the pieces of a slow one, and the totals come out the same") {
  const OnBackend three_threads(Backend::host, 3);
  static constexpr Index items = 100000;
  struct Trial {
    int* visits;
    bool holds_back_first;
  };
  // While it is held back, the first piece ends only once the rest of its share has been run.
  static std::atomic<Index> done;
  const KernelFunction count_visits = [](const Tile* tile, const void* arguments) {
    const Trial& trial = *static_cast<const Trial*>(arguments);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (trial.holds_back_first && tile->begin == 0 && done < items - tile->end) {
      if (std::chrono::steady_clock::now() > deadline) return;
      std::this_thread::yield();
    }
    for (Index i = tile->begin; i < tile->end; ++i) {
      ++trial.visits[i];
      tile->totals[0] += 1.0 / (1 + i);
    }
    done += tile->end - tile->begin;
  };
  const KernelCode kernel{count_visits, nullptr, nullptr};
  std::vector<int> visits(items, 0);
  const auto total = [&](bool holds_back_first) {
    const Trial trial{visits.data(), holds_back_first};
    Loop loop;
    loop.kernel = &kernel;
    loop.items = items;
    loop.arguments = &trial;
    done = 0;
    return run_on_host(loop)[0];
  };
  CHECK(total(false) == total(true));
  CHECK(std::count(visits.begin(), visits.end(), 2) == items);
}

TEST_CASE("Each share has a thread of its own, and the first is the caller's") {
  const OnBackend three_threads(Backend::host, 3);
  std::vector<std::thread::id> ids(3);
  on_threads(3, [&](int thread) { ids[thread] = std::this_thread::get_id(); });
  CHECK(ids[0] == std::this_thread::get_id());
  CHECK(std::set<std::thread::id>(ids.begin(), ids.end()).size() == 3);
  CHECK_THROWS_AS(use_threads(0), InputError);
}

}  // namespace taiflow
