#include <catch2/catch.hpp>

#include "tests/solver/flow/plain_scalar.hpp"
#include "tests/solver/flow/stirred_duct.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

using Record = std::array<double, 4>;
using Slopes = std::array<Point, 4>;

/// The equations of docs/numerics.md, face by face and from the mesh's own geometry.
class PlainEquations {
 public:
  PlainEquations(const StirredDuct& duct, Convection convection)
      : duct_(duct),
        convection_(convection),
        state_(duct.state()),
        busy_(duct.equations.flow().in_time),
        developed_speed_(duct.numbers([](const auto& f) -> auto& { return f.developed_speed; })),
        force_(duct.records([](const auto& f) -> auto& { return f.body_force; })),
        previous_damping_(duct.numbers([](const auto& f) -> auto& { return f.damping.previous; })),
        earlier_damping_(duct.numbers([](const auto& f) -> auto& { return f.damping.earlier; })) {
    const Mesh& mesh = duct.mesh;
    imbalance.resize(mesh.graph->extent());
    slopes_.resize(imbalance.size());
    mobility_.resize(imbalance.size());
    for (Index cell = 0; cell < mesh.cells(); ++cell) find_gradients(cell);
    mesh.graph->halo.update(slopes_.data());
    mesh.graph->halo.update(mobility_.data());
    smooth_gradients();
    for (Index link = 0; link < count_of(mesh.graph->links); ++link) add_face(link);
    for (Index face = 0; face < count_of(duct.domain.faces); ++face) add_boundary_face(face);
    if (busy_) add_inertia();
  }

  std::vector<Record> imbalance;
  std::vector<double> fluxes;  ///< By link, and then by boundary face.

 private:
  Point centre_of(Index item) const {
    const Index face = item - duct_.equations.grid().first_boundary_value();
    return face < 0 ? duct_.mesh.cell_centre[item] : duct_.domain.faces[face].centre;
  }

  double get_layer_weight(Index link) const {
    const Grid& grid = duct_.equations.grid();
    return grid.faces.layer_weight.size() > 0 ? grid.faces.layer_weight[grid.face_of(link)] : 0;
  }

  double head(Index from, Index to) const {
    if (!busy_) return 0;
    return dot(first_three(force_[from]) + first_three(force_[to]),
               centre_of(to) - centre_of(from)) /
           2;
  }

  double past_damping(Index face) const {
    if (!busy_) return 0;
    const auto [rate, lag_rate] = StirredDuct::inertia;
    return (rate + lag_rate) * previous_damping_[face] - lag_rate * earlier_damping_[face];
  }

  void add_inertia() {
    const auto previous = duct_.records([](const auto& f) -> auto& { return f.previous; });
    const auto earlier = duct_.records([](const auto& f) -> auto& { return f.earlier; });
    const auto [rate, lag_rate] = StirredDuct::inertia;
    for (Index i = 0; i < duct_.mesh.cells(); ++i) {
      for (int c = 0; c < 3; ++c) {
        imbalance[i][c] +=
            duct_.mesh.cell_volume[i] *
            (rate * state_[i][c] - (rate + lag_rate) * previous[i][c] + lag_rate * earlier[i][c]);
      }
    }
  }

  void find_gradients(Index cell) {
    const CellGeometry& cells = duct_.equations.grid().cells;
    double rates = 0;
    for (int k = 0; k < cells.neighbours.width(cell); ++k) {
      const Index entry = cells.neighbours.entry(cell, k);
      const Point weight = vector_at(cells.gradient_weight, entry);
      const Record& other = state_[cells.neighbours.target(entry)];
      for (int c = 0; c < 4; ++c) slopes_[cell][c] += (other[c] - state_[cell][c]) * weight;
      if (norm(weight) > 0) slopes_[cell][3] -= head(cell, cells.neighbours.target(entry)) * weight;
      rates += std::pow(dot(weight, first_three(state_[cell])), 2);
    }
    mobility_[cell] = 1 / (1.25 * StirredDuct::viscosity * cells.stiffness[cell] +
                           std::sqrt(rates) + duct_.equations.inertia().rate);
  }

  void smooth_gradients() {
    std::vector<std::vector<Index>> neighbours(slopes_.size());
    std::vector<std::size_t> walls(slopes_.size(), 0);
    std::vector<double> shares(slopes_.size(), 0.8);
    const Mesh& mesh = duct_.mesh;
    for (Index link = 0; link < count_of(mesh.graph->links); ++link) {
      const auto [p, n] = mesh.graph->links[link];
      const Point area = mesh.face_area[link], span = mesh.cell_centre[n] - mesh.cell_centre[p];
      const Point to_face = mesh.face_centre[link] - mesh.cell_centre[p];
      const Point skew = to_face - dot(area, to_face) / dot(area, span) * span;
      if (norm(skew) > norm(span) / 2) shares[p] = shares[n] = 1;
      neighbours[p].push_back(n);
      neighbours[n].push_back(p);
    }
    for (const BoundaryFace& face : duct_.domain.faces) ++walls[face.cell];
    const std::vector<Slopes> own = slopes_;
    for (Index cell = 0; cell < duct_.mesh.cells(); ++cell) {
      if (neighbours[cell].size() + walls[cell] > 5) continue;
      for (const Index other : neighbours[cell]) {
        const double share = shares[cell] / static_cast<double>(neighbours[cell].size());
        for (int c = 0; c < 3; ++c) slopes_[cell][c] += share * (own[other][c] - own[cell][c]);
      }
    }
    duct_.mesh.graph->halo.update(slopes_.data());
  }

  void charge(Index cell, const Point& area, double flux, const Point& velocity, double pressure,
              const Point& friction) {
    const Point force = flux * (velocity - first_three(state_[cell])) +
                        (pressure - state_[cell][3]) * area + friction;
    for (int c = 0; c < 3; ++c) imbalance[cell][c] += force[c];
    imbalance[cell][3] += flux;
  }

  void add_face(Index link) {
    const Mesh& mesh = duct_.mesh;
    const auto [p, n] = mesh.graph->links[link];
    const Point area = mesh.face_area[link], span = mesh.cell_centre[n] - mesh.cell_centre[p];
    const Point to_face = mesh.face_centre[link] - mesh.cell_centre[p];
    const double g = dot(area, area) / dot(area, span), w = dot(area, to_face) / dot(area, span);
    const Point skew = to_face - w * span;
    Slopes slope;
    Record value;
    for (int c = 0; c < 4; ++c) {
      slope[c] = (1 - w) * slopes_[p][c] + w * slopes_[n][c];
      value[c] = (1 - w) * state_[p][c] + w * state_[n][c] + dot(slope[c], skew);
      const double extrapolated = (1 - w) * (state_[p][c] + dot(slopes_[p][c], to_face)) +
                                  w * (state_[n][c] + dot(slopes_[n][c], to_face - span));
      value[c] += get_layer_weight(link) * (extrapolated - value[c]);
    }
    const double excess = state_[n][3] - state_[p][3] - head(p, n) - dot(slope[3], span);
    const double flux = dot(first_three(value), area) -
                        std::max(mobility_[p], mobility_[n]) *
                            (g * excess - past_damping(duct_.equations.grid().face_of(link)));
    fluxes.push_back(flux);

    const Index up = flux > 0 ? p : n;
    Record friction{};
    for (int c = 0; c < 3; ++c) {
      if (convection_ != Convection::linear) value[c] = state_[up][c];
      if (convection_ == Convection::linear_upwind) {
        value[c] += dot(slopes_[up][c], mesh.face_centre[link] - mesh.cell_centre[up]);
      }
      friction[c] = -StirredDuct::viscosity *
                    (g * (state_[n][c] - state_[p][c]) + dot(slope[c], area - g * span));
    }
    charge(p, area, flux, first_three(value), value[3] - w * head(p, n), first_three(friction));
    charge(n, -area, -flux, first_three(value), value[3] + (1 - w) * head(p, n),
           -first_three(friction));
  }

  void add_boundary_face(Index f) {
    const BoundaryFace& face = duct_.domain.faces[f];
    const Index p = face.cell;
    const Grid& grid = duct_.equations.grid();
    Record value = state_[grid.first_boundary_value() + f];
    value[3] -= head(p, grid.first_boundary_value() + f);
    const Point span = face.centre - duct_.mesh.cell_centre[p];
    const double g = dot(face.area, face.area) / dot(face.area, span);
    Record stress{};
    for (int c = 0; c < 3; ++c) {
      stress[c] = g * (value[c] - state_[p][c]) + dot(slopes_[p][c], face.area - g * span);
    }
    Point friction = -StirredDuct::viscosity * first_three(stress);
    const Point normal = face.area / norm(face.area), sideways = span - face.area / g;
    const Point at_face =
        first_three(state_[p]) + Point{dot(slopes_[p][0], sideways), dot(slopes_[p][1], sideways),
                                       dot(slopes_[p][2], sideways)};
    const Point own = convection_ == Convection::upwind ? first_three(state_[p]) : at_face;
    Point carried = first_three(value);
    double flux = duct_.domain.values[f].flux;
    if (duct_.domain.kind(f) == BoundaryKind::symmetry) {
      friction = dot(friction, normal) * normal;
      if (busy_)
        friction -=
            StirredDuct::viscosity * norm(face.area) * (duct_.domain.curvature[f] * carried);
    } else if (duct_.domain.kind(f) == BoundaryKind::outlet) {
      flux = dot(at_face, face.area) -
             mobility_[p] * (g * (value[3] - state_[p][3] - dot(slopes_[p][3], span)) -
                             past_damping(grid.face_cells().items() + f));
      const double developed = busy_ ? developed_speed_[f] : 0, entering = -dot(own, normal);
      friction = 0.75 * developed * (developed - entering) * face.area;
      carried = flux < 0 ? -developed * normal : own;
      if (flux < 0 && entering > developed) {
        carried += (1 - developed / entering) *
                   (0.5 * (own + entering * normal) - (entering - developed) * normal);
      }
    } else if (flux > StirredDuct::viscosity * g) {
      carried = own + StirredDuct::viscosity * g / flux * (carried - own);
    }
    if (grid.boundary.quadrature_deficit.size() > 0) {
      const Point shear = cross(
          normal, normal.x * slopes_[p][0] + normal.y * slopes_[p][1] + normal.z * slopes_[p][2]);
      friction -= grid.boundary.quadrature_deficit[f] * dot(shear, shear) * face.area;
    }
    fluxes.push_back(flux);
    charge(p, face.area, flux, carried, value[3], friction);
  }

  const StirredDuct& duct_;
  Convection convection_;
  std::vector<Record> state_;
  bool busy_;
  std::vector<double> developed_speed_;
  std::vector<Record> force_;
  std::vector<double> previous_damping_;
  std::vector<double> earlier_damping_;
  std::vector<Slopes> slopes_;
  std::vector<double> mobility_;
};

}  // namespace

TEST_CASE("The imbalances match those of plain loops over the faces", "[ranks]") {
  ON_EVERY_BACKEND();
  const Communicator ranks = Communicator::world();
  const auto convection =
      GENERATE(Convection::upwind, Convection::linear, Convection::linear_upwind);
  const StirredDuct duct(GENERATE(from_range(awkward_meshings())), convection,
                         GENERATE(false, true), ranks,
                         convection == Convection::linear_upwind && GENERATE(false, true));
  duct.stir();

  const std::vector<Record> expected = PlainEquations(duct, convection).imbalance;
  const std::vector<Record> found = duct.imbalance(), state = duct.state();
  WorstError error;
  Balance sums;
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
    for (int c = 0; c < 4; ++c) error.compare(found[cell][c], expected[cell][c]);
    sums.momentum += norm(first_three(expected[cell]));
    sums.mass += std::abs(expected[cell][3]);
    sums.energy += duct.mesh.cell_volume[cell] * std::pow(norm(first_three(state[cell])), 2) / 2;
    sums.pressure += duct.mesh.cell_volume[cell] * state[cell][3];
  }
  // The geometry is held in single precision.
  CHECK(error.roundings<float>() < 16);
  const Balance balance = duct.equations.balance();
  CHECK(balance.momentum == Approx(ranks.sum(sums.momentum)));
  CHECK(balance.mass == Approx(ranks.sum(sums.mass)));
  CHECK(balance.energy == Approx(ranks.sum(sums.energy)));
  CHECK(balance.pressure == Approx(ranks.sum(sums.pressure)).margin(1e-6));
}

TEST_CASE("A scalar's imbalances and the body force match those of plain loops", "[ranks]") {
  ON_EVERY_BACKEND();
  const auto convection = GENERATE(Convection::upwind, Convection::linear_upwind);
  const StirredDuct duct(GENERATE(from_range(awkward_meshings())), convection,
                         convection == Convection::upwind, Communicator::world(), true);
  duct.stir();

  const PlainScalar expected(duct, convection, PlainEquations(duct, convection).fluxes);
  const auto found = duct.numbers([](const auto& f) -> auto& { return f.scalars[0].imbalance; });
  const auto force = duct.records([](const auto& f) -> auto& { return f.body_force; });
  WorstError error;
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
    error.compare(found[cell], expected.imbalance[cell]);
    const auto [per_degree, reference] = StirredDuct::buoyancy;
    const Point buoyancy = (expected.state[cell] - reference) * per_degree;
    error.compare(norm(first_three(force[cell]) - duct.domain.body_force[cell] - buoyancy), 0);
  }
  CHECK(error.roundings<float>() < 16);
}

TEST_CASE("A linear pressure has its gradient in every cell, and its value on every wall",
          "[ranks]") {
  ON_EVERY_BACKEND();
  const StirredDuct duct({5, Shape::hexahedron, GENERATE(1.0, 3.0), GENERATE(0.0, 0.2)},
                         Convection::linear, GENERATE(false, true), Communicator::world());
  // It agrees with the outlet, and with the symmetry plane.
  const auto pressure = [](const Point& at) { return at.y; };
  duct.set_state([&](const Point& at) { return std::make_pair(Point{1, 0, 0}, pressure(at)); });

  const std::vector<Record> gradient = duct.pressure_gradient(), state = duct.state();
  WorstError error;
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
    error.compare(norm(first_three(gradient[cell]) - Point{0, 1, 0}), 0);
  }
  for (Index f = 0; f < count_of(duct.domain.faces); ++f) {
    const Record& value = state[duct.equations.grid().first_boundary_value() + f];
    error.compare(value[3], pressure(duct.domain.faces[f].centre));
    const BoundaryKind kind = duct.domain.kind(f);
    const bool is_given = kind == BoundaryKind::wall || kind == BoundaryKind::inlet;
    if (is_given) error.compare(norm(first_three(value) - duct.domain.values[f].velocity), 0);
    if (!is_given) error.compare(norm(first_three(value) - Point{1, 0, 0}), 0);
  }
  CHECK(error.roundings<float>() < 64);
}

}  // namespace taiflow
