#include "tools/bench/on_cpes.hpp"

#include <utility>

#include "manycore/cpe/device/device.hpp"

namespace taiflow {

CpeWork::CpeWork(const KernelProfile& kernel)
    : seconds(cpe::seconds_taken(kernel)),
      planned_seconds(kernel.cpe.planned_seconds),
      least_seconds(kernel.cpe.least_seconds),
      mpe_only_seconds(kernel.cpe.mpe_only_seconds),
      seconds_without_cpes(kernel.cpe.seconds_without_cpes) {}

CpeWork& CpeWork::operator+=(const CpeWork& more) {
  seconds += more.seconds;
  planned_seconds += more.planned_seconds;
  least_seconds += more.least_seconds;
  mpe_only_seconds += more.mpe_only_seconds;
  seconds_without_cpes += more.seconds_without_cpes;
  return *this;
}

void on_cpes(const std::function<void()>& work, const cpe::Options& options) {
  const cpe::Options before = std::exchange(cpe::options, cpe::Options(options));
  use_backend(Backend::cpe);
  work();
  use_backend(Backend::host);
  cpe::options = before;
}

CpeWork time_on_cpes(const std::function<void()>& work, const cpe::Options& options) {
  if (!cpe::is_emulated()) on_cpes(work, options);
  reset_kernel_profiles();
  on_cpes(work, options);
  CpeWork all;
  for (const KernelProfile& kernel : kernel_profiles()) all += CpeWork(kernel);
  return all;
}

cpe::Options gathering_by(cpe::Gathering gathering) {
  cpe::Options options = cpe::options;
  options.gathering = gathering;
  return options;
}

}  // namespace taiflow
