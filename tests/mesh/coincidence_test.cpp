#include "mesh/geometry/coincidence.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <random>

namespace taiflow {
namespace {

/// Crowded towards the origin, as round a body, and the same on every rank. Some stand twice.
std::vector<Spot> graded_spots(Index count) {
  std::mt19937 random(1);
  const auto draw = [&] { return 2.0 * static_cast<double>(random()) / std::mt19937::max() - 1; };
  std::vector<Spot> spots;
  while (count_of(spots) < count) {
    const double size = std::exp(7 * draw());
    spots.push_back({size * Point{draw(), draw(), draw()}, 0.02 * size});
    if (draw() > 0) spots.push_back({spots.back().at + 0.02 * size * Point{draw()}, size / 99});
  }
  std::shuffle(spots.begin(), spots.end(), random);
  return spots;
}

TEST_CASE("Spots meet all that they coincide with, in equal shares", "[mesh][ranks]") {
  const Communicator ranks = Communicator::world();
  const std::vector<Spot> all = graded_spots(3000);
  const bool are_on_one_rank = GENERATE(false, true);
  std::vector<Spot> own;
  std::vector<Index> ids;
  for (Index id = 0; id < count_of(all); ++id) {
    if (ranks.rank() != (are_on_one_rank ? 0 : id % ranks.size())) continue;
    own.push_back(all[id]);
    ids.push_back(id);
  }
  const Coincidences meeting(own, ranks);
  CHECK(meeting.guests() < 1.3 * count_of(all) / ranks.size());

  const std::vector<Index> guests = meeting.bring(ids);
  std::vector<Index> least = guests;
  meeting.for_each_pair([&](Index a, Index b) {
    least[a] = std::min(least[a], guests[b]);
    least[b] = std::min(least[b], guests[a]);
  });
  std::vector<Index> found = ids;
  meeting.answer(least, [&](Index spot, Index id) { found[spot] = std::min(found[spot], id); });

  std::vector<Index> expected;
  for (const Spot& spot : own) {
    const auto first = std::find_if(all.begin(), all.end(), [&](const Spot& other) {
      return norm(other.at - spot.at) <= std::min(spot.reach, other.reach);
    });
    expected.push_back(static_cast<Index>(first - all.begin()));
  }
  CHECK(ranks.any(expected != ids));
  CHECK((found == expected));
}

}  // namespace
}  // namespace taiflow
