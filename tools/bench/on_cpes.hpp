// Running and timing work on the CPEs, in a program whose loops are otherwise on the host.
#pragma once

#include <functional>

#include "manycore/cpe/options.hpp"
#include "manycore/loops/backend.hpp"

namespace taiflow {

/// Totals over the kernels of some work on the CPEs, on this rank.
struct CpeWork {
  CpeWork() = default;
  explicit CpeWork(const KernelProfile& kernel);
  CpeWork& operator+=(const CpeWork& more);

  double seconds = 0;  ///< Measured on hardware, and else modelled.
  double planned_seconds = 0;
  double least_seconds = 0;
  double mpe_only_seconds = 0;
  double seconds_without_cpes = 0;
};

/// Runs `work` on the CPEs under these options, and then goes back to the host.
void on_cpes(const std::function<void()>& work, const cpe::Options& options = cpe::options);

/// Times `work` on the CPEs under these options; on hardware, in a second run, which has its
/// plans. The kernels' profiles are left as that run makes them.
CpeWork time_on_cpes(const std::function<void()>& work, const cpe::Options& options = cpe::options);

/// The options in force, but with another way to gather.
cpe::Options gathering_by(cpe::Gathering gathering);

}  // namespace taiflow
