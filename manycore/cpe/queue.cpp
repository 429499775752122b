#include "manycore/cpe/queue.hpp"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <limits>
#include <stdexcept>

#include "manycore/cpe/device/device.hpp"
#include "manycore/cpe/device/spawn.h"
#include "manycore/cpe/options.hpp"
#include "manycore/cpe/resident.hpp"
#include "manycore/loops/queued_loops.hpp"
#include "manycore/ranks/ledger.hpp"

namespace taiflow {
namespace cpe {
namespace {

static_assert(std::tuple_size<Totals>::value == TOTAL_COUNT);

/// The MPE's note of a job.
struct Ticket {
  KernelProfile* profile = nullptr;
  double planned_seconds = 0;
  double seconds_before = 0;  // Of the MPE's work.
  double seconds_meanwhile = 0;
  Tally* tally = nullptr;
};

alignas(DMA_LINE_BYTES) Mailbox mailbox;
alignas(DMA_LINE_BYTES) std::array<Totals, CPE_COUNT> shares;
std::array<Ticket, QUEUE_LENGTH> tickets;
unsigned posted = 0;
unsigned finished = 0;
const Machine* served = nullptr;  // While the CPEs stay in a spawn.
int promises = 0;

/// From their first loop to the end of the process: a halt is for good.
void start_once() {
  [[maybe_unused]] static const int started = (start(), std::atexit([] {
                                                 dismiss();
                                                 halt_cpes();
                                               }));
}

/// `handover` is the part of the job's time in which neither side computes. Returns for how long
/// the CPEs work after the MPE has gone on.
double account(const Ticket& ticket, const std::optional<CpeTraffic>& counted, double spawn,
               double handover) {
  const double cpe_seconds = counted ? counted->modelled_seconds : ticket.planned_seconds;
  CpeTraffic& traffic = ticket.profile->cpe;
  ++traffic.calls;
  traffic.planned_seconds += spawn + std::max(ticket.planned_seconds, ticket.seconds_meanwhile);
  const double seconds = spawn + std::max(cpe_seconds, ticket.seconds_meanwhile);
  traffic.modelled_seconds += seconds;
  ticket.tally->modelled_seconds += seconds;
  traffic.mpe_only_seconds +=
      spawn + handover + std::max(ticket.seconds_meanwhile - cpe_seconds, 0.0);
  if (!counted) return cpe_seconds;
  traffic.dma_bytes += counted->dma_bytes;
  traffic.register_messages += counted->register_messages;
  traffic.routed_messages += counted->routed_messages;
  traffic.direct_accesses += counted->direct_accesses;
  traffic.peak_ldm_bytes = std::max(traffic.peak_ldm_bytes, counted->peak_ldm_bytes);
  return cpe_seconds;
}

/// Every CPE gets the job, and those at work may put their totals.
double seconds_to_start_and_end(const Job& job) {
  const Machine& machine = machine_in_use();
  const double latency = 1e-9 * machine.dma_latency_nanoseconds;
  const double start =
      int{CPE_COUNT} * machine.transfer_seconds(0, SHORT_JOB_BYTES, false) + latency;
  if (job.totals == nullptr) return start;
  return start + job.cpes * machine.transfer_seconds(0, sizeof(Totals), true) + latency;
}

/// A CPE sees that a job is posted, and says that it is done; the MPE sees that.
double handover_seconds() {
  return machine_in_use().seconds(3 * machine_in_use().direct_access_cycles);
}

void run_in_own_spawn(Job& job, Ticket ticket, const Meanwhile& meanwhile) {
  if (spawn_job(&job) != 0)
    throw std::runtime_error("athread_spawn fails for the kernel " + ticket.profile->name);
  if (meanwhile) ticket.seconds_meanwhile = meanwhile();
  account(ticket, join(ticket.profile->name), 1e-6 * machine_in_use().spawn_microseconds, 0);
  seconds_of_mpe_alone += ticket.seconds_before;
}

void post(Ticket ticket, const Meanwhile& meanwhile) {
  if (served == nullptr) {
    mailbox.posted.count = 0;
    mailbox.done.count = 0;
    if (spawn_server(&mailbox) != 0) throw std::runtime_error("athread_spawn fails");
    served = &machine_in_use();
  }
  ticket.planned_seconds += handover_seconds();
  Ticket& kept = tickets[posted % QUEUE_LENGTH] = ticket;
  announce(mailbox, ++posted);
  if (meanwhile) kept.seconds_meanwhile = meanwhile();
}

}  // namespace

Job& next_job() {
  if (options.launching == Launching::spawned || served != &machine_in_use()) dismiss();
  if (posted - finished == QUEUE_LENGTH) finish_jobs();
  return mailbox.queue[posted % QUEUE_LENGTH].job;
}

void submit(const Loop& loop, double planned_seconds, Totals& totals, const Meanwhile& meanwhile) {
  const bool is_queued = promises > 0 && !meanwhile && !options.compares_with_mpe &&
                         options.launching == Launching::queued;
  Job& job = mailbox.queue[posted % QUEUE_LENGTH].job;
  job.totals = is_queued ? nullptr : shares[0].data();
  const Ticket ticket{loop.kernel->profile, planned_seconds + seconds_to_start_and_end(job),
                      posted == finished ? interludes.after_wait : interludes.after_queueing, 0,
                      &open_tally()};
  if (is_rehearsing()) return rehearse_job(loop, totals, is_queued);

  start_once();
  options.launching == Launching::spawned ? run_in_own_spawn(job, ticket, meanwhile)
                                          : post(ticket, meanwhile);
  if (is_queued) return totals.fill(std::numeric_limits<double>::quiet_NaN());
  finish_jobs();
  for (int c = 0; c < job.cpes; ++c) {
    for (int t = 0; t < TOTAL_COUNT; ++t) totals[t] += shares[c][t];
  }
}

void finish_jobs() {
  rehearse_wait();
  double backlog = 0;  // Of the CPEs, in modelled seconds, when the MPE posts a job.
  try {
    for (; finished != posted; ++finished) {
      const Ticket& ticket = tickets[finished % QUEUE_LENGTH];
      seconds_of_mpe_alone += std::max(ticket.seconds_before - backlog, 0.0);
      backlog = std::max(backlog - ticket.seconds_before, 0.0);
      backlog += account(ticket, await(mailbox, finished + 1, ticket.profile->name), 0,
                         handover_seconds());
    }
  } catch (...) {  // A fault has ended the spawn.
    served = nullptr;
    posted = finished = 0;
    forget_resident_entries();
    throw;
  }
}

void dismiss() {
  if (served == nullptr) return;
  finish_jobs();
  mailbox.queue[posted % QUEUE_LENGTH].job = Job{};
  announce(mailbox, posted + 1);
  mailbox.posted.count = posted + 1;  // The emulator's CPEs too must see it by the join.
  served = nullptr;
  posted = finished = 0;
  forget_resident_entries();
  join("that ends the spawn");
}

}  // namespace cpe

QueuedLoops::QueuedLoops() {
  ++cpe::promises;
}

void QueuedLoops::wait() {
  cpe::finish_jobs();
}

QueuedLoops::~QueuedLoops() noexcept(false) {
  if (--cpe::promises > 0) return;
  try {
    cpe::finish_jobs();
  } catch (const std::exception&) {
    if (std::uncaught_exceptions() == 0) throw;
  }
}

}  // namespace taiflow
