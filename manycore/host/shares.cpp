#include "manycore/host/shares.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <tuple>

namespace taiflow {
namespace {

/// Starting and joining threads takes about as long as this many items of a light kernel.
constexpr Index fewest_items = 1024;
/// The same for slices that have contact, whose kernels gather and are heavier.
constexpr Index fewest_slices_in_contact = 16;

struct Plans final : StencilPlans {
  std::map<std::tuple<StencilPart, Contact, int>, std::vector<Round>> rounds;
};

/// The first item of each slice.
std::vector<Index> slices_of(const Stencil& stencil, StencilPart part) {
  std::vector<Index> slices;
  for (const Range& range : stencil.ranges_of(part)) {
    for (Index first = range.begin; first < range.end; first += slice_size) slices.push_back(first);
  }
  return slices;
}

/// Which share was the first to reach each target in one round, and in a sweep to write it.
class Claims {
 public:
  Claims(const Stencil& stencil, Contact contact, int shares)
      : stencil_(stencil), contact_(shares > 1 ? contact : Contact::none), last_share_(shares - 1) {
    if (contact_ == Contact::none) return;
    reacher_.assign(std::max(stencil.reach(), is_sweep() ? stencil.items() : 0), nobody);
    if (is_sweep()) writer_ = reacher_;
  }

  /// Claims all that a slice reaches, padding too, unless it would clash with an earlier share.
  bool claim(Index first, int share) {
    if (contact_ == Contact::none) return true;
    if (share > 0 && first_rival(first) < share) return false;
    if (share == last_share_) return true;
    const auto mine = static_cast<Share>(share);
    for_each_target(first,
                    [&](Index target) { reacher_[target] = std::min(reacher_[target], mine); });
    if (is_sweep()) std::fill_n(&writer_[first], slice_size, mine);
    return true;
  }

 private:
  using Share = std::int16_t;
  static constexpr Share nobody = INT16_MAX;

  bool is_sweep() const { return contact_ == Contact::sweep; }

  Share first_rival(Index first) const {
    const std::vector<Share>& changer = is_sweep() ? writer_ : reacher_;
    Share rival =
        is_sweep() ? *std::min_element(&reacher_[first], &reacher_[first] + slice_size) : nobody;
    for_each_target(first, [&](Index target) { rival = std::min(rival, changer[target]); });
    return rival;
  }

  template <class Visit>
  void for_each_target(Index first, Visit visit) const {
    for (int k = 0; k < stencil_.width(first); ++k) {
      const Index entry = stencil_.entry(first, k), base = stencil_.target(entry);
      if (stencil_.is_consecutive(entry)) {
        for (Index l = 0; l < slice_size; ++l) visit(base + l);
      } else {
        for (const Index target : stencil_.targets(entry)) visit(target);
      }
    }
  }

  const Stencil& stencil_;
  Contact contact_;
  int last_share_;
  std::vector<Share> reacher_;
  std::vector<Share> writer_;
};

/// One way to deal slices out.
struct Deal {
  Round round;
  std::vector<Index> waiting;
  std::vector<Index> waiting_by_share;  ///< How many.
};

/// Each share gets as many slices as it is expected to leave waiting, and an equal part of the
/// rest. None of the first share waits, so rounds come to an end.
Deal deal_out(const Stencil& stencil, Contact contact, const std::vector<Index>& slices,
              const std::vector<Index>& expected) {
  const int shares = count_of(expected);
  const GlobalId rest = count_of(slices) - std::accumulate(expected.begin(), expected.end(), 0);
  Deal deal{Round(shares), {}, std::vector<Index>(shares, 0)};
  Claims claims(stencil, contact, shares);
  for (Index share = 0, at = 0, extra = 0; share < shares; ++share) {
    extra += expected[share];
    for (; at < extra + rest * (share + 1) / shares; ++at) {
      if (claims.claim(slices[at], share)) {
        extend(deal.round[share], {slices[at], slices[at] + slice_size});
      } else {
        deal.waiting.push_back(slices[at]);
        ++deal.waiting_by_share[share];
      }
    }
  }
  return deal;
}

Index longest_share(const Round& round) {
  Index longest = 0;
  for (const std::vector<Range>& share : round) {
    Index items = 0;
    for (const Range& range : share) items += range.end - range.begin;
    longest = std::max(longest, items);
  }
  return longest;
}

/// Leaves in `slices` those that must wait. The first deal shows how many of each share do, and a
/// second makes up for them.
Round next_round(const Stencil& stencil, Contact contact, int threads, std::vector<Index>& slices) {
  const int shares = contact == Contact::none
                         ? threads_for(count_of(slices) * slice_size, threads)
                         : std::clamp(count_of(slices) / fewest_slices_in_contact, 1, threads);
  Deal deal = deal_out(stencil, contact, slices, std::vector<Index>(shares, 0));
  if (!deal.waiting.empty()) {
    Deal even = deal_out(stencil, contact, slices, deal.waiting_by_share);
    const auto length = [&](const Deal& of) {
      return longest_share(of.round) + count_of(of.waiting) * slice_size / shares;
    };
    if (length(even) < length(deal)) deal = std::move(even);
  }
  slices = std::move(deal.waiting);
  return std::move(deal.round);
}

}  // namespace

int threads_for(Index items, int threads) {
  return std::clamp(items / fewest_items, 1, threads);
}

Range share_of(Index items, int thread, int threads) {
  const auto start = [&](GlobalId t) {
    return static_cast<Index>(items / slice_size * t / threads * slice_size);
  };
  return {start(thread), start(thread + 1)};
}

const std::vector<Round>& rounds_of(const Stencil& stencil, StencilPart part, Contact contact,
                                    int threads) {
  if (!stencil.host_plans()) stencil.host_plans() = std::make_unique<Plans>();
  auto& plans = static_cast<Plans&>(*stencil.host_plans());
  const auto [plan, is_new] = plans.rounds.try_emplace({part, contact, threads});
  if (is_new) {
    std::vector<Index> slices = slices_of(stencil, part);
    while (!slices.empty()) plan->second.push_back(next_round(stencil, contact, threads, slices));
  }
  return plan->second;
}

}  // namespace taiflow
