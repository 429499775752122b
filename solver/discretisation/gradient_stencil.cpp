// The gradient G of a cell solves  sum_K a_K (d_K . G) = sum_K a_K (value(K) - value(P)),  which
// holds for a linear field whatever the vectors a_K. With a_K half the face's area, or all of it on
// the boundary, that is Gauss's theorem with the skewness correction solved for instead of iterated
// (Syrakos and others call it the Taylor-Gauss gradient). It keeps Gauss's stability on tetrahedra,
// where least squares over face neighbours is fragile.
#include <algorithm>
#include <numeric>
#include <utility>

#include "manycore/graph/compressed_rows.hpp"
#include "manycore/graph/own_images.hpp"
#include "manycore/host/lanes.hpp"
#include "solver/discretisation/grid_parts.hpp"

namespace taiflow {
namespace {

/// The determinant of the left-hand side over the volume cubed is 1 without skewness. Below this it
/// would magnify errors, and the cell takes a_K = d_K / |d_K|^2, which is least squares.
constexpr double least_determinant = 0.05;

/// The gain is how much a gradient magnifies its data on the way to the neighbours' centres, as a
/// root mean square. It is near 1 in well-shaped cells of any aspect ratio, but reaches thousands
/// in a layer that is thinner than its curvature is deep, unless the spans follow that layer. They
/// cannot in aggregates or in irregular cells. Above this, corrections would be
/// unstable, so the gradient is scaled down by the square of the excess.
constexpr double greatest_gain = 2;

/// The centres round an aggregate may lie almost in one plane, and then the gain is blind to a wild
/// gradient across it. So on a coarse grid, weights of this many times Gauss's count as a gain
/// of 1.
constexpr double usual_excess = 2;

/// Works on a register of cells at a time.
class GradientSolver : HostLanes<double> {
 public:
  GradientSolver(const Domain& domain, const Units& units, const Grid& grid, Vectors span_shifts)
      : domain_(domain),
        per_length_(1 / units.length),
        grid_(grid),
        span_shifts_(std::move(span_shifts)) {}

  /// Turns the a_K of a slice into its weights.
  void solve_slice(Index first) {
    for (Index cell = first; cell < first + slice_size; cell += LANES) solve(cell);
  }

 private:
  struct Neighbour {
    Vec direction;
    Vec span;
  };

  /// The inverse of a matrix, times its determinant, by columns.
  struct Adjugate {
    Vec x, y, z;
    lanes determinant;
  };

  static Vec cross3(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  }

  void solve(Index cell) {
    collect(cell);
    const lanes volume = load_single(grid_.cells.volume.data(), cell);
    const lanes areas_squared = directions_squared();
    Adjugate m = adjugate_with(volume);
    const lanes shortfall = least_determinant * volume * volume * volume - m.determinant;
    if (sum_of_lanes(positive_part(shortfall)) > 0) {
      const lanes falls_back = if_positive(shortfall, splat(1), splat(0));
      for (Neighbour& k : neighbours_) {
        k.direction = step3(scaled3(1 - falls_back, k.direction),
                            falls_back * inverse_or_zero(dot(k.span, k.span)), k.span);
      }
      m = adjugate_with(if_positive(shortfall, splat(1), volume));
    }
    const lanes scale = inverse_or_zero(m.determinant);
    lanes gain_squared = splat(0);
    for (Neighbour& k : neighbours_) {
      const Vec a = scaled3(scale, k.direction);
      k.direction = step3(step3(scaled3(a.x, m.x), a.y, m.y), a.z, m.z);
      for (const Neighbour& other : neighbours_) {
        const lanes reach = dot(k.direction, other.span);
        gain_squared += reach * reach;
      }
    }
    if (grid_.is_coarse) {
      const lanes excess_squared =
          directions_squared() * volume * volume * inverse_or_zero(areas_squared);
      gain_squared = maximum(gain_squared,
                             domain_.dimension() / (usual_excess * usual_excess) * excess_squared);
    }
    const lanes allowed = splat(domain_.dimension() * greatest_gain * greatest_gain);
    const lanes trust = allowed / maximum(allowed, gain_squared);
    for (int k = 0; k < count_of(neighbours_); ++k) {
      const Index entry = grid_.cells.neighbours.entry(cell, k);
      const Vec weight = scaled3(trust, neighbours_[k].direction);
      store_single(&grid_.cells.gradient_weight(entry, 0), 0, weight.x);
      store_single(&grid_.cells.gradient_weight(entry, 1), 0, weight.y);
      store_single(&grid_.cells.gradient_weight(entry, 2), 0, weight.z);
    }
  }

  lanes directions_squared() const {
    lanes sum = splat(0);
    for (const Neighbour& k : neighbours_) sum += dot(k.direction, k.direction);
    return sum;
  }

  void collect(Index cell) {
    const Stencil& stencil = grid_.cells.neighbours;
    const std::vector<Point>& centres = domain_.mesh->cell_centre;
    const Index first_face = grid_.first_boundary_value();
    neighbours_.resize(stencil.width(cell));
    for (int k = 0; k < count_of(neighbours_); ++k) {
      const Stencil::Targets others = stencil.targets(stencil.entry(cell, k));
      Vec& span = neighbours_[k].span;
      for (int lane = 0; lane < LANES; ++lane) {
        const Index other = others[cell % slice_size + lane];
        const Point& there =
            other >= first_face ? domain_.faces[other - first_face].centre : centres[other];
        span.x[lane] = there.x - centres[cell + lane].x;
        span.y[lane] = there.y - centres[cell + lane].y;
        span.z[lane] = there.z - centres[cell + lane].z;
      }
    }
    for (int k = 0; k < count_of(neighbours_); ++k) {
      const Vec a = load3(grid_.cells.gradient_weight.data(), stencil.entry(cell, k));
      const lanes scale = if_positive(dot(a, a), splat(per_length_), splat(0));
      neighbours_[k] = {a, plus3(scaled3(scale, neighbours_[k].span),
                                 load3_or_zero(span_shifts_.data(), stencil.entry(cell, k)))};
    }
  }

  /// Of the sum of a_K d_K^T. In 2D nothing varies across the plane, and `across` stands in for
  /// that direction.
  Adjugate adjugate_with(lanes across) const {
    const Vec flat = splat3(&domain_.flat.x), lifted = scaled3(across, flat);
    Vec x = scaled3(lifted.x, flat), y = scaled3(lifted.y, flat), z = scaled3(lifted.z, flat);
    for (const Neighbour& k : neighbours_) {
      x = step3(x, k.direction.x, k.span);
      y = step3(y, k.direction.y, k.span);
      z = step3(z, k.direction.z, k.span);
    }
    return {cross3(y, z), cross3(z, x), cross3(x, y), dot(x, cross3(y, z))};
  }

  const Domain& domain_;
  double per_length_;
  const Grid& grid_;
  Vectors span_shifts_;
  std::vector<Neighbour> neighbours_;
};

/// The pattern's columns, in the same slots, and the boundary faces. Those go into as few further
/// slots as a slice needs, and then into its padding.
Stencil columns_and_boundary(const Domain& domain, const Grid& grid) {
  const Stencil& columns = grid.pattern->columns;
  const CompressedRows<Index> faces(columns.items() / slice_size, [&](auto put) {
    for (Index f = 0; f < count_of(domain.faces); ++f) put(domain.faces[f].cell / slice_size, f);
  });
  const auto is_padding = [&](Index cell, int k) {
    const Index entry = columns.entry(cell, k);
    return grid.pattern->links.target(entry) == grid.pattern->no_link() &&
           columns.target(entry) < columns.items();
  };

  Stencil stencil(&grid.graph().halo);
  std::vector<Stencil::Targets> slots;
  for (Index slice = 0; slice < faces.rows(); ++slice) {
    const Index first = slice * slice_size;
    const int width = columns.width(first);
    std::array<int, slice_size> count{};
    int further = 0;
    for (const Index* f = faces.begin(slice); f != faces.end(slice); ++f) {
      const Index cell = domain.faces[*f].cell;
      int homeless = ++count[cell - first];
      for (int k = 0; k < width && homeless > further; ++k) homeless -= is_padding(cell, k) ? 1 : 0;
      further = std::max(further, homeless);
    }
    slots.resize(width + further);
    for (int k = 0; k < width; ++k) slots[k] = columns.targets(columns.entry(first, k));
    for (int k = width; k < width + further; ++k)
      std::iota(slots[k].begin(), slots[k].end(), first);

    std::array<int, slice_size> last_used;
    last_used.fill(width + further);
    for (const Index* f = faces.begin(slice); f != faces.end(slice); ++f) {
      const Index cell = domain.faces[*f].cell;
      int& k = last_used[cell - first];
      for (--k; k < width && !is_padding(cell, k);) --k;
      slots[k][cell - first] = grid.first_boundary_value() + *f;
    }
    for (const Stencil::Targets& targets : slots) stencil.add_slot(targets);
    stencil.end_slice();
  }
  return stencil;
}

/// On a regular grid plain Gauss is exact, and these are the weights already.
void set_direction(const Grid& grid, Index cell, Index entry, double share, const Point& area) {
  const double factor = grid.regular ? share / grid.cells.volume[cell] : share;
  set_vector(grid.cells.gradient_weight, entry, factor * area);
}

void set_interior_direction(const Grid& grid, Index cell, Index entry, Pattern::LinkEnd face) {
  const double bias = grid.regular ? grid.faces.bias_of(face.item) : 0;
  set_direction(grid, cell, entry, face.sign * (0.5 + face.sign * bias),
                vector_at(grid.faces.area, face.item));
}

[[gnu::flatten]] void set_directions_of_slice(const Grid& grid, Index first) {
  const Pattern& pattern = *grid.pattern;
  const Stencil& neighbours = grid.cells.neighbours;
  for (int k = 0; k < pattern.links.width(first); ++k) {
    const Stencil::Targets places = pattern.links.targets(pattern.links.entry(first, k));
    const Index entry = neighbours.entry(first, k);
    for (Index l = 0; l < slice_size; ++l) {
      if (places[l] == pattern.no_link()) continue;
      set_interior_direction(grid, first + l, entry + l, pattern.link_at(places[l]));
    }
  }
}

/// An entry of the cell's that reaches `target` and has no direction yet.
Index vacant_entry(const Grid& grid, Index cell, Index target) {
  const Stencil& neighbours = grid.cells.neighbours;
  for (int k = neighbours.width(cell) - 1; k > 0; --k) {
    const Index entry = neighbours.entry(cell, k);
    const Point direction = vector_at(grid.cells.gradient_weight, entry);
    if (neighbours.target(entry) == target && dot(direction, direction) == 0) return entry;
  }
  return neighbours.entry(cell, 0);
}

}  // namespace

void build_gradient_stencil(const Domain& domain, const Units& units, Grid& grid) {
  grid.cells.neighbours = columns_and_boundary(domain, grid);
  grid.cells.gradient_weight = Vectors(grid.cells.neighbours.entries());
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const Index cell = domain.faces[f].cell;
    set_direction(grid, cell, vacant_entry(grid, cell, grid.first_boundary_value() + f), 1,
                  vector_at(grid.boundary.area, f));
  }
  if (!domain.mesh->motions.empty()) {
    const std::vector<bool> own_image = links_to_own_images(grid.graph());
    for (Index link = 0; link < count_of(own_image); ++link) {
      if (!own_image[link]) continue;
      const auto [cell, image] = grid.graph().links[link];
      set_interior_direction(grid, cell, vacant_entry(grid, cell, image), {grid.face_of(link), 1});
    }
  }
  GradientSolver solver(
      domain, units, grid,
      grid.regular || domain.is_coarse ? Vectors() : build_curved_layers(domain, units, grid));
  for (Index first = 0; first < grid.cell_count(); first += slice_size) {
    set_directions_of_slice(grid, first);
    if (!grid.regular) solver.solve_slice(first);
  }
}

}  // namespace taiflow
