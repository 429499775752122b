#pragma once

#include <cstddef>
#include <vector>

#include "manycore/index.hpp"
#include "manycore/ranks/communicator.hpp"

namespace taiflow {

/// The copies that a rank keeps of other ranks' items, and how to refresh them. In an array the
/// copies stand from `first()` on, grouped by neighbour, each group in the order of its sender.
class Halo {
 public:
  struct Neighbour {
    int rank = 0;
    std::vector<Index> sent;  ///< The items of ours that it keeps copies of.
    Index received = 0;       ///< How many of its items we keep.
    /// If not 0, the copies are periodic images: that rank's items, moved by motion number `image`,
    /// which motion `-image` undoes. That rank, which may be this one, has an entry for us with
    /// `-image`, and that entry receives what this one sends.
    int image = 0;
  };

  Halo() = default;
  Halo(Communicator ranks, Index first, std::vector<Neighbour> neighbours);

  const Communicator& ranks() const { return ranks_; }
  const std::vector<Neighbour>& neighbours() const { return neighbours_; }
  Index first() const { return first_; }
  Index end() const { return end_; }

  /// In how many pieces an array is packed for all neighbours: single items, or runs of them.
  Index pieces() const { return pieces_; }

  /// Starts to refresh one array. Several may be under way; all ranks start them in one order.
  void start(void* values, std::size_t item_bytes) const;
  /// Waits for all that were started.
  void finish() const;

  template <class T>
  void update(T* values) const {
    start(values, sizeof(T));
    finish();
  }

 private:
  struct Run {
    Index first;
    Index count;
  };

  static std::vector<Run> long_runs_of(const std::vector<Index>& items);
  void pack(std::size_t neighbour, const char* values, std::size_t item_bytes, char* out) const;
  /// Where the copies of one of this rank's own images start.
  Index first_own_image(int image) const;

  Communicator ranks_;
  std::vector<Neighbour> neighbours_;
  std::vector<std::vector<Run>>
      runs_;  // Of what each neighbour is sent, or none if they are short.
  Index pieces_ = 0;
  Index first_ = 0;
  Index end_ = 0;
  std::size_t sent_count_ = 0;

  mutable std::vector<std::vector<char>> outboxes_;
  mutable std::size_t outboxes_in_use_ = 0;
  mutable std::vector<MPI_Request> requests_;
};

}  // namespace taiflow
