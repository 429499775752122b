#include "mesh/faces/seams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/loans.hpp"
#include "mesh/geometry/coincidence.hpp"

namespace taiflow {
namespace {

/// Points coincide when they are closer than this share of the shortest edge at either.
constexpr double weld_tolerance = 0.01;

/// What a face is. A point is the first of these that any of its faces is, so the corners of a thin
/// wall stay apart unless a joint beside it needs them.
enum class Seam : std::uint8_t {
  certain,   ///< One of two faces back to back, of which one at least is loose.
  wall,      ///< One of two faces back to back that both have a boundary condition.
  possible,  ///< A loose face without a twin, which may yet meet hanging nodes.
  none
};

/// What the face in the same place needs to know of a face.
struct Twin {
  Point area;
  GlobalId cell = -1;  ///< Negative if there is no such face.
  bool is_loose = false;
};

/// The corners of a piece's cells that have exterior faces.
IndexSet points_near_exterior(const ElementMesh& piece, const Exterior& exterior) {
  ElementList cells;
  for (const Index cell : exterior.cells) cells.add_copy(piece.cells, cell);
  return IndexSet(cells.points());
}

std::vector<Index> ids_of(std::vector<Index> points, const ElementMesh& piece) {
  if (piece.point_ids.empty()) return points;
  for (Index& point : points) point = piece.point_ids[point];
  return points;
}

/// Its lists of points follow `near_`.
class SeamFinder {
 public:
  SeamFinder(Index held, const ElementMesh& piece, const Exterior& exterior,
             const Communicator& ranks)
      : piece_(piece),
        exterior_(exterior),
        ranks_(ranks),
        near_(points_near_exterior(piece, exterior)),
        loans_(held, ids_of(near_.members(), piece), ranks),
        reach_(loans_.least(reach_within_piece(), HUGE_VAL)) {}

  std::vector<Seam> judge_faces(const std::vector<Index>& loose) const {
    std::vector<Twin> faces;
    for (Index face = 0; face < exterior_.faces.size(); ++face) {
      faces.push_back({exterior_.geometry[face].area, piece_.id_of(exterior_.cells[face])});
    }
    for (const Index face : loose) faces[face].is_loose = true;
    const std::vector<Twin> twins = twins_of(faces);

    std::vector<Seam> seams;
    collectively(ranks_, [&] {
      for (Index face = 0; face < count_of(faces); ++face) {
        const Twin& twin = twins[face];
        if (dot(twin.area, faces[face].area) > 0) refuse_overlap(face, twin);
        const bool is_loose = faces[face].is_loose || twin.is_loose;
        seams.push_back(twin.cell < 0 ? (is_loose ? Seam::possible : Seam::none)
                                      : (is_loose ? Seam::certain : Seam::wall));
      }
    });
    return seams;
  }

  /// For each point that this rank holds, the lowest that it is welded to, or itself.
  std::vector<Index> kept_points(const std::vector<Seam>& face_seams) const {
    const std::vector<Seam> seams = judge_points(face_seams);
    std::vector<Index> weldable;
    std::vector<Spot> spots;
    std::vector<Index> lowest;
    std::vector<Index> all_lowest = loans_.borrowed().members();
    for (Index k = 0; k < count_of(seams); ++k) {
      if (seams[k] != Seam::certain && seams[k] != Seam::possible) continue;
      weldable.push_back(k);
      spots.push_back({piece_.points[near_.members()[k]], reach_[k]});
      lowest.push_back(all_lowest[k]);
    }
    spread_lowest(Coincidences(spots, ranks_), lowest);
    for (Index k = 0; k < count_of(weldable); ++k) all_lowest[weldable[k]] = lowest[k];

    std::vector<Index> kept(loans_.held());
    std::iota(kept.begin(), kept.end(), loans_.first_held());
    loans_.lower_at_holders(all_lowest, kept);
    return kept;
  }

 private:
  /// How near another point must be to coincide with each. Edges that have collapsed, as on the
  /// axis of a polar grid, do not count.
  std::vector<double> reach_within_piece() const {
    std::vector<double> reach(near_.members().size(), HUGE_VAL);
    const auto length = [&](Index a, Index b) { return norm(piece_.points[b] - piece_.points[a]); };
    for (const Index cell : exterior_.cells) {
      double longest = 0;
      for_each_edge(piece_.cells[cell],
                    [&](Index a, Index b) { longest = std::max(longest, length(a, b)); });
      for_each_edge(piece_.cells[cell], [&](Index a, Index b) {
        const double edge = length(a, b) > 1e-10 * longest ? length(a, b) : longest;
        double& least = reach[near_.place_of(a)];
        least = std::min(least, weld_tolerance * edge);
      });
    }
    return reach;
  }

  /// Of several faces in one place, each gets the one that looks most its own way.
  std::vector<Twin> twins_of(const std::vector<Twin>& faces) const {
    std::vector<Spot> centres;
    for (Index face = 0; face < count_of(faces); ++face) {
      double least = HUGE_VAL;
      for (const Index corner : exterior_.faces[face].corners()) {
        least = std::min(least, reach_[near_.place_of(corner)]);
      }
      centres.push_back({exterior_.geometry[face].centre, least});
    }
    const auto offer = [](const Twin& offered, const Twin& face, Twin& twin) {
      if (offered.cell < 0) return;
      if (twin.cell < 0 || dot(offered.area - twin.area, face.area) > 0) twin = offered;
    };
    const Coincidences meeting(centres, ranks_);
    const std::vector<Twin> guests = meeting.bring(faces);
    std::vector<Twin> found(guests.size());
    meeting.for_each_pair([&](Index a, Index b) {
      offer(guests[b], guests[a], found[a]);
      offer(guests[a], guests[b], found[b]);
    });
    std::vector<Twin> twins(faces.size());
    meeting.answer(found,
                   [&](Index face, const Twin& twin) { offer(twin, faces[face], twins[face]); });
    return twins;
  }

  [[noreturn]] void refuse_overlap(Index face, const Twin& twin) const {
    throw InputError(fmt::format(
        "{} and cell {} fill the same space, so the file holds the same mesh twice or its zones "
        "overlap; export each region once",
        piece_.describe_cell(exterior_.cells[face]), twin.cell + 1));
  }

  std::vector<Seam> judge_points(const std::vector<Seam>& face_seams) const {
    std::vector<Seam> seams(reach_.size(), Seam::none);
    for (Index face = 0; face < exterior_.faces.size(); ++face) {
      for (const Index corner : exterior_.faces[face].corners()) {
        Seam& seam = seams[near_.place_of(corner)];
        seam = std::min(seam, face_seams[face]);
      }
    }
    return loans_.least(seams, Seam::none);
  }

  /// Gives each spot the lowest number among those that a chain of coincidences leads to.
  void spread_lowest(const Coincidences& meeting, std::vector<Index>& lowest) const {
    for (bool has_fallen = true; ranks_.any(has_fallen);) {
      std::vector<Index> guests = meeting.bring(lowest);
      meeting.for_each_pair(
          [&](Index a, Index b) { guests[a] = guests[b] = std::min(guests[a], guests[b]); });
      has_fallen = false;
      meeting.answer(guests, [&](Index spot, Index number) {
        has_fallen = has_fallen || number < lowest[spot];
        lowest[spot] = std::min(lowest[spot], number);
      });
    }
  }

  const ElementMesh& piece_;
  const Exterior& exterior_;
  const Communicator& ranks_;
  IndexSet near_;
  Loans loans_;
  std::vector<double> reach_;
};

/// Takes a new number for each point that the slice held.
void renumber_slice(ElementMesh& slice, const std::vector<Index>& numbers,
                    const Communicator& ranks) {
  std::vector<Index> used = slice.cells.points();
  for (const FaceGroup& group : slice.groups) {
    const std::vector<Index> corners = group.faces.points();
    used.insert(used.end(), corners.begin(), corners.end());
    used.insert(used.end(), group.points.begin(), group.points.end());
  }
  const Loans loans(count_of(numbers), used, ranks);
  const std::vector<Index> borrowed = loans.borrow(numbers);
  const auto number_of = [&](Index point) { return borrowed[loans.borrowed().place_of(point)]; };
  slice.cells.renumber_by(number_of);
  for (FaceGroup& group : slice.groups) {
    group.faces.renumber_by(number_of);
    for (Index& point : group.points) point = number_of(point);
  }
}

/// Removes the points that are not `kept` for themselves, and returns whether any rank had one.
bool remove_welded_points(ElementMesh& slice, const std::vector<Index>& kept,
                          const Communicator& ranks) {
  const auto first = static_cast<Index>(ranks.sum_before(count_of(kept)));
  std::vector<Index> successors;
  for (Index k = 0; k < count_of(kept); ++k) {
    if (kept[k] != first + k) successors.push_back(kept[k]);
  }
  if (!ranks.any(!successors.empty())) return false;

  const auto new_first = static_cast<Index>(first - ranks.sum_before(count_of(successors)));
  std::vector<Index> numbers(kept.size());
  Index count = 0;
  for (Index k = 0; k < count_of(kept); ++k) {
    if (kept[k] != first + k) continue;
    numbers[k] = new_first + count;
    slice.points[count++] = slice.points[k];
  }
  slice.points.resize(count);
  const Loans loans(count_of(kept), successors, ranks);
  const std::vector<Index> inherited = loans.borrow(numbers);
  for (Index k = 0; k < count_of(kept); ++k) {
    if (kept[k] != first + k) numbers[k] = inherited[loans.borrowed().place_of(kept[k])];
  }
  renumber_slice(slice, numbers, ranks);
  return true;
}

}  // namespace

bool weld_seams(ElementMesh& slice, const ElementMesh& piece, const Exterior& exterior,
                const std::vector<Index>& loose, const Communicator& ranks) {
  const SeamFinder finder(count_of(slice.points), piece, exterior, ranks);
  const std::vector<Seam> seams = finder.judge_faces(loose);
  const GlobalId sides = ranks.sum(GlobalId{std::count(seams.begin(), seams.end(), Seam::wall)});
  if (sides > 0) {
    slice.note(fmt::format(
        "{} pairs of faces lie back to back and have boundary conditions on both sides, so they "
        "stay apart. If fluid is to pass there, export the mesh without those conditions.",
        sides / 2));
  }
  if (!remove_welded_points(slice, finder.kept_points(seams), ranks)) return false;
  slice.note("Blocks are joined where their faces coincide.");
  return true;
}

}  // namespace taiflow
