#include "mesh/quality/quality.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "manycore/ranks/slabs.hpp"

namespace taiflow {
namespace {

class Tally {
 public:
  explicit Tally(double limit = HUGE_VAL) : limit_(limit) {}

  void add(double value, const Point& where, double weight = 1) {
    if (weight_ == 0 || value > worst_) {
      worst_ = value;
      where_ = where;
    }
    sum_ += weight * value;
    weight_ += weight;
    if (value > limit_) over_limit_weight_ += weight;
  }

  QualityMeasure over(const Communicator& ranks) const {
    Tally all;
    double sum = 0;
    for (const Tally& tally : ranks.all_gather(std::vector<Tally>{*this})) {
      if (tally.weight_ > 0) all.add(tally.worst_, tally.where_, tally.weight_);
      sum += tally.sum_;
    }
    return {all.weight_ > 0 ? sum / all.weight_ : 0, all.worst_, all.where_,
            std::llround(ranks.sum(over_limit_weight_))};
  }

 private:
  double limit_;
  double over_limit_weight_ = 0;
  double sum_ = 0;
  double weight_ = 0;
  double worst_ = 0;
  Point where_;
};

/// One block of cells out of every `one_in`, which is a power of two. The choice varies, so that it
/// keeps in step with no pattern of the mesh.
class CellSample {
 public:
  static constexpr Index block = 16;

  explicit CellSample(int one_in) : choices_(one_in - 1) {
    while ((1 << group_bits_) < block * one_in) ++group_bits_;
  }

  bool has(Index cell) const {
    const auto chosen = static_cast<unsigned>(cell >> group_bits_) * 2654435761U >> 24;
    return ((cell / block ^ chosen) & choices_) == 0;
  }
  /// Among those that it has.
  Index place_of(Index cell) const { return (cell >> group_bits_) * block + cell % block; }

 private:
  unsigned choices_;
  int group_bits_ = 0;
};

/// Most faces have angles so small that a series is right to 1e-9.
double angle_between(const Point& a, const Point& b) {
  const double sine = norm(cross(a, b)), cosine = dot(a, b);
  if (!(sine < 0.1 * cosine)) return std::atan2(sine, cosine);
  const double t = sine / cosine, square = t * t;
  return t * (1 - square * (1.0 / 3 - square * (1.0 / 5 - square * (1.0 / 7))));
}

/// Calls `visit(link, centre, non_orthogonality, skewness)` for the interior faces of a sample.
template <class Visit>
void judge_faces(const Mesh& mesh, const CellSample& sample, Visit visit) {
  for (Index face = 0; face < count_of(mesh.graph->links); ++face) {
    const Link link = mesh.graph->links[face];
    if (!sample.has(link.first)) continue;
    const Point& area = mesh.face_area[face];
    const Point& centre = mesh.face_centre[face];
    const Point span = mesh.cell_centre[link.second] - mesh.cell_centre[link.first];
    const Point to_face = centre - mesh.cell_centre[link.first];
    const double angle = angle_between(area, span);
    visit(link, centre, angle * (180 / M_PI), norm(cross(to_face, span)) / dot(span, span));
  }
}

void measure_faces(const Mesh& mesh, const CellSample& sample, MeshQuality& quality) {
  Tally angles(max_non_orthogonality);
  Tally skews(max_skewness);
  double faces = 0;
  judge_faces(mesh, sample, [&](Link link, const Point& centre, double angle, double skewness) {
    const double weight = link.second < mesh.cells() ? 1 : 0.5;  // Two ranks count a shared face.
    angles.add(angle, centre, weight);
    skews.add(skewness, centre, weight);
    faces += weight;
  });
  quality.non_orthogonality = angles.over(mesh.ranks());
  quality.skewness = skews.over(mesh.ranks());
  quality.interior_faces = static_cast<GlobalId>(mesh.ranks().sum(faces));
}

struct CellFaces {
  Point gap;
  double area = 0;
  double nearest = HUGE_VAL;  ///< These two are squared.
  double farthest = 0;
};

/// Calls `visit(cell, aspect_ratio, closedness)` for each own cell of a sample.
template <class Visit>
void judge_cells(const Mesh& mesh, const CellSample& sample, Visit visit) {
  std::vector<CellFaces> cells(sample.place_of(mesh.graph->extent()) + CellSample::block);
  const auto add_face = [&](Index cell, double outwards, const Point& area, const Point& centre) {
    if (!sample.has(cell)) return;
    const Point step = centre - mesh.cell_centre[cell];
    CellFaces& sums = cells[sample.place_of(cell)];
    sums = {sums.gap + outwards * area, sums.area + norm(area),
            std::min(sums.nearest, dot(step, step)), std::max(sums.farthest, dot(step, step))};
  };
  const std::vector<Link>& links = mesh.graph->links;
  for (std::size_t face = 0; face < links.size(); ++face) {
    add_face(links[face].first, 1, mesh.face_area[face], mesh.face_centre[face]);
    add_face(links[face].second, -1, mesh.face_area[face], mesh.face_centre[face]);
  }
  for (const BoundaryFace& face : mesh.boundary) add_face(face.cell, 1, face.area, face.centre);
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    if (!sample.has(cell)) continue;
    const CellFaces& sums = cells[sample.place_of(cell)];
    visit(cell, std::sqrt(sums.farthest / sums.nearest), norm(sums.gap) / sums.area);
  }
}

void measure_cells(const Mesh& mesh, const CellSample& sample, MeshQuality& quality) {
  Tally aspect_ratios;
  Tally gaps;
  double volume = 0;
  judge_cells(mesh, sample, [&](Index cell, double aspect_ratio, double closedness) {
    aspect_ratios.add(aspect_ratio, mesh.cell_centre[cell]);
    gaps.add(closedness, mesh.cell_centre[cell]);
    volume += mesh.cell_volume[cell];
  });
  quality.aspect_ratio = aspect_ratios.over(mesh.ranks());
  quality.closedness = gaps.over(mesh.ranks());
  quality.volume = mesh.ranks().sum(volume);
}

void measure_slivers(const Mesh& mesh, MeshQuality& quality) {
  constexpr std::size_t max_listed_count = 5;
  const std::vector<double> angles = compute_sliver_angles(mesh);
  Tally tally(max_sliver_angle);
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    if (angles[cell] > 0) tally.add(angles[cell], mesh.cell_centre[cell]);
  }
  quality.sliver_angle = tally.over(mesh.ranks());
  quality.worst_slivers = find_worst_slivers(mesh, angles, max_sliver_angle, max_listed_count);
}

std::vector<ShapeCount> count_shapes(const ElementSlab& cells, const Communicator& ranks) {
  std::array<GlobalId, shape_facts.size()> counts{};
  for (const Shape shape : cells.shapes) ++counts[static_cast<std::size_t>(shape)];
  std::vector<ShapeCount> shapes;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const GlobalId total = ranks.sum(counts[k]);
    if (total > 0) shapes.push_back({shape_facts[k].plural, total});
  }
  return shapes;
}

/// A file may hold points that no cell uses, such as the centre of an arc, so this takes the
/// corners of the boundary faces.
Box extent_of(const Drawing& drawing, const Communicator& ranks) {
  const SlabHolders holders(ranks, count_of(drawing.points));
  RankMailbag<Index> corners(ranks);
  for (const ElementSlab& patch : drawing.patches) {
    const Index* entries = patch.corners.data();
    for (const Shape shape : patch.shapes) {
      const Corners face = Element{shape, entries}.corners();
      for (const Index corner : face) corners.add(holders.rank_of(corner), corner);
      entries = face.end();
    }
  }
  Box box;
  for (const Index corner : corners.exchange())
    box.include(drawing.points[corner - drawing.first_point]);
  return box.over(ranks);
}

std::vector<PatchSize> measure_patches(const LoadedMesh& loaded) {
  const Mesh& mesh = loaded.mesh;
  std::vector<double> areas(mesh.patch_names.size());
  for (const BoundaryFace& face : mesh.boundary) areas[face.patch] += norm(face.area);
  mesh.ranks().sum(areas.data(), count_of(areas));
  std::vector<PatchSize> patches;
  for (std::size_t k = 0; k < areas.size(); ++k) {
    patches.push_back(
        {mesh.patch_names[k], mesh.patch_families[k], loaded.drawing.patches[k].total, areas[k]});
  }
  return patches;
}

}  // namespace

MeshQuality measure_interior(const LoadedMesh& loaded, int one_in) {
  const CellSample sample(one_in);
  MeshQuality quality;
  quality.cells = loaded.drawing.cells.total;
  quality.shapes = count_shapes(loaded.drawing.cells, loaded.mesh.ranks());
  measure_faces(loaded.mesh, sample, quality);
  measure_cells(loaded.mesh, sample, quality);
  return quality;
}

MeshQuality measure_quality(const LoadedMesh& loaded) {
  MeshQuality quality = measure_interior(loaded, 1);
  quality.extent = extent_of(loaded.drawing, loaded.mesh.ranks());
  quality.patches = measure_patches(loaded);
  measure_slivers(loaded.mesh, quality);
  return quality;
}

std::vector<CellQuality> quality_by_cell(const Mesh& mesh) {
  const CellSample sample(1);
  std::vector<CellQuality> cells(mesh.graph->extent());
  judge_faces(mesh, sample, [&](Link link, const Point& /*centre*/, double angle, double skewness) {
    for (const Index cell : {link.first, link.second}) {
      cells[cell] = {std::max(cells[cell][0], angle), std::max(cells[cell][1], skewness)};
    }
  });
  const std::vector<double> sliver_angles = compute_sliver_angles(mesh);
  judge_cells(mesh, sample, [&](Index cell, double aspect_ratio, double closedness) {
    cells[cell] = {cells[cell][0], cells[cell][1], aspect_ratio, closedness, sliver_angles[cell]};
  });
  cells.resize(mesh.cells());
  return cells;
}

}  // namespace taiflow
