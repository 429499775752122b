#include "solver/results/mesh_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// Beyond this fraction of the cells or faces, a defect is no longer local.
constexpr double max_local_fraction = 0.01;

std::string format_count(GlobalId count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_slivers(const MeshQuality& quality, int dimension) {
  const QualityMeasure& angle = quality.sliver_angle;
  std::vector<std::string> positions;
  for (const Sliver& sliver : quality.worst_slivers)
    positions.push_back(as_position(sliver.centre, dimension));
  return fmt::format(
      "{}, with an angle of over {:g} degrees between faces, and up to {:.1f}; {}at {}.{}",
      format_count(angle.over_limit_count, "sliver"), max_sliver_angle, angle.worst,
      angle.over_limit_count > count_of(positions) ? "the worst are " : "",
      listed(positions, "and"),
      dimension == 3 ? " In Gmsh, -optimize_threshold 0.5 removes most slivers." : "");
}

}  // namespace

MeshVerdict judge_mesh(const MeshQuality& quality, int dimension) {
  MeshVerdict verdict;
  double max_fraction = 0;
  const auto add_warning = [&](const QualityMeasure& measure, GlobalId total_count,
                               const std::string& warning) {
    if (measure.over_limit_count == 0) return;
    verdict.warnings.push_back(warning);
    max_fraction = std::max(max_fraction, static_cast<double>(measure.over_limit_count) /
                                              static_cast<double>(total_count));
  };
  const auto add_face_warning = [&](const QualityMeasure& measure, const std::string& condition) {
    add_warning(measure, quality.interior_faces,
                fmt::format("{} with {}, and up to {:.3g} at {}.",
                            format_count(measure.over_limit_count, "face"), condition,
                            measure.worst, as_position(measure.where, dimension)));
  };
  add_warning(quality.sliver_angle, quality.cells, describe_slivers(quality, dimension));
  add_face_warning(quality.non_orthogonality,
                   fmt::format("a non-orthogonality of over {:g} degrees", max_non_orthogonality));
  add_face_warning(quality.skewness, fmt::format("a skewness of over {:g}", max_skewness));

  if (verdict.warnings.empty()) {
    verdict.grade = "good";
    verdict.explanation = "no cell's shape exceeds a limit";
  } else if (max_fraction <= max_local_fraction) {
    verdict.grade = "fair";
    verdict.explanation = "values in and next to those cells are less accurate than elsewhere";
  } else {
    verdict.grade = "poor";
    verdict.explanation =
        fmt::format("a limit is exceeded in {:.1f}% of it, which can affect the overall results",
                    100 * max_fraction);
  }
  return verdict;
}

}  // namespace taiflow
