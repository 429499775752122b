#include "solver/discretisation/uniform_force.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/discretisation/domain.hpp"

namespace taiflow {
namespace {

/// Periodic motions are found from the mesh's coordinates, which may be of single precision.
constexpr double periodic_tolerance = 1e-6;

struct WeightedPosition {
  Point moment;
  double weight = 0;

  void add(double part, const Point& position) {
    moment += part * position;
    weight += part;
  }
  Point get_mean() const { return moment / weight; }
};

/// The middle of each component's range, which is exact for a uniform force.
Point compute_midrange(const std::vector<Point>& forces, const Communicator& ranks) {
  std::array<double, 6> extremes{};
  extremes.fill(-HUGE_VAL);
  for (const Point& force : forces) {
    for (int axis = 0; axis < 3; ++axis) {
      extremes[axis] = std::max(extremes[axis], force[axis]);
      extremes[3 + axis] = std::max(extremes[3 + axis], -force[axis]);
    }
  }
  ranks.max(extremes.data(), count_of(extremes));
  if (extremes[0] == -HUGE_VAL) return {};
  return 0.5 *
         Point{extremes[0] - extremes[3], extremes[1] - extremes[4], extremes[2] - extremes[5]};
}

double clamp_reference_temperature(const FlowProblem& problem, const Communicator& ranks) {
  const Scalar& temperature = problem.scalars.front();
  std::vector<double> values;
  if (problem.initial.fields.count(temperature.name) > 0) {
    values = problem.initial.fields.at(temperature.name).values;
  }
  for (const ScalarCondition& condition : temperature.conditions) {
    if (condition.transfer > 0) values.push_back(condition.value);
  }
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  const double low = ranks.min(values.empty() ? HUGE_VAL : *lowest);
  const double high = ranks.max(values.empty() ? -HUGE_VAL : *highest);
  const double reference = problem.buoyancy->reference;
  return low <= high ? std::clamp(reference, low, high) : reference;
}

}  // namespace

UniformForceRemover::UniformForceRemover(const Domain& domain, const FlowProblem& problem)
    : ranks_(domain.mesh->ranks()),
      motions_(domain.mesh->motions),
      has_forces_(problem.buoyancy || ranks_.any(!problem.body_force.empty())) {
  if (!has_forces_) return;
  const Mesh& mesh = *domain.mesh;
  // Of each opening, and last of the cells.
  std::vector<WeightedPosition> centroids(domain.openings.size() + 1);
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    centroids.back().add(mesh.cell_volume[cell], mesh.cell_centre[cell]);
  }
  const auto find_hydrostatic_opening = [&](Index f) {
    const Index opening = domain.openings.empty() ? -1 : domain.opening_faces[f].opening;
    return opening >= 0 && domain.openings[opening].is_hydrostatic ? opening : -1;
  };
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const Index opening = find_hydrostatic_opening(f);
    if (opening >= 0) centroids[opening].add(norm(domain.faces[f].area), domain.faces[f].centre);
  }
  ranks_.sum(reinterpret_cast<double*>(centroids.data()), 4 * count_of(centroids));
  size_ = std::cbrt(centroids.back().weight);
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    const Index opening = find_hydrostatic_opening(f);
    const Point position = opening >= 0 ? centroids[opening].get_mean() : domain.faces[f].centre;
    pressure_offsets_.push_back(position - centroids.back().get_mean());
  }
  if (problem.buoyancy && is_periodic(problem.buoyancy->per_degree)) {
    reference_temperature_ = clamp_reference_temperature(problem, ranks_);
  }
}

bool UniformForceRemover::is_periodic(const Point& gradient) const {
  const double tolerance = periodic_tolerance * norm(gradient);
  return std::all_of(motions_.begin(), motions_.end(), [&](const Motion& motion) {
    return norm(motion.turned(gradient) - gradient) <= tolerance &&
           std::abs(dot(motion.shift, gradient)) <= tolerance * std::max(norm(motion.shift), size_);
  });
}

void UniformForceRemover::apply(Domain& domain) const {
  if (!has_forces_) return;
  Point gradient = compute_midrange(domain.body_force, ranks_);
  if (!is_periodic(gradient)) gradient = {};
  for (Point& force : domain.body_force) force -= gradient;
  if (reference_temperature_) {
    Buoyancy& buoyancy = *domain.buoyancy;
    gradient += (*reference_temperature_ - buoyancy.reference) * buoyancy.per_degree;
    buoyancy.reference = *reference_temperature_;
  }
  for (Index f = 0; f < count_of(domain.faces); ++f) {
    if (gives_pressure(domain.kind(f)))
      domain.values[f].pressure -= dot(gradient, pressure_offsets_[f]);
  }
  domain.hydrostatic_gradient = gradient;
}

}  // namespace taiflow
