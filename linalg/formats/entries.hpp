#pragma once

#include <vector>

#include "manycore/ranks/communicator.hpp"

namespace taiflow {

/// One rank's rows of a square matrix, by coordinates. Ranks hold consecutive blocks of rows in
/// rank order, and indices count from zero over the whole matrix. Any order will do; repeats add
/// up.
struct Entries {
  Index own_rows = 0;
  std::vector<GlobalId> row;
  std::vector<GlobalId> column;
  std::vector<double> value;

  void add(GlobalId i, GlobalId j, double entry) {
    row.push_back(i);
    column.push_back(j);
    value.push_back(entry);
  }
};

// These are collective. Arrays that do not fit together are an InputError.

/// From compressed rows: own row i has the entries `starts[i]` .. `starts[i + 1]` - 1.
Entries from_csr(const Communicator& ranks, const std::vector<Index>& starts,
                 std::vector<GlobalId> columns, std::vector<double> values);

/// OpenFOAM's form: face f has `upper[f]` in the row of its owner and `lower[f]` in that of its
/// neighbour, both of them own rows counted from zero. `lower` is empty if it equals `upper`.
/// Values stand in the order diagonal, upper, lower. `add` the couplings to other ranks.
Entries from_ldu(const Communicator& ranks, const std::vector<Index>& owner,
                 const std::vector<Index>& neighbour, const std::vector<double>& lower,
                 const std::vector<double>& diagonal, const std::vector<double>& upper);

/// The first row of `rank`, if `rows` are shared evenly.
inline GlobalId first_even_row(GlobalId rows, int rank, int ranks) {
  return rows * rank / ranks;
}

}  // namespace taiflow
