#pragma once

#include <chrono>

#include "manycore/ranks/communicator.hpp"

namespace taiflow {

class Stopwatch {
 public:
  explicit Stopwatch(const Communicator& ranks) : ranks_(ranks) {}

  /// The slowest rank's seconds since the last lap. Collective.
  double lap() {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    const double slowest = ranks_.max(taken.count());
    start_ = std::chrono::steady_clock::now();
    return slowest;
  }

 private:
  Communicator ranks_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace taiflow
