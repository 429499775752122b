#include "manycore/graph/link_loop.hpp"

#include <numeric>

namespace taiflow {
namespace {

/// With fewer links than this, a slice's padding costs more than its consecutive ends save.
constexpr Index least_links_in_line = 11;

class LinkLayout {
 public:
  LinkLayout(const Graph& graph, const Adjacency& adjacency)
      : links_(graph.links),
        own_nodes_(graph.nodes),
        adjacency_(adjacency),
        loop_{Stencil(&graph.halo), std::vector<Index>(links_.size())} {}

  /// Lays out the links from `link` on that start in the slice at `row`. Returns the next link.
  Index add_rows(Index row, Index link) {
    const Stencil& neighbours = adjacency_.neighbours;
    const Index first_entry = neighbours.entry(row, 0);
    const auto entry_of = [&](Index l) {
      return adjacency_.link_entries[l].in_first - first_entry;
    };
    by_slot_.assign(neighbours.width(row), 0);
    Index end = link;
    for (; end < count_of(links_) && links_[end].first < row + slice_size; ++end) {
      ++by_slot_[entry_of(end) / slice_size];
    }
    for (int k = 0; k < count_of(by_slot_); ++k) {
      const Index entry = neighbours.entry(row, k);
      const bool in_line = by_slot_[k] >= least_links_in_line && neighbours.is_consecutive(entry);
      by_slot_[k] = in_line ? add_slice(line_from(row), line_from(neighbours.target(entry))) : -1;
    }
    for (; link < end; ++link) {
      const Index first_place = by_slot_[entry_of(link) / slice_size];
      if (first_place >= 0) {
        loop_.place[link] = first_place + entry_of(link) % slice_size;
        continue;
      }
      links_[link].second < own_nodes_ ? wait_for_slice(link) : to_halo_.push_back(link);
    }
    return end;
  }

  /// Stray links into the halo come last. In their places they would leave a part that is cut
  /// across its rows no interior to work on during an exchange.
  LinkLoop finish() {
    if (waiting_count_ > 0) add_waiting();
    for (const Index link : to_halo_) wait_for_slice(link);
    if (waiting_count_ > 0) add_waiting();
    // An array of two floats a link then has its second half on a whole DMA line too.
    if (loop_.ends.items() % (2 * slice_size) != 0) add_slice(line_from(0), line_from(0));
    return std::move(loop_);
  }

 private:
  static Stencil::Targets line_from(Index first) {
    Stencil::Targets targets;
    std::iota(targets.begin(), targets.end(), first);
    return targets;
  }

  Index add_slice(const Stencil::Targets& first, const Stencil::Targets& second) {
    loop_.ends.add_slot(first);
    loop_.ends.add_slot(second);
    loop_.ends.end_slice();
    return loop_.ends.items() - slice_size;
  }

  void wait_for_slice(Index link) {
    waiting_[waiting_count_++] = link;
    if (waiting_count_ == slice_size) add_waiting();
  }

  void add_waiting() {
    Stencil::Targets first;
    Stencil::Targets second;
    for (Index lane = 0; lane < slice_size; ++lane) {
      const Index link = waiting_[std::min(lane, waiting_count_ - 1)];
      first[lane] = links_[link].first;
      second[lane] = links_[link].second;
      if (lane < waiting_count_) loop_.place[link] = loop_.ends.items() + lane;
    }
    add_slice(first, second);
    waiting_count_ = 0;
  }

  const std::vector<Link>& links_;
  Index own_nodes_;
  const Adjacency& adjacency_;
  LinkLoop loop_;
  std::vector<Index> by_slot_;  // Its number of links, and then its first place or -1.
  Stencil::Targets waiting_{};
  Index waiting_count_ = 0;
  std::vector<Index> to_halo_;
};

}  // namespace

LinkLoop link_loop_of(const Graph& graph, const Adjacency& adjacency) {
  LinkLayout layout(graph, adjacency);
  for (Index row = 0, link = 0; row < graph.nodes; row += slice_size) {
    link = layout.add_rows(row, link);
  }
  return layout.finish();
}

}  // namespace taiflow
