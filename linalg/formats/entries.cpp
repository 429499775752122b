#include "linalg/formats/entries.hpp"

#include <utility>

#include "manycore/ranks/failure.hpp"

namespace taiflow {

Entries from_csr(const Communicator& ranks, const std::vector<Index>& starts,
                 std::vector<GlobalId> columns, std::vector<double> values) {
  collectively(ranks, [&] {
    if (starts.empty() || starts.front() != 0 || starts.back() != count_of(columns) ||
        !std::is_sorted(starts.begin(), starts.end())) {
      throw InputError("the starts of compressed rows must rise from 0 to the number of entries.");
    }
  });
  Entries entries{count_of(starts) - 1, {}, std::move(columns), std::move(values)};
  const GlobalId first = ranks.sum_before(entries.own_rows);
  entries.row.reserve(starts.back());
  for (Index i = 0; i < entries.own_rows; ++i) entries.row.resize(starts[i + 1], first + i);
  return entries;
}

Entries from_ldu(const Communicator& ranks, const std::vector<Index>& owner,
                 const std::vector<Index>& neighbour, const std::vector<double>& lower,
                 const std::vector<double>& diagonal, const std::vector<double>& upper) {
  const std::vector<double>& below = lower.empty() ? upper : lower;
  collectively(ranks, [&] {
    const std::size_t faces = owner.size();
    if (neighbour.size() != faces || upper.size() != faces || below.size() != faces) {
      throw InputError("owner, neighbour, lower and upper must each have one item for each face.");
    }
  });
  Entries entries;
  entries.own_rows = count_of(diagonal);
  const GlobalId first = ranks.sum_before(entries.own_rows);
  for (Index i = 0; i < entries.own_rows; ++i) entries.add(first + i, first + i, diagonal[i]);
  for (Index f = 0; f < count_of(owner); ++f) {
    entries.add(first + owner[f], first + neighbour[f], upper[f]);
  }
  for (Index f = 0; f < count_of(owner); ++f) {
    entries.add(first + neighbour[f], first + owner[f], below[f]);
  }
  return entries;
}

}  // namespace taiflow
