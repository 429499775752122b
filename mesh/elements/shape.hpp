#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace taiflow {

enum class Shape : std::uint8_t {
  line,
  triangle,
  quadrilateral,
  polygon,
  tetrahedron,
  pyramid,
  prism,
  hexahedron,
  polyhedron
};

struct ShapeFacts {
  const char* plural;
  int dimension;
  int corners;  ///< 0 where it varies.
  int faces;    ///< Likewise. Those of a 2D cell are its edges.
};

/// In the order of `Shape`.
constexpr std::array<ShapeFacts, 9> shape_facts = {{{"lines", 1, 2, 2},
                                                    {"triangles", 2, 3, 3},
                                                    {"quadrilaterals", 2, 4, 4},
                                                    {"polygons", 2, 0, 0},
                                                    {"tetrahedra", 3, 4, 4},
                                                    {"pyramids", 3, 5, 5},
                                                    {"prisms", 3, 6, 5},
                                                    {"hexahedra", 3, 8, 6},
                                                    {"polyhedra", 3, 0, 0}}};

constexpr ShapeFacts facts_of(Shape shape) {
  return shape_facts[static_cast<std::size_t>(shape)];
}

}  // namespace taiflow
