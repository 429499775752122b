#include "mesh/faces/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/faces/face_key.hpp"
#include "mesh/faces/matching.hpp"

namespace taiflow {
namespace {

/// Whether the least corner is followed by a greater one than precedes it. That differs between two
/// cells that lie on opposite sides of `face`.
bool winds_upwards(Corners face) {
  if (face.size() == 2) return face[0] < face[1];
  if (face.size() == 3) return ((face[0] < face[1]) != (face[1] < face[2])) != (face[0] > face[2]);
  if (face.size() == 4) {
    const bool least_is_even = std::min(face[0], face[2]) < std::min(face[1], face[3]);
    return ((face[0] < face[2]) == (face[1] < face[3])) != least_is_even;
  }
  const auto least = static_cast<Index>(std::min_element(face.begin(), face.end()) - face.begin());
  return face.after(least) > face.before(least);
}

template <class IdOf>
[[gnu::flatten]] void fill_buckets(const ElementList& cells, IdOf id_of, Buckets& buckets) {
  Index entry = 0;
  for (Index cell = 0; cell < cells.size(); ++cell) {
    for_each_face(cells[cell], [&](Corners face) {
      const std::uint64_t mark = 2 * fingerprint(face, id_of) + (winds_upwards(face) ? 1 : 0);
      buckets.add(least_corner(face), {mark, cell, entry++});
    });
  }
}

}  // namespace

void Buckets::make_room() {
  Index filled = 0;
  for (Index& end : ends) {
    largest = std::max(largest, end);
    filled += std::exchange(end, filled);
  }
  sides = large_vector<Side>(filled);
}

[[gnu::flatten]] Buckets bucket_sides(const ElementMesh& mesh, std::vector<Index>& starts) {
  Buckets buckets;
  buckets.ends = large_vector<Index>(mesh.points.size());
  starts = large_vector<Index>(mesh.cells.size() + 1);
  Index total = 0;
  for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
    for_each_face(mesh.cells[cell], [&](Corners face) {
      ++buckets.ends[least_corner(face)];
      ++total;
    });
    starts[cell + 1] = total;
  }
  buckets.make_room();
  if (mesh.point_ids.empty()) {
    fill_buckets(mesh.cells, [](Index point) { return point; }, buckets);
  } else {
    fill_buckets(
        mesh.cells, [ids = mesh.point_ids.data()](Index point) { return ids[point]; }, buckets);
  }
  return buckets;
}

void Clash::refuse(const std::string& description_of_later) const {
  if (third >= 0) {
    throw InputError(fmt::format(
        "{} shares one face with both cell {} and cell {}, but a face has room for two cells; "
        "remove the cells that overlap",
        description_of_later, earlier + 1, third + 1));
  }
  throw InputError(fmt::format(
      "{} and cell {} overlap across the face that they share, so one of them is inverted or "
      "repeated; mend the mesh there",
      description_of_later, earlier + 1));
}

std::optional<Clash> pair_sides(const Buckets& buckets, const std::vector<Index>& left_out,
                                std::vector<Index>& beyond) {
  const std::vector<Side>& sides = buckets.sides;
  beyond = large_vector(sides.size(), CellAdjacency::outside);

  // One small hash table serves each bucket in turn: the entries of earlier buckets count as empty.
  std::size_t mask = 1023;
  while (mask / 2 < static_cast<std::size_t>(buckets.largest)) mask = 2 * mask + 1;
  std::vector<Index> table(mask + 1, -1);
  auto skipped = left_out.begin();
  Index begin = 0;
  for (Index point = 0; point < count_of(buckets.ends); ++point) {
    const Index end = buckets.ends[point];
    if (skipped != left_out.end() && *skipped == point) {
      ++skipped;
      begin = end;
    }
    for (Index k = begin; k < end; ++k) {
      if (k + 24 < count_of(sides)) __builtin_prefetch(&beyond[sides[k + 24].entry], 1);
      const Side& side = sides[k];
      std::size_t slot = side.mark / 2 & mask;
      while (table[slot] >= begin && sides[table[slot]].mark / 2 != side.mark / 2) {
        slot = (slot + 1) & mask;
      }
      if (table[slot] < begin) {
        table[slot] = k;
        continue;
      }
      const Side& twin = sides[table[slot]];
      const Index third = std::exchange(beyond[twin.entry], side.cell);
      if (third != CellAdjacency::outside || twin.mark == side.mark || twin.cell == side.cell) {
        return Clash{twin.cell, side.cell, third};
      }
      beyond[side.entry] = twin.cell;
    }
    begin = end;
  }
  return std::nullopt;
}

}  // namespace taiflow
