// A cell that lies between two symmetry faces, as in a wedge one cell thick, has no velocity across
// them. Friction would enforce that with a stiffness that grows without limit as the wedge thins,
// and the three components share one matrix. So it is a constraint instead, and of those faces'
// friction only the hoop stress is left.
#include <algorithm>

#include "solver/discretisation/grid_parts.hpp"

namespace taiflow {
namespace {

/// The two faces enclose a wedge of at most 45 degrees.
constexpr double max_opposite_cosine = -0.7;

}  // namespace

void build_constrained_directions(const Domain& domain, Grid& grid) {
  std::vector<Index> faces;
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    if (domain.kind(f) == BoundaryKind::symmetry) faces.push_back(f);
  }
  // By cell, and within a cell the stiffest first.
  std::stable_sort(faces.begin(), faces.end(), [&](Index a, Index b) {
    const Index cell_a = domain.faces[a].cell, cell_b = domain.faces[b].cell;
    return cell_a != cell_b ? cell_a < cell_b
                            : grid.boundary.conductance[a] > grid.boundary.conductance[b];
  });
  const auto get_normal = [&](Index f) {
    return domain.faces[f].area / norm(domain.faces[f].area);
  };
  Vectors& directions = grid.cells.constrained_direction;
  for (auto first = faces.begin(), last = first; first != faces.end(); first = last) {
    const Index cell = domain.faces[*first].cell;
    last = std::find_if(first, faces.end(), [&](Index f) { return domain.faces[f].cell != cell; });
    const auto opposite = std::find_if(first, last, [&](Index f) {
      return dot(get_normal(f), get_normal(*first)) < max_opposite_cosine;
    });
    if (opposite == last) continue;
    const Point across = get_normal(*first) - get_normal(*opposite);
    const Point direction = across / norm(across);
    if (directions.size() == 0) directions = Vectors(grid.cell_count());
    set_vector(directions, cell, direction);
    for (auto f = first; f != last; ++f) {
      const Point free_part = cross(get_normal(*f), direction);
      float& fraction = grid.boundary.condition(*f, implicit_fraction_index);
      fraction = std::min(fraction, static_cast<float>(dot(free_part, free_part)));
    }
  }
}

}  // namespace taiflow
