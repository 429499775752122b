#include "mesh/elements/storage.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <limits>

#include "manycore/index.hpp"
#include "manycore/ranks/failure.hpp"

namespace taiflow {

void require_countable(double entries, const char* remedy) {
  constexpr Index limit = std::numeric_limits<Index>::max();
  if (entries < limit) return;
  throw InputError(
      fmt::format("the mesh needs an array of {:.3g} entries, and the limit is {} (about 268 "
                  "million hexahedra); {}",
                  entries, limit, remedy));
}

void require_memory(double bytes, const char* remedy) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  const double allowed = std::min(
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
      static_cast<double>(limit.rlim_cur));
  if (bytes <= allowed) return;
  throw InputError(fmt::format(
      "the mesh needs about {:.1f} GB of memory, and this process can have {:.1f} GB; {}",
      bytes / 1e9, allowed / 1e9, remedy));
}

void require_room_for_cells(double corners, const char* remedy) {
  constexpr double least_bytes_a_corner = 40;  // Measured on hexahedra; other shapes take more.
  require_countable(corners, remedy);
  require_memory(least_bytes_a_corner * corners, remedy);
}

}  // namespace taiflow
