#include "mesh/geometry/coincidence.hpp"

#include "manycore/ranks/slabs.hpp"
#include "mesh/geometry/layers.hpp"

namespace taiflow {

Coincidences::Coincidences(const std::vector<Spot>& spots, const Communicator& ranks)
    : ranks_(ranks) {
  std::vector<double> heights;
  heights.reserve(spots.size());
  for (const Spot& spot : spots) heights.push_back(height_of(spot.at));
  const Layers layers(heights, ranks);
  std::vector<std::vector<Index>> by_host(ranks.size());
  for (Index k = 0; k < count_of(spots); ++k) {
    layers.for_each_near(heights[k], spots[k].reach, [&](int rank) { by_host[rank].push_back(k); });
  }
  for (const std::vector<Index>& some : by_host) {
    sent_.insert(sent_.end(), some.begin(), some.end());
    sent_to_.push_back(count_of(some));
  }
  guests_from_ = swap_numbers(sent_to_, ranks);

  const std::vector<Spot> come = bring(spots);
  guests_.reserve(come.size());
  for (const Spot& spot : come) guests_.push_back({spot, height_of(spot.at), guests()});
  std::sort(guests_.begin(), guests_.end(),
            [](const Guest& a, const Guest& b) { return a.height < b.height; });
}

}  // namespace taiflow
