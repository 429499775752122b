#pragma once

#include <vector>

#include "manycore/graph/coarsening.hpp"
#include "mesh/mesh.hpp"
#include "solver/discretisation/uniform_force.hpp"
#include "solver/flow/problem.hpp"

namespace taiflow {

/// What one level of the solver is built from: a mesh and the boundary faces that act on the flow.
struct Domain {
  const Mesh* mesh = nullptr;
  /// For a 2D problem the unit normal of its plane; else zero.
  Point flat;
  std::vector<BoundaryKind> kinds;  ///< By patch.
  std::vector<BoundaryFace> faces;
  std::vector<BoundaryValue> values;
  bool is_coarse = false;
  double depth = 1;  ///< Of a 2D problem.

  // As in FlowProblem, but by `faces`. A coarse domain has no body force and no sources.
  std::vector<Point> body_force{};
  std::vector<Scalar> scalars{};
  std::optional<Buoyancy> buoyancy{};
  std::optional<Drive> drive{};
  std::vector<Opening> openings{};
  std::vector<OpeningFace> opening_faces{};
  std::vector<Tensor> curvature{};
  /// The uniform part of the forces per mass, which is not among them: the solver's pressure is
  /// what is left beside `hydrostatic_gradient` . (x - centroid), which bears it exactly.
  Point hydrostatic_gradient{};

  int dimension() const { return dot(flat, flat) > 0 ? 2 : 3; }
  bool has(BoundaryKind wanted) const { return std::count(kinds.begin(), kinds.end(), wanted) > 0; }
  BoundaryKind kind(Index face) const { return kinds[faces[face].patch]; }
};

struct FinestDomain {
  Domain domain;
  /// For each face of `Mesh::boundary` its place in `Domain::faces`, or -1.
  std::vector<Index> place;
  UniformForceRemover uniform_force_remover;

  /// Takes all that may change with time. It does not use the mesh. Collective.
  void take_values(const FlowProblem& problem);
};

/// A mesh one cell thick between two symmetry planes is a 2D problem, and the faces on those planes
/// are left out, as periodic ones are. The mesh must outlive the result. Collective.
FinestDomain finest_domain(const Mesh& mesh, const FlowProblem& problem);

/// The domain on the aggregates of `fine`. Its mesh goes into `coarse_mesh`. Collective.
Domain coarser_domain(const Domain& fine, const Coarsening& coarsening, Mesh& coarse_mesh);

}  // namespace taiflow
