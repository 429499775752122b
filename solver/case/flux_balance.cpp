#include "solver/case/flux_balance.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/case/rank_sums.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// Sums over the inlets of one region.
struct RegionBudget {
  double inflow = 0;
  double outflow = 0;
  double swept = 0;  ///< Speed times area, whatever the direction.

  double net() const { return outflow - inflow; }
  double gross() const { return outflow + inflow; }
  /// The second term allows for a velocity that runs along a faceted boundary.
  bool nearly_balances() const { return std::abs(net()) <= 0.03 * gross() + 1e-3 * swept; }
};

RegionBudget own_budget(const FaceSet& set, const FlowProblem& problem) {
  RegionBudget budget;
  for (std::size_t f = 0; f < set.faces.size(); ++f) {
    const BoundaryValue& value = problem.values[set.faces[f]];
    (value.flux < 0 ? budget.inflow : budget.outflow) += std::abs(value.flux);
    budget.swept += norm(value.velocity) * norm(set.areas[f]);
  }
  return budget;
}

void spread_net_flux(const FaceSet& set, const RegionBudget& budget, FlowProblem& problem) {
  for (std::size_t f = 0; f < set.faces.size(); ++f) {
    BoundaryValue& value = problem.values[set.faces[f]];
    if (value.flux == 0) continue;
    const double change = -budget.net() * std::abs(value.flux) / budget.gross();
    value.flux += change;
    value.velocity += change / dot(set.areas[f], set.areas[f]) * set.areas[f];
  }
}

}  // namespace

FluxBalance::FluxBalance(const Posing& posing, const ConnectedRegions& regions)
    : ranks_(posing.mesh.ranks()), is_one_region_(regions.count == 1) {
  const Mesh& mesh = posing.mesh;
  const auto with_faces_of = [&](auto suits) {
    return regions_with_faces(mesh, regions,
                              [&](Index f) { return suits(mesh.boundary[f].patch); });
  };
  const std::vector<bool> is_open =
      with_faces_of([&](Index patch) { return gives_pressure(posing.problem.kinds[patch]); });
  std::vector<Region> all(regions.count);
  std::vector<std::vector<std::string>> names(regions.count);
  for (const Boundary& inlet : posing.boundaries) {
    if (!gives_flux(inlet.condition.kind)) continue;
    const std::vector<bool> touches = with_faces_of([&](Index patch) {
      return std::binary_search(inlet.patches.begin(), inlet.patches.end(), patch);
    });
    for (Index region = 0; region < regions.count; ++region) {
      if (!touches[region]) continue;
      if (names[region].empty()) all[region].place = inlet.condition.place;
      names[region].push_back(inlet.name);
    }
    for (const Index f : inlet.set->faces) {
      FaceSet& set = all[regions.of_node[mesh.boundary[f].cell]].set;
      set.faces.push_back(f);
      set.areas.push_back(mesh.boundary[f].area);
    }
  }
  for (Index region = 0; region < regions.count; ++region) {
    if (is_open[region] || names[region].empty()) continue;
    all[region].inlets = listed(names[region], "and");
    regions_.push_back(std::move(all[region]));
  }
}

std::vector<std::string> FluxBalance::apply(double time, FlowProblem& problem,
                                            Complaints& complaints) const {
  if (regions_.empty()) return {};
  std::vector<RegionBudget> budgets;
  budgets.reserve(regions_.size());
  for (const Region& region : regions_) budgets.push_back(own_budget(region.set, problem));
  sum_over_ranks(ranks_, budgets);
  std::vector<std::string> notes;
  for (std::size_t r = 0; r < regions_.size(); ++r) {
    const RegionBudget& budget = budgets[r];
    spread_net_flux(regions_[r].set, budget, problem);
    if (std::abs(budget.net()) <= 1e-6 * budget.swept) continue;
    const std::string figures = fmt::format(
        "{:.6g} m^3/s enters and {:.6g} m^3/s leaves through {}{}, and {} has no outlet at a given "
        "pressure",
        budget.inflow, budget.outflow, regions_[r].inlets,
        time == 0 ? "" : fmt::format(" when t = {:.6g}", time),
        is_one_region_ ? "the case" : "that separate region of the mesh");
    if (budget.nearly_balances()) {
      notes.push_back(fmt::format("As given, {}. Both flows are scaled to agree.", figures));
    } else {
      complaints.add(
          regions_[r].place,
          fmt::format("{}: {}. Give a boundary type = \"outlet\" with no `flow_rate`, or balance "
                      "the flow rates.",
                      budget.net() < 0 ? "inflow with no way out" : "outflow with no way in",
                      figures));
    }
  }
  return notes;
}

}  // namespace taiflow
