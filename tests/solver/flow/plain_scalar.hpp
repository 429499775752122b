#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/solver/flow/stirred_duct.hpp"

namespace taiflow {

/// The scalar's equation of docs/numerics.md, face by face and from the mesh's own geometry.
class PlainScalar {
 public:
  /// `fluxes` are by link, and then by boundary face.
  PlainScalar(const StirredDuct& duct, Convection convection, const std::vector<double>& fluxes)
      : state(duct.numbers([](const auto& f) -> auto& { return f.scalars[0].state; })),
        imbalance(duct.mesh.graph->extent()),
        duct_(duct),
        mesh_(duct.mesh),
        reaches_(convection != Convection::upwind),
        cells_(imbalance.size()) {
    for (Index cell = 0; cell < mesh_.cells(); ++cell) start(cell);
    mesh_.graph->halo.update(cells_.data());
    const Index links = count_of(mesh_.graph->links);
    for (Index link = 0; link < links; ++link) add_face(link, fluxes[link]);
    for (Index f = 0; f < count_of(duct.domain.faces); ++f) add_boundary_face(f, fluxes[links + f]);
  }

  std::vector<double> state;
  std::vector<double> imbalance;

 private:
  struct Cell {
    Point gradient;
    double room_above = 0;
    double room_below = 0;
  };

  void start(Index cell) {
    const Grid& grid = duct_.equations.grid();
    double highest = 0, deepest = 0, rises = 0, falls = 0;
    for (int k = 0; k < grid.cells.neighbours.width(cell); ++k) {
      const Index entry = grid.cells.neighbours.entry(cell, k);
      const Index other = grid.cells.neighbours.target(entry);
      const Point weight = vector_at(grid.cells.gradient_weight, entry);
      const double jump = state[other] - state[cell];
      cells_[cell].gradient += jump * weight;
      const Index face = other - grid.first_boundary_value();
      if (norm(weight) == 0 || (face >= 0 && duct_.domain.kind(face) != BoundaryKind::inlet))
        continue;
      highest = std::max(highest, jump);
      deepest = std::max(deepest, -jump);
      (jump > 0 ? rises : falls) += std::abs(jump);
    }
    cells_[cell].room_above = std::min(0.9 * highest, falls);
    cells_[cell].room_below = std::min(0.9 * deepest, rises);
    const auto [rate, lag_rate] = StirredDuct::inertia;
    const double past =
        duct_.equations.with_fields([&, a = rate, b = lag_rate](const auto& fields) {
          return (a + b) * fields.scalars[0].previous[cell] - b * fields.scalars[0].earlier[cell];
        });
    imbalance[cell] = mesh_.cell_volume[cell] *
                      (rate * state[cell] - past - duct_.domain.scalars[0].source[cell]);
  }

  double carried_from(Index cell, const Point& to) const {
    const double step = reaches_ ? dot(cells_[cell].gradient, to - mesh_.cell_centre[cell]) : 0;
    const double room = step > 0 ? cells_[cell].room_above : cells_[cell].room_below;
    if (room == 0) return state[cell];
    const double y = std::abs(step) / room;
    const double share = y < 0.6 ? y : y < 1.4 ? y - std::pow(y - 0.6, 2) / 1.6 : 1;
    return state[cell] + std::copysign(share * room, step);
  }

  void add_face(Index link, double flux) {
    const auto [p, n] = mesh_.graph->links[link];
    const Point area = mesh_.face_area[link], span = mesh_.cell_centre[n] - mesh_.cell_centre[p];
    const double g = dot(area, area) / dot(area, span);
    const double w = dot(area, mesh_.face_centre[link] - mesh_.cell_centre[p]) / dot(area, span);
    const Point gradient = (1 - w) * cells_[p].gradient + w * cells_[n].gradient;
    const double diffused =
        StirredDuct::diffusivity * (g * (state[n] - state[p]) + dot(gradient, area - g * span));
    const double value = carried_from(flux > 0 ? p : n, mesh_.face_centre[link]);
    imbalance[p] += flux * (value - state[p]) - diffused;
    imbalance[n] -= flux * (value - state[n]) - diffused;
  }

  void add_boundary_face(Index f, double flux) {
    const BoundaryFace& face = duct_.domain.faces[f];
    const ScalarCondition& given = duct_.domain.scalars[0].conditions[f];
    const Index p = face.cell;
    const Point span = face.centre - mesh_.cell_centre[p];
    const double g = dot(face.area, face.area) / dot(face.area, span), area = norm(face.area);
    const double inside = state[p] + dot(cells_[p].gradient, span - face.area / g);
    const double friction = StirredDuct::diffusivity * g;
    imbalance[p] += std::max(flux, 0.0) * (carried_from(p, face.centre - face.area / g) - state[p]);
    double value = given.value;
    if (std::isinf(given.transfer)) {
      imbalance[p] += std::min(flux, 0.0) * (value - state[p]);
    } else {
      value = (friction * inside + area * (given.flux + given.transfer * given.value)) /
              (friction + area * given.transfer);
    }
    if (duct_.domain.kind(f) != BoundaryKind::outlet) imbalance[p] -= friction * (value - inside);
  }

  const StirredDuct& duct_;
  const Mesh& mesh_;
  bool reaches_;
  std::vector<Cell> cells_;
};

}  // namespace taiflow
