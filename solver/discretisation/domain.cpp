#include "solver/discretisation/domain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/levels/agglomerate.hpp"

namespace taiflow {
namespace {

constexpr double parallel_within = 1e-6;

bool is_along(const Point& v, const Point& unit) {
  return norm(cross(v, unit)) <= parallel_within * norm(v);
}

bool is_across(const Point& v, const Point& unit) {
  return std::abs(dot(v, unit)) <= parallel_within * norm(v);
}

/// Whether every face is either on a symmetry plane with this normal, two to a cell, or at right
/// angles to it with no velocity given along it.
bool is_slab(const Mesh& mesh, const FlowProblem& problem, const Point& normal) {
  Index on_planes = 0;
  for (Index f = 0; f < count_of(mesh.boundary); ++f) {
    const BoundaryFace& face = mesh.boundary[f];
    if (problem.kinds[face.patch] == BoundaryKind::symmetry && is_along(face.area, normal)) {
      ++on_planes;
    } else if (!is_across(face.area, normal) || !is_across(problem.values[f].velocity, normal)) {
      return false;
    }
  }
  return on_planes == 2 * mesh.cells() &&
         std::all_of(problem.body_force.begin(), problem.body_force.end(),
                     [&](const Point& force) { return is_across(force, normal); }) &&
         std::all_of(mesh.face_area.begin(), mesh.face_area.end(),
                     [&](const Point& area) { return is_across(area, normal); });
}

/// The normal of the slab that the mesh is, or zero. Only a direction that a symmetry face shares
/// with the opposite face of its cell can be one, and the first cell of a rank shows them all.
Point slab_normal(const Mesh& mesh, const FlowProblem& problem) {
  std::vector<Point> candidates;
  for (const BoundaryFace& face : mesh.boundary) {
    if (face.cell == 0 && problem.kinds[face.patch] == BoundaryKind::symmetry) {
      candidates.push_back(face.area / norm(face.area));
    }
  }
  const Communicator& ranks = mesh.ranks();
  ranks.broadcast(candidates, static_cast<int>(ranks.max(mesh.cells() > 0 ? ranks.rank() : 0)));
  for (const Point& normal : candidates) {
    if (!ranks.any(!is_slab(mesh, problem, normal))) return normal;
  }
  return {};
}

template <class T>
std::vector<T> those_with_a_place(const std::vector<T>& values, const std::vector<Index>& place) {
  std::vector<T> kept;
  for (std::size_t f = 0; f < values.size(); ++f) {
    if (place[f] >= 0) kept.push_back(values[f]);
  }
  return kept;
}

/// Fluxes add up; velocities and pressures are area means.
void merge(BoundaryValue& whole, double share, const BoundaryValue& part) {
  whole.velocity += share * part.velocity;
  whole.pressure += share * part.pressure;
  whole.dynamic_share += share * part.dynamic_share;
  whole.flux += part.flux;
}

void merge(ScalarCondition& whole, double share, const ScalarCondition& part) {
  whole.value += share * part.value;
  whole.transfer += share * part.transfer;
  whole.flux += share * part.flux;
}

void merge(OpeningFace& whole, double share, const OpeningFace& part) {
  whole.opening = part.opening;
  for (int k = 0; k < inflow_mode_count; ++k) whole.inflow_modes[k] += share * part.inflow_modes[k];
}

void merge(Tensor& whole, double share, const Tensor& part) {
  whole = {whole.x + share * part.x, whole.y + share * part.y, whole.z + share * part.z};
}

}  // namespace

void FinestDomain::take_values(const FlowProblem& problem) {
  domain.values = those_with_a_place(problem.values, place);
  domain.body_force = problem.body_force;
  domain.scalars = problem.scalars;
  for (Scalar& scalar : domain.scalars) {
    scalar.conditions = those_with_a_place(scalar.conditions, place);
  }
  domain.buoyancy = problem.buoyancy;
  domain.drive = problem.drive;
  uniform_force_remover.apply(domain);
}

FinestDomain finest_domain(const Mesh& mesh, const FlowProblem& problem) {
  FinestDomain result;
  Domain& domain = result.domain;
  domain.mesh = &mesh;
  domain.flat = mesh.dimension == 2 ? Point{0, 0, 1} : slab_normal(mesh, problem);
  domain.kinds = problem.kinds;
  double depth = mesh.dimension == 2 ? 1 : 0;
  for (Index f = 0; f < count_of(mesh.boundary); ++f) {
    const BoundaryFace& face = mesh.boundary[f];
    const bool on_plane = domain.dimension() == 2 && is_along(face.area, domain.flat);
    if (on_plane) depth = mesh.cell_volume[face.cell] / norm(face.area);
    const bool left_out = on_plane || problem.kinds[face.patch] == BoundaryKind::periodic;
    result.place.push_back(left_out ? -1 : count_of(domain.faces));
    if (!left_out) domain.faces.push_back(face);
  }
  domain.openings = problem.openings;
  domain.opening_faces = those_with_a_place(problem.opening_faces, result.place);
  domain.curvature = those_with_a_place(problem.curvature, result.place);
  result.uniform_force_remover = UniformForceRemover(domain, problem);
  result.take_values(problem);
  domain.depth = mesh.ranks().max(depth);
  return result;
}

Domain coarser_domain(const Domain& fine, const Coarsening& coarsening, Mesh& coarse_mesh) {
  Agglomerate merged = agglomerate(*fine.mesh, fine.faces, coarsening);
  coarse_mesh = std::move(merged.mesh);
  Domain coarse{&coarse_mesh, fine.flat, fine.kinds, coarse_mesh.boundary, {}, true, fine.depth};

  std::vector<double> surface(coarse.faces.size(), 0);
  for (Index f = 0; f < count_of(fine.faces); ++f) {
    surface[merged.boundary_face[f]] += norm(fine.faces[f].area);
  }
  const auto merged_values = [&](const auto& parts) {
    std::decay_t<decltype(parts)> wholes(surface.size());
    for (Index f = 0; f < count_of(fine.faces); ++f) {
      const Index whole = merged.boundary_face[f];
      merge(wholes[whole], norm(fine.faces[f].area) / surface[whole], parts[f]);
    }
    return wholes;
  };
  coarse.values = merged_values(fine.values);
  for (const Scalar& scalar : fine.scalars) {
    coarse.scalars.push_back(
        {scalar.name, scalar.diffusivity, scalar.capacity, merged_values(scalar.conditions), {}});
  }
  coarse.buoyancy = fine.buoyancy;
  coarse.drive = fine.drive;
  coarse.openings = fine.openings;
  if (!fine.openings.empty()) coarse.opening_faces = merged_values(fine.opening_faces);
  const bool is_curved = fine.mesh->ranks().any(!fine.curvature.empty());
  if (is_curved) coarse.curvature = merged_values(fine.curvature);
  if (coarsening.merger) {
    const Funnel funnel = move_to_fewer_ranks(coarse_mesh, *coarsening.merger);
    coarse.faces = coarse_mesh.boundary;
    coarse.values = funnel.collected(coarse.values);
    if (!fine.openings.empty()) coarse.opening_faces = funnel.collected(coarse.opening_faces);
    if (is_curved) coarse.curvature = funnel.collected(coarse.curvature);
    for (Scalar& scalar : coarse.scalars) scalar.conditions = funnel.collected(scalar.conditions);
  }
  return coarse;
}

}  // namespace taiflow
