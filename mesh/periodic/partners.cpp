#include "mesh/periodic/partners.hpp"

#include <algorithm>
#include <cmath>

#include "manycore/ranks/slabs.hpp"
#include "mesh/geometry/face_geometry.hpp"
#include "mesh/geometry/layers.hpp"

namespace taiflow {
namespace {

/// Partners agree in their centres and areas to this share of their size.
constexpr double greatest_mismatch = 0.01;
/// Normals that differ by less than this are parallel but for the rounding of the mesh file.
constexpr double least_sine = 1e-5;

struct Outline {
  Point centroid;
  Point normal;
};

Outline outline_of(const std::vector<HeldFace>& faces, const Communicator& ranks) {
  struct {
    double area = 0;
    Outline moments;
  } sums;
  for (const HeldFace& face : faces) {
    sums.area += norm(face.area);
    sums.moments.centroid += norm(face.area) * face.centre;
    sums.moments.normal += face.area;
  }
  ranks.sum(&sums.area, sizeof sums / sizeof(double));
  return {sums.moments.centroid / sums.area, sums.moments.normal / norm(sums.moments.normal)};
}

double reach_of(const HeldFace& face, int dimension) {
  return greatest_mismatch * width_of(norm(face.area), dimension);
}

/// `sorted` is in order of height.
const HeldFace* face_opposite(const Point& centre, const Point& area, double reach,
                              const std::vector<HeldFace>& sorted) {
  const HeldFace* nearest = nullptr;
  const double height = height_of(centre);
  auto face = std::partition_point(sorted.begin(), sorted.end(), [&](const HeldFace& other) {
    return height_of(other.centre) < height - reach;
  });
  for (; face != sorted.end() && height_of(face->centre) <= height + reach; ++face) {
    const double distance = norm(face->centre - centre);
    if (distance > reach || norm(face->area + area) > greatest_mismatch * norm(area)) continue;
    nearest = &*face;
    reach = distance;
  }
  return nearest;
}

}  // namespace

Motion implied_motion(const std::vector<HeldFace>& first, const std::vector<HeldFace>& second,
                      const Communicator& ranks) {
  const Outline from = outline_of(first, ranks), to = outline_of(second, ranks);
  Point axis = cross(to.normal, from.normal);
  const double sine = norm(axis), cosine = -dot(from.normal, to.normal);
  Motion motion;
  if (sine > least_sine) {
    motion = Motion::about(axis / sine, {}, std::atan2(sine, cosine));
  } else if (cosine < 0) {  // Half a turn: the two lie in one plane, on either side of the axis.
    axis = cross(from.normal, to.centroid - from.centroid);
    motion = Motion::about(axis / norm(axis), {}, std::acos(-1.0));
  }
  motion.shift = to.centroid - motion.turned(from.centroid);
  return motion;
}

std::vector<Partners> find_partners(const std::vector<HeldFace>& first,
                                    const std::vector<HeldFace>& second, const Motion& motion,
                                    const Mesh& mesh) {
  const Communicator& ranks = mesh.ranks();
  std::vector<double> heights;
  heights.reserve(second.size());
  for (const HeldFace& face : second) heights.push_back(height_of(face.centre));
  const Layers layers(heights, ranks);
  RankMailbag<HeldFace> seekers(ranks), sought(ranks);
  for (const HeldFace& face : first) {
    const double height = height_of(motion.moved(face.centre));
    if (std::isfinite(height)) seekers.add(layers.rank_at(height), face);
  }
  for (const HeldFace& face : second) {
    layers.for_each_near(height_of(face.centre), 2 * reach_of(face, mesh.dimension),
                         [&](int rank) { sought.add(rank, face); });
  }

  std::vector<HeldFace> sorted = sought.exchange();
  std::sort(sorted.begin(), sorted.end(), [](const HeldFace& a, const HeldFace& b) {
    return height_of(a.centre) < height_of(b.centre);
  });

  RankMailbag<Partners> found(ranks);
  for (const HeldFace& face : seekers.exchange()) {
    const HeldFace* partner = face_opposite(motion.moved(face.centre), motion.turned(face.area),
                                            reach_of(face, mesh.dimension), sorted);
    if (partner == nullptr) continue;
    found.add(face.rank, Partners{face, *partner});
    if (partner->rank != face.rank) found.add(partner->rank, Partners{face, *partner});
  }
  return found.exchange();
}

}  // namespace taiflow
