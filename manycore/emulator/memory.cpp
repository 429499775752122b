#include "manycore/emulator/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <utility>

namespace taiflow::emulator {
namespace {

/// So many volatile loads in a row, with nothing that could change their value, are a hang.
constexpr int most_idle_polls = 1 << 22;
/// A CPE that waits for another's RMA is looked at only this often, in cycles.
constexpr double idle_poll_cycles = 32;
constexpr std::uintptr_t null_page = 4096;

std::uintptr_t number(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

void require_whole_words(std::uintptr_t value, const char* what) {
  if (value % LocalStore::word != 0) {
    throw Fault(fmt::format("starts a transfer whose {} is not a multiple of 4", what));
  }
}

/// Calls `visit(memory, local, bytes)` for each contiguous piece.
template <class Visit>
void for_each_block(const Transfer& transfer, Visit visit) {
  const int block = transfer.block > 0 ? transfer.block : transfer.bytes;
  char* memory = transfer.memory;
  for (int done = 0; done < transfer.bytes; done += block, memory += block + transfer.gap) {
    visit(memory, transfer.local + done, std::min(block, transfer.bytes - done));
  }
}

bool overlap_in_memory(const Transfer& a, const Transfer& b) {
  bool overlap = false;
  for_each_block(a, [&](const char* in_a, const char* /*local*/, int a_bytes) {
    for_each_block(b, [&](const char* in_b, const char* /*local*/, int b_bytes) {
      overlap |= number(in_a) < number(in_b) + b_bytes && number(in_b) < number(in_a) + a_bytes;
    });
  });
  return overlap;
}

}  // namespace

void MainMemory::begin_run(bool host_goes_on) {
  host_goes_on_ = host_goes_on;
  last_polled_ = {};
  busy_until_ = 0;
  link_busy_until_ = {};
  idle_polls_ = 0;
}

void MainMemory::check(const Transfer& transfer) const {
  if (transfer.block < 0 || transfer.gap < 0)
    throw Fault("starts a transfer with a negative stride");
  require_whole_words(transfer.block, "block");
  require_whole_words(transfer.gap, "gap");
  require_whole_words(number(transfer.memory), "main-memory address");
  if (running->ldm.marks(transfer.memory, 1) != nullptr || scheduler_.in_any_ldm(transfer.memory)) {
    throw Fault("gives an LDM address for main memory; the source comes first, in get and in put");
  }
  if (number(transfer.memory) < null_page) throw Fault("gives a null pointer for main memory");
  check_local(*running, transfer.local, transfer.bytes, transfer.reply);
  check_apart_from_own(transfer);
}

/// Nothing orders one CPE's transfers among themselves.
void MainMemory::check_apart_from_own(const Transfer& transfer) const {
  for (const Transfer& other : in_flight_[running->id]) {
    if (other.memory != nullptr && (other.is_put || transfer.is_put) &&
        overlap_in_memory(transfer, other)) {
      throw Fault(fmt::format("{} main memory that its own {}",
                              transfer.is_put ? "writes" : "reads",
                              other.is_put ? "put is still writing" : "get is still reading"));
    }
  }
}

void MainMemory::check_local(Cpe& cpe, const void* buffer, int bytes, const int* reply) {
  if (bytes <= 0) throw Fault(fmt::format("starts a transfer of {} bytes", bytes));
  require_whole_words(bytes, "length");
  require_whole_words(number(buffer), "LDM address");
  require_whole_words(number(reply), "reply address");
  if (cpe.ldm.marks(buffer, bytes) == nullptr) throw Fault("gives a buffer that is not in its LDM");
  const std::uint8_t* const marks = cpe.ldm.marks(reply, sizeof(int));
  if (marks == nullptr) throw Fault("gives a reply word that is not in its LDM");
  if (*marks & (unwritten | unallocated)) throw Fault("gives a reply word that it has not zeroed");
}

void MainMemory::launch(Cpe& cpe, InFlight transfer) {
  if (transfer.is_put) {
    cpe.ldm.read(transfer.local, transfer.bytes);
  } else {
    cpe.ldm.write(transfer.local, transfer.bytes);
  }
  cpe.ldm.set(transfer.local, transfer.bytes, transfer.is_put ? leaving : arriving);
  cpe.ldm.set(transfer.reply, sizeof(int), counting);
  in_flight_[cpe.id].push_back(std::move(transfer));
}

void MainMemory::start(Transfer transfer) {
  check(transfer);
  counters_.dma_bytes += transfer.bytes;
  scheduler_.give_way();  // Memory serves requests in the order of their times.
  InFlight started{transfer, occupy(transfer), 0, {}};
  for_each_block(transfer, [&](const char* memory, const char* /*local*/, int bytes) {
    const std::size_t access = races_.begin_access(running->id, memory, bytes, transfer.is_put);
    if (memory == transfer.memory) started.first_access = access;
  });
  launch(*running, std::move(started));
}

/// The bytes leave at once, and arrive only when their receiver polls its reply word.
void MainMemory::start(const RemoteTransfer& transfer) {
  const Machine& machine = running->machine;
  if (!machine.has_rma) throw Fault("uses RMA on a chip that has only register messages");
  if (transfer.other < 0 || transfer.other >= Machine::cpes) {
    throw Fault(fmt::format("starts an RMA with CPE {}, which does not exist", transfer.other));
  }
  const int bytes = transfer.bytes;
  check_local(*running, transfer.local, bytes, transfer.reply);
  if (!running->ldm.marks(transfer.remote, bytes) ||
      !running->ldm.marks(transfer.remote_reply, sizeof(int))) {
    throw Fault("names another CPE's buffer or reply word by an address outside its own LDM");
  }
  scheduler_.give_way();
  ++counters_.register_messages;

  Cpe& other = scheduler_[transfer.other];
  const Transfer here{transfer.is_put, nullptr, transfer.local, bytes, 0, 0, transfer.reply};
  Transfer there = here;
  there.is_put = !here.is_put;
  there.local = other.ldm.like(running->ldm, transfer.remote);
  there.reply = reinterpret_cast<int*>(other.ldm.like(running->ldm, transfer.remote_reply));
  const char* const from = here.is_put         ? here.local
                           : &other == running ? there.local
                                               : other.ldm.at_rest(there.local);
  const std::vector<char> payload(from, from + bytes);

  double& link = link_busy_until_[here.is_put ? running->id : other.id];
  const double asked = running->now() + (here.is_put ? 0 : machine.message_latency_cycles);
  link = std::max(link, asked) + bytes / machine.message_bytes_a_cycle;
  const auto end_of = [&](const Transfer& side) {
    if (side.is_put) return InFlight{side, link, 0, {}};
    return InFlight{side, link + machine.message_latency_cycles, 0, payload};
  };
  launch(*running, end_of(here));
  try {
    check_local(other, there.local, bytes, there.reply);
    launch(other, end_of(there));
  } catch (const Fault& fault) {
    throw Fault(fmt::format("by RMA in the LDM of CPE {} {}", other.id, fault.what()));
  }
  idle_polls_ = 0;
}

/// Returns the time at which the transfer ends.
double MainMemory::occupy(const Transfer& transfer) {
  const Machine& machine = running->machine;
  double seconds = 0;
  for_each_block(transfer, [&](const char* memory, const char* /*local*/, int bytes) {
    seconds += machine.transfer_seconds(number(memory), bytes, transfer.is_put);
  });
  busy_until_ = std::max(busy_until_, running->now()) + machine.cycles(seconds);
  return busy_until_ + machine.cycles(1e-9 * machine.dma_latency_nanoseconds);
}

void MainMemory::finish_one(const void* reply) {
  std::vector<InFlight>& flying = in_flight_[running->id];
  const auto counts_here = [&](const InFlight& other) { return other.reply == reply; };
  const auto from = flying.begin() + static_cast<std::ptrdiff_t>(scheduler_.pick(flying.size()));
  auto chosen = std::find_if(from, flying.end(), counts_here);
  if (chosen == flying.end()) {
    chosen = std::find_if(std::make_reverse_iterator(from), flying.rend(), counts_here).base() - 1;
  }
  const InFlight transfer = std::move(*chosen);
  flying.erase(chosen);

  std::size_t access = transfer.first_access;
  if (transfer.memory == nullptr) {
    std::copy(transfer.payload.begin(), transfer.payload.end(), transfer.local);
  } else {
    for_each_block(transfer, [&](char* memory, char* local, int bytes) {
      std::memcpy(transfer.is_put ? memory : local, transfer.is_put ? local : memory, bytes);
      races_.end_access(access++);
    });
  }
  ++*transfer.reply;
  running->advance_to(transfer.end_time);
  idle_polls_ = 0;

  // A count short of the whole does not tell which transfers have ended. But others may start an
  // RMA on this word at any time, so there the count is never whole.
  const auto confirm = [&](const Transfer& ended) {
    if (ended.reply != reply) return false;
    running->ldm.clear(ended.local, ended.bytes, ended.is_put ? leaving : arriving);
    return true;
  };
  std::vector<Transfer>& ended = unconfirmed_[running->id];
  if (transfer.memory == nullptr) {
    confirm(transfer);
  } else {
    ended.push_back(transfer);
  }
  if (is_in_flight(reply)) return;
  ended.erase(std::remove_if(ended.begin(), ended.end(), confirm), ended.end());
  running->ldm.clear(reply, sizeof(int), counting);
}

bool MainMemory::is_in_flight(const void* reply) const {
  const std::vector<InFlight>& flying = in_flight_[running->id];
  return std::any_of(flying.rbegin(), flying.rend(),
                     [&](const InFlight& other) { return other.reply == reply; });
}

/// DMA on a shared reply word ends all at once in one wait, which a loop that expects each count in
/// turn does not survive; and one by one in the next, which shows a loop that leaves too soon.
void MainMemory::finish_some(const void* reply) {
  const std::vector<Transfer>& ended = unconfirmed_[running->id];
  const std::size_t before = ended.size();
  finish_one(reply);
  const bool opens_shared_wait = before == 0 && !ended.empty();
  if (!opens_shared_wait || (running->id + shared_waits_[running->id]++) % 2 == 1) return;
  while (is_in_flight(reply)) finish_one(reply);
}

void MainMemory::check_none_in_flight() const {
  if (!in_flight_[running->id].empty()) throw Fault("returns with a transfer in flight");
}

void MainMemory::check_none_arriving() const {
  for (int cpe = 0; cpe < Machine::cpes; ++cpe) {
    if (!in_flight_[cpe].empty())
      throw Fault(name_of(only(cpe)) + " returns before an RMA reaches it");
  }
}

unsigned MainMemory::fetch_and_increment(unsigned* word) {
  scheduler_.give_way();
  if (charge(word, sizeof *word, true)) throw Fault("gives an LDM address to an atomic operation");
  idle_polls_ = 0;
  return (*word)++;
}

bool MainMemory::charge(const void* address, std::size_t bytes, bool writes) {
  if (writes ? running->ldm.write(address, bytes) : running->ldm.read(address, bytes)) {
    const bool is_scalar_load = !writes && bytes < Machine::message_bytes / 2;
    (is_scalar_load ? running->scalar_loads : running->accesses) +=
        static_cast<std::int64_t>((bytes - 1) / Machine::message_bytes + 1);
    return true;
  }
  if (number(address) < null_page) throw Fault("follows a null pointer");
  if (scheduler_.in_any_ldm(address)) throw Fault("reaches outside its own LDM");
  ++counters_.direct_accesses;
  running->other_cycles += running->machine.direct_access_cycles;
  return false;
}

void MainMemory::access(const void* address, std::size_t bytes, bool writes) {
  if (bytes == 0 || charge(address, bytes, writes)) return;
  char* const memory = static_cast<char*>(const_cast<void*>(address));
  check_apart_from_own({writes, memory, memory, static_cast<int>(bytes)});
  races_.access(running->id, address, bytes, writes);
}

void MainMemory::poll(const void* address, std::size_t bytes) {
  const std::uint8_t* const marks = running->ldm.marks(address, bytes);
  if (marks != nullptr && (*marks & counting)) return finish_some(address);
  if (marks == nullptr && host_goes_on_) wait_for_host(address);

  const bool local = charge(address, bytes, false);
  if (++idle_polls_ > most_idle_polls) {
    if (!local) throw Fault("waits for ever on a word of main memory that no CPE changes");
    int value = 0;
    std::memcpy(&value, address, std::min(bytes, sizeof value));
    throw Fault(
        fmt::format("waits for ever on a reply word that holds {} and has no transfer in "
                    "flight: it was not zeroed, or the count is wrong or was overshot",
                    value));
  }
  if (local && !running->machine.has_rma) return;
  if (local) running->other_cycles += idle_poll_cycles;
  scheduler_.give_way();
}

void MainMemory::wait_for_host(const void* address) {
  if (std::exchange(last_polled_[running->id], address) != address) return;
  scheduler_.block(Wait::host, 0);
}

void MainMemory::signal(const void* address, std::size_t bytes) {
  if (!charge(address, bytes, true)) last_polled_[running->id] = nullptr;
  idle_polls_ = 0;
}

}  // namespace taiflow::emulator
