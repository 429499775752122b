#include "solver/results/observer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/case/case.hpp"
#include "solver/case/rank_sums.hpp"
#include "solver/flow/readout.hpp"

namespace taiflow {
namespace {

void append(NamedField& field, const Point& vector) {
  field.values.insert(field.values.end(), {vector.x, vector.y, vector.z});
}

}  // namespace

Observer::Observer(const Readout& readout, const Mesh& mesh, const FlowProblem& problem,
                   double density)
    : readout_(readout),
      ranks_(mesh.ranks()),
      density_(density),
      cells_(mesh.cells()),
      kinds_(problem.kinds),
      patch_starts_(kinds_.size() + 1) {
  for (const Scalar& scalar : problem.scalars) {
    scalar_names_.push_back(scalar.name);
    capacities_.push_back(scalar.capacity);
  }
  areas_.reserve(mesh.boundary.size());
  face_centres_.reserve(mesh.boundary.size());
  for (const BoundaryFace& face : mesh.boundary) {
    areas_.push_back(face.area);
    face_centres_.push_back(face.centre);
    ++patch_starts_[face.patch + 1];
  }
  std::partial_sum(patch_starts_.begin(), patch_starts_.end(), patch_starts_.begin());
}

bool Observer::has_temperature() const {
  return !scalar_names_.empty() && scalar_names_.front() == temperature_name;
}

template <class ScalarValues>
std::vector<double> Observer::rows_of(const std::vector<FlowValue>& values,
                                      ScalarValues scalar) const {
  const std::size_t width = quantities();
  std::vector<double> rows(values.size() * width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) rows[i * width + axis] = values[i].velocity[axis];
    rows[i * width + pressure_quantity] = density_ * values[i].pressure;
  }
  for (int s = 0; s < count_of(scalar_names_); ++s) {
    const std::vector<double> column = scalar(s);
    for (std::size_t i = 0; i < values.size(); ++i) rows[i * width + first_scalar + s] = column[i];
  }
  return rows;
}

std::vector<double> Observer::cell_rows() const {
  return rows_of(readout_.cell_values(), [&](int s) { return readout_.cell_scalar(s); });
}

std::vector<double> Observer::boundary_rows() const {
  return rows_of(readout_.boundary_values(), [&](int s) {
    std::vector<double> values;
    for (const ScalarOnFace& face : readout_.boundary_scalar(s)) values.push_back(face.value);
    return values;
  });
}

LocalFlow Observer::near(const std::vector<Index>& cells) const {
  const auto scalar = [&](int s) { return readout_.scalar_at(s, cells); };
  LocalFlow flow{quantities(), rows_of(readout_.values_at(cells), scalar), {}};
  flow.gradients.reserve(flow.rows.size());
  std::vector<std::vector<Point>> of_scalars(scalar_names_.size());
  for (int s = 0; s < count_of(of_scalars); ++s)
    of_scalars[s] = readout_.scalar_gradients_at(s, cells);
  std::size_t k = 0;
  for (const FlowGradient& of : readout_.gradients_at(cells)) {
    flow.gradients.insert(flow.gradients.end(), {of[0], of[1], of[2], density_ * of[3]});
    for (const std::vector<Point>& gradients : of_scalars) flow.gradients.push_back(gradients[k]);
    ++k;
  }
  return flow;
}

std::vector<NamedField> Observer::split(const std::vector<double>& rows,
                                        const std::string& prefix) const {
  std::vector<NamedField> fields{{prefix + "velocity", 3, {}}, {prefix + "pressure", 1, {}}};
  for (const std::string& name : scalar_names_) fields.push_back({prefix + name, 1, {}});
  const std::size_t width = quantities(), count = rows.size() / width;
  std::size_t first = 0;
  for (NamedField& field : fields) {
    field.values.resize(count * field.width);
    double* next = field.values.data();
    for (std::size_t i = 0; i < count; ++i) {
      for (int c = 0; c < field.width; ++c) *next++ = rows[i * width + first + c];
    }
    first += field.width;
  }
  return fields;
}

std::vector<double> Observer::get_boundary_flows() const {
  std::vector<double> flows;
  flows.reserve(areas_.size());
  for (const FaceLoad& load : readout_.boundary_loads()) flows.push_back(load.flow);
  return flows;
}

std::vector<Point> Observer::wall_shear() const {
  const std::vector<FaceLoad> loads = readout_.boundary_loads();
  std::vector<Point> shear(loads.size());
  for (std::size_t patch = 0; patch < kinds_.size(); ++patch) {
    if (kinds_[patch] != BoundaryKind::wall) continue;
    for (Index f = patch_starts_[patch]; f < patch_starts_[patch + 1]; ++f) {
      const double area = norm(areas_[f]);
      const Point normal = areas_[f] / area, force = loads[f].viscous_force;
      shear[f] = density_ / area * (force - dot(force, normal) * normal);
    }
  }
  return shear;
}

std::vector<double> Observer::diffused_flux(int scalar) const {
  const std::vector<ScalarOnFace> faces = readout_.boundary_scalar(scalar);
  std::vector<double> flux(faces.size());
  for (std::size_t f = 0; f < faces.size(); ++f) {
    flux[f] = capacities_[scalar] * faces[f].diffused / norm(areas_[f]);
  }
  return flux;
}

/// Q = (|rotation|^2 - |strain|^2) / 2 = -trace(G G) / 2, where G is the velocity's gradient.
void Observer::add_rotation(std::vector<NamedField>& fields) const {
  constexpr Index cells_at_once = 512;
  NamedField vorticity{"vorticity", 3, {}}, q{"q_criterion", 1, {}};
  vorticity.values.reserve(std::size_t{3} * cells_);
  q.values.reserve(cells_);
  std::vector<Index> cells;
  for (Index first = 0; first < cells_; first += cells_at_once) {
    cells.resize(std::min(cells_at_once, cells_ - first));
    std::iota(cells.begin(), cells.end(), first);
    for (const auto& [u, v, w, p] : readout_.gradients_at(cells)) {
      append(vorticity, {w.y - v.z, u.z - w.x, v.x - u.y});
      q.values.push_back(-(u.x * u.x + v.y * v.y + w.z * w.z) / 2 - u.y * v.x - u.z * w.x -
                         v.z * w.y);
    }
  }
  fields.push_back(std::move(vorticity));
  fields.push_back(std::move(q));
}

FlowFields Observer::fields(double nusselt_per_flux) const {
  FlowFields fields{{}, split(boundary_rows()), density_};
  fields.cells = split(cell_rows());
  add_rotation(fields.cells);

  fields.boundary.push_back({"wall_shear", 3, {}});
  for (const Point& shear : wall_shear()) append(fields.boundary.back(), shear);
  for (int s = 0; s < count_of(scalar_names_); ++s) {
    const bool is_heat = s == 0 && has_temperature();
    fields.boundary.push_back(
        {is_heat ? "heat_flux" : scalar_names_[s] + "_flux", 1, diffused_flux(s)});
    if (!is_heat || nusselt_per_flux == 0) continue;
    NamedField nusselt{"nusselt", 1, fields.boundary.back().values};
    for (double& value : nusselt.values) value *= nusselt_per_flux;
    fields.boundary.push_back(std::move(nusselt));
  }
  return fields;
}

std::vector<PatchFigures> Observer::patch_figures() const {
  std::vector<PatchFigures> patches = readout_.patch_figures();
  for (PatchFigures& patch : patches) {
    patch.pressure *= density_;
    patch.force = density_ * patch.force;
    patch.viscous_force = density_ * patch.viscous_force;
  }
  return patches;
}

std::vector<ScalarOnPatch> Observer::patch_scalar(int scalar) const {
  const std::vector<ScalarOnFace> faces = readout_.boundary_scalar(scalar);
  struct Sums {
    double area, value, diffused, carried;
  };
  std::vector<Sums> sums(kinds_.size());
  for (std::size_t patch = 0; patch < sums.size(); ++patch) {
    for (Index f = patch_starts_[patch]; f < patch_starts_[patch + 1]; ++f) {
      const double area = norm(areas_[f]);
      sums[patch].area += area;
      sums[patch].value += area * faces[f].value;
      sums[patch].diffused += faces[f].diffused;
      sums[patch].carried += faces[f].carried;
    }
  }
  sum_over_ranks(ranks_, sums);
  const double capacity = capacities_[scalar];
  std::vector<ScalarOnPatch> patches;
  patches.reserve(sums.size());
  for (const Sums& sum : sums) {
    patches.push_back({sum.value / sum.area, capacity * sum.diffused, capacity * sum.carried});
  }
  return patches;
}

/// Signed flows are the weights that keep the balance. Where inflow and outflow largely cancel,
/// such a mean would leave the range of the values, so the weights are their magnitudes.
std::vector<double> Observer::compute_bulk_means(const std::vector<double>& flows,
                                                 const std::vector<double>& values) const {
  constexpr double min_net_fraction = 0.5;  // The reverse flow is a third of the forward flow.
  struct WeightedSum {
    double weight, value;
    void add(double face_weight, double face_value) {
      weight += face_weight;
      value += face_weight * face_value;
    }
  };
  struct Sums {
    WeightedSum by_flow, by_absolute_flow, by_area;
  };
  std::vector<Sums> sums(kinds_.size());
  for (std::size_t patch = 0; patch < sums.size(); ++patch) {
    for (Index f = patch_starts_[patch]; f < patch_starts_[patch + 1]; ++f) {
      sums[patch].by_flow.add(flows[f], values[f]);
      sums[patch].by_absolute_flow.add(std::abs(flows[f]), values[f]);
      sums[patch].by_area.add(norm(areas_[f]), values[f]);
    }
  }
  sum_over_ranks(ranks_, sums);
  std::vector<double> means;
  for (const Sums& sum : sums) {
    const double absolute_flow = sum.by_absolute_flow.weight;
    const bool has_net_flow = std::abs(sum.by_flow.weight) > min_net_fraction * absolute_flow;
    const WeightedSum& selected = has_net_flow        ? sum.by_flow
                                  : absolute_flow > 0 ? sum.by_absolute_flow
                                                      : sum.by_area;
    means.push_back(selected.value / selected.weight);
  }
  return means;
}

std::vector<PatchMetrics> Observer::compute_patch_metrics(const Point& torque_centre) const {
  const std::vector<FlowValue> values = readout_.boundary_values();
  const std::vector<FaceLoad> loads = readout_.boundary_loads();
  struct Sums {
    Point pressure_torque, viscous_torque;
    double absolute_flow = 0;
  };
  std::vector<Sums> sums(kinds_.size());
  std::vector<double> flows(areas_.size()), face_values(areas_.size());
  for (std::size_t patch = 0; patch < sums.size(); ++patch) {
    for (Index f = patch_starts_[patch]; f < patch_starts_[patch + 1]; ++f) {
      const Point arm = face_centres_[f] - torque_centre;
      sums[patch].pressure_torque += values[f].pressure * cross(arm, areas_[f]);
      sums[patch].viscous_torque += cross(arm, loads[f].viscous_force);
      sums[patch].absolute_flow += std::abs(loads[f].flow);
      flows[f] = loads[f].flow;
      face_values[f] = values[f].pressure + dot(values[f].velocity, values[f].velocity) / 2;
    }
  }
  sum_over_ranks(ranks_, sums);
  const std::vector<double> total_pressures = compute_bulk_means(flows, face_values);
  std::vector<PatchMetrics> patches;
  for (std::size_t patch = 0; patch < sums.size(); ++patch) {
    const Sums& sum = sums[patch];
    patches.push_back({density_ * (sum.pressure_torque + sum.viscous_torque),
                       density_ * sum.viscous_torque,
                       sum.absolute_flow,
                       density_ * total_pressures[patch],
                       {}});
  }

  for (int s = 0; s < count_of(scalar_names_); ++s) {
    // The convected value can differ from that on the face, and is the one that balances.
    const std::vector<ScalarOnFace> faces = readout_.boundary_scalar(s);
    for (std::size_t f = 0; f < faces.size(); ++f)
      face_values[f] = flows[f] == 0 ? faces[f].value : -faces[f].carried / flows[f];
    const std::vector<double> means = compute_bulk_means(flows, face_values);
    for (std::size_t patch = 0; patch < patches.size(); ++patch)
      patches[patch].bulk_values.push_back(means[patch]);
  }
  return patches;
}

DriveFigures Observer::drive_figures() const {
  DriveFigures figures = readout_.drive_figures();
  figures.pressure_gradient *= density_;
  return figures;
}

}  // namespace taiflow
