#include "manycore/emulator/fault.hpp"

namespace taiflow::emulator {

std::string name_of(CpeSet set) {
  std::string name = (set & (set - 1)) == 0 ? "CPE " : "CPEs ";
  while (set != 0) {
    const int first = first_of(set);
    int last = first;
    for (set &= set - 1; set != 0 && first_of(set) == last + 1; set &= set - 1) ++last;
    name += std::to_string(first);
    if (last > first) name += "-" + std::to_string(last);
    if (set != 0) name += ", ";
  }
  return name;
}

}  // namespace taiflow::emulator
