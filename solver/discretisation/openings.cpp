#include "solver/discretisation/openings.hpp"

#include <algorithm>
#include <cmath>

namespace taiflow {
namespace {

/// The hydrostatic pressure is of second order in a bin's height. Each bin costs a few numbers in a
/// reduction.
constexpr int max_bins_per_opening = 256;
/// A level face bears no hydrostatic gradient, and counts only where its bin has no other.
constexpr double min_temperature_weight = 1e-6;
/// An opening whose heights differ by less than this, in the flow's units, is level.
constexpr double min_height_range = 1e-6;

/// By boundary face, the index of an equal interval of height within its opening, counted on over
/// all openings, or -1. `interval_starts` gets each opening's first, and the end of the last.
std::vector<Index> assign_intervals(const Domain& domain, const std::vector<double>& heights,
                                    std::vector<Index>& interval_starts) {
  const Index count = count_of(domain.openings);
  std::vector<double> extremes(2 * count, -HUGE_VAL), face_counts(count);
  for (Index f = 0; f < count_of(heights); ++f) {
    const Index opening = domain.opening_faces[f].opening;
    if (opening < 0) continue;
    extremes[2 * opening] = std::max(extremes[2 * opening], -heights[f]);
    extremes[2 * opening + 1] = std::max(extremes[2 * opening + 1], heights[f]);
    ++face_counts[opening];
  }
  domain.mesh->ranks().max(extremes.data(), count_of(extremes));
  domain.mesh->ranks().sum(face_counts.data(), count);
  const auto get_range = [&](Index k) { return extremes[2 * k] + extremes[2 * k + 1]; };

  interval_starts = {0};
  for (Index k = 0; k < count; ++k) {
    const double faces_across = std::pow(face_counts[k], 1.0 / (domain.dimension() - 1));
    const bool is_split = domain.openings[k].is_hydrostatic && get_range(k) > min_height_range;
    interval_starts.push_back(
        interval_starts.back() +
        (is_split ? std::min(static_cast<Index>(2 * faces_across), max_bins_per_opening) : 1));
  }
  std::vector<Index> intervals(heights.size(), -1);
  for (Index f = 0; f < count_of(heights); ++f) {
    const Index k = domain.opening_faces[f].opening;
    if (k < 0) continue;
    const Index last = interval_starts[k + 1] - interval_starts[k] - 1;
    const double fraction = last > 0 ? (heights[f] + extremes[2 * k]) / get_range(k) : 0;
    intervals[f] = interval_starts[k] + static_cast<Index>(std::lround(fraction * last));
  }
  return intervals;
}

/// Makes a bin of each interval that has a face. Returns the bin of each boundary face.
std::vector<Index> build_bins(const Domain& domain, const Units& units, GridOpenings& openings) {
  Point up = domain.buoyancy ? domain.buoyancy->per_degree : Point{};
  if (norm(up) > 0) up = up / norm(up);
  std::vector<double> heights, areas;
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const BoundaryFace& face = domain.faces[f];
    heights.push_back(dot(face.centre - units.origin, up) / units.length);
    areas.push_back(norm(face.area) / units.area());
    const double sine = norm(cross(face.area, up)) / norm(face.area);
    openings.temperature_weight[f] =
        static_cast<float>(areas[f] * (sine * sine + min_temperature_weight));
  }
  std::vector<Index> starts;
  std::vector<Index> bin_of_face = assign_intervals(domain, heights, starts);

  enum { weight, weighted_height, area, first_moment, second_moment, sum_count };
  std::vector<double> sums(sum_count * starts.back());
  for (Index f = 0; f < count_of(heights); ++f) {
    if (bin_of_face[f] < 0) continue;
    double* sum = &sums[sum_count * bin_of_face[f]];
    sum[weight] += openings.temperature_weight[f];
    sum[weighted_height] += openings.temperature_weight[f] * heights[f];
    sum[area] += areas[f];
    sum[first_moment] += areas[f] * heights[f];
    sum[second_moment] += areas[f] * heights[f] * heights[f];
  }
  domain.mesh->ranks().sum(sums.data(), count_of(sums));

  std::vector<Index> bin_of_interval(starts.back());
  for (Index k = 0; k < count_of(openings.list); ++k) {
    openings.list[k].first_bin = count_of(openings.bins);
    for (Index interval = starts[k]; interval < starts[k + 1]; ++interval) {
      const double* sum = &sums[sum_count * interval];
      if (sum[area] == 0) continue;
      const double z = sum[weighted_height] / sum[weight];
      bin_of_interval[interval] = count_of(openings.bins);
      openings.bins.push_back({z,
                               sum[weight],
                               {sum[area], sum[first_moment] - z * sum[area],
                                sum[second_moment] - z * (2 * sum[first_moment] - z * sum[area])}});
      openings.list[k].area += sum[area];
    }
    openings.list[k].end_bin = count_of(openings.bins);
  }
  for (Index f = 0; f < count_of(heights); ++f) {
    Index& bin = bin_of_face[f];
    bin = bin < 0 ? count_of(openings.bins) : bin_of_interval[bin];
    if (bin == count_of(openings.bins)) continue;
    openings.height_offset[f] = static_cast<float>(heights[f] - openings.bins[bin].height);
  }
  return bin_of_face;
}

/// By opening, the sum of `term(face)` over all ranks.
template <class Term>
std::vector<double> sum_by_opening(const Domain& domain, const Communicator& ranks, Term term) {
  std::vector<double> sums(domain.openings.size());
  for (Index f = 0; f < count_of(domain.opening_faces); ++f) {
    if (domain.opening_faces[f].opening >= 0) sums[domain.opening_faces[f].opening] += term(f);
  }
  ranks.sum(sums.data(), count_of(sums));
  return sums;
}

}  // namespace

GridOpenings make_openings(const Domain& domain, const Units& units) {
  GridOpenings openings;
  if (domain.openings.empty()) return openings;
  const Index face_count = count_of(domain.faces);
  for (Quads<float>& modes : openings.inflow_modes) modes = Quads<float>(face_count);
  for (Index f = 0; f < face_count; ++f) {
    for (int k = 0; k < inflow_mode_count; ++k) {
      openings.inflow_modes[k / 4](f, k % 4) =
          static_cast<float>(domain.opening_faces[f].inflow_modes[k]);
    }
  }
  const std::vector<double> norms = sum_by_opening(domain, domain.mesh->ranks(), [&](Index f) {
    return norm(domain.faces[f].area) * std::pow(domain.opening_faces[f].inflow_modes[0], 2);
  });
  for (std::size_t k = 0; k < domain.openings.size(); ++k) {
    GridOpening& opening = openings.list.emplace_back(GridOpening{domain.openings[k]});
    opening.first_mode_norm = norms[k] / units.area();
    for (double& entry : opening.inverse_laplacian_diagonal) entry /= units.area();
    for (double& entry : opening.inverse_laplacian_subdiagonal) entry /= units.area();
  }
  openings.temperature_weight = Array<float>(face_count);
  openings.height_offset = Array<float>(face_count);
  const std::vector<Index> bin_of_face = build_bins(domain, units, openings);
  openings.face_bin =
      Stencil::uniform(face_count, 1, nullptr, [&](Index f, int /*k*/) { return bin_of_face[f]; });
  return openings;
}

void set_flow_rates(const Domain& domain, const Units& units, const Communicator& ranks,
                    GridOpenings& openings) {
  if (!domain.has(BoundaryKind::flow_rate_outlet)) return;
  const std::vector<double> rates =
      sum_by_opening(domain, ranks, [&](Index f) { return domain.values[f].flux; });
  for (std::size_t k = 0; k < rates.size(); ++k) {
    openings.list[k].flow_rate = rates[k] / units.flux();
  }
}

}  // namespace taiflow
