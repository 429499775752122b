#include "solver/results/slab_route.hpp"

#include <numeric>

#include "manycore/ranks/slabs.hpp"

namespace taiflow {

SlabRoute::SlabRoute(const std::vector<GlobalId>& places, Index length, const Communicator& ranks)
    : ranks_(ranks) {
  const SlabHolders holders(ranks, length);
  const GlobalId first = ranks.sum_before(length);
  users_ = {count_of(places), {}, std::vector<int>(ranks.size()), {}};
  holders_.length = length;
  std::vector<Index> leaving;
  for (Index row = 0; row < users_.length; ++row) {
    if (places[row] >= first && places[row] < first + length) {
      users_.staying.push_back(row);
      holders_.staying.push_back(static_cast<Index>(places[row] - first));
    } else {
      leaving.push_back(row);
      ++users_.counts[holders.rank_of(places[row])];
    }
  }

  std::vector<int> next(ranks.size());
  std::partial_sum(users_.counts.begin(), users_.counts.end() - 1, next.begin() + 1);
  std::vector<GlobalId> sorted(leaving.size());
  users_.rows.resize(leaving.size());
  for (const Index row : leaving) {
    const int turn = next[holders.rank_of(places[row])]++;
    users_.rows[turn] = row;
    sorted[turn] = places[row];
  }
  holders_.counts = ranks.all_to_all(users_.counts, std::vector<int>(ranks.size(), 1));
  for (const GlobalId place : ranks.all_to_all(sorted, users_.counts)) {
    holders_.rows.push_back(static_cast<Index>(place - first));
  }
}

std::vector<double> SlabRoute::to_slab(const double* rows, int width) const {
  return carry(rows, width, users_, holders_);
}

std::vector<double> SlabRoute::from_slab(const double* slab, int width) const {
  return carry(slab, width, holders_, users_);
}

std::vector<double> SlabRoute::carry(const double* values, int width, const End& from,
                                     const End& to) const {
  const auto stride = static_cast<std::size_t>(width);
  std::vector<double> carried(to.length * stride);
  for (std::size_t i = 0; i < from.staying.size(); ++i) {
    for (int c = 0; c < width; ++c)
      carried[to.staying[i] * stride + c] = values[from.staying[i] * stride + c];
  }
  // A column at a time, which keeps the buffers small.
  std::vector<double> sent(from.rows.size());
  for (int column = 0; column < width; ++column) {
    for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = values[from.rows[i] * stride + column];
    const std::vector<double> come = ranks_.all_to_all(sent, from.counts);
    for (std::size_t i = 0; i < come.size(); ++i) carried[to.rows[i] * stride + column] = come[i];
  }
  return carried;
}

FetchedPoints::FetchedPoints(const std::vector<Index>& wanted, const double* slab, Index count,
                             const Communicator& ranks)
    : wanted_(wanted) {
  const std::vector<Index>& points = wanted_.members();
  coordinates_ = SlabRoute({points.begin(), points.end()}, count, ranks).from_slab(slab, 3);
}

}  // namespace taiflow
