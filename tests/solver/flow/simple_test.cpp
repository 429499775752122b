#include "solver/flow/simple.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "tests/solver/flow/stirred_duct.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/worst_error.hpp"

namespace taiflow {
namespace {

using Numbers = std::vector<double>;

/// A dense matrix, built up from its couplings.
struct Dense {
  explicit Dense(Index size) : rows(size, Numbers(size, 0)) {}

  void couple(Index row, Index column, double weight) {
    rows[row][row] += weight;
    rows[row][column] -= weight;
  }

  Numbers solve(Numbers b) const {
    std::vector<Numbers> a = rows;
    for (std::size_t i = 0; i < b.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) {
        if (j == i || a[j][i] == 0) continue;
        const double factor = a[j][i] / a[i][i];
        for (std::size_t k = i; k < b.size(); ++k) a[j][k] -= factor * a[i][k];
        b[j] -= factor * b[i];
      }
    }
    for (std::size_t i = 0; i < b.size(); ++i) b[i] /= a[i][i];
    return b;
  }

  std::vector<Numbers> rows;
};

/// The iteration of docs/numerics.md, with both of its systems solved exactly.
class PlainIteration {
 public:
  PlainIteration(const StirredDuct& duct, Algorithm algorithm, double relaxation, double overshoot)
      : state(duct.state()),
        duct_(duct),
        grid_(duct.equations.grid()),
        links_(duct.mesh.graph->links),
        cells_(duct.mesh.cells()),
        change_(cells_),
        pressure_(cells_) {
    predict(algorithm, relaxation);
    for (Point& change : change_) change = overshoot * change;
    couple_pressure();
    correct(overshoot * (algorithm == Algorithm::simple ? 1 - relaxation : 1));
  }

  std::vector<std::array<double, 4>> state;

 private:
  void predict(Algorithm algorithm, double relaxation) {
    Dense momentum(cells_);
    for (Index link = 0; link < count_of(links_); ++link) {
      const auto [p, n] = links_[link];
      momentum.couple(p, n,
                      duct_.equations.momentum_weights().by_link.in_first()[grid_.face_of(link)]);
      momentum.couple(n, p,
                      duct_.equations.momentum_weights().by_link.in_second()[grid_.face_of(link)]);
    }
    for (Index f = 0; f < count_of(duct_.domain.faces); ++f) {
      const Index p = duct_.domain.faces[f].cell;
      momentum.rows[p][p] += duct_.equations.momentum_weights().by_boundary_face[f];
    }
    for (Index cell = 0; cell < cells_; ++cell) momentum.rows[cell][cell] /= relaxation;

    const auto imbalance = duct_.imbalance(), gradient = duct_.pressure_gradient();
    std::array<Numbers, 4> sides;
    for (Index cell = 0; cell < cells_; ++cell) {
      for (int c = 0; c < 3; ++c) sides[c].push_back(-imbalance[cell][c]);
      sides[3].push_back(duct_.mesh.cell_volume[cell]);
      defect_.push_back(-imbalance[cell][3]);
      flux_mobility_.push_back(gradient[cell][3]);
    }
    for (Numbers& side : sides) side = momentum.solve(side);
    for (Index cell = 0; cell < cells_; ++cell) {
      const Numbers& row = momentum.rows[cell];
      const double volume = duct_.mesh.cell_volume[cell];
      change_[cell] = {sides[0][cell], sides[1][cell], sides[2][cell]};
      mobility_.push_back(std::max(volume / row[cell], 2 * flux_mobility_[cell]));
      if (algorithm == Algorithm::simple) continue;
      const double alike = volume / std::accumulate(row.begin(), row.end(), 0.0);
      mobility_[cell] = std::max({mobility_[cell], alike, sides[3][cell]});
    }
  }

  void couple_pressure() {
    const Mesh& mesh = duct_.mesh;
    for (Index link = 0; link < count_of(links_); ++link) {
      const auto [p, n] = links_[link];
      const Point area = mesh.face_area[link], span = mesh.cell_centre[n] - mesh.cell_centre[p];
      const double w = dot(area, mesh.face_centre[link] - mesh.cell_centre[p]) / dot(area, span);
      const double flux = dot((1 - w) * change_[p] + w * change_[n], area);
      defect_[p] -= flux;
      defect_[n] += flux;
      const double sine = norm(cross(area, span)) / norm(area) / norm(span);
      const double weight = std::max(mobility_[p], mobility_[n]) * dot(area, area) /
                            dot(area, span) * (1 + 0.7 * std::pow(sine, 4));
      pressure_.couple(p, n, weight);
      pressure_.couple(n, p, weight);
    }
    for (Index f = 0; f < count_of(duct_.domain.faces); ++f) {
      if (duct_.domain.kind(f) != BoundaryKind::outlet) continue;
      const Index p = duct_.domain.faces[f].cell;
      defect_[p] -= dot(change_[p], duct_.domain.faces[f].area);
      pressure_.rows[p][p] += mobility_[p] * grid_.boundary.conductance[f];
    }
  }

  void correct(double pressure_relaxation) {
    Numbers rise = pressure_.solve(defect_);
    rise.resize(grid_.field_size(), 0);
    const Stencil& near = grid_.boundary.extrapolation.near;
    for (Index f = 0; f < count_of(duct_.domain.faces); ++f) {
      if (duct_.domain.kind(f) == BoundaryKind::outlet) continue;
      const double own = rise[duct_.domain.faces[f].cell];
      double& value = rise[grid_.first_boundary_value() + f] = own;
      for (int k = 0; k < near.width(f); ++k) {
        const Index entry = near.entry(f, k);
        value += grid_.boundary.extrapolation.weight[entry] * (rise[near.target(entry)] - own);
      }
    }
    const Stencil& neighbours = grid_.cells.neighbours;
    for (Index cell = 0; cell < cells_; ++cell) {
      for (int k = 0; k < neighbours.width(cell); ++k) {
        const Index entry = neighbours.entry(cell, k);
        change_[cell] += mobility_[cell] * (rise[cell] - rise[neighbours.target(entry)]) *
                         vector_at(grid_.cells.gradient_weight, entry);
      }
      for (int c = 0; c < 3; ++c) state[cell][c] += change_[cell][c];
      const double diagonal = pressure_.rows[cell][cell] * flux_mobility_[cell] / mobility_[cell];
      state[cell][3] += pressure_relaxation * rise[cell] + 0.3 * defect_[cell] / diagonal;
    }
  }

  const StirredDuct& duct_;
  const Grid& grid_;
  const std::vector<Link>& links_;
  Index cells_;
  std::vector<Point> change_;
  Numbers defect_;
  Numbers flux_mobility_;
  Numbers mobility_;
  Dense pressure_;
};

}  // namespace

TEST_CASE("An iteration that solves its systems tightly matches a plain one") {
  ON_EVERY_BACKEND();
  const StirredDuct duct(GENERATE(from_range(awkward_meshings())), Convection::linear,
                         GENERATE(false, true), Communicator());
  duct.stir();
  FlowSettings settings;
  settings.algorithm = GENERATE(Algorithm::simple, Algorithm::simplec);
  Effort effort{0.7, 24, {1e-6, 9}};
  effort.overshoot = settings.algorithm == Algorithm::simplec ? 1.3 : 1;
  const PlainIteration expected(duct, settings.algorithm, 0.7, effort.overshoot);
  Simple simple(duct.equations, settings);
  if (duct.equations.is_single()) {
    // An iteration that is taken back leaves the right matrices for the next.
    const Quads<float>& state = duct.equations.single_fields().state;
    const std::vector<float> before(state.data(), state.data() + 4L * state.size());
    static_cast<void>(simple.iterate(effort));
    std::copy(before.begin(), before.end(), state.data());
    duct.equations.evaluate(false);
    effort.keeps_matrices = true;
  }

  const SolveReport report = simple.iterate(effort);

  CHECK(report.outcome == Outcome::converged);
  const auto state = duct.state();
  WorstError error;
  for (Index cell = 0; cell < duct.mesh.cells(); ++cell) {
    for (int c = 0; c < 4; ++c) error.compare(state[cell][c], expected.state[cell][c]);
  }
  CHECK(error.value() < 1e-4);
}

}  // namespace taiflow
