#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace taiflow {

enum class Backend { host, cpe };

/// Chooses where this process runs its loops from now on. It starts on the host.
void use_backend(Backend backend);

/// Whether loops run on many slow cores with local stores. There a scatter costs little more than a
/// gather, and a recurrence gains only if thousands of its items are independent.
bool runs_on_local_stores();

/// What the CPEs did for a kernel. All zero for one that ran on the host.
struct CpeTraffic {
  std::int64_t calls = 0;
  std::int64_t oversized_calls = 0;   ///< Left to the MPE, since one slice outgrew the LDM.
  std::int64_t overlapped_calls = 0;  ///< With the MPE's exchange of halos.
  std::int64_t dma_bytes = 0;
  std::int64_t register_messages = 0;
  std::int64_t routed_messages = 0;  ///< Those that a router passed on from its row to its column.
  std::int64_t direct_accesses = 0;  ///< Loads and stores of main memory that bypass DMA.
  std::int64_t peak_ldm_bytes = 0;
  double modelled_seconds = 0;  ///< By the emulator's clocks; on hardware, as planned.
  double planned_seconds = 0;   ///< What the plans expect of transfers, messages and spawns.
  double least_seconds = 0;     ///< For only the bytes that must move, at the full rates of DMA.
  double mpe_only_seconds = 0;  ///< The part of the modelled time in which no CPE works.
  double seconds_without_cpes = 0;  ///< Modelled, had the MPE run every call.
  double planning_seconds = 0;      ///< Measured, on the processor that runs this program.
  double worst_difference = 0;      ///< From the MPE's results, where they were compared.
  std::int64_t compared_in_single = 0;
  std::int64_t compared_in_double = 0;
};

struct KernelProfile {
  std::string name;
  std::int64_t calls = 0;
  double seconds = 0;
  double bytes = 0;  ///< Of the arrays that its calls declared, each counted once a call.
  CpeTraffic cpe;
};

/// This rank's figures for each kernel that has run, slowest first.
std::vector<KernelProfile> kernel_profiles();
void reset_kernel_profiles();
/// Of all that are in the program.
std::vector<std::string> kernel_names();

}  // namespace taiflow
