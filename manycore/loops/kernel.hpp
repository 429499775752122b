#pragma once

#include "manycore/kernel/tile.h"
#include "manycore/loops/backend.hpp"

namespace taiflow {

using KernelFunction = void (*)(const Tile*, const void* arguments);

/// The two compiled forms of one kernel in one precision.
struct KernelCode {
  KernelFunction on_host;
  KernelFunction on_cpe;  ///< The host may pass this address on, but never call it.
  KernelProfile* profile;
};

template <class Arguments>
struct Kernel : KernelCode {};

/// The one profile of this name, which lives as long as the process.
KernelProfile& profile_of(const char* kernel_name);

template <class Arguments>
Arguments arguments_of(void (*)(const Tile*, const Arguments*));

template <auto on_host>
auto make_kernel(const char* name, KernelFunction on_cpe) {
  using Arguments = decltype(arguments_of(on_host));
  const auto untyped = [](const Tile* tile, const void* arguments) {
    on_host(tile, static_cast<const Arguments*>(arguments));
  };
  return Kernel<Arguments>{{untyped, on_cpe, &profile_of(name)}};
}

}  // namespace taiflow

/// Opens a kernel's definition. On the host it also defines `name()`, which gives its Kernel.
/// cmake/kernels.cmake defines the prefix, and the CPEs' form of this macro.
#define KERNEL(name)                                                                    \
  static void name##_on_cpe(const Tile*, const void*) __asm__(KERNEL_CPE_PREFIX #name); \
  static inline const KernelProfile& name##_profile = profile_of(#name);                \
  static const auto& name() {                                                           \
    static const auto kernel = make_kernel<&name##_on_host>(#name, name##_on_cpe);      \
    return kernel;                                                                      \
  }                                                                                     \
  __attribute__((flatten)) static void name##_on_host
