// The later steps of `make_grid`, in their order. Each needs the grid's faces and cells.
#pragma once

#include "solver/discretisation/grid.hpp"

namespace taiflow {

/// Needs only the boundary faces, and comes before the cells.
void build_constrained_directions(const Domain& domain, Grid& grid);
/// Sets `InteriorFaces::layer_weight`. Returns what to add to the span of each entry of
/// `CellGeometry::neighbours` so that it follows the layer, or nothing. Collective.
Vectors build_curved_layers(const Domain& domain, const Units& units, Grid& grid);
void build_gradient_stencil(const Domain& domain, const Units& units, Grid& grid);
/// A scalar's, if there is a `firmness`, and else the flow's.
Extrapolation extrapolation_of(const Domain& domain, const Grid& grid,
                               const Array<float>& firmness = {});
/// Collective.
void build_quadrature_deficit(const Domain& domain, const Units& units, Grid& grid);
void build_periodic_links(const Domain& domain, Grid& grid);
void make_room_for_given_values(const Domain& domain, const Units& units, Grid& grid);

}  // namespace taiflow
