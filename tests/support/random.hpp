#pragma once

#include <random>

#include "manycore/loops/array.hpp"

namespace taiflow {

/// Seeded numbers for tests.
class Random {
 public:
  explicit Random(unsigned seed = 1) : engine_(seed) {}

  double between(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(engine_);
  }

  Index below(Index limit) { return std::uniform_int_distribution<Index>(0, limit - 1)(engine_); }

  /// Numbers between -1 and 1, with zeros in the padding.
  template <class T, int Width = 1>
  Array<T, Width> array(Index items) {
    Array<T, Width> values(items);
    for (Index i = 0; i < items; ++i) {
      for (int c = 0; c < Width; ++c) values(i, c) = static_cast<T>(between(-1, 1));
    }
    return values;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace taiflow
