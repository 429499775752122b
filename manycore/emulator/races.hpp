#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "manycore/emulator/fault.hpp"
#include "manycore/machine/machine.hpp"

namespace taiflow::emulator {

/// Finds two CPEs that touch the same main memory, one of them writing, with no chain of barriers
/// from the end of one access to the start of the other.
class RaceDetector {
 public:
  /// Returns the number by which to end the access.
  std::size_t begin_access(int cpe, const void* address, std::size_t bytes, bool writes);
  void end_access(std::size_t number);
  /// A load or a store, which ends at once.
  void access(int cpe, const void* address, std::size_t bytes, bool writes);

  void meet(CpeSet cpes);
  /// Throws a Fault for the first race, and forgets all accesses. None may be under way.
  void check();

 private:
  /// For each CPE, the latest of its meetings that leads to this one.
  using Meeting = std::array<std::uint32_t, Machine::cpes>;

  struct Access {
    std::uintptr_t begin;
    std::uintptr_t end;
    std::uint32_t meeting_at_start;
    std::uint32_t meeting_at_end;
    int cpe;
    bool writes;
  };

  bool precedes(const Access& first, const Access& second) const;
  void check_against(std::vector<const Access*>& earlier, const Access& access) const;

  std::vector<Access> accesses_;
  std::size_t under_way_ = 0;
  std::vector<Meeting> meetings_{Meeting{}};
  Meeting latest_{};
};

}  // namespace taiflow::emulator
