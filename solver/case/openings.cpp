#include "solver/case/openings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "mesh/geometry/layers.hpp"
#include "solver/case/duct_section.hpp"
#include "solver/case/patch_polygons.hpp"
#include "solver/case/rank_sums.hpp"

namespace taiflow {
namespace {

/// A Lanczos vector that shrinks to this fraction in its orthogonalisation is rounding noise: the
/// section has too few faces for more modes.
constexpr double min_new_mode_fraction = 1e-5;

/// The least size of a cross-section's vector area, over its area.
constexpr double min_section_flatness = 0.9;
/// A duct with a smaller slope is level, but for the rounding of its mesh.
constexpr double max_level_slope = 1e-4;

/// Builds the inflow modes of one boundary's openings, all at once. Every member is collective.
class InflowModeBuilder {
 public:
  InflowModeBuilder(const FaceSet& set, Index first_opening, FlowProblem& problem,
                    const Communicator& ranks)
      : set_(set), first_opening_(first_opening), problem_(problem), ranks_(ranks) {}

  /// The Lanczos process on the inverse of the section's Laplacian, from the developed profile.
  void build(const DuctSection& section, int mode_count) {
    std::vector<double> values(set_.faces.size(), 1);
    if (section.has_walls()) {
      // In 2D, a source at each face's centre gives the very profile of the cells behind it.
      values = set_.dimension == 2 ? solve(section, values) : section.solve_developed_profile();
    }
    store_mode(0, values, compute_norms(values), {});
    for (int k = 0; section.has_walls() && mode_count > 1 && k < mode_count; ++k) {
      values = solve(section, get_mode(k));
      const std::vector<double> sizes = compute_norms(values);
      for (int earlier = 0; earlier <= k; ++earlier) remove_mode(earlier, k, values);
      if (k + 1 < mode_count) store_mode(k + 1, values, compute_norms(values), sizes);
    }
  }

 private:
  std::vector<double> solve(const DuctSection& section, std::vector<double> source) const {
    for (std::size_t f = 0; f < source.size(); ++f) source[f] *= norm(set_.areas[f]);
    return section.solve(std::move(source));
  }

  OpeningFace& get_face(std::size_t f) const { return problem_.opening_faces[set_.faces[f]]; }
  Index get_local_opening(std::size_t f) const { return get_face(f).opening - first_opening_; }

  std::vector<double> get_mode(int k) const {
    std::vector<double> values(set_.faces.size());
    for (std::size_t f = 0; f < values.size(); ++f) values[f] = get_face(f).inflow_modes[k];
    return values;
  }

  /// By opening, the area mean of a b.
  std::vector<double> compute_products(const std::vector<double>& a,
                                       const std::vector<double>& b) const {
    const Index count = count_of(problem_.openings) - first_opening_;
    std::vector<double> sums(2 * count);
    for (std::size_t f = 0; f < a.size(); ++f) {
      sums[get_local_opening(f)] += norm(set_.areas[f]) * a[f] * b[f];
      sums[count + get_local_opening(f)] += norm(set_.areas[f]);
    }
    ranks_.sum(sums.data(), count_of(sums));
    for (Index k = 0; k < count; ++k) sums[k] /= sums[count + k];
    sums.resize(count);
    return sums;
  }

  std::vector<double> compute_norms(const std::vector<double>& values) const {
    std::vector<double> norms = compute_products(values, values);
    for (double& size : norms) size = std::sqrt(size);
    return norms;
  }

  /// Takes mode `k` out of `values`, which are the image of mode `source`.
  void remove_mode(int k, int source, std::vector<double>& values) const {
    const std::vector<double> mode = get_mode(k);
    const std::vector<double> products = compute_products(values, mode);
    for (std::size_t f = 0; f < values.size(); ++f) {
      values[f] -= products[get_local_opening(f)] * mode[f];
    }
    for (Index local = 0; local < count_of(products); ++local) {
      Opening& opening = problem_.openings[first_opening_ + local];
      if (k == source) opening.inverse_laplacian_diagonal[k] = products[local];
      if (k + 1 == source) opening.inverse_laplacian_subdiagonal[source] = products[local];
    }
  }

  void store_mode(int k, const std::vector<double>& values, const std::vector<double>& norms,
                  const std::vector<double>& original_norms) const {
    for (std::size_t f = 0; f < values.size(); ++f) {
      const Index local = get_local_opening(f);
      const double noise = k == 0 ? 0 : min_new_mode_fraction * original_norms[local];
      if (norms[local] > noise) get_face(f).inflow_modes[k] = values[f] / norms[local];
    }
  }

  const FaceSet& set_;
  Index first_opening_;
  FlowProblem& problem_;
  const Communicator& ranks_;
};

std::vector<SurfaceSums> sum_pieces(const FaceSet& set, const ConnectedRegions& pieces,
                                    const Communicator& ranks) {
  std::vector<SurfaceSums> sums(pieces.count);
  for (std::size_t f = 0; f < set.faces.size(); ++f) {
    sums[pieces.of_node[f]].add(set.areas[f], set.points[f]);
  }
  sum_over_ranks(ranks, sums);
  return sums;
}

/// By piece, its index in an order that does not depend on the partition, as a checkpoint needs.
std::vector<Index> order_pieces(const std::vector<SurfaceSums>& pieces) {
  std::vector<std::pair<double, Index>> by_height;
  for (Index k = 0; k < count_of(pieces); ++k)
    by_height.emplace_back(height_of(pieces[k].centre()), k);
  std::sort(by_height.begin(), by_height.end());
  std::vector<Index> new_index(pieces.size());
  for (Index k = 0; k < count_of(pieces); ++k) new_index[by_height[k].second] = k;
  return new_index;
}

/// Whether `boundary` shares a point with another whose condition `is_selected`.
template <class IsSelected>
bool touches_boundary(const Posing& posing, const Boundary& boundary, IsSelected is_selected) {
  std::vector<char> is_other(posing.problem.kinds.size());
  for (const Boundary& other : posing.boundaries) {
    if (&other == &boundary || !is_selected(other.condition)) continue;
    for (const Index patch : other.patches) is_other[patch] = 1;
  }
  if (std::count(is_other.begin(), is_other.end(), 1) == 0) return false;
  const std::vector<char> others =
      mark_patch_points(posing.loaded, [&](Index patch) { return is_other[patch] != 0; });
  const std::vector<char> own = mark_patch_points(posing.loaded, [&](Index patch) {
    return std::binary_search(boundary.patches.begin(), boundary.patches.end(), patch);
  });
  return posing.mesh.ranks().any(std::inner_product(own.begin(), own.end(), others.begin(), 0) > 0);
}

/// Whether it is no duct's cross-section: it is far from plane, or adjoins another opening.
bool is_far_field(const Posing& posing, const Boundary& boundary,
                  const std::vector<SurfaceSums>& pieces) {
  const auto is_curved = [](const SurfaceSums& piece) {
    return norm(piece.outward) < min_section_flatness * piece.area;
  };
  return std::any_of(pieces.begin(), pieces.end(), is_curved) ||
         touches_boundary(posing, boundary, [](const BoundaryCondition& other) {
           return is_inlet(other.kind) || is_outlet(other.kind);
         });
}

/// Whether more than a uniform gradient drives the flow along its duct: a sliding wall, buoyancy or
/// an uneven force. The inflow modes do not hold such a flow.
bool has_uneven_drive(const Posing& posing, const Boundary& boundary,
                      const std::vector<SurfaceSums>& pieces) {
  const Forces& forces = posing.setup.forces;
  const Point gravity = point_of(forces.gravity);
  const auto is_along_gravity = [&](const SurfaceSums& piece) {
    return std::abs(dot(piece.outward, gravity)) > max_level_slope * piece.area * norm(gravity);
  };
  return std::any_of(pieces.begin(), pieces.end(), is_along_gravity) ||
         std::any_of(forces.body_force.begin(), forces.body_force.end(),
                     std::mem_fn(&Formula::uses_position)) ||
         touches_boundary(posing, boundary, [](const BoundaryCondition& other) {
           return other.kind == BoundaryKind::wall && !other.velocity.empty();
         });
}

/// Whether the prescribed flow rates bring a constant net inflow.
bool has_constant_net_inflow(const Posing& posing) {
  for (const Boundary& boundary : posing.boundaries) {
    if (gives_flux(boundary.condition.kind) && boundary.condition.velocity_varies()) return false;
  }
  double outflow = 0;
  for (const BoundaryValue& value : posing.problem.values) outflow += value.flux;
  return posing.mesh.ranks().sum(outflow) < 0;
}

}  // namespace

double add_openings(Posing& posing, const Boundary& boundary,
                    const std::vector<char>& wall_points) {
  FlowProblem& problem = posing.problem;
  const BoundaryCondition& condition = boundary.condition;
  const DuctSection section(posing.loaded, wall_points, boundary.patches);
  const std::vector<SurfaceSums> pieces =
      sum_pieces(*boundary.set, section.get_pieces(), posing.mesh.ranks());
  const bool has_flow_rate = condition.kind == BoundaryKind::flow_rate_outlet;
  const bool is_exit = condition.kind == BoundaryKind::outlet && has_constant_net_inflow(posing);
  const bool is_far = is_far_field(posing, boundary, pieces);
  const bool is_duct = !is_far && !has_uneven_drive(posing, boundary, pieces);
  // The only exit of a steady supply has no developed inflow, and needs no sums over its faces.
  const bool is_only_exit =
      is_exit && pieces.size() == 1 &&
      std::count_if(problem.kinds.begin(), problem.kinds.end(), gives_pressure) == 1;
  const bool has_modes = is_duct && !is_only_exit && !condition.total_pressure;
  const bool has_forces =
      !posing.setup.forces.gravity.empty() || !posing.setup.forces.body_force.empty();
  const bool is_hydrostatic = has_forces && !has_flow_rate && !condition.pressure.uses_position;

  if (has_modes || is_hydrostatic || has_flow_rate) {
    const Index first = count_of(problem.openings);
    problem.openings.resize(first + (has_flow_rate ? 1 : pieces.size()),
                            {has_flow_rate, is_hydrostatic});
    problem.opening_faces.resize(posing.mesh.boundary.size());
    const std::vector<Index> order = order_pieces(pieces);
    for (std::size_t f = 0; f < boundary.set->faces.size(); ++f) {
      problem.opening_faces[boundary.set->faces[f]].opening =
          first + (has_flow_rate ? 0 : order[section.get_pieces().of_node[f]]);
    }
    if (has_modes) {
      InflowModeBuilder(*boundary.set, first, problem, posing.mesh.ranks())
          .build(section, posing.setup.time ? inflow_mode_count : 1);
    }
  }
  // Where a duct's developed flow is not known, its profile is left free at the static pressure.
  const bool is_drawn_from_rest =
      is_duct || is_exit || condition.total_pressure || (is_far && is_outlet(condition.kind));
  return is_drawn_from_rest ? 0.5 : 0;
}

}  // namespace taiflow
