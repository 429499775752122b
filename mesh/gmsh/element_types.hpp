#pragma once

#include <array>

#include "mesh/elements/shape.hpp"

namespace taiflow {

/// The corners come first among the points, in the same order as in CGNS.
struct GmshElementType {
  int code;
  Shape shape;
  int points;
};

/// The code of a lone point, which has no shape.
constexpr int gmsh_point_code = 15;

/// All types of the first and second order, and the complete ones of the third.
constexpr std::array<GmshElementType, 25> gmsh_element_types = {{
    {1, Shape::line, 2},           {2, Shape::triangle, 3},
    {3, Shape::quadrilateral, 4},  {4, Shape::tetrahedron, 4},
    {5, Shape::hexahedron, 8},     {6, Shape::prism, 6},
    {7, Shape::pyramid, 5},        {8, Shape::line, 3},
    {9, Shape::triangle, 6},       {10, Shape::quadrilateral, 9},
    {11, Shape::tetrahedron, 10},  {12, Shape::hexahedron, 27},
    {13, Shape::prism, 18},        {14, Shape::pyramid, 14},
    {16, Shape::quadrilateral, 8}, {17, Shape::hexahedron, 20},
    {18, Shape::prism, 15},        {19, Shape::pyramid, 13},
    {21, Shape::triangle, 10},     {26, Shape::line, 4},
    {29, Shape::tetrahedron, 20},  {36, Shape::quadrilateral, 16},
    {90, Shape::prism, 40},        {92, Shape::hexahedron, 64},
    {118, Shape::pyramid, 30},
}};

}  // namespace taiflow
