#include "manycore/cpe/plan/schedule.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace taiflow::cpe {
namespace {

/// Where a batch turns from the holder's row into the reader's column. It may be either of them.
int corner_of(const Batch& batch) {
  return batch.holder / CPE_SIDE * CPE_SIDE + batch.reader % CPE_SIDE;
}

/// What no CPE may be twice in a phase, whichever way the batches go; one bit for each CPE.
struct Roles {
  Roles() = default;
  explicit Roles(const Batch& batch) {
    constexpr std::uint64_t one = 1;
    const int corner = corner_of(batch);
    cpes = {one << batch.holder, one << batch.reader, corner == batch.holder ? 0 : one << corner,
            corner == batch.reader ? 0 : one << corner};
  }

  bool take(const Roles& more) {
    for (std::size_t role = 0; role < cpes.size(); ++role) {
      if ((cpes[role] & more.cpes[role]) != 0) return false;
    }
    for (std::size_t role = 0; role < cpes.size(); ++role) cpes[role] |= more.cpes[role];
    return true;
  }

  std::array<std::uint64_t, 4> cpes{};  // Holders, readers, ends of rows and starts of columns.
};

Held held_side(const Batch& batch, Step& holder) {
  const std::vector<unsigned short>& places = batch.places;
  const bool is_run = places.back() - places.front() + 1 == count_of(places);
  const Held held{is_run ? places.front() : static_cast<unsigned short>(holder.places.size()),
                  static_cast<unsigned short>(places.size()),
                  static_cast<unsigned char>(batch.reader), is_run};
  if (!is_run) holder.places.insert(holder.places.end(), places.begin(), places.end());
  return held;
}

Copies copied_side(const Batch& batch, unsigned char relay) {
  return {static_cast<unsigned short>(batch.first_copy),
          static_cast<unsigned short>(batch.places.size()),
          static_cast<unsigned char>(batch.holder), relay};
}

/// `taken` are the roles in the last phases of the round, which are open to this batch.
void send_by_messages(const Batch& batch, std::vector<Roles>& taken, Round& round) {
  const Roles roles(batch);
  std::size_t open = 0;
  while (open < taken.size() && !taken[open].take(roles)) ++open;
  if (open == taken.size()) {
    taken.push_back(roles);
    for (Step& step : round) ++step.head.phase_count;
  }
  const auto number = static_cast<unsigned short>(round[0].head.phase_count - taken.size() + open);
  const auto part_of = [&](int cpe) -> Phase& {
    std::vector<Phase>& phases = round[cpe].phases;
    const auto place = std::partition_point(
        phases.begin(), phases.end(), [&](const Phase& phase) { return phase.number < number; });
    return place != phases.end() && place->number == number
               ? *place
               : *phases.insert(place, {{}, {}, 0, number});
  };

  part_of(batch.holder).held = held_side(batch, round[batch.holder]);
  Copies& copies = part_of(batch.reader).copies;
  copies = copied_side(batch, copies.relay);
  const int corner = corner_of(batch);
  if (corner == batch.holder || corner == batch.reader) return;
  Phase& router = part_of(corner);
  router.relay_count = batch.places.size();
  router.copies.relay = batch.reader / CPE_SIDE * CPE_SIDE + batch.holder % CPE_SIDE;
}

void send_by_rma(const Batch& batch, Round& round) {
  Step& holder = round[batch.holder];
  const std::vector<HeldParcel>& before = holder.held_parcels;
  const unsigned short mailbox = before.empty() ? holder.head.first_copy + holder.head.copies
                                                : before.back().mailbox + before.back().held.count;
  holder.held_parcels.push_back({held_side(batch, holder), mailbox});
  round[batch.reader].copied_parcels.push_back({copied_side(batch, 0), mailbox});
}

}  // namespace

void schedule(std::vector<Batch> batches, Round& round) {
  // The longest go first, so that those of a phase take about equally long.
  std::stable_sort(batches.begin(), batches.end(), [&](const Batch& a, const Batch& b) {
    return std::make_pair(a.after, b.places.size()) < std::make_pair(b.after, a.places.size());
  });

  int last_stage = 0;
  for (Step& step : round) {
    if (step.stages.empty()) step.stages.emplace(0, step.items);
    last_stage = std::max(last_stage, step.stages.rbegin()->first);
  }
  auto batch = batches.begin();
  for (int stage = -1; stage <= last_stage; ++stage) {
    for (Step& step : round) {
      if (step.stages.count(stage) == 0) continue;
      const Range items = step.stages.at(stage);
      step.pieces.push_back(
          {static_cast<unsigned short>(step.head.phase_count + step.held_parcels.size()),
           static_cast<unsigned short>(items.begin - step.items.begin),
           static_cast<unsigned short>(items.end - step.items.begin)});
    }
    std::vector<Roles> taken;
    for (; batch != batches.end() && batch->after == stage; ++batch) {
      if (machine_in_use().has_rma) {
        send_by_rma(*batch, round);
      } else {
        send_by_messages(*batch, taken, round);
      }
    }
  }
}

}  // namespace taiflow::cpe
