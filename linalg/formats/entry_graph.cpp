#include "linalg/formats/entry_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "manycore/graph/compressed_rows.hpp"
#include "manycore/ranks/failure.hpp"
#include "manycore/ranks/slabs.hpp"

namespace taiflow {
namespace {

/// Twice the links must fit an Index, and so must the entries with their padding.
constexpr std::size_t most_entries = 500'000'000;

/// An own row and another rank's, of which one has an entry in the other's column.
struct Crossing {
  GlobalId other;
  GlobalId own;
};

/// This rank's rows among those of all ranks.
class Blocks {
 public:
  Blocks(const Communicator& ranks, Index own_rows)
      : holders_(ranks, own_rows),
        first_(holders_.first_of(ranks.rank())),
        end_(first_ + own_rows),
        all_(holders_.first_of(ranks.size())) {}

  GlobalId first() const { return first_; }
  GlobalId all() const { return all_; }
  bool is_own(GlobalId row) const { return row >= first_ && row < end_; }
  int holder(GlobalId row) const { return holders_.rank_of(row); }

 private:
  SlabHolders holders_;
  GlobalId first_;
  GlobalId end_;
  GlobalId all_;
};

void check(const Entries& entries, const Blocks& blocks) {
  if (entries.row.size() != entries.column.size()) {
    throw InputError("a matrix needs a row and a column for each entry.");
  }
  if (entries.row.size() > most_entries) {
    throw InputError(fmt::format("a rank takes at most {} entries. Use more ranks.", most_entries));
  }
  for (std::size_t e = 0; e < entries.row.size(); ++e) {
    if (blocks.is_own(entries.row[e]) && entries.column[e] >= 0 && entries.column[e] < blocks.all())
      continue;
    throw InputError(fmt::format(
        "the entry ({}, {}) lies outside its rank's rows, {} to {}, or the columns 0 to {}.",
        entries.row[e], entries.column[e], blocks.first(), blocks.first() + entries.own_rows - 1,
        blocks.all() - 1));
  }
}

/// In order of the other row, whichever rank has the entry.
std::vector<Crossing> crossings_of(const Communicator& ranks, const Entries& entries,
                                   const Blocks& blocks) {
  const auto by_other = [](const Crossing& a, const Crossing& b) { return a.other < b.other; };
  std::vector<Crossing> crossings;
  std::vector<int> counts(ranks.size(), 0);
  for (std::size_t e = 0; e < entries.row.size(); ++e) {
    if (blocks.is_own(entries.column[e])) continue;
    crossings.push_back({entries.column[e], entries.row[e]});
    ++counts[blocks.holder(entries.column[e])];
  }
  std::sort(crossings.begin(), crossings.end(), by_other);
  for (const Crossing& theirs : ranks.all_to_all(crossings, counts)) {
    crossings.push_back({theirs.own, theirs.other});
  }
  std::sort(crossings.begin(), crossings.end(), by_other);
  return crossings;
}

/// Appends the halo's rows to the `id` of `given`.
Halo halo_of(const Communicator& ranks, const std::vector<Crossing>& crossings,
             const Blocks& blocks, EntryGraph& given) {
  std::vector<GlobalId>& id = given.id;
  const Index first_copy = count_of(id);
  std::vector<Halo::Neighbour> neighbours;
  for (const Crossing& crossing : crossings) {
    const int holder = blocks.holder(crossing.other);
    if (neighbours.empty() || neighbours.back().rank != holder)
      neighbours.push_back({holder, {}, 0});
    neighbours.back().sent.push_back(static_cast<Index>(crossing.own - blocks.first()));
    if (neighbours.back().received > 0 && id.back() == crossing.other) continue;
    id.push_back(crossing.other);
    ++neighbours.back().received;
  }
  for (Halo::Neighbour& neighbour : neighbours) {
    std::vector<Index>& sent = neighbour.sent;
    std::sort(sent.begin(), sent.end());
    sent.erase(std::unique(sent.begin(), sent.end()), sent.end());
    for (Index& row : sent) row = given.node(row);
  }
  return {ranks, first_copy, std::move(neighbours)};
}

}  // namespace

EntryGraph graph_of(const Communicator& ranks, const Entries& entries, RowOrder order) {
  const Blocks blocks(ranks, entries.own_rows);
  collectively(ranks, [&] { check(entries, blocks); });
  const std::vector<Crossing> crossings = crossings_of(ranks, entries, blocks);

  auto graph = std::make_shared<Graph>();
  graph->nodes = entries.own_rows;
  EntryGraph result{graph,
                    std::vector<Index>(entries.row.size()),
                    std::vector<GlobalId>(padded(graph->nodes), -1),
                    {}};
  if (order == RowOrder::fastest) result.place = fast_places(entries, blocks.first());
  std::vector<GlobalId>& id = result.id;
  for (Index row = 0; row < graph->nodes; ++row) id[result.node(row)] = blocks.first() + row;
  graph->halo = halo_of(ranks, crossings, blocks, result);
  const auto node_of = [&](GlobalId row) {
    if (blocks.is_own(row)) return result.node(static_cast<Index>(row - blocks.first()));
    return static_cast<Index>(std::lower_bound(id.begin() + graph->halo.first(), id.end(), row) -
                              id.begin());
  };

  // Each entry and crossing goes to the lesser of its nodes, where they are sorted into links.
  struct End {
    Index second;
    Index entry;  // -1 for a crossing.
  };
  const auto for_each_end = [&](auto visit) {
    for (Index e = 0; e < count_of(entries.row); ++e) {
      const Index i = node_of(entries.row[e]);
      const Index j = node_of(entries.column[e]);
      result.side[e] = i == j ? -1 - i : static_cast<Index>(i > j);
      if (i != j) visit(std::min(i, j), End{std::max(i, j), e});
    }
    for (const Crossing& c : crossings) visit(node_of(c.own), End{node_of(c.other), -1});
  };
  CompressedRows<End> ends(graph->nodes, for_each_end);

  graph->links.reserve(ends.items() / 2);
  for (Index first = 0; first < graph->nodes; ++first) {
    std::sort(ends.begin(first), ends.end(first), [](End a, End b) { return a.second < b.second; });
    for (const End* end = ends.begin(first); end != ends.end(first); ++end) {
      if (end == ends.begin(first) || end->second != (end - 1)->second) {
        graph->links.push_back({first, end->second});
      }
      if (end->entry >= 0) result.side[end->entry] += 2 * (count_of(graph->links) - 1);
    }
  }
  return result;
}

}  // namespace taiflow
