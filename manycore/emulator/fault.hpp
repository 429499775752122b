#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace taiflow::emulator {

/// What the hardware would punish with an exception, a hang or wrong numbers.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One bit for each CPE.
using CpeSet = std::uint64_t;

constexpr CpeSet only(int cpe) {
  return CpeSet{1} << cpe;
}

/// The lowest in a set that is not empty.
inline int first_of(CpeSet set) {
  return __builtin_ctzll(set);
}

/// Such as "CPE 5" or "CPEs 0-7, 12".
std::string name_of(CpeSet set);

}  // namespace taiflow::emulator
