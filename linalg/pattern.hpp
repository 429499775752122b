#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "manycore/graph/coarsening.hpp"
#include "manycore/graph/link_loop.hpp"
#include "manycore/loops/array.hpp"
#include "manycore/ranks/ledger.hpp"

namespace taiflow {

/// Where a matrix has entries: a row for each node of a graph, and two entries for each link.
/// Matrices on one graph share it, and with it the coarser patterns of multigrid.
struct Pattern {
  /// The way to the next coarser level, which may be on fewer ranks. The stencils know only this
  /// rank's own aggregates, which stand first in the coarse level's vectors and fields. So after a
  /// loop over `members`, `funnel.collect` what it wrote; and before one over `aggregate`,
  /// `funnel.hand_back` what it gathers. A rank that keeps nothing is alone with an empty level.
  struct Coarser {
    /// Entries that move are first summed two to a link, and put in their places on arrival.
    struct MovingEntries {
      Funnel funnel;
      Stencil sources;  ///< From the coarse pattern's entries to the funnel's items.

      /// The funnel's items, and a last slice that stays zero.
      Index array_size() const { return padded(funnel.items()) + slice_size; }
    };

    std::shared_ptr<const Pattern> pattern;
    Stencil members;        ///< From coarse rows to fine rows. Padding reaches `vector_size() - 1`.
    Stencil aggregate;      ///< From fine rows to coarse rows, and likewise.
    Stencil entry_members;  ///< From coarse entries, or moving ones, to fine entries.
    Array<float> per_member;           ///< By coarse row, one over its number of members.
    Array<float> per_member_by_entry;  ///< The same for the mean of an entry's row and column.
    Funnel funnel;
    std::optional<MovingEntries> moving_entries;
  };

  int level = 0;  ///< How many are finer.
  std::shared_ptr<const Graph> graph;
  Stencil columns;
  LinkLoop link_loop;  ///< This and the next are empty in a pattern of rows alone.
  /// Shaped like `columns`: the place of each entry's weight in a LinkWeights.
  Stencil links;
  std::unique_ptr<Coarser> coarser;  ///< Null on the coarsest level.

  Index rows() const { return graph->nodes; }
  const Communicator& ranks() const { return graph->ranks(); }
  /// Own rows, halo, and a last slice that stays zero.
  Index vector_size() const { return graph->extent() + slice_size; }

  /// What `links` holds for padding, and for a node's link to its own image.
  Index no_link() const { return 2 * link_loop.ends.items(); }
  struct LinkEnd {
    Index item;  ///< Of the link loop.
    int sign;    ///< 1 in the row of its first node, and -1 in that of its second.
  };
  /// For any other place that `links` holds.
  LinkEnd link_at(Index place) const {
    const auto is_second = static_cast<int>(place >= link_loop.ends.items());
    return {place - is_second * link_loop.ends.items(), 1 - 2 * is_second};
  }

  Booking book(Work work, int passes = 1) const {
    return {level, work, passes, rows(), graph->halo};
  }
};

/// Coarsening ends at so many rows.
constexpr double small_enough = 48;
/// Coarsening can stall above this size only on disconnected regions.
constexpr GlobalId largest_dense = 512;

/// Ever coarser graphs, down to one small enough to solve on directly. `strength`, by link, should
/// add up as face areas do; for a matrix, that is the square root of its weights. Each level takes
/// `passes` rounds of pairing. For a matrix's rows, `anchor` is the root of each row's sum.
/// Small levels move onto fewer ranks, and a rank's list ends with the first that leaves it.
/// Collective.
std::vector<Coarsening> coarsen_fully(const Graph& graph, std::vector<float> strength, int passes,
                                      std::optional<std::vector<float>> anchor = {});

/// The pattern of `graph`, with a coarser one for each of `levels`.
std::shared_ptr<Pattern> make_pattern(std::shared_ptr<const Graph> graph,
                                      const std::vector<Coarsening>& levels = {});

using LinkEntries = std::vector<Adjacency::Entries>;

/// For a matrix that is filled by entry and never by a loop over links. Sets `entries`.
std::shared_ptr<Pattern> pattern_of_rows(std::shared_ptr<const Graph> graph, LinkEntries& entries);
/// Gives such a pattern a coarser one for each of `levels`.
void add_coarser_rows(Pattern& finest, const LinkEntries& entries,
                      const std::vector<Coarsening>& levels);

}  // namespace taiflow
