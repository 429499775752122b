#pragma once

#include <memory>

#include "linalg/pattern.hpp"
#include "solver/discretisation/domain.hpp"
#include "solver/discretisation/openings.hpp"
#include "solver/discretisation/units.hpp"

namespace taiflow {

/// What kernels need to know of a set of faces. P is a face's first cell, N its second, and the
/// span d leads from P's centre to N's, or to that of a boundary face.
struct FaceGeometry {
  Vectors area;              ///< S, out of P.
  Array<float> conductance;  ///< g = S.S / S.d: the flux of a gradient is near g times the jump.
};

/// By item of the pattern's link loop. Each of these is empty if it is zero throughout.
struct InteriorFaces : FaceGeometry {
  Vectors slant;  ///< S - g d: the part of the area that a jump does not account for.
  /// The face cuts d at 1/2 + bias. Unlike a weight, this only changes sign when seen from N, so
  /// two ranks that share a face round it alike and conserve mass exactly.
  Array<float> bias;
  Vectors skew;  ///< From that cut to the face's centre.
  /// From 0 to 1: how far the face lies within a curved layer of thin cells. At 1, a value on it is
  /// the mean of those that its two cells extrapolate along their own gradients.
  Array<float> layer_weight;

  double bias_of(Index face) const { return bias.size() > 0 ? bias[face] : 0; }
};

/// What is not given on a boundary face is value(P) + the sum of weight (value(K) - value(P)), over
/// some neighbours K of its cell P. A scalar's conditions add pulls: each is a number that a face
/// of P is given, less its firmness times value(P).
struct Extrapolation {
  struct Pull {
    Index face;
    Index pulling_face;
    double weight;
  };

  Stencil near;         ///< P, and then the K.
  Array<float> weight;  ///< That of P is for the pulls.
  std::vector<Pull> pulls;
};

/// The numbers of a record of `BoundaryFaces::condition`, as in solver/kernels/boundary.h.
enum { outlet_index, pressure_inlet_index, symmetry_index, implicit_fraction_index };

struct BoundaryFaces : FaceGeometry {
  Stencil cells;
  Vectors span;
  Array<float> open;           ///< 1 where the pressure is given, else 0.
  bool some_are_open = false;  ///< On this rank.
  Quads<float> condition;
  /// The curvature times the distance to the cell's centre, as (xx, yy, zz) and (yz, zx, xy). Empty
  /// if all symmetry boundaries and moving walls are flat.
  std::array<Vectors, 2> curvature;
  /// On inlets and outlets of tetrahedra: how much the second moments of the faces behind exceed
  /// their own. It may be empty.
  Array<float> quadrature_deficit;
  Array<float> dynamic_share;
  Quads<double> given;  ///< Velocity and pressure.
  Array<double> given_flux;
  Extrapolation extrapolation;  ///< Of the flow.
};

struct CellGeometry {
  Array<float> volume;
  /// The sum of the faces' conductances over the volume, which for a sliver is taken to be more.
  Array<float> stiffness;
  /// The unit vector along which a cell between two symmetry faces has no velocity, or zero. Empty
  /// if this rank has no such cell.
  Vectors constrained_direction;

  /// The gradient in P is the sum of weight (value(K) - value(P)) over its neighbours K, boundary
  /// faces included. It is exact for a linear field.
  Stencil neighbours;
  Vectors gradient_weight;

  /// Four or five neighbours barely fix a gradient in space, and convection with it is unstable. So
  /// faces see such a cell's gradient of velocity blended with its neighbours', by these weights on
  /// the entries of the pattern.
  bool has_few_faces = false;  ///< Whether some cell on some rank is such.
  Array<float> smoothing_weight;
};

/// What a scalar is given. The first five are by boundary face.
struct ScalarData {
  Array<double> given;
  Array<double> offset;      ///< The given part of the extrapolation's pulls.
  Array<double> given_flux;  ///< Into the fluid, through the whole face.
  /// From 0, where only the flux is given, to 1, where diffusion sees the given value on the face.
  Array<float> firmness;
  Array<float> admits;  ///< 1 where entering fluid brings the given value, else 0.
  /// By entry of `CellGeometry::neighbours`: 1 for cells and given values, which bound convection.
  /// Empty on a coarse grid, and so the next.
  Array<float> bounding;
  Array<float> source;
  Extrapolation extrapolation;
};

/// By item of a field. Both are empty if there is no such force, and the second if none is given.
struct BodyForces {
  Quads<float> centre;
  Quads<float> given;
  Point hydrostatic_gradient;  ///< That of the domain.
};

/// Each of these is empty where it is not needed.
struct PeriodicLinks {
  std::array<Vectors, 3> rotation;  ///< By cell of the halo, the rows of its image's rotation.
  /// By entry of `CellGeometry::neighbours`, 0 where a cell meets its own image and else 1. In a
  /// mesh that is one cell thick, those faces take no part in the matrices or the mobility.
  Array<float> leads_away;
  Array<float> turning;  ///< By cell, the stiffness that they keep when the image is turned.
  /// By face, the share of its flux that is flow along the driven duct.
  Array<float> crossing;
  std::vector<Index> face_of_boundary;  ///< On the finest grid, by face of `Mesh::boundary`.
};

/// One level's geometry and boundary conditions, in the flow's units and in the layout of the
/// loops. A field holds the own cells, the halo, a slice of zeros, and then the boundary faces'
/// values.
struct Grid {
  std::shared_ptr<const Pattern> pattern;
  /// Whether all faces are orthogonal and unskewed, so that corrections for that would be zero.
  bool regular = true;
  /// The finest grid has the user's scheme. Coarser ones only find corrections.
  bool is_coarse = false;
  CellGeometry cells;
  InteriorFaces faces;
  BoundaryFaces boundary;
  std::vector<ScalarData> scalars;
  GridOpenings openings;
  BodyForces forces;
  PeriodicLinks periodic;

  const Graph& graph() const { return *pattern->graph; }
  const Stencil& face_cells() const { return pattern->link_loop.ends; }
  /// Only while the grid is being built.
  Index face_of(Index link) const { return pattern->link_loop.place[link]; }
  Index cell_count() const { return graph().nodes; }
  Index first_boundary_value() const { return graph().extent() + slice_size; }
  Index field_size() const { return first_boundary_value() + boundary.cells.items(); }
  const Communicator& ranks() const { return graph().ranks(); }
};

/// Collective.
Grid make_grid(const Domain& domain, const Units& units, std::shared_ptr<const Pattern> pattern);

/// Gives a grid the boundary values, forces and sources of `domain`, whose mesh is not used.
/// Collective.
void set_given_values(const Domain& domain, const Units& units, Grid& grid);

/// Sets the first three numbers of an item.
template <class T, int Width>
void set_vector(const Array<T, Width>& array, Index item, const Point& value) {
  for (int axis = 0; axis < 3; ++axis) array(item, axis) = static_cast<T>(value[axis]);
}

/// The first three numbers of an item.
template <class T, int Width>
Point vector_at(const Array<T, Width>& array, Index item) {
  return {array(item, 0), array(item, 1), array(item, 2)};
}

}  // namespace taiflow
