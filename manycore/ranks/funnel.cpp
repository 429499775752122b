#include "manycore/ranks/funnel.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "manycore/ranks/ledger.hpp"

namespace taiflow {
namespace {

constexpr int funnel_tag = 3;

}  // namespace

Funnel::Funnel(Communicator ranks, int width, Index own) : ranks_(std::move(ranks)), width_(width) {
  // It starts with one item a rank, which is the number that it is to have.
  starts_.resize(1 + (is_holder() ? std::min(width, ranks_.size() - ranks_.rank()) : 1));
  std::iota(starts_.begin(), starts_.end(), 0);
  std::vector<Index> counts(items(), own);
  collect(counts);
  std::partial_sum(counts.begin(), counts.end(), starts_.begin() + 1);
}

void Funnel::move(std::initializer_list<Strip> strips, bool to_holder) const {
  if (width_ == 1) return;
  const Timing timing(&Tally::halo_seconds);
  std::size_t item_bytes = 0;
  for (const Strip& strip : strips) {
    if (strip.items < items()) throw std::logic_error("an array is too short for its funnel");
    item_bytes += strip.item_bytes;
  }
  // Each member has one parcel, in which its items of each array follow each other.
  std::vector<char> parcels(items() * item_bytes);
  const int first_member = is_holder() ? 1 : 0, members = count_of(starts_) - 1;
  const bool sends = is_holder() != to_holder;
  const auto copy_parcels = [&] {
    char* parcel = parcels.data() + starts_[first_member] * item_bytes;
    for (int member = first_member; member < members; ++member) {
      for (const Strip& strip : strips) {
        char* const own = static_cast<char*>(strip.data) + starts_[member] * strip.item_bytes;
        const std::size_t bytes = (starts_[member + 1] - starts_[member]) * strip.item_bytes;
        std::copy_n(sends ? own : parcel, bytes, sends ? parcel : own);
        parcel += bytes;
      }
    }
  };

  if (sends) copy_parcels();
  const int rank = ranks_.rank();
  for (int member = first_member; member < members; ++member) {
    char* const parcel = parcels.data() + starts_[member] * item_bytes;
    const auto bytes = static_cast<int>((starts_[member + 1] - starts_[member]) * item_bytes);
    const int other = is_holder() ? rank + member : rank - rank % width_;
    if (bytes == 0) continue;
    MPI_Request* const request = &requests_.emplace_back();
    if (sends) {
      MPI_Isend(parcel, bytes, MPI_BYTE, other, funnel_tag, ranks_.handle(), request);
    } else {
      MPI_Irecv(parcel, bytes, MPI_BYTE, other, funnel_tag, ranks_.handle(), request);
    }
    ++open_tally().moves;
    open_tally().moved_bytes += bytes;
  }
  if (requests_.empty()) return;  // A job of one rank never starts MPI.
  MPI_Waitall(count_of(requests_), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  if (!sends) copy_parcels();
}

}  // namespace taiflow
