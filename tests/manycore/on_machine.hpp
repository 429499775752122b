#pragma once

#include "manycore/machine/machine.hpp"

namespace taiflow {

/// Plans for and emulates another machine while it lives.
class OnMachine {
 public:
  explicit OnMachine(const std::string& name) { use_machine(Machine::read(name)); }
  ~OnMachine() { use_machine(before_); }
  OnMachine(const OnMachine&) = delete;
  OnMachine& operator=(const OnMachine&) = delete;

 private:
  const Machine& before_ = machine_in_use();
};

}  // namespace taiflow
