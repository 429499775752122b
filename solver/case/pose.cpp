#include "solver/case/pose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/boundary_names.hpp"
#include "solver/case/boundary_values.hpp"
#include "solver/case/flux_balance.hpp"
#include "solver/case/forces.hpp"
#include "solver/case/formula_timeline.hpp"
#include "solver/case/inlet_table.hpp"
#include "solver/case/periodic_joins.hpp"
#include "solver/case/scalar_values.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// A family counts as one boundary, whereas a pattern stands for a table under each name.
std::vector<Boundary> boundaries_of(const Mesh& mesh,
                                    const std::vector<BoundaryCondition>& conditions) {
  std::vector<Boundary> boundaries;
  std::vector<std::shared_ptr<FaceSet>> sets;
  std::map<std::string, std::size_t> place_of_name;
  std::vector<FaceSet*> set_of_patch;
  for (Index patch = 0; patch < count_of(conditions); ++patch) {
    const std::string& family = mesh.patch_families[patch];
    const std::string name = conditions[patch].name == family && !family.empty()
                                 ? in_quotes(family)
                                 : in_quotes(mesh.patch_names[patch]);
    const std::size_t place = place_of_name.emplace(name, boundaries.size()).first->second;
    if (place == boundaries.size()) {
      sets.push_back(std::make_shared<FaceSet>());
      sets.back()->dimension = mesh.dimension;
      sets.back()->where = "on boundary " + name;
      boundaries.push_back({conditions[patch], name, {}, sets.back()});
    }
    boundaries[place].patches.push_back(patch);
    set_of_patch.push_back(sets[place].get());
  }
  for (Index f = 0; f < count_of(mesh.boundary); ++f) {
    FaceSet& set = *set_of_patch[mesh.boundary[f].patch];
    set.faces.push_back(f);
    set.points.push_back(mesh.boundary[f].centre);
    set.areas.push_back(mesh.boundary[f].area);
  }
  return boundaries;
}

void pose_initial_flow(Posing& posing) {
  const InitialFlow& initial = posing.setup.initial;
  if (!initial.velocity.empty()) {
    posing.add(false, [&](double time, FlowProblem& problem) {
      CellField& field = problem.initial.fields["velocity"] = {3, {}};
      for (const Point& u : GivenVectors("velocity", initial.velocity, posing.cells()).at(time)) {
        field.values.insert(field.values.end(), {u.x, u.y, u.z});
      }
    });
  }
  if (initial.pressure) {
    posing.add(false, [&](double time, FlowProblem& problem) {
      CellField& field = problem.initial.fields["pressure"];
      field.values = GivenField(*initial.pressure, posing.cells()).at(time);
      for (double& pressure : field.values) pressure /= posing.setup.fluid.density;
    });
  }
}

void check_sections(Posing& posing) {
  for (const SectionRequest& section : posing.setup.sections) {
    posing.vector_of(section.from, "from", section.place);
    posing.vector_of(section.to, "to", section.place);
  }
}

/// Brings a problem to a time. Its result is what the user should know.
struct ProblemUpdate {
  Communicator ranks;
  std::vector<ProblemTerm> terms;
  FluxBalance balance;

  std::vector<std::string> operator()(double time, FlowProblem& problem,
                                      Complaints& complaints) const {
    const bool is_written = complaints.attempt(ranks, [&] {
      for (const ProblemTerm& term : terms) term(time, problem);
    });
    return is_written ? balance.apply(time, problem, complaints) : std::vector<std::string>{};
  }
};

}  // namespace

PosedCase pose_case(const Case& setup, LoadedMesh& loaded, Complaints& complaints) {
  Mesh& mesh = loaded.mesh;
  PosedCase posed;
  posed.conditions = conditions_by_patch(setup, mesh.patch_names, mesh.patch_families);
  posed.joins = join_periodic_boundaries(mesh, posed.conditions);
  const ConnectedRegions regions = connected_regions(*mesh.graph);
  if (regions.count > 1) {
    posed.notes.push_back(fmt::format(
        "The mesh falls into {} separate regions, and no fluid passes between them. In a region "
        "without an outlet, only differences of pressure have a meaning.",
        regions.count));
  }

  posed.problem.viscosity = setup.fluid.kinematic_viscosity;
  for (const auto& condition : posed.conditions) posed.problem.kinds.push_back(condition.kind);
  Posing posing{setup, loaded, mesh, complaints, posed.notes, posed.problem};
  posing.boundaries = boundaries_of(mesh, posed.conditions);
  for (Boundary& boundary : posing.boundaries) {
    if (!boundary.condition.table.empty()) tabulate(posing, boundary);
  }
  pose_boundary_values(posing);
  pose_scalars(posing, regions);
  pose_forces(posing);
  pose_initial_flow(posing);
  check_sections(posing);
  posing.vector_of(setup.reference.centre, "centre", setup.place_of("reference.centre"));

  const ProblemUpdate update{mesh.ranks(), posing.varying_terms, FluxBalance(posing, regions)};
  std::vector<std::string> notes;
  for (const double time : update.terms.empty() ? std::vector<double>{0} : posing.trial_times()) {
    if (complaints.count() > 0) return posed;
    const std::vector<std::string> now = update(time, posed.problem, complaints);
    if (!now.empty()) notes = now;
  }
  posed.notes.insert(posed.notes.end(), notes.begin(), notes.end());
  if (update.terms.empty()) return posed;
  posed.problem_in_time = [update](double time, FlowProblem& problem) {
    Complaints faults;
    update(time, problem, faults);
    faults.raise();
  };
  if (setup.time) posed.problem_in_time.timeline = make_formula_timeline(posing);
  return posed;
}

}  // namespace taiflow
