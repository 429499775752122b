#include "solver/report/raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "mesh/geometry/box.hpp"
#include "solver/results/cell_sides.hpp"

namespace taiflow {
namespace {

/// That of the points, but without any that lie far from all cells, as the centre of an arc may.
Box box_of(const LoadedMesh& loaded, const Motion& frame, const CellReaches& reaches) {
  const Mesh& mesh = loaded.mesh;
  Box points, cells;
  for (const Point& point : loaded.drawing.points) points.include(frame.moved(point));
  for (const BoundaryFace& face : mesh.boundary) {
    const Point centre = frame.moved(mesh.cell_centre[face.cell]), reach = reaches[face.cell];
    cells.include(centre - reach);
    cells.include(centre + reach);
  }
  points = points.over(mesh.ranks());
  cells = cells.over(mesh.ranks());
  Box box{{}, {}};
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    box.low[axis] = std::max(points.low[axis], cells.low[axis]);
    box.high[axis] = std::min(points.high[axis], cells.high[axis]);
  }
  return box;
}

Raster raster_across(const Box& box, int normal, double pixels) {
  constexpr double widest = 10, tallest = 0.25;
  constexpr double off_the_faces = 0.50001;  // A regular mesh has faces in the very middle.
  Raster raster;
  raster.normal = normal;
  raster.across = normal == 0 ? 1 : 0;
  raster.up = normal == 2 ? 1 : 2;
  const Point size = box.high - box.low;
  const double aspect = std::clamp(size[raster.across] / size[raster.up], tallest, widest);
  raster.columns = static_cast<Index>(std::lround(std::sqrt(pixels * aspect)));
  raster.rows = static_cast<Index>(std::lround(raster.columns / aspect));
  raster.width = size[raster.across] / raster.columns;
  raster.height = size[raster.up] / raster.rows;
  raster.first = box.low;
  raster.first[raster.across] += raster.width / 2;
  raster.first[raster.up] += raster.height / 2;
  raster.first[normal] += off_the_faces * size[normal];
  return raster;
}

/// Finds the cell of each pixel of a raster. A large cell starts with the rows that it may reach,
/// and each of its faces cuts them short. Of cells smaller than a pixel, the nearest will do.
/// Positions and vectors are given in the raster's frame.
class PixelLocator {
 public:
  PixelLocator(const Mesh& mesh, const Raster& raster)
      : mesh_(mesh),
        raster_(raster),
        columns_a_metre_(1 / raster.width),
        rows_a_metre_(1 / raster.height),
        nearest_(raster.pixels()) {}

  /// Cells must come in order. Returns whether this one needs its faces.
  bool add_cell(Index cell, const Point& cell_centre, const Point& reach) {
    const Point centre = cell_centre - raster_.first;
    if (std::abs(centre[raster_.normal]) > reach[raster_.normal]) return false;
    const double x = centre[raster_.across] * columns_a_metre_,
                 y = centre[raster_.up] * rows_a_metre_;
    const double wide = reach[raster_.across] * columns_a_metre_,
                 high = reach[raster_.up] * rows_a_metre_;
    const auto [first_column, last_column] = within(x, wide, raster_.columns);
    const auto [first_row, last_row] = within(y, high, raster_.rows);
    if (first_column > last_column || first_row > last_row) return false;

    if (wide > 1 || high > 1) {
      first_spans_.resize(mesh_.cells());
      first_spans_[cell] = count_of(spans_);
      for (Index row = first_row; row <= last_row; ++row)
        spans_.push_back(
            {cell, row, static_cast<float>(first_column), static_cast<float>(last_column)});
      return true;
    }
    const double depth = centre[raster_.normal] * columns_a_metre_;
    for (Index row = first_row; row <= last_row; ++row) {
      for (Index column = first_column; column <= last_column; ++column) {
        const Point gap{x - column, y - row, depth};
        const auto distance = static_cast<float>(dot(gap, gap));
        Nearest& nearest = nearest_[row * raster_.columns + column];
        if (distance < nearest.distance) nearest = {distance, cell};
      }
    }
    return false;
  }

  /// Of a cell that needs it. The area points out of that.
  void add_face(Index cell, const Point& area, const Point& centre) {
    // A pixel is inside the face if: offset + by_column * column + by_row * row <= 0.
    const double offset = dot(area, raster_.first - centre);
    const double by_column = area[raster_.across] * raster_.width;
    const double by_row = area[raster_.up] * raster_.height;
    for (auto span = spans_.begin() + first_spans_[cell];
         span != spans_.end() && span->cell == cell; ++span) {
      const double excess = offset + by_row * span->row;
      if (excess + by_column * span->low <= 0 && excess + by_column * span->high <= 0) continue;
      const double crossing = by_column == 0 ? -1 : -excess / by_column;
      const auto limit = static_cast<float>(std::clamp(crossing, -1.0, 1.0 * raster_.columns));
      if (by_column < 0) span->low = std::max(span->low, limit);
      if (by_column >= 0) span->high = std::min(span->high, limit);
    }
  }

  LocatedRaster result() const {
    LocatedRaster located{raster_, {}};
    const Motion to_mesh = raster_.frame.inverse();
    const auto add_run = [&](Index cell, Index row, Index column, Index count) {
      Point pixel = raster_.first;
      pixel[raster_.across] += column * raster_.width;
      pixel[raster_.up] += row * raster_.height;
      const Point step = to_mesh.moved(pixel) - mesh_.cell_centre[cell];
      located.runs.push_back({cell, row * raster_.columns + column, count, step});
    };
    located.runs.reserve(std::min(mesh_.cells(), raster_.pixels()));
    for (Index pixel = 0; pixel < raster_.pixels(); ++pixel) {
      const Index cell = nearest_[pixel].cell;
      if (cell >= 0) add_run(cell, pixel / raster_.columns, pixel % raster_.columns, 1);
    }
    for (const Span& span : spans_) {
      const auto first = static_cast<Index>(std::ceil(span.low));
      const Index count = static_cast<Index>(std::floor(span.high)) + 1 - first;
      if (count > 0) add_run(span.cell, span.row, first, count);
    }
    return located;
  }

 private:
  /// The pixels of one row that may lie in a cell.
  struct Span {
    Index cell, row;
    float low, high;
  };
  struct Nearest {
    float distance = HUGE_VALF;  ///< Squared.
    Index cell = -1;
  };

  /// The first and last whole numbers below `count` that are within `reach` of `place`.
  static std::pair<Index, Index> within(double place, double reach, Index count) {
    return {static_cast<Index>(std::ceil(std::clamp(place - reach, 0.0, 1.0 * count))),
            static_cast<Index>(std::floor(std::clamp(place + reach, -1.0, count - 1.0)))};
  }

  const Mesh& mesh_;
  Raster raster_;
  double columns_a_metre_, rows_a_metre_;
  std::vector<Nearest> nearest_;    ///< By pixel.
  std::vector<Span> spans_;         ///< In order of cell.
  std::vector<Index> first_spans_;  ///< By cell, for those that have any.
};

/// Appends the bisecting plane of `wedge`, or without one the planes that are normal to the axes.
void append_rasters(const LoadedMesh& loaded, const std::optional<WedgeFrame>& wedge, double pixels,
                    std::vector<LocatedRaster>& rasters) {
  const Mesh& mesh = loaded.mesh;
  const Motion frame = wedge ? wedge->motion : Motion{};
  const CellReaches reaches(mesh, frame);
  Box box = box_of(loaded, frame, reaches);
  if (wedge) box.low.z = -box.high.z;
  std::vector<PixelLocator> locators;
  for (int normal = 2; normal >= (mesh.dimension == 2 || wedge ? 2 : 0); --normal) {
    Raster raster = raster_across(box, normal, pixels);
    raster.frame = frame;
    raster.is_of_wedge = wedge.has_value();
    locators.emplace_back(mesh, raster);
  }

  std::vector<std::uint8_t> needs(mesh.cells());  // A bit for each locator that needs its faces.
  bool is_any_needed = false;
  for (Index cell = 0; cell < count_of(needs); ++cell) {
    const Point centre = wedge ? frame.moved(mesh.cell_centre[cell]) : mesh.cell_centre[cell];
    const Point reach = reaches[cell];
    for (std::size_t k = 0; k < locators.size(); ++k) {
      if (!locators[k].add_cell(cell, centre, reach)) continue;
      needs[cell] |= 1U << k;
      is_any_needed = true;
    }
  }
  if (is_any_needed) {
    for_each_side(mesh, [&](Index cell, const Point& area, const Point& centre, bool) {
      for (unsigned k = 0; needs[cell] >> k != 0; ++k) {
        if ((needs[cell] >> k & 1U) != 0)
          locators[k].add_face(cell, frame.turned(area), frame.moved(centre));
      }
    });
  }
  for (const PixelLocator& locator : locators) rasters.push_back(locator.result());
}

}  // namespace

std::vector<LocatedRaster> locate_rasters(const LoadedMesh& loaded,
                                          const std::optional<WedgeFrame>& wedge, double pixels) {
  // In radians. Any other plane shows only a strip of a narrower sector.
  constexpr double max_narrow_angle = 0.5;
  std::vector<LocatedRaster> rasters;
  if (wedge) append_rasters(loaded, wedge, pixels, rasters);
  if (!wedge || wedge->angle > max_narrow_angle)
    append_rasters(loaded, std::nullopt, pixels, rasters);
  return rasters;
}

}  // namespace taiflow
