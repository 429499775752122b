#include "manycore/emulator/plain_program.hpp"

#include <athread.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "manycore/emulator/cluster.hpp"

namespace taiflow::emulator {
namespace {

/// Direct accesses are in a hot loop if there are more than a few, and they take much of the time.
constexpr double hot_accesses_a_spawn = 16 * Machine::cpes;
constexpr double hot_share_of_time = 0.1;

struct Tally : Counters {
  std::int64_t spawns = 0;
};

bool caller_takes_faults = false;
bool prints_counts = false;

std::map<std::string, Tally>& tallies() {
  static std::map<std::string, Tally> by_function;
  return by_function;
}

[[noreturn]] void end_with(const std::string& cause) {
  std::fflush(nullptr);
  fmt::print(stderr, "CPE emulator: {}\n", cause);
  std::_Exit(exit_status_of_fault);
}

int from_environment(const char* name, int least, int most, int otherwise) {
  const char* const text = std::getenv(name);
  if (text == nullptr || *text == '\0') return otherwise;
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  if (*end == '\0' && value >= least && value <= most) return static_cast<int>(value);
  throw std::invalid_argument(
      fmt::format("{} is \"{}\". Give a whole number from {} to {}.", name, text, least, most));
}

Settings settings_from_environment() {
  Settings settings;
  settings.seed = from_environment("TAIFLOW_EMULATOR_SEED", 0, 1000000000, 0);
  settings.send_depth = from_environment("TAIFLOW_EMULATOR_SEND_DEPTH", 0, 7, settings.send_depth);
  settings.receive_depth =
      from_environment("TAIFLOW_EMULATOR_RECEIVE_DEPTH", 1, 8, settings.receive_depth);
  settings.traps_arithmetic = from_environment("TAIFLOW_EMULATOR_TRAPS", 0, 1, 0) == 1;
  return settings;
}

/// An x86 processor gives no address with a misaligned vector, and one with a missing page.
void name_crash(int signal, siginfo_t* crash, void* /*context*/) {
  if (running == nullptr) return static_cast<void>(std::raise(signal));
  end_with(
      fmt::format("{}: CPE {} {}", core_group().name(), running->id,
                  crash->si_code == SI_KERNEL || signal == SIGBUS
                      ? "loads or stores a vector that is not aligned, or follows a wild pointer"
                      : fmt::format("reaches {}, which is no memory", crash->si_addr)));
}

void catch_crashes() {
  static std::array<char, 1 << 17> room;
  const stack_t stack{room.data(), 0, room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = name_crash;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS}) sigaction(signal, &action, nullptr);
}

void report() {
  if (core_group().is_spawned())
    end_with(core_group().name() + ": the program ends with no athread_join for this spawn");
  const Machine& machine = machine_in_use();
  for (const auto& [name, tally] : tallies()) {
    if (prints_counts) {
      fmt::print(stderr,
                 "CPE emulator: {}: spawns {}, DMA bytes {}, messages {}, direct accesses {}, lane "
                 "operations {}, peak LDM bytes {}, modelled seconds {:.3g}\n",
                 name, tally.spawns, tally.dma_bytes, tally.register_messages,
                 tally.direct_accesses, tally.lane_operations, tally.peak_ldm_bytes,
                 tally.modelled_seconds);
    }
    const auto accesses = static_cast<double>(tally.direct_accesses);
    const double seconds = machine.seconds(accesses * machine.direct_access_cycles);
    if (accesses > hot_accesses_a_spawn * static_cast<double>(tally.spawns) &&
        seconds / Machine::cpes > hot_share_of_time * tally.modelled_seconds) {
      fmt::print(stderr,
                 "CPE emulator: warning: {} makes {} direct accesses to main memory, at {} cycles "
                 "each. Move that data by DMA.\n",
                 name, tally.direct_accesses, machine.direct_access_cycles);
    }
  }
}

void init() {
  static bool is_first = true;
  core_group().init();
  if (!std::exchange(is_first, false) || caller_takes_faults) return;
  core_group().configure(settings_from_environment());
  prints_counts = from_environment("TAIFLOW_EMULATOR_COUNTS", 0, 1, 0) == 1;
  catch_crashes();
  tallies();  // So that it outlives the report.
  std::atexit(report);
}

void join() {
  const Counters counted = core_group().join();
  if (caller_takes_faults) return;
  Tally& tally = tallies()[core_group().name()];
  ++tally.spawns;
  tally.dma_bytes += counted.dma_bytes;
  tally.register_messages += counted.register_messages;
  tally.direct_accesses += counted.direct_accesses;
  tally.lane_operations += counted.lane_operations;
  tally.peak_ldm_bytes = std::max(tally.peak_ldm_bytes, counted.peak_ldm_bytes);
  tally.modelled_seconds += counted.modelled_seconds;
}

}  // namespace

void leave_faults_to_caller() {
  caller_takes_faults = true;
}

void on_behalf_of_host(const std::function<void()>& call) {
  if (caller_takes_faults) return call();
  try {
    call();
  } catch (const std::exception& error) {
    end_with(error.what());
  }
}

extern "C" {

int athread_init() {
  on_behalf_of_host(init);
  return 0;
}

int emulator_spawn(void* entry, void* argument, const char* name) {
  on_behalf_of_host(
      [&] { core_group().spawn(reinterpret_cast<CoreGroup::Entry>(entry), argument, name); });
  return 0;
}

int __real_athread_spawn(void* entry, void* argument) {  // NOLINT: the vendor's name
  return emulator_spawn(entry, argument, "the spawned function");
}

int athread_join() {
  on_behalf_of_host(join);
  return 0;
}

int athread_halt() {
  on_behalf_of_host([] { core_group().halt(); });
  return 0;
}

int athread_get_max_threads() {
  return Machine::cpes;
}
}

}  // namespace taiflow::emulator
