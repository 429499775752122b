// The jump from a cell P to its boundary face b is (1 - firmness) e_b . G + pull_b, with G the
// gradient in P. Pressure on walls and inlets takes e_b = d_b; all else takes the tangential part.
// Only scalars have a firmness and a pull, which their conditions set. G depends on those very
// jumps through its weights c, so solve for it:
//
//   (I - sum_b (1 - firmness) c_b e_b^T) G = sum_K c_K (value(K) - value(P)) + sum_b c_b pull_b
#include <algorithm>
#include <cmath>

#include "solver/discretisation/grid_parts.hpp"
#include "solver/discretisation/tensor.hpp"

namespace taiflow {
namespace {

/// Of a neighbouring cell's jump, or of a boundary face's pull.
struct Term {
  Index item;
  double weight;
};

/// A cell with too few neighbours cannot tell its normal gradient, and its weights blow up. They
/// sum to 0.5 in magnitude beside a wall of cubes, and to 1.5 beside one of regular tetrahedra.
constexpr double greatest_weights = 2.7;
/// On an opening the velocity is extrapolated too, and larger weights make fast flows unstable.
constexpr double max_opening_weights = 1;
constexpr double least_determinant = 0.01;
constexpr double least_weight = 1e-6;

class TermFinder {
 public:
  TermFinder(const Domain& domain, const Grid& grid, const Array<float>& firmness)
      : domain_(domain), grid_(grid), firmness_(firmness), is_scalar_(firmness.size() > 0) {}

  /// The boldest extrapolation that is safe, into `terms`.
  void find_terms(Index face, std::vector<Term>& terms) const {
    for (const double normal_share : {1.0, 0.5, 0.0}) {
      if (is_scalar_ && normal_share > 0) continue;
      terms.clear();
      if (try_terms(face, normal_share, terms)) break;
      terms.clear();
    }
    if (is_scalar_) terms.push_back({grid_.first_boundary_value() + face, 1});
  }

 private:
  Point reach(Index face, double normal_share) const {
    const BoundaryKind kind = domain_.kind(face);
    const double kept =
        kind == BoundaryKind::wall || kind == BoundaryKind::inlet ? normal_share : 0;
    const Point span = vector_at(grid_.boundary.span, face);
    const Point area = vector_at(grid_.boundary.area, face);
    const Point whole = span - (1 - kept) * dot(span, area) / dot(area, area) * area;
    return is_scalar_ ? (1 - firmness_[face]) * whole : whole;
  }

  bool try_terms(Index face, double normal_share, std::vector<Term>& terms) const {
    const Stencil& stencil = grid_.cells.neighbours;
    const Index cell = domain_.faces[face].cell;
    Tensor transposed = Tensor::identity();
    for (int k = 0; k < stencil.width(cell); ++k) {
      const Index entry = stencil.entry(cell, k);
      const Index other_face = stencil.target(entry) - grid_.first_boundary_value();
      if (other_face < 0) continue;
      transposed.add_outer(-reach(other_face, normal_share),
                           vector_at(grid_.cells.gradient_weight, entry));
    }
    if (!(transposed.determinant() > least_determinant)) return false;

    const Point lever = transposed.inverse() * reach(face, normal_share);
    double total = 0;
    for (int k = 0; k < stencil.width(cell); ++k) {
      const Index entry = stencil.entry(cell, k);
      const double weight = dot(lever, vector_at(grid_.cells.gradient_weight, entry));
      const bool is_cell = stencil.target(entry) < grid_.first_boundary_value();
      if (std::abs(weight) > least_weight && (is_cell || is_scalar_)) {
        terms.push_back({stencil.target(entry), weight});
      }
      if (is_cell) total += std::abs(weight);
    }
    const bool has_velocity = !is_scalar_ && extrapolates_velocity(domain_.kind(face));
    return total <= (has_velocity ? max_opening_weights : greatest_weights);
  }

  const Domain& domain_;
  const Grid& grid_;
  const Array<float>& firmness_;
  bool is_scalar_;
};

}  // namespace

Extrapolation extrapolation_of(const Domain& domain, const Grid& grid,
                               const Array<float>& firmness) {
  const TermFinder finder(domain, grid, firmness);
  const Index count = count_of(domain.faces);
  Extrapolation result{Stencil(&grid.graph().halo), {}, {}};
  std::vector<float> weights;
  std::vector<Term> terms;
  std::array<std::vector<Term>, slice_size> rows;
  for (Index first = 0; first < count; first += slice_size) {
    std::size_t width = 0;
    for (Index l = 0; l < slice_size; ++l) {
      const Index face = std::min(first + l, count - 1);
      finder.find_terms(face, terms);
      rows[l] = {{domain.faces[face].cell, 0}};
      for (const Term& term : terms) {
        const Index other_face = term.item - grid.first_boundary_value();
        if (other_face < 0) {
          rows[l].push_back(term);
        } else if (first + l < count) {
          result.pulls.push_back({face, other_face, term.weight});
          rows[l].front().weight -= term.weight * firmness[other_face];
        }
      }
      width = std::max(width, rows[l].size());
    }
    for (std::size_t k = 0; k < width; ++k) {
      Stencil::Targets targets;
      for (Index l = 0; l < slice_size; ++l) {
        const Term term = k < rows[l].size() ? rows[l][k] : Term{rows[l].front().item, 0};
        targets[l] = term.item;
        weights.push_back(static_cast<float>(term.weight));
      }
      result.near.add_slot(targets);
    }
    result.near.end_slice();
  }
  result.weight = Array<float>(count_of(weights));
  std::copy(weights.begin(), weights.end(), result.weight.data());
  return result;
}

}  // namespace taiflow
