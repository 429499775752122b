#pragma once

#include <vector>

#include "manycore/loops/backend.hpp"
#include "manycore/ranks/communicator.hpp"

namespace taiflow {

/// Wall time, the loading of the program included.
double seconds_since_process_start();

/// Adds the wall time of its life to `seconds`.
class TimeSpent {
 public:
  explicit TimeSpent(double& seconds) : seconds_(seconds), start_(seconds_since_process_start()) {}
  ~TimeSpent() { seconds_ += seconds_since_process_start() - start_; }
  TimeSpent(const TimeSpent&) = delete;
  TimeSpent& operator=(const TimeSpent&) = delete;

 private:
  double& seconds_;
  double start_;
};

/// The most main memory that each rank has held, summed. Collective.
GlobalId peak_memory_bytes(const Communicator& ranks);

/// Each kernel's figures, slowest first: traffic summed over the ranks, and calls, times and the
/// use of LDM as the greatest on any. Collective.
std::vector<KernelProfile> job_kernel_profiles(const Communicator& ranks);

}  // namespace taiflow
