#pragma once

#include <algorithm>
#include <vector>

#include "manycore/ranks/communicator.hpp"
#include "mesh/point.hpp"

namespace taiflow {

struct Spot {
  Point at;
  double reach = 0;
};

/// Finds the spots of all ranks that are within each other's reach. Each spot is the guest of one
/// rank or a few, which have equal shares, and any two that coincide have a host in common.
class Coincidences {
 public:
  /// Collective.
  Coincidences(const std::vector<Spot>& spots, const Communicator& ranks);

  Index guests() const { return count_of(guests_); }

  /// Takes a value for each own spot, and returns that of each guest. Collective.
  template <class T>
  std::vector<T> bring(const std::vector<T>& values) const {
    std::vector<T> leaving;
    leaving.reserve(sent_.size());
    for (const Index spot : sent_) leaving.push_back(values[spot]);
    return ranks_.all_to_all(leaving, sent_to_);
  }

  /// Takes an answer for each guest, and calls `take(spot, answer)` for those to own spots.
  /// Collective.
  template <class T, class Take>
  void answer(const std::vector<T>& answers, Take take) const {
    const std::vector<T> come = ranks_.all_to_all(answers, guests_from_);
    for (std::size_t k = 0; k < sent_.size(); ++k) take(sent_[k], come[k]);
  }

  /// Calls `visit(guest, guest)` for each pair that coincides, by a sweep.
  template <class Visit>
  void for_each_pair(Visit visit) const {
    for (auto a = guests_.begin(); a != guests_.end(); ++a) {
      for (auto b = a + 1; b != guests_.end() && b->height - a->height <= a->spot.reach; ++b) {
        if (norm(b->spot.at - a->spot.at) <= std::min(a->spot.reach, b->spot.reach)) {
          visit(a->place, b->place);
        }
      }
    }
  }

 private:
  struct Guest {
    Spot spot;
    double height;
    Index place;  ///< In the order of arrival.
  };

  Communicator ranks_;
  std::vector<Index> sent_;   ///< Own spots, by host.
  std::vector<int> sent_to_;  ///< These two count spots, for each rank.
  std::vector<int> guests_from_;
  std::vector<Guest> guests_;  ///< In order of height.
};

}  // namespace taiflow
