#include "mesh/distribute/slabs.hpp"

#include <utility>

#include "manycore/ranks/slabs.hpp"
#include "mesh/elements/window.hpp"

namespace taiflow {
namespace {

/// Deals the entries of `count` items, of which item k starts at entry `start_of(k)`.
template <class T, class StartOf>
void deal(std::vector<T>& entries, Index count, StartOf start_of, const Communicator& ranks) {
  RankMailbag<T> mail(ranks);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const Stretch share = share_of(count, {rank, ranks.size()});
    mail.to(rank).assign(entries.begin() + start_of(static_cast<Index>(share.first)),
                         entries.begin() + start_of(static_cast<Index>(share.end)));
  }
  entries = std::vector<T>();
  entries = mail.exchange();
}

Index same(Index k) {
  return k;
}

void deal(ElementList& list, const Communicator& ranks) {
  deal(list.corners, list.size(), [&](Index k) { return list.start_of(k); }, ranks);
  deal(list.shapes, list.size(), same, ranks);
  list.find_starts();
}

ElementSlab slab_of(ElementList& list, const Communicator& ranks) {
  const GlobalId count = list.size();
  return {ranks.sum_before(count), ranks.sum(count), std::move(list.shapes),
          std::move(list.corners)};
}

}  // namespace

Drawing drawing_of(ElementMesh slice, const Communicator& ranks) {
  const GlobalId first_point = ranks.sum_before(count_of(slice.points));
  Drawing drawing = {first_point, std::move(slice.points), slab_of(slice.cells, ranks), {}};
  for (FaceGroup& patch : slice.groups) drawing.patches.push_back(slab_of(patch.faces, ranks));
  return drawing;
}

ElementMesh deal_slices(ElementMesh mesh, const Communicator& ranks) {
  if (ranks.size() == 1) return mesh;
  deal(mesh.points, count_of(mesh.points), same, ranks);
  deal(mesh.cells, ranks);
  for (FaceGroup& group : mesh.groups) deal(group.faces, ranks);
  return mesh;
}

}  // namespace taiflow
