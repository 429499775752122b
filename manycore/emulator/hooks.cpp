// The compiler's thread sanitiser puts a call before each load and store of CPE code, and at the
// start of each function. slave-cc turns those calls to the emulator, and adds others that
// tell how much arithmetic follows.
#include <cstdint>
#include <cstring>

#include "manycore/emulator/cluster.hpp"
#include "manycore/emulator/plain_program.hpp"

namespace taiflow::emulator {
namespace {

/// Deals with plain use of the stack and the heap, which is nearly all, in a few instructions.
template <std::size_t Bytes, bool Writes>
void access(const void* address) {
  constexpr std::size_t words = (Bytes - 1) / LocalStore::word + 1;
  constexpr std::uint64_t harmless = 0x0101010101010101U * (Writes ? unwritten : leaving);
  running->ldm.reach(__builtin_frame_address(0));  // An array of variable length moves it.
  if (std::uint8_t* const marks = running->ldm.nearby_marks(address)) {
    std::uint64_t found = 0;
    std::memcpy(&found, marks, words);
    if (__builtin_expect((found & ~harmless) == 0, 1)) {
      if (Writes) std::memset(marks, 0, words);
      // A vector that is not aligned takes two.
      (Writes || Bytes > sizeof(double) ? running->accesses : running->scalar_loads) +=
          reinterpret_cast<std::uintptr_t>(address) % Bytes == 0 ? 1 : 2;
      return;
    }
  }
  cluster->memory.access(address, Bytes, Writes);
}

template <bool Writes>
void access_range(const void* address, std::size_t bytes) {
  if (bytes == Machine::message_bytes / 2)
    return access<Machine::message_bytes / 2, Writes>(address);
  if (bytes == Machine::message_bytes) return access<Machine::message_bytes, Writes>(address);
  cluster->memory.access(address, bytes, Writes);
}

}  // namespace

// NOLINTBEGIN: these names are the compiler's.
// clang-format off
#define TAIFLOW_HOOKS(N)                                                            \
  void __emulator_read##N(void* at) { access<N, false>(at); }                       \
  void __emulator_write##N(void* at) { access<N, true>(at); }                       \
  void __emulator_volatile_read##N(void* at) { cluster->memory.poll(at, N); }       \
  void __emulator_volatile_write##N(void* at) { cluster->memory.signal(at, N); }
#define TAIFLOW_LANES(N) void __emulator_lanes##N() { running->lane_operations += N; }

extern "C" {
TAIFLOW_HOOKS(1)
TAIFLOW_HOOKS(2)
TAIFLOW_HOOKS(4)
TAIFLOW_HOOKS(8)
TAIFLOW_HOOKS(16)
TAIFLOW_LANES(1)
TAIFLOW_LANES(2)
TAIFLOW_LANES(4)
TAIFLOW_LANES(8)
TAIFLOW_LANES(16)
TAIFLOW_LANES(32)
void __emulator_division() { running->other_cycles += cluster->machine.division_cycles; }
void __emulator_read_range(void* at, std::size_t bytes) { access_range<false>(at, bytes); }
void __emulator_write_range(void* at, std::size_t bytes) { access_range<true>(at, bytes); }
void __emulator_init() {}
void __emulator_func_exit() {}
// clang-format on

void __emulator_func_entry(void* /*caller*/) {
  if (running == nullptr) {
    on_behalf_of_host(
        [] { throw Fault("the host calls a function that was compiled for the CPEs"); });
  }
  running->ldm.reach(__builtin_frame_address(0));
}
}
// NOLINTEND

}  // namespace taiflow::emulator
