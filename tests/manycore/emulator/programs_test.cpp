#include "tests/manycore/emulator/programs.hpp"

#include <catch2/catch.hpp>
#include <numeric>
#include <vector>

#include "tests/manycore/on_machine.hpp"

namespace taiflow::emulator {
namespace {

std::vector<int> part_of(const Array<int>& memory, Index first, Index count) {
  return {memory.data() + first, memory.data() + first + count};
}

std::vector<int> one_for_each_cpe(int first, int step) {
  std::vector<int> values(Machine::cpes);
  for (int cpe = 0; cpe < Machine::cpes; ++cpe) values[cpe] = first + step * cpe;
  return values;
}

double gigabytes_a_second(const Program& stream, int cpes, int gets, int puts, int bytes,
                          int offset) {
  const Array<int> memory(64 + 4096 * Machine::cpes);
  const auto seconds_on = [&](int cpes_at_work) {
    const std::vector<int> order{cpes_at_work, gets, puts, bytes, offset};
    std::copy(order.begin(), order.end(), memory.data());
    return stream.run(memory).modelled_seconds;
  };
  return 1e-9 * 100 * cpes * (gets + puts) * bytes / (seconds_on(cpes) - seconds_on(0));
}

}  // namespace

TEST_CASE("A stride is the gap between blocks in main memory") {
  const Array<int> memory(128);
  std::iota(memory.data(), memory.data() + 100, 1);
  const Counters counters = PROGRAM(copy_with_strides).run(memory);
  CHECK(part_of(memory, 100, 9) == std::vector<int>{1, 2, 0, 6, 7, 0, 11, 12, 0});
  CHECK(counters.dma_bytes == 48);
  CHECK(counters.direct_accesses == 0);
}

TEST_CASE("Correct programs give one result under any schedule") {
  const Settings settings = GENERATE(Settings{}, Settings{1, 0, 1}, Settings{2, 3, 2});
  const Array<int> memory(128);

  SECTION("broadcasts, whose direct accesses are counted") {
    memory[64] = 1000;
    const Counters counters = PROGRAM(broadcast).run(memory, settings);
    CHECK(part_of(memory, 0, 64) == one_for_each_cpe(1000, 1));
    CHECK(counters.register_messages == 9);
    CHECK(counters.routed_messages == 7);
    CHECK(counters.direct_accesses == 65);
  }
  SECTION("a chain of barriers") {
    PROGRAM(reverse_through_memory).run(memory, settings);
    CHECK(part_of(memory, 0, 64) == one_for_each_cpe(63, -1));
  }
  SECTION("a flag in main memory") {
    PROGRAM(take_turns).run(memory, settings);
    CHECK(part_of(memory, 0, 64) == one_for_each_cpe(63, -1));
  }
}

TEST_CASE("The model gives the published DMA rates") {
  // Aligned gets by Hong et al.; a copy and a triad by swCandle, taken as 8 bytes off.
  const auto [cpes, gets, puts, bytes, published] = GENERATE(table<int, int, int, int, double>({
      {1, 1, 0, 32, 0.20},
      {1, 1, 0, 256, 1.47},
      {64, 1, 0, 8, 0.99},
      {64, 1, 0, 64, 7.96},
      {64, 1, 0, 128, 15.77},
      {64, 1, 0, 256, 28.88},
      {64, 1, 1, 4096, 18.4},
      {64, 1, 1, 8192, 19.1},
      {64, 1, 1, 16384, 20.0},
      {64, 2, 1, 4096, 20.3},
      {64, 2, 1, 8192, 21.3},
      {64, 2, 1, 16384, 22.1},
  }));
  const double modelled = gigabytes_a_second(PROGRAM(stream), cpes, gets, puts, bytes, 8 * puts);
  CHECK(modelled == Approx(published).epsilon(0.1));
}

TEST_CASE("Arithmetic is counted, and takes modelled time") {
  const Array<int> turns(1);
  const auto run = [&](int count) {
    turns[0] = count;
    return PROGRAM(multiply_and_divide).run(turns);
  };
  const Counters few = run(10), many = run(1010);
  const Machine& machine = machine_in_use();
  const double operations =
      static_cast<double>(many.lane_operations - few.lane_operations) / 1000 / Machine::cpes;
  CHECK(operations == 1);
  CHECK(machine.cycles(many.modelled_seconds - few.modelled_seconds) / 1000 ==
        Approx(machine.lane_operation_cycles + machine.division_cycles).epsilon(0.01));
}

TEST_CASE("Transfers by descriptor take main memory first") {
  const Array<int> memory(128);
  std::iota(memory.data(), memory.data() + 8, 1);
  PROGRAM(copy_by_descriptor).run(memory);
  CHECK(part_of(memory, 100, 5) == std::vector<int>{1, 2, 4, 5, 0});
}

TEST_CASE("RMA reaches the static data and the heap of any CPE, on the SW26010-Pro only") {
  const Array<int> memory(128);
  CHECK_THROWS_WITH(PROGRAM(pass_round_by_rma).run(memory),
                    Catch::Contains("has only register messages"));
  const OnMachine pro("sw26010-pro");
  PROGRAM(pass_round_by_rma).run(memory, {GENERATE(0U, 1U)});
  for (int cpe = 0; cpe < Machine::cpes; ++cpe)
    CHECK(memory[cpe] == 100 * ((cpe + 55) % 64) + (cpe + 9) % 64);
  CHECK_THROWS_WITH(PROGRAM(broadcast).run(memory), Catch::Contains("has only RMA"));
}

}  // namespace taiflow::emulator
