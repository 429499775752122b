#include "solver/report/flow_slice.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "manycore/ranks/slabs.hpp"

namespace taiflow {
namespace {

constexpr int most_quantities = first_scalar + 2;

/// Calls `visit(run, flow, k)` for every `stride`-th run, whose cell is the k-th of that `flow`.
template <class Visit>
void for_each_run(const std::vector<PixelRun>& runs, std::size_t stride, const Observer& observer,
                  Visit visit) {
  constexpr std::size_t runs_at_once = 256;
  std::vector<Index> cells;
  for (std::size_t first = 0; first < runs.size(); first += runs_at_once * stride) {
    cells.clear();
    for (std::size_t r = first; r < runs.size() && cells.size() < runs_at_once; r += stride)
      cells.push_back(runs[r].cell);
    const LocalFlow flow = observer.near(cells);
    for (std::size_t k = 0; k < cells.size(); ++k) visit(runs[first + k * stride], flow, k);
  }
}

Point compute_frame_velocity(const Raster& raster, const LocalFlow& flow, std::size_t k,
                             const Point& step) {
  return raster.frame.turned({flow.at(k, 0, step), flow.at(k, 1, step), flow.at(k, 2, step)});
}

/// The variance of the velocity within the plane, or -1 if that misses the mesh.
double interest_of(const LocatedRaster& located, const Observer& observer,
                   const Communicator& ranks) {
  constexpr std::size_t stride = 7;
  std::array<double, 4> sums{};
  for_each_run(located.runs, stride, observer, [&](const PixelRun& run, auto& flow, auto k) {
    const Point velocity = compute_frame_velocity(located.raster, flow, k, run.step);
    const double u = velocity[located.raster.across], v = velocity[located.raster.up];
    const std::array<double, 4> terms{1, u, v, u * u + v * v};
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += run.count * terms[i];
  });
  ranks.sum(sums.data(), count_of(sums));
  const auto [count, u, v, squares] = sums;
  return count == 0 ? -1 : std::max(squares / count - (u * u + v * v) / (count * count), 0.0);
}

const LocatedRaster& best_of(const std::vector<LocatedRaster>& rasters, const Observer& observer,
                             const Communicator& ranks) {
  constexpr double clear_lead = 1.5;  // Of two planes that are alike, the earlier wins.
  const LocatedRaster* best = &rasters.front();
  if (rasters.size() == 1) return *best;
  double most = -0.1;
  for (const LocatedRaster& located : rasters) {
    const double interest = interest_of(located, observer, ranks);
    if (interest <= clear_lead * most) continue;
    most = interest;
    best = &located;
  }
  return *best;
}

struct Pixel {
  Index number;
  std::array<float, most_quantities> values;
};

}  // namespace

double pixels_for(GlobalId cells, bool is_in_time) {
  constexpr double fewest = 160 * 160, most = 360 * 360;
  return is_in_time ? most : std::clamp(static_cast<double>(cells) / 4, fewest, most);
}

FlowSlice slice_flow(const std::vector<LocatedRaster>& rasters, const Observer& observer,
                     const Communicator& ranks) {
  const LocatedRaster& located = best_of(rasters, observer, ranks);
  const int quantities = std::min(observer.quantities(), most_quantities);
  FlowSlice slice{located.raster, observer.scalar_names(), {}, {}};
  slice.scalar_names.resize(quantities - first_scalar);

  slice.offsets.assign(quantities, -HUGE_VAL);
  if (!located.runs.empty()) slice.offsets = observer.near({located.runs.front().cell}).rows;
  slice.offsets.resize(quantities);
  std::fill_n(slice.offsets.begin(), 3, 0);
  ranks.max(slice.offsets.data(), quantities);

  slice.values.resize(ranks.is_root() ? quantities : 0);
  for (std::vector<float>& values : slice.values) values.assign(slice.raster.pixels(), NAN);
  const auto keep = [&](const Pixel& pixel) {
    for (int q = 0; q < quantities; ++q) slice.values[q][pixel.number] = pixel.values[q];
  };
  RankMailbag<Pixel> mail(ranks);
  const Point next = slice.raster.width * slice.raster.frame.rows[slice.raster.across];
  for_each_run(located.runs, 1, observer, [&](const PixelRun& run, auto& flow, auto k) {
    for (Index i = 0; i < run.count; ++i) {
      Pixel pixel{run.first + i, {}};
      const Point step = run.step + i * next;
      const Point velocity = compute_frame_velocity(slice.raster, flow, k, step);
      for (int q = 0; q < quantities; ++q) {
        const double value = q < pressure_quantity ? velocity[q] : flow.at(k, q, step);
        pixel.values[q] = static_cast<float>(value - slice.offsets[q]);
      }
      ranks.is_root() ? keep(pixel) : mail.add(0, pixel);
    }
  });
  for (const Pixel& pixel : mail.exchange()) keep(pixel);
  return slice;
}

}  // namespace taiflow
