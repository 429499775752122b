#pragma once

#include <map>
#include <vector>

#include "mesh/elements/element_list.hpp"
#include "mesh/point.hpp"

namespace taiflow {

/// Adds a face across each hole that the `faces` of a polyhedron leave, unless their windings
/// disagree. Returns whether it added any.
bool cap_holes(std::vector<Polygon>& faces, const std::vector<Point>& points);

/// The edges that only one of `faces` has, as pairs of points in its direction.
std::multimap<Index, Index> outline_of(const std::vector<Polygon>& faces);

}  // namespace taiflow
