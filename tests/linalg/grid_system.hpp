#pragma once

#include <array>
#include <functional>
#include <numeric>

#include "linalg/formats/entries.hpp"
#include "tests/linalg/box_matrix.hpp"

namespace taiflow {

inline double uneven(GlobalId row, GlobalId column, int /*axis*/) {
  return 1.1 + scrambled(static_cast<Index>(row + column));
}

inline double convected(GlobalId row, GlobalId column, int axis) {
  return uneven(row, column, axis) + (column < row ? 0.8 : 0);
}

/// A seven-point system as a user would give it, and a plain check of an answer.
struct GridSystem {
  /// Every row sums to `anchor` on the plane x = 0, and wherever it has no neighbour. The sum of b
  /// is zero.
  GridSystem(std::array<GlobalId, 3> size,
             const std::function<double(GlobalId, GlobalId, int)>& weight, double anchor = 2) {
    const GlobalId rows = size[0] * size[1] * size[2];
    first = first_even_row(rows, ranks.rank(), ranks.size());
    entries.own_rows =
        static_cast<Index>(first_even_row(rows, ranks.rank() + 1, ranks.size()) - first);
    for (GlobalId row = first; row < first + entries.own_rows; ++row) {
      double sum = 0;
      GlobalId stride = 1;
      for (int axis = 0; axis < 3; stride *= size[axis++]) {
        for (const int step : {-1, 1}) {
          const GlobalId place = row / stride % size[axis] + step;
          if (place < 0 || place == size[axis]) continue;
          entries.add(row, row + step * stride, -weight(row, row + step * stride, axis));
          sum -= entries.value.back();
        }
      }
      entries.add(row, row, sum + (row % size[0] == 0 || sum == 0 ? anchor : 0));
      b.push_back(scrambled(static_cast<Index>(row)) -
                  scrambled(static_cast<Index>((row + rows / 3) % rows)));
    }
  }

  /// |b - A x| / |b|
  double reduction(const std::vector<double>& x) const {
    const std::vector<double> whole = ranks.all_gather(x);
    std::vector<double> r = b;
    for (std::size_t e = 0; e < entries.row.size(); ++e) {
      r[entries.row[e] - first] -= entries.value[e] * whole[entries.column[e]];
    }
    const auto square = [&](const std::vector<double>& v) {
      return ranks.sum(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
    };
    return std::sqrt(square(r) / square(b));
  }

  Communicator ranks = Communicator::world();
  GlobalId first = 0;
  Entries entries;
  std::vector<double> b;
};

}  // namespace taiflow
