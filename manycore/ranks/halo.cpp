#include "manycore/ranks/halo.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "manycore/ranks/ledger.hpp"

namespace taiflow {
namespace {

int tag_of(int image) {
  constexpr int plain_tag = 16384;
  return plain_tag + image;
}

/// From this mean length on, a call for each run beats a move for each item.
constexpr Index least_mean_run = 4;

void pack_each(const char* values, const std::vector<Index>& items, std::size_t item_bytes,
               char* out) {
  const auto copy_each = [&](std::size_t bytes) {
    for (const Index item : items) {
      std::memcpy(out, values + item * bytes, bytes);
      out += bytes;
    }
  };
  // With a size known to the compiler, each copy is one move and not a call.
  switch (item_bytes) {
    case 4:
      return copy_each(4);
    case 16:
      return copy_each(16);
    case 32:
      return copy_each(32);
    default:
      return copy_each(item_bytes);
  }
}

}  // namespace

Halo::Halo(Communicator ranks, Index first, std::vector<Neighbour> neighbours)
    : ranks_(std::move(ranks)), neighbours_(std::move(neighbours)), first_(first), end_(first) {
  for (const Neighbour& neighbour : neighbours_) {
    end_ += neighbour.received;
    sent_count_ += neighbour.sent.size();
    const std::vector<Run>& runs = runs_.emplace_back(long_runs_of(neighbour.sent));
    pieces_ += runs.empty() ? count_of(neighbour.sent) : count_of(runs);
  }
}

std::vector<Halo::Run> Halo::long_runs_of(const std::vector<Index>& items) {
  std::vector<Run> runs;
  for (const Index item : items) {
    if (runs.empty() || runs.back().first + runs.back().count != item) runs.push_back({item, 0});
    ++runs.back().count;
  }
  if (least_mean_run * count_of(runs) > count_of(items)) return {};
  return runs;
}

void Halo::pack(std::size_t neighbour, const char* values, std::size_t item_bytes,
                char* out) const {
  if (runs_[neighbour].empty())
    return pack_each(values, neighbours_[neighbour].sent, item_bytes, out);
  for (const Run& run : runs_[neighbour]) {
    out = std::copy_n(values + run.first * item_bytes, run.count * item_bytes, out);
  }
}

Index Halo::first_own_image(int image) const {
  Index first = first_;
  for (const Neighbour& neighbour : neighbours_) {
    if (neighbour.rank == ranks_.rank() && neighbour.image == image) break;
    first += neighbour.received;
  }
  return first;
}

void Halo::start(void* values, std::size_t item_bytes) const {
  Tally& tally = open_tally();
  ++tally.exchanges;
  tally.item_bytes += static_cast<double>(item_bytes);
  if (neighbours_.empty()) return;
  const Timing timing(&Tally::halo_seconds);
  if (outboxes_in_use_ == outboxes_.size()) outboxes_.emplace_back();
  std::vector<char>& outbox = outboxes_[outboxes_in_use_++];
  outbox.resize(std::max(outbox.size(), sent_count_ * item_bytes));

  char* incoming = static_cast<char*>(values) + first_ * item_bytes;
  char* outgoing = outbox.data();
  for (std::size_t n = 0; n < neighbours_.size(); ++n) {
    const Neighbour& neighbour = neighbours_[n];
    const auto incoming_bytes = static_cast<int>(neighbour.received * item_bytes);
    const auto outgoing_bytes = static_cast<int>(neighbour.sent.size() * item_bytes);
    const char* own = static_cast<const char*>(values);
    if (neighbour.rank == ranks_.rank()) {
      pack(n, own, item_bytes,
           static_cast<char*>(values) + first_own_image(-neighbour.image) * item_bytes);
    } else {
      MPI_Irecv(incoming, incoming_bytes, MPI_BYTE, neighbour.rank, tag_of(neighbour.image),
                ranks_.handle(), &requests_.emplace_back());
      pack(n, own, item_bytes, outgoing);
      MPI_Isend(outgoing, outgoing_bytes, MPI_BYTE, neighbour.rank, tag_of(-neighbour.image),
                ranks_.handle(), &requests_.emplace_back());
      ++tally.messages;
      tally.bytes += outgoing_bytes;
    }
    incoming += incoming_bytes;
    outgoing += outgoing_bytes;
  }
}

void Halo::finish() const {
  outboxes_in_use_ = 0;
  if (requests_.empty()) return;
  const Timing timing(&Tally::halo_seconds);
  MPI_Waitall(count_of(requests_), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace taiflow
