#include "solver/results/plane_cuts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "manycore/ranks/slabs.hpp"
#include "mesh/elements/element_list.hpp"
#include "solver/results/slab_route.hpp"

namespace taiflow {
namespace {

class Knife {
 public:
  Knife(const FetchedPoints& points, const ParallelPlanes& planes)
      : points_(points), planes_(planes) {}

  double height(Index corner) const {
    return dot(points_[corner] - planes_.origin, planes_.normal);
  }

  /// Sets the size and centre of what the plane has in common with `element`.
  void cut(Element element, PlaneCut& cut) const {
    const double level = planes_.distances[cut.plane];
    Point moment;
    double size = 0;
    std::optional<Point> apex;
    Point along;
    // A polygon is a fan of signed triangles, and a line a sum of signed segments.
    const auto add_triangle = [&](const Point& from, const Point& to) {
      if (!apex) apex = from;
      const double area = dot(cross(from - *apex, to - *apex), planes_.normal) / 2;
      size += area;
      moment += area / 3 * (*apex + from + to);
    };
    const auto add_segment = [&](const Point& from, const Point& to) {
      if (norm(along) == 0 && norm(to - from) > 0) along = (to - from) / norm(to - from);
      const double length = element.shape == Shape::line ? 1 : dot(to - from, along);
      size += length;
      moment += length / 2 * (from + to);
    };
    if (facts_of(element.shape).dimension == 3) {
      for_each_face(element, [&](Corners face) { for_each_segment(face, level, add_triangle); });
    } else {
      for_each_segment(element.corners(), level, add_segment);
    }
    cut.size = std::abs(size);
    if (size != 0) cut.centre = moment / size;
  }

  /// The fraction of the area of `face` that lies below `level`, which must cross it.
  double compute_fraction_below(Corners face, double level) const {
    if (face.size() == 2) {
      const double start = height(face[0]), end = height(face[1]);
      return (level - std::min(start, end)) / std::abs(end - start);
    }
    const Point apex = points_[face[0]];
    Point area, area_below;
    std::vector<Point> clipped;
    for (Index k = 0; k < face.size(); ++k) {
      const Point start = points_[face[k]] - apex, end = points_[face.after(k)] - apex;
      const double start_depth = level - height(face[k]), end_depth = level - height(face.after(k));
      area += cross(start, end);
      if (start_depth > 0) clipped.push_back(start);
      if ((start_depth > 0) != (end_depth > 0))
        clipped.push_back(start + start_depth / (start_depth - end_depth) * (end - start));
    }
    for (std::size_t k = 0; k < clipped.size(); ++k)
      area_below += cross(clipped[k], clipped[(k + 1) % clipped.size()]);
    return dot(area_below, area) / dot(area, area);
  }

  /// Calls `visit(from, to)` with where the rim of `polygon` rises to `level`, and next falls
  /// below.
  template <class Visit>
  void for_each_segment(Corners polygon, double level, Visit visit) const {
    const auto is_below = [&](Index corner) { return height(corner) < level; };
    const Index start = static_cast<Index>(std::find_if(polygon.begin(), polygon.end(), is_below) -
                                           polygon.begin());
    Point rise;
    for (Index turn = 0; start < polygon.size() && turn < polygon.size(); ++turn) {
      const Index k = (start + turn) % polygon.size(), a = polygon[k], b = polygon.after(k);
      if (is_below(a) == is_below(b)) continue;
      // From the lower end, so that both faces of an edge find the same point.
      const Index low = is_below(a) ? a : b, high = is_below(a) ? b : a;
      const double share = (level - height(low)) / (height(high) - height(low));
      const Point crossing = points_[low] + share * (points_[high] - points_[low]);
      if (is_below(a)) {
        rise = crossing;
      } else {
        visit(rise, crossing);
      }
    }
  }

 private:
  const FetchedPoints& points_;
  const ParallelPlanes& planes_;
};

template <class Visit>
void for_each_element(const ElementSlab& slab, Visit visit) {
  const Index* entries = slab.corners.data();
  for (const Shape shape : slab.shapes) {
    visit(Element{shape, entries});
    entries = Element{shape, entries}.end();
  }
}

void add_corners(const ElementSlab& slab, std::vector<Index>& corners) {
  for_each_element(slab, [&](Element element) {
    for_each_corner(element.shape, element.entries,
                    [&](Index corner) { corners.push_back(corner); });
  });
}

FetchedPoints fetch(const std::vector<Index>& corners, const Drawing& drawing,
                    const Communicator& ranks) {
  const auto* xyz = reinterpret_cast<const double*>(drawing.points.data());
  return {corners, xyz, count_of(drawing.points), ranks};
}

/// An element of a slab, and the range of its corners' heights along the planes' normal.
struct SpannedElement {
  Element element;
  double low;
  double high;
};

/// Only the ranks that draw elements know their corners. They cut them, and tell the ranks that
/// solve for them. Those have their own items from `first` on at `places` in the drawing.
/// `add_cuts(knife, spanned_element, cuts)` appends the cuts of one element, but for their `item`.
template <class AddCuts>
std::vector<PlaneCut> cut_slab(const LoadedMesh& loaded, const ElementSlab& slab,
                               const std::vector<GlobalId>& places, Index first,
                               const ParallelPlanes& planes, AddCuts add_cuts) {
  const Communicator& ranks = loaded.mesh.ranks();
  std::vector<double> owners;
  owners.reserve(2 * places.size());
  for (Index i = 0; i < count_of(places); ++i)
    owners.insert(owners.end(), {1.0 * ranks.rank(), 1.0 * (first + i)});
  owners = SlabRoute(places, count_of(slab.shapes), ranks).to_slab(owners.data(), 2);

  std::vector<Index> corners;
  add_corners(slab, corners);
  const FetchedPoints points = fetch(corners, loaded.drawing, ranks);
  const Knife knife(points, planes);

  RankMailbag<PlaneCut> mail(ranks);
  const double* owner = owners.data();
  std::vector<PlaneCut> cuts;
  for_each_element(slab, [&](Element element) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for_each_corner(element.shape, element.entries, [&](Index corner) {
      const double height = knife.height(corner);
      low = std::min(low, height);
      high = std::max(high, height);
    });
    cuts.clear();
    add_cuts(knife, SpannedElement{element, low, high}, cuts);
    for (PlaneCut& cut : cuts) {
      cut.item = static_cast<Index>(owner[1]);
      mail.add(static_cast<int>(owner[0]), cut);
    }
    owner += 2;
  });
  return mail.exchange();
}

template <class AddCuts>
std::vector<PlaneCut> cut_patch_slab(const LoadedMesh& loaded, Index patch,
                                     const ParallelPlanes& planes, AddCuts add_cuts) {
  const std::vector<BoundaryFace>& faces = loaded.mesh.boundary;
  const auto find_start = [&](Index requested) {
    const auto is_before = [&](const BoundaryFace& face) { return face.patch < requested; };
    return static_cast<Index>(std::partition_point(faces.begin(), faces.end(), is_before) -
                              faces.begin());
  };
  const auto ids = loaded.boundary_ids.begin();
  return cut_slab(loaded, loaded.drawing.patches[patch],
                  {ids + find_start(patch), ids + find_start(patch + 1)}, find_start(patch), planes,
                  add_cuts);
}

Index find_first_plane_above(const ParallelPlanes& planes, double height) {
  const std::vector<double>& levels = planes.distances;
  return static_cast<Index>(std::upper_bound(levels.begin(), levels.end(), height) -
                            levels.begin());
}

/// For `cut_slab`: intersects an element with the planes within `reach` of its own extent from it.
auto make_intersector(const ParallelPlanes& planes, double reach) {
  return [&planes, reach](const Knife& knife, const SpannedElement& spanned,
                          std::vector<PlaneCut>& cuts) {
    const double extent = spanned.high - spanned.low, margin = reach * extent;
    for (Index plane = find_first_plane_above(planes, spanned.low - margin);
         plane < count_of(planes.distances) && planes.distances[plane] <= spanned.high + margin;
         ++plane) {
      PlaneCut cut{plane, 0, 0, {}, extent};
      knife.cut(spanned.element, cut);
      if (cut.size > 0 || reach > 0) cuts.push_back(cut);
    }
  };
}

}  // namespace

std::vector<PlaneCut> cut_cells(const LoadedMesh& loaded, const ParallelPlanes& planes) {
  return cut_slab(loaded, loaded.drawing.cells, loaded.cell_ids, 0, planes,
                  make_intersector(planes, 0));
}

std::vector<Segment> cut_boundary(const Drawing& drawing, const ParallelPlanes& planes,
                                  const Communicator& ranks) {
  std::vector<Index> corners;
  for (const ElementSlab& patch : drawing.patches) add_corners(patch, corners);
  const FetchedPoints points = fetch(corners, drawing, ranks);
  const Knife knife(points, planes);
  std::vector<Segment> segments;
  const auto add = [&](const Point& from, const Point& to) { segments.push_back({from, to}); };
  for (const ElementSlab& patch : drawing.patches) {
    for_each_element(patch, [&](Element face) {
      if (face.shape == Shape::line) return add(points[face.entries[0]], points[face.entries[1]]);
      for (const double level : planes.distances)
        knife.for_each_segment(face.corners(), level, add);
    });
  }
  return segments;
}

std::vector<PlaneCut> split_patch(const LoadedMesh& loaded, Index patch,
                                  const ParallelPlanes& planes) {
  const auto split_face = [&](const Knife& knife, const SpannedElement& face,
                              std::vector<PlaneCut>& cuts) {
    double previous_fraction = 0;
    for (Index plane = find_first_plane_above(planes, face.low);
         plane < count_of(planes.distances) && previous_fraction != 1; ++plane) {
      const double level = planes.distances[plane];
      const double fraction =
          level > face.high ? 1 : knife.compute_fraction_below(face.element.corners(), level);
      cuts.push_back({plane, 0, fraction - previous_fraction, {}, face.high - face.low});
      previous_fraction = fraction;
    }
  };
  return cut_patch_slab(loaded, patch, planes, split_face);
}

std::vector<PlaneCut> cut_patch(const LoadedMesh& loaded, Index patch, const ParallelPlanes& planes,
                                double reach) {
  return cut_patch_slab(loaded, patch, planes, make_intersector(planes, reach));
}

}  // namespace taiflow
