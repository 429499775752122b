#include "mesh/generate/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/generate/block.hpp"

namespace taiflow {
namespace {

/// Maps [0, 1] onto itself along a tanh curve, whose slope in the middle is `grading` times that at
/// the ends.
class Stretching {
 public:
  explicit Stretching(double grading)
      : strength_(std::acosh(std::sqrt(grading))), reach_(std::tanh(strength_)) {}

  double operator()(double s) const {
    return strength_ == 0 ? s : 0.5 + 0.5 * std::tanh(strength_ * (2 * s - 1)) / reach_;
  }

 private:
  double strength_;
  double reach_;
};

double bend_length(const Duct& duct) {
  return duct.bend_angle * M_PI / 180 * duct.bend_radius;
}

/// Bends a straight duct: `straight.x` is the distance along the centre line.
Point bend(const Duct& duct, const Point& straight) {
  const double start = 0.5 * (duct.length - bend_length(duct));
  if (duct.bend_angle == 0 || straight.x <= start) return straight;
  const double within = std::min(straight.x - start, bend_length(duct));
  const double angle = within / duct.bend_radius;
  const Point axis = {start, 0.5 + duct.bend_radius, straight.z};
  const Point outwards = {std::sin(angle), -std::cos(angle), 0};
  const Point forwards = {std::cos(angle), std::sin(angle), 0};
  return axis + (axis.y - straight.y) * outwards + (straight.x - start - within) * forwards;
}

void check(const Duct& duct) {
  const auto is_size = [](double size) { return size >= 1e-6 && size <= 1e6; };
  require_option(is_size(duct.length), "length", duct.length, "between 1e-6 and 1e6");
  require_option(is_size(duct.aspect), "aspect ratio", duct.aspect, "between 1e-6 and 1e6");
  require_option(duct.cells_along >= 0, "number of cells along", duct.cells_along, "1 or more");
  require_option(duct.bend_angle >= 0 && duct.bend_angle <= 180, "bend angle", duct.bend_angle,
                 "between 0 and 180 degrees");
  if (duct.bend_angle == 0) return;
  require_option(duct.bend_radius > 0.5, "bend radius", duct.bend_radius,
                 "more than 0.5, half the width of the duct");
  require_option(
      duct.length >= bend_length(duct), "length", duct.length,
      fmt::format("at least {:.6g}, the length of the bend", bend_length(duct) * 1.00001));
}

std::array<double, 3> cells_by_axis(const Meshing& meshing, std::array<double, 3> usual) {
  for (int axis = 0; axis < 3; ++axis) {
    if (meshing.cells_by_axis[axis] > 0) usual[axis] = meshing.cells_by_axis[axis];
  }
  return usual;
}

}  // namespace

std::string remedy_for_size(Share share) {
  return fmt::format(
      "that is {}, so lower `cells`, or have a case generate the mesh on more ranks and nodes",
      share.is_whole() ? "on 1 rank" : fmt::format("on each of {} ranks", share.ranks));
}

ElementMesh make_mesh(const MeshRecipe& recipe, Share share) {
  return recipe.domain == GeneratedDomain::cavity ? make_cavity(recipe.meshing, share)
                                                  : make_duct(recipe.meshing, recipe.duct, share);
}

ElementMesh make_cavity(const Meshing& meshing, Share share) {
  const double n = meshing.cells;
  const Stretching stretch(meshing.grading);
  const auto map = [&](const Point& unit) {
    return Point{stretch(unit.x), stretch(unit.y), stretch(unit.z)};
  };
  return mesh_block({cells_by_axis(meshing, {n, n, n}), map, {"lid", "walls"}, {1, 1, 1, 0, 1, 1}},
                    meshing, share);
}

ElementMesh make_duct(const Meshing& meshing, const Duct& duct, Share share) {
  check(duct);
  const double n = meshing.cells;
  const auto whole = [](double cells) { return std::max(1.0, std::round(cells)); };
  const double along = duct.cells_along > 0 ? duct.cells_along : whole(duct.length * n / 2);
  const auto cells = cells_by_axis(meshing, {along, n, whole(duct.aspect * n)});
  const double least_along = std::ceil(duct.length / duct.bend_radius * 4 / M_PI);
  require_option(duct.bend_angle == 0 || cells[0] >= least_along, "number of cells along", cells[0],
                 fmt::format("{} or more, so that no cell turns by over 45 degrees", least_along));

  const Stretching stretch(meshing.grading);
  const auto map = [&](const Point& unit) {
    return bend(duct, {duct.length * unit.x, stretch(unit.y), duct.aspect * stretch(unit.z)});
  };
  return mesh_block({cells, map, {"inlet", "outlet", "walls"}, {0, 1, 2, 2, 2, 2}}, meshing, share);
}

}  // namespace taiflow
