#include "manycore/cpe/plan/holdings.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <utility>

namespace taiflow::cpe {

Holdings::Holdings(const Footprint& footprint, const std::vector<Range>& ranges, int cpes,
                   int targets)
    : footprint_(footprint),
      places_(cpes, std::vector<Index>(targets / footprint.group, vacant)),
      by_group_(divide_up(footprint.target_end, footprint.group)),
      first_item_(footprint.sums ? by_group_.size() : 0, INT_MAX),
      last_item_(by_group_.size(), -1) {
  // A tile's own items need a long run of places, which idle groups would break up.
  if (footprint.owns) return;
  const int shift = __builtin_ctz(footprint.group);
  for (const Range& range : ranges) {
    for (Index item = range.begin; item < range.end; item += slice_size) {
      const Range entries = footprint.entries_of({item, item + slice_size});
      for (Index entry = entries.begin; entry < entries.end; ++entry) {
        const Index group = footprint.stencil->target(entry) >> shift;
        last_item_[group] = item;
        if (footprint.sums) first_item_[group] = std::min(first_item_[group], item);
      }
    }
  }
}

bool Holdings::place(std::vector<std::vector<Claim>>& claims, Round& round, Round& before,
                     bool is_only_round) {
  const Index group = footprint_.group;
  ++trials_;
  trial_ = places_;
  round_begin_ = round[0].items.begin;
  for (int c = 0; c < count_of(trial_); ++c) {
    for (int place = 0; place < count_of(trial_[c]); ++place) {
      if (trial_[c][place] >= 0) by_group_[trial_[c][place]] = {c, place, trials_, 0};
    }
  }
  if (footprint_.owns) hold_own_items(round);
  choose_holders(claims, round);
  for (std::vector<Claim>& of_tile : claims) {
    for (Claim& claim : of_tile) claim.holder = by_group_[claim.group].holder;
  }

  // Copies lie at the top, out of the way of groups that stay.
  const std::vector<int> room = Numbering::room_needed(claims);
  Index next_item = 0;
  for (const Step& step : round) next_item = std::max(next_item, step.items.end);
  for (int c = 0; c < count_of(round); ++c) {
    std::vector<Index>& places = trial_[c];
    const int copies = divide_up(room[c], group);
    int end = count_of(places) - copies;
    if (end < 0 || !fetch(c, end, round[c], before[c]) || !evict(c, end, next_item, before[c]))
      return false;
    while (is_only_round && end > 0 && places[end - 1] == vacant) --end;
    std::fill_n(places.begin() + end, copies, passing);
    round[c].head.first_copy = end * group;
    round[c].targets = (end + copies) * group;
  }
  for (std::vector<Claim>& of_tile : claims) {
    for (Claim& claim : of_tile) claim.held_at = by_group_[claim.group].place * group;
  }
  return true;
}

void Holdings::hold_own_items(const Round& round) {
  for (int c = 0; c < count_of(round); ++c) {
    const Range own = round[c].items;
    for (Index group = own.begin / footprint_.group; group < own.end / footprint_.group; ++group) {
      const Holding old = by_group_[group];
      if (old.known_in == trials_) trial_[old.holder][old.place] = passing;
      by_group_[group] = {c, -1, trials_, trials_};
    }
  }
}

/// A new group goes to the tile that touches it most among those with room, else to the emptiest.
void Holdings::choose_holders(const std::vector<std::vector<Claim>>& claims, const Round& round) {
  const Index size = footprint_.group;
  std::vector<std::pair<const Claim*, int>> bids;
  // In targets: what is vacant now, and what would be left if the tile had copies of all it lacks.
  std::vector<int> vacancies, room;
  for (int c = 0; c < count_of(round); ++c) {
    int lacked = size;
    for (const Claim& claim : claims[c]) {
      Holding& holding = by_group_[claim.group];
      holding.used_in = trials_;
      if (holding.known_in != trials_) bids.emplace_back(&claim, c);
      if (holding.known_in != trials_ || holding.holder != c) lacked += claim.count();
    }
    const int own = footprint_.owns ? round[c].items.end - round[c].items.begin : 0;
    const auto count = [&](Index what) {
      return static_cast<int>(std::count(trial_[c].begin(), trial_[c].end(), what));
    };
    vacancies.push_back(size * count(vacant) - own);
    room.push_back(vacancies.back() + size * count(passing) - lacked);
  }

  std::stable_sort(bids.begin(), bids.end(), [](const auto& a, const auto& b) {
    return a.first->entries + a.first->count() > b.first->entries + b.first->count();
  });
  fresh_.assign(round.size(), {});
  const auto grant = [&](Index group, int c, int copies_saved) {
    by_group_[group] = {c, -1, trials_, trials_};
    fresh_[c].push_back(group);
    vacancies[c] -= size;
    room[c] = vacancies[c] < size ? INT_MIN / 2 : room[c] - size + copies_saved;
  };
  for (int c = 0; c < count_of(round); ++c) {
    if (vacancies[c] < size) room[c] = INT_MIN / 2;
  }
  for (const auto& [claim, c] : bids) {
    if (by_group_[claim->group].known_in == trials_ || room[c] < size - claim->count()) continue;
    grant(claim->group, c, claim->count());
  }
  for (const auto& bid : bids) {
    if (by_group_[bid.first->group].known_in == trials_) continue;
    grant(bid.first->group,
          static_cast<int>(std::max_element(room.begin(), room.end()) - room.begin()), 0);
  }
  mean_fresh_ = 0;
  for (const std::vector<Index>& groups : fresh_) mean_fresh_ += count_of(groups);
  mean_fresh_ = divide_up(mean_fresh_, count_of(fresh_));
}

/// Into places below `end` that are vacant while the step before runs. Consecutive groups get
/// consecutive places where they can, and then take one transfer.
bool Holdings::fetch(int cpe, int end, Step& step, Step& before) {
  std::vector<Index>& places = trial_[cpe];
  const auto fetch_run = [&](Index first, int count) {
    const auto run = std::search_n(places.begin(), places.begin() + end, count, vacant);
    if (run == places.begin() + end) return false;
    for (int k = 0; k < count; ++k) {
      run[k] = first + k;
      by_group_[first + k].place = static_cast<int>(run - places.begin()) + k;
      add_group(before.gets, first + k, by_group_[first + k].place,
                footprint_.sums && first_item_[first + k] >= round_begin_);
    }
    return true;
  };
  if (footprint_.owns && step.items.begin < step.items.end) {
    const Index first = step.items.begin / footprint_.group;
    if (!fetch_run(first, step.items.end / footprint_.group - first)) return false;
    step.head.origin = by_group_[first].place * footprint_.group;
  }
  std::vector<Index>& fresh = fresh_[cpe];
  std::sort(fresh.begin(), fresh.end());
  for (int k = 0, count = 0; k < count_of(fresh); k += count) {
    count = 1;
    while (k + count < count_of(fresh) && fresh[k + count] == fresh[k] + count) ++count;
    while (!fetch_run(fresh[k], count)) {
      count /= 2;
      if (count == 0) return false;
    }
  }
  return true;
}

/// At the end of the step before. Of the idle groups, those that are done with soonest stay, in as
/// much room as the next round's groups are likely to leave.
bool Holdings::evict(int cpe, int end, Index next_item, Step& before) {
  std::vector<Index>& places = trial_[cpe];
  std::vector<int> leaving, idle;
  int room = end - mean_fresh_ - mean_fresh_ / 4;
  for (int place = 0; place < count_of(places); ++place) {
    const Index group = places[place];
    if (group < 0) {
      places[place] = vacant;
    } else if (by_group_[group].used_in == trials_) {
      if (place >= end) return false;
      --room;
    } else {
      (place < end && last_item_[group] >= next_item ? idle : leaving).push_back(place);
    }
  }
  std::sort(idle.begin(), idle.end(),
            [&](int a, int b) { return last_item_[places[a]] < last_item_[places[b]]; });
  leaving.insert(leaving.end(), idle.begin() + std::clamp(room, 0, count_of(idle)), idle.end());
  release(cpe, std::move(leaving), before);
  return true;
}

void Holdings::release(int cpe, std::vector<int> places, Step& step) {
  std::sort(places.begin(), places.end());
  for (const int place : places) {
    const Index group = std::exchange(trial_[cpe][place], vacant);
    if (footprint_.adds && group >= 0) add_group(step.puts, group, place, false);
  }
}

void Holdings::release_all(Round& round) {
  trial_ = places_;
  std::vector<int> all(places_[0].size());
  std::iota(all.begin(), all.end(), 0);
  for (int c = 0; c < count_of(round); ++c) release(c, all, round[c]);
  accept();
}

void Holdings::add_group(std::vector<Move>& moves, Index group, int place, bool is_new) const {
  const Index size = footprint_.group;
  add_move(moves, group * size, place * size, std::min(size, footprint_.target_end - group * size),
           is_new);
}

}  // namespace taiflow::cpe
