#include "manycore/cpe/device/device.hpp"
#include "manycore/cpe/device/spawn.h"
#include "manycore/emulator/core_group.hpp"
#include "manycore/emulator/plain_program.hpp"

namespace taiflow::cpe {
namespace {

template <class Run>
CpeTraffic traffic_of(const std::string& kernel, Run run) {
  try {
    run();
  } catch (const emulator::Fault& fault) {
    throw emulator::Fault("kernel " + kernel + ", under " + fault.what());
  }
  const emulator::Counters& counted = emulator::core_group().last_run();
  CpeTraffic traffic;
  traffic.dma_bytes = counted.dma_bytes;
  traffic.register_messages = counted.register_messages;
  traffic.routed_messages = counted.routed_messages;
  traffic.direct_accesses = counted.direct_accesses;
  traffic.peak_ldm_bytes = counted.peak_ldm_bytes;
  traffic.modelled_seconds = counted.modelled_seconds;
  return traffic;
}

}  // namespace

bool is_emulated() {
  return true;
}

void start() {
  emulator::leave_faults_to_caller();
  start_cpes();
}

/// The CPEs learn of a job only when it is awaited. That is the latest that hardware could run it,
/// so an MPE that touches its arrays too soon gets wrong numbers here too.
void announce(Mailbox& /*mailbox*/, unsigned /*jobs*/) {}

std::optional<CpeTraffic> await(Mailbox& mailbox, unsigned jobs, const std::string& kernel) {
  mailbox.posted.count = jobs;
  return traffic_of(kernel, [&] {
    emulator::core_group().run_until_idle();
    if (mailbox.done.count != jobs) throw emulator::Fault("serve_jobs: the job is never done");
  });
}

std::optional<CpeTraffic> join(const std::string& kernel) {
  CpeTraffic traffic = traffic_of(kernel, join_cpes);
  traffic.modelled_seconds -= 1e-6 * machine_in_use().spawn_microseconds;
  return traffic;
}

}  // namespace taiflow::cpe
