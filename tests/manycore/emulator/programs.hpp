#pragma once

#include "manycore/emulator/core_group.hpp"
#include "manycore/loops/array.hpp"

/// The CPE function `name`, as a Program.
#define PROGRAM(name)                                            \
  [] {                                                           \
    extern void cpe_entry_##name(void*) __asm__("slave_" #name); \
    return taiflow::emulator::Program{cpe_entry_##name, #name};  \
  }()

namespace taiflow::emulator {

struct Program {
  CoreGroup::Entry entry;
  const char* name;

  /// On a core group of its own.
  Counters run(const Array<int>& memory, const Settings& settings = {}) const {
    CoreGroup group;
    group.configure(settings);
    group.init();
    group.spawn(entry, memory.data(), name);
    return group.join();
  }
};

}  // namespace taiflow::emulator
