// All that CPE code can call, under the names that slave-cc gives those calls.
#include <fmt/format.h>
#include <slave.h>

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "manycore/emulator/cluster.hpp"

namespace taiflow::emulator {
namespace {

int start(dma_mode mode, const Transfer& transfer) {
  if (mode != PE_MODE) throw Fault("asks for a DMA mode other than PE_MODE, the only one emulated");
  running->ldm.reach(__builtin_frame_address(0));
  cluster->memory.start(transfer);
  return 0;
}

/// Nearly every message is a whole register, and a copy of constant length is one instruction.
void copy_message(void* to, const void* from, std::size_t bytes) {
  if (bytes == sizeof(Payload)) {
    std::memcpy(to, from, sizeof(Payload));
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

extern "C" {

int slave_athread_get_id(int /*core*/) {
  return running->id;
}

int slave_athread_get(dma_mode mode, char* memory, char* local, int bytes, int* reply,
                      char /*mask*/, int gap, int block) {
  return start(mode, {false, memory, local, bytes, block, gap, reply});
}

int slave_athread_put(dma_mode mode, char* local, char* memory, int bytes, int* reply, int gap,
                      int block) {
  return start(mode, {true, memory, local, bytes, block, gap, reply});
}

int slave_emulator_rma(int is_put, char* local, int* reply, int bytes, int other, char* remote,
                       int* remote_reply) {
  cluster->memory.start(
      RemoteTransfer{is_put != 0, local, reply, bytes, other, remote, remote_reply});
  return 0;
}

unsigned slave_atomic_inc1_w(unsigned* word) {
  return cluster->memory.fetch_and_increment(word);
}

int slave_athread_syn(scope among, unsigned mask) {
  cluster->check_arithmetic();
  const unsigned low = mask & 0xff;
  if (among == ROW_SCOPE) {
    cluster->network.barrier(1U << running->id / Machine::side, low);
  } else if (among == COL_SCOPE) {
    cluster->network.barrier(low, 1U << running->id % Machine::side);
  } else {
    cluster->network.barrier(mask >> Machine::side & 0xff, low);
  }
  return 0;
}

void* slave_ldm_malloc(std::size_t bytes) {
  return running->ldm.allocate(bytes);
}

void slave_ldm_free(void* block, std::size_t bytes) {
  running->ldm.release(block, bytes);
}

std::size_t slave_get_allocatable_size() {
  return running->ldm.allocatable();
}

void slave_emulator_put(int along_column, const void* value, std::size_t bytes, int to) {
  Payload payload{};
  if (bytes > payload.size()) throw Fault("sends a value wider than a register");
  copy_message(payload.data(), value, bytes);
  cluster->network.put(along_column != 0, payload, to);
}

void slave_emulator_get(int along_column, void* value, std::size_t bytes) {
  const Payload payload = cluster->network.get(along_column != 0);
  if (bytes > payload.size()) throw Fault("receives a value wider than a register");
  copy_message(value, payload.data(), bytes);
}

void slave_emulator_square_roots(double* lanes) {
  running->other_cycles += cluster->machine.division_cycles;
  for (int lane = 0; lane < 4; ++lane) lanes[lane] = std::sqrt(lanes[lane]);
}

void slave_emulator_misaligned(const void* address, std::size_t bytes) {
  throw Fault(fmt::format("loads or stores a vector at {}, which is not aligned to {} bytes",
                          address, bytes));
}

// The C library.

void* slave_memmove(void* to, const void* from, std::size_t bytes) {
  cluster->memory.access(from, bytes, false);
  cluster->memory.access(to, bytes, true);
  return std::memmove(to, from, bytes);
}

void* slave_memcpy(void* to, const void* from, std::size_t bytes) {
  return slave_memmove(to, from, bytes);
}

void* slave_memset(void* to, int value, std::size_t bytes) {
  cluster->memory.access(to, bytes, true);
  return std::memset(to, value, bytes);
}

int slave_printf(const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const int written = std::vprintf(format, values);
  va_end(values);
  return written;
}

// clang-format off
int slave_puts(const char* text) { return std::puts(text); }
int slave_putchar(int character) { return std::putchar(character); }
double slave_sqrt(double x) { return std::sqrt(x); }
double slave_exp(double x) { return std::exp(x); }
double slave_log(double x) { return std::log(x); }
double slave_pow(double x, double y) { return std::pow(x, y); }
// clang-format on
}

}  // namespace taiflow::emulator
