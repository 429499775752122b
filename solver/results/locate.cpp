#include "solver/results/locate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "mesh/geometry/point_tree.hpp"
#include "solver/results/cell_sides.hpp"

namespace taiflow {
namespace {

constexpr double near_miss_share = 0.05;  ///< Of the width of a cell's largest face.
constexpr double rounding_share = 1e-5;   ///< Of a cell's thickness.

/// A point and a cell that might hold it. The cell is taken as bounded by its faces' planes.
struct CellCandidate {
  Index point = 0;
  bool past_boundary = false;
  double excess = -std::numeric_limits<double>::infinity();  ///< The most it is beyond any face.
  double largest_area = 0;
};

/// How well a cell holds a point. Less is better.
struct CellFit {
  enum Grade { holds, just_off_boundary, in_gap_between_warped_cells, misses };

  Index point = 0;
  Grade grade = misses;
  double excess = 0;

  bool operator<(const CellFit& other) const {
    return std::tie(grade, excess) < std::tie(other.grade, other.excess);
  }
};

class PointLocator {
 public:
  PointLocator(const Mesh& mesh, const std::vector<Point>& points) : mesh_(mesh), points_(points) {
    find_candidates();
    measure_candidates();
    choose_best_fits();
  }

  LocatedPoints result() const {
    LocatedPoints located;
    for (const CellFit& fit : best_) located.is_inside.push_back(fit.grade != CellFit::misses);
    for (Index cell = 0; cell < mesh_.cells(); ++cell) {
      for (std::size_t i = starts_[cell]; i < starts_[cell + 1]; ++i) {
        if (is_chosen(candidates_[i], cell)) located.sites.push_back({candidates_[i].point, cell});
      }
    }
    for (Index f = 0; f < count_of(mesh_.boundary); ++f) {
      const BoundaryFace& face = mesh_.boundary[f];
      for (std::size_t i = starts_[face.cell]; i < starts_[face.cell + 1]; ++i) {
        const CellCandidate& candidate = candidates_[i];
        if (is_chosen(candidate, face.cell) &&
            beyond(candidate, face.area, face.centre) >= -rounding(candidate, face.cell)) {
          located.sites.push_back({candidate.point, face.cell, f});
        }
      }
    }
    return located;
  }

 private:
  void find_candidates() {
    const CellReaches reaches(mesh_);
    const PointTree tree(points_);
    std::vector<Index> found;
    starts_.reserve(mesh_.cells() + 1);
    for (Index cell = 0; cell < mesh_.cells(); ++cell) {
      starts_.push_back(found.size());
      tree.find(mesh_.cell_centre[cell], reaches[cell], found);
    }
    starts_.push_back(found.size());
    candidates_.reserve(found.size());
    for (const Index point : found) candidates_.push_back({point});
  }

  void measure_candidates() {
    for_each_side(mesh_, [&](Index cell, const Point& area, const Point& centre, bool is_boundary) {
      for (std::size_t i = starts_[cell]; i < starts_[cell + 1]; ++i) {
        CellCandidate& candidate = candidates_[i];
        const double distance = beyond(candidate, area, centre);
        candidate.excess = std::max(candidate.excess, distance);
        candidate.largest_area = std::max(candidate.largest_area, norm(area));
        if (is_boundary && distance > 0) candidate.past_boundary = true;
      }
    });
  }

  void choose_best_fits() {
    best_.resize(points_.size());
    const auto offer = [&](const CellFit& fit) {
      best_[fit.point] = std::min(best_[fit.point], fit);
    };
    for (Index cell = 0; cell < mesh_.cells(); ++cell) {
      for (std::size_t i = starts_[cell]; i < starts_[cell + 1]; ++i) {
        offer(fit_of(candidates_[i], cell));
      }
    }
    std::vector<CellFit> own;
    std::copy_if(best_.begin(), best_.end(), std::back_inserter(own),
                 [](const CellFit& fit) { return fit.grade != CellFit::misses; });
    for (const CellFit& fit : mesh_.ranks().all_gather(own)) offer(fit);
  }

  double beyond(const CellCandidate& candidate, const Point& area, const Point& centre) const {
    return dot(points_[candidate.point] - centre, area) / norm(area);
  }

  double rounding(const CellCandidate& candidate, Index cell) const {
    return rounding_share * mesh_.cell_volume[cell] / candidate.largest_area;
  }

  CellFit fit_of(const CellCandidate& candidate, Index cell) const {
    if (candidate.excess <= rounding(candidate, cell)) return {candidate.point, CellFit::holds, 0};
    const double width =
        mesh_.dimension == 2 ? candidate.largest_area : std::sqrt(candidate.largest_area);
    if (candidate.excess > near_miss_share * width) return {candidate.point, CellFit::misses, 0};
    return {
        candidate.point,
        candidate.past_boundary ? CellFit::just_off_boundary : CellFit::in_gap_between_warped_cells,
        candidate.excess};
  }

  bool is_chosen(const CellCandidate& candidate, Index cell) const {
    const CellFit fit = fit_of(candidate, cell);
    const CellFit& best = best_[candidate.point];
    return fit.grade != CellFit::misses && fit.grade == best.grade &&
           fit.excess <= best.excess + rounding(candidate, cell);
  }

  const Mesh& mesh_;
  const std::vector<Point>& points_;
  std::vector<std::size_t> starts_;  ///< Of each cell's candidates.
  std::vector<CellCandidate> candidates_;
  std::vector<CellFit> best_;  ///< By point, over all ranks.
};

}  // namespace

LocatedPoints locate_points(const Mesh& mesh, const std::vector<Point>& points) {
  return points.empty() ? LocatedPoints{} : PointLocator(mesh, points).result();
}

}  // namespace taiflow
