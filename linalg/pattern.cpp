#include "linalg/pattern.hpp"

#include <algorithm>
#include <utility>

#include "manycore/graph/own_images.hpp"

namespace taiflow {
namespace {

Stencil link_stencil(const Graph& graph, const Stencil& columns, const LinkEntries& link_entries,
                     const LinkLoop& loop) {
  const Index second_half = loop.ends.items();
  std::vector<Index> place(columns.entries(), 2 * second_half);
  const std::vector<bool> own_image = links_to_own_images(graph);
  for (Index link = 0; link < count_of(link_entries); ++link) {
    if (own_image[link]) continue;
    const auto [in_first, in_second] = link_entries[link];
    place[in_first] = loop.place[link];
    if (in_second >= 0) place[in_second] = second_half + loop.place[link];
  }
  Stencil links;
  for (Index row = 0; row < columns.items(); row += slice_size) {
    for (int k = 0; k < columns.width(row); ++k) {
      Stencil::Targets targets;
      std::copy_n(place.begin() + columns.entry(row, k), slice_size, targets.begin());
      links.add_slot(targets);
    }
    links.end_slice();
  }
  return links;
}

/// For each fine entry, the coarse entry that it adds to, or -1.
std::vector<Index> coarse_entries(const Pattern& fine, const LinkEntries& fine_entries,
                                  const Coarsening& level, const LinkEntries& entries) {
  std::vector<Index> coarse_entry(fine.columns.entries(), -1);
  const std::vector<bool> own_image = links_to_own_images(*level.coarse);
  for (Index link = 0; link < count_of(fine_entries); ++link) {
    if (level.link[link] < 0 || own_image[level.link[link]]) continue;
    const Adjacency::Entries from = fine_entries[link];
    Adjacency::Entries to = entries[level.link[link]];
    if (level.reverses(fine.graph->links[link])) std::swap(to.in_first, to.in_second);
    coarse_entry[from.in_first] = to.in_first;
    if (from.in_second >= 0) coarse_entry[from.in_second] = to.in_second;
  }
  return coarse_entry;
}

void count_members(const std::vector<Index>& aggregate, const Graph& coarse,
                   const LinkEntries& entries, Pattern::Coarser& coarser) {
  std::vector<float> members(coarse.extent(), 0);
  for (const Index row : aggregate) ++members[row];
  coarse.halo.update(members.data());

  coarser.per_member = Array<float>(coarse.nodes);
  for (Index row = 0; row < coarse.nodes; ++row) coarser.per_member[row] = 1 / members[row];
  coarser.per_member_by_entry = Array<float>(coarser.entry_members.items());
  for (Index link = 0; link < count_of(entries); ++link) {
    const auto [first, second] = coarse.links[link];
    for (const Index entry : {entries[link].in_first, entries[link].in_second}) {
      if (entry >= 0) coarser.per_member_by_entry[entry] = 2 / (members[first] + members[second]);
    }
  }
}

LinkEntries two_to_a_link(const Graph& graph) {
  LinkEntries entries(graph.links.size());
  for (Index link = 0; link < count_of(entries); ++link) {
    entries[link] = {2 * link, graph.links[link].second < graph.nodes ? 2 * link + 1 : -1};
  }
  return entries;
}

/// `places` are those of the merged graph's links in `coarse`.
Pattern::Coarser::MovingEntries move_entries(const Merger& merger, const LinkEntries& own,
                                             const Pattern& coarse, const LinkEntries& places) {
  const LinkEntries arriving = merger.links.collected(own);
  std::vector<Index> place(2 * arriving.size(), -1);
  for (std::size_t l = 0; l < arriving.size(); ++l) {
    const Adjacency::Entries& to = places[merger.arrivals[l].link];
    place[2 * l] = merger.arrivals[l].is_mirror ? to.in_second : to.in_first;
    if (arriving[l].in_second >= 0) place[2 * l + 1] = to.in_second;
  }
  return {merger.links.with_items(2 * count_of(own)),
          Stencil::of_groups(place, coarse.columns.entries(), padded(count_of(place)))};
}

std::unique_ptr<Pattern::Coarser> connect(const Pattern& fine, const LinkEntries& fine_entries,
                                          const Coarsening& level,
                                          std::shared_ptr<const Pattern> coarse,
                                          LinkEntries entries) {
  auto coarser = std::make_unique<Pattern::Coarser>();
  Index entry_count = coarse->columns.entries();
  if (level.merger) {
    const LinkEntries places = std::exchange(entries, two_to_a_link(*level.coarse));
    entry_count = 2 * count_of(entries);
    coarser->funnel = level.merger->nodes;
    coarser->moving_entries = move_entries(*level.merger, entries, *coarse, places);
  }

  const std::vector<Index> aggregate(level.node.begin(), level.node.begin() + fine.rows());
  coarser->members = Stencil::of_groups(aggregate, level.coarse->nodes, fine.vector_size() - 1);
  coarser->aggregate = Stencil::uniform(padded(fine.rows()), 1, nullptr, [&](Index row, int /*k*/) {
    return row < fine.rows() ? aggregate[row] : coarse->vector_size() - 1;
  });
  coarser->entry_members = Stencil::of_groups(coarse_entries(fine, fine_entries, level, entries),
                                              entry_count, fine.columns.entries());
  count_members(aggregate, *level.coarse, entries, *coarser);
  coarser->pattern = std::move(coarse);
  return coarser;
}

std::shared_ptr<Pattern> single_pattern(std::shared_ptr<const Graph> graph, LinkEntries& entries,
                                        bool with_links) {
  Adjacency adjacency = adjacency_of(*graph);
  auto pattern = std::make_shared<Pattern>();
  if (with_links) {
    pattern->link_loop = link_loop_of(*graph, adjacency);
    pattern->links =
        link_stencil(*graph, adjacency.neighbours, adjacency.link_entries, pattern->link_loop);
  }
  entries = std::move(adjacency.link_entries);
  pattern->graph = std::move(graph);
  pattern->columns = std::move(adjacency.neighbours);
  if (!with_links) pattern->columns.list_rare_runs();
  return pattern;
}

void add_coarser(Pattern& finest, const LinkEntries& finest_entries,
                 const std::vector<Coarsening>& levels, bool with_links) {
  Pattern* fine = &finest;
  LinkEntries fine_entries;
  for (const Coarsening& level : levels) {
    LinkEntries entries;
    const std::shared_ptr<Pattern> coarse = single_pattern(level.next(), entries, with_links);
    coarse->level = fine->level + 1;
    fine->coarser =
        connect(*fine, fine == &finest ? finest_entries : fine_entries, level, coarse, entries);
    fine = coarse.get();
    fine_entries = std::move(entries);
  }
}

}  // namespace

std::shared_ptr<Pattern> make_pattern(std::shared_ptr<const Graph> graph,
                                      const std::vector<Coarsening>& levels) {
  LinkEntries entries;
  std::shared_ptr<Pattern> finest = single_pattern(std::move(graph), entries, true);
  add_coarser(*finest, entries, levels, true);
  return finest;
}

std::shared_ptr<Pattern> pattern_of_rows(std::shared_ptr<const Graph> graph, LinkEntries& entries) {
  return single_pattern(std::move(graph), entries, false);
}

void add_coarser_rows(Pattern& finest, const LinkEntries& entries,
                      const std::vector<Coarsening>& levels) {
  add_coarser(finest, entries, levels, false);
}

}  // namespace taiflow
