#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "mesh/elements/element_mesh.hpp"

namespace taiflow {

inline std::vector<Index> random_order(Index count, std::mt19937& random) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  return order;
}

/// Lists the same cell from another corner.
inline void turn_at_random(Shape shape, Index* corners, std::mt19937& random) {
  std::vector<Polygon> turns = {{1, 2, 0, 3}, {0, 2, 3, 1}};
  if (shape == Shape::triangle) turns = {{1, 2, 0}};
  if (shape == Shape::quadrilateral) turns = {{1, 2, 3, 0}};
  if (shape == Shape::prism) turns = {{1, 2, 0, 4, 5, 3}, {3, 5, 4, 0, 2, 1}};
  if (shape == Shape::hexahedron) turns = {{1, 2, 3, 0, 5, 6, 7, 4}, {3, 2, 6, 7, 0, 1, 5, 4}};
  for (unsigned left = random() % 8; left > 0; --left) {
    const Polygon& turn = turns[random() % turns.size()];
    const Polygon old(corners, corners + turn.size());
    std::transform(turn.begin(), turn.end(), corners, [&](Index k) { return old[k]; });
  }
}

/// The same mesh with its points and cells in a random order, and its cells turned at random and
/// half of them inside out.
inline ElementMesh shuffled(ElementMesh mesh, unsigned seed = 7) {
  std::mt19937 random(seed);
  const ElementList cells = std::exchange(mesh.cells, {});
  for (const Index cell : random_order(cells.size(), random)) {
    mesh.cells.add_copy(cells, cell);
    turn_at_random(cells.shapes[cell], &mesh.cells.corners[mesh.cells.starts.back()], random);
    if (random() % 2 == 0) mesh.cells.mirror(mesh.cells.size() - 1);
  }
  const std::vector<Point> points = mesh.points;
  const std::vector<Index> numbers = random_order(count_of(points), random);
  for (Index point = 0; point < count_of(points); ++point)
    mesh.points[numbers[point]] = points[point];
  mesh.cells.renumber(numbers);
  for (FaceGroup& group : mesh.groups) group.faces.renumber(numbers);
  return mesh;
}

/// The same mesh with its cells dealt at random to zones that each have their own points.
inline ElementMesh split_into_zones(const ElementMesh& mesh, Index zones, unsigned seed) {
  std::mt19937 random(seed);
  const Index points = count_of(mesh.points);
  ElementMesh split = mesh;
  split.has_seams = true;
  for (Index zone = 1; zone < zones; ++zone) {
    split.points.insert(split.points.end(), mesh.points.begin(), mesh.points.end());
  }
  for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
    const auto shift = static_cast<Index>(random() % zones) * points;
    for_each_corner(mesh.cells.shapes[cell], &split.cells.corners[mesh.cells.starts[cell]],
                    [&](Index& corner) { corner += shift; });
  }
  // Each group lists its faces in every zone; only one of those copies is a cell's.
  for (FaceGroup& group : split.groups) {
    ElementList copy = group.faces;
    for (Index zone = 1; zone < zones; ++zone) {
      for (Index& corner : copy.corners) corner += points;
      group.faces.add_copies(copy, 0, copy.size());
    }
  }
  return split;
}

}  // namespace taiflow
