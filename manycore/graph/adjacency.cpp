#include "manycore/graph/adjacency.hpp"

#include "manycore/graph/compressed_rows.hpp"

namespace taiflow {
namespace {

/// One end of a link, seen from the node at the other.
struct End {
  Index node;
  Index side;  ///< 2 link, plus 1 in the row of the link's second node.
};

using Rows = CompressedRows<End>;

Rows rows_of(const Graph& graph) {
  const auto for_each_end = [&](auto visit) {
    Index side = 0;
    for (const Link& link : graph.links) {
      visit(link.first, End{link.second, side});
      if (link.second < graph.nodes) visit(link.second, End{link.first, side + 1});
      side += 2;
    }
  };
  return {padded(graph.nodes), for_each_end};
}

/// Lays out one slice. Its widest row sets a diagonal (target minus row) for each slot. The other
/// rows put their ends on those diagonals where they can, and pad along them.
class SliceLayout {
 public:
  SliceLayout(const Graph& graph, const Rows& rows, Adjacency& result)
      : graph_(graph), rows_(rows), result_(result) {}

  void add_slice(Index first_row) {
    const Index model = model_row(first_row);
    diagonals_.resize(rows_.size(model));
    slots_.resize(diagonals_.size());
    for (Index k = 0; k < count_of(diagonals_); ++k)
      diagonals_[k] = rows_.at(model, k).node - model;
    for (Index row = first_row; row < first_row + slice_size; ++row) place_row(row);
    for (const Stencil::Targets& targets : slots_) result_.neighbours.add_slot(targets);
    result_.neighbours.end_slice();
  }

 private:
  /// Among the widest rows, one whose last neighbour is an own node.
  Index model_row(Index first_row) const {
    const auto merit = [&](Index row) {
      const Index width = rows_.size(row);
      return 2 * width +
             static_cast<Index>(width > 0 && rows_.at(row, width - 1).node < graph_.nodes);
    };
    Index model = first_row;
    for (Index row = first_row + 1; row < first_row + slice_size; ++row) {
      if (merit(row) > merit(model)) model = row;
    }
    return model;
  }

  void place_row(Index row) {
    const Index lane = row % slice_size;
    const Index width = count_of(diagonals_);
    // The ends and the diagonals are in the same order, so they merge: a slot is left to padding
    // only while one is to spare, and only if the next end does not lie on its diagonal.
    Index placed = 0;
    for (Index k = 0; k < width; ++k) {
      const Index on_diagonal = row + diagonals_[k];
      const Index left = rows_.size(row) - placed;
      if (left == width - k || (left > 0 && rows_.at(row, placed).node == on_diagonal)) {
        const End& end = rows_.at(row, placed++);
        slots_[k][lane] = end.node;
        Adjacency::Entries& entries = result_.link_entries[end.side / 2];
        (end.side % 2 == 0 ? entries.in_first : entries.in_second) =
            result_.neighbours.entries() + k * slice_size + lane;
      } else {
        slots_[k][lane] =
            on_diagonal >= 0 && on_diagonal < padded(graph_.nodes) ? on_diagonal : row;
      }
    }
  }

  const Graph& graph_;
  const Rows& rows_;
  Adjacency& result_;
  std::vector<Index> diagonals_;
  std::vector<Stencil::Targets> slots_;
};

}  // namespace

Adjacency adjacency_of(const Graph& graph) {
  const Rows rows = rows_of(graph);
  Adjacency result{Stencil(&graph.halo), {}};
  result.link_entries.resize(graph.links.size());
  SliceLayout layout(graph, rows, result);
  for (Index row = 0; row < graph.nodes; row += slice_size) layout.add_slice(row);
  return result;
}

}  // namespace taiflow
