#include "manycore/cpe/run.hpp"

#include <algorithm>
#include <optional>

#include "manycore/cpe/comparison.hpp"
#include "manycore/cpe/launch.hpp"
#include "manycore/cpe/options.hpp"
#include "manycore/cpe/resident.hpp"
#include "manycore/host/run.hpp"
#include "manycore/ranks/ledger.hpp"

namespace taiflow {
namespace cpe {
namespace {

/// What even the shortest job takes, in latencies of DMA.
constexpr int latencies_a_job = 32;

/// What the model gives the MPE for packing, sending and receiving the loop's halos.
double halo_seconds(const Loop& loop) {
  if (loop.stencil == nullptr || loop.stencil->halo() == nullptr) return 0;
  const Halo& halo = *loop.stencil->halo();
  const Machine& machine = machine_in_use();
  double seconds = 0;
  for (const Binding& binding : loop) {
    if (!binding.refresh_halo) continue;
    seconds += machine.mpe_seconds(0, halo.pieces());
    for (const Halo::Neighbour& neighbour : halo.neighbours()) {
      seconds += machine.mpe_seconds(1.0 * count_of(neighbour.sent) * binding.item_bytes, 0) +
                 machine.network_seconds(1, 1.0 * neighbour.received * binding.item_bytes);
    }
  }
  return seconds;
}

bool has_halo_to_refresh(const Loop& loop) {
  const Halo* const halo = loop.stencil != nullptr ? loop.stencil->halo() : nullptr;
  return halo != nullptr && (!halo->neighbours().empty() || halo->end() > halo->first()) &&
         std::any_of(loop.begin(), loop.end(), [](const Binding& b) { return b.refresh_halo; });
}

void charge_mpe(const Loop& loop, double seconds) {
  CpeTraffic& traffic = loop.kernel->profile->cpe;
  open_tally().modelled_seconds += seconds;
  traffic.modelled_seconds += seconds;
  traffic.planned_seconds += seconds;
  traffic.mpe_only_seconds += seconds;
}

void run_over_count(const Loop& loop, const Footprint& footprint, Totals& totals) {
  const Demand all = footprint.demand(loop.items, 0);
  const double share = all.seconds_by_dma() / all.seconds_on_mpe();
  const Index first = round_up(static_cast<Index>(loop.items * (1 - share)), LINE_ITEMS);
  if (options.sharing != Sharing::with_mpe || !(share < 1) || first <= 0 || first >= loop.items) {
    return launch(loop, footprint, loop.items, totals);
  }
  // The MPE shares main memory with the CPEs, so the two cannot beat its rate together.
  finish_jobs();
  launch(loop, footprint, first, totals, [&] {
    run_tile(loop, {first, loop.items}, totals);
    return std::max(footprint.demand(loop.items - first, 0).seconds_on_mpe(), all.seconds_by_dma());
  });
}

/// The MPE exchanges halos while the CPEs work on the interior, if that gains more than a second
/// job costs.
bool run_in_two_parts(const Loop& loop, const Footprint& footprint, double halo, Totals& totals) {
  const Stencil& stencil = *loop.stencil;
  if (halo == 0 || footprint.sweeps || footprint.sums || !stencil.has_interior_and_border() ||
      is_rehearsing()) {
    return false;
  }
  const bool must_pay = options.overlap == Overlap::where_it_pays;
  const Machine& machine = machine_in_use();
  const double second_job =
      1e-6 * (options.launching == Launching::spawned ? 2 * machine.spawn_microseconds : 0) +
      1e-9 * latencies_a_job * machine.dma_latency_nanoseconds;
  const double work = footprint.demand(loop.items, count_targets(stencil)).seconds_by_dma();
  if (must_pay && std::min(halo, work / 2) < second_job) return false;
  const Plan& interior = plan_for(loop, footprint, StencilPart::interior);
  const Plan& border = plan_for(loop, footprint, StencilPart::border);
  const Plan& whole = plan_for(loop, footprint, StencilPart::whole);
  if (!interior || !border ||
      (must_pay &&
       std::max(interior.seconds, halo) + border.seconds + second_job > halo + whole.seconds)) {
    return false;
  }
  ++loop.kernel->profile->cpe.overlapped_calls;
  open_tally().modelled_halo_seconds += std::max(halo - interior.seconds, 0.0);
  launch(loop, footprint, interior, totals, [&] {
    loop.exchange_halos();
    return halo;
  });
  launch(loop, footprint, border, totals);
  return true;
}

Totals run(const Loop& loop) {
  KernelProfile& profile = *loop.kernel->profile;
  const Footprint footprint(loop);
  const Stencil* const stencil = loop.stencil;
  const Demand demand =
      footprint.demand(loop.items, stencil != nullptr ? count_targets(*stencil) : 0);
  const double halo = halo_seconds(loop);
  profile.cpe.least_seconds += demand.seconds_by_dma();
  profile.cpe.seconds_without_cpes += halo + demand.seconds_on_mpe();

  const bool wanted = loop.items > 0 && options.on_mpe.count(profile.name) == 0;
  const Plan* const plan =
      wanted && stencil != nullptr ? &plan_for(loop, footprint, StencilPart::whole) : nullptr;
  const bool on_mpe = !wanted || (plan != nullptr && !*plan);
  const bool exchanges = has_halo_to_refresh(loop);
  if (on_mpe || exchanges) finish_jobs();
  if (on_mpe) {
    if (wanted) ++profile.cpe.oversized_calls;
    forget_resident_entries();
    open_tally().modelled_halo_seconds += halo;
    charge_mpe(loop, halo + demand.seconds_on_mpe());
    return run_on_host(loop.with_sums_zeroed());
  }

  std::optional<Comparison> comparison;
  if (options.compares_with_mpe) {
    comparison.emplace(loop, footprint,
                       plan != nullptr ? plan->order : std::vector<Range>{{0, loop.items}});
  }
  Totals totals{};
  if (plan == nullptr) {
    run_over_count(loop, footprint, totals);
  } else if (!run_in_two_parts(loop, footprint, halo, totals)) {
    if (exchanges) loop.exchange_halos();
    open_tally().modelled_halo_seconds += halo;
    charge_mpe(loop, halo);
    launch(loop, footprint, *plan, totals);
  }
  if (comparison) {
    const bool in_double = std::any_of(loop.begin(), loop.end(), [](const Binding& binding) {
      return binding.number_bytes == sizeof(double);
    });
    ++(in_double ? profile.cpe.compared_in_double : profile.cpe.compared_in_single);
    profile.cpe.worst_difference =
        std::max(profile.cpe.worst_difference, comparison->difference(totals));
  }
  return totals;
}

}  // namespace
}  // namespace cpe

Totals run_on_cpes(const Loop& loop) {
  return cpe::run(loop);
}

}  // namespace taiflow
