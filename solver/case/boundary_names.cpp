#include "solver/case/boundary_names.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "solver/case/complaints.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

bool fits_pattern(const std::string& name, const std::string& pattern) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

/// A name that the mesh has, among those `known`, is never a pattern, whatever signs it holds.
std::vector<const BoundaryCondition*> conditions_for(const std::string& name,
                                                     const std::string& family, const Case& setup,
                                                     const std::set<std::string>& known) {
  for (const std::string& exact : {name, family}) {
    for (const BoundaryCondition& condition : setup.boundaries) {
      if (!exact.empty() && condition.name == exact) return {&condition};
    }
  }
  std::vector<const BoundaryCondition*> fitting;
  for (const BoundaryCondition& condition : setup.boundaries) {
    if (known.count(condition.name) == 0 && fits_pattern(name, condition.name)) {
      fitting.push_back(&condition);
    }
  }
  return fitting;
}

BoundaryCondition as_solved(BoundaryCondition condition) {
  if (condition.static_pressure || condition.total_pressure) {
    condition.kind = BoundaryKind::pressure_inlet;
    condition.pressure =
        condition.static_pressure ? *condition.static_pressure : *condition.total_pressure;
  }
  if (condition.kind == BoundaryKind::outlet && condition.flow_rate) {
    condition.kind = BoundaryKind::flow_rate_outlet;
  }
  return condition;
}

std::string names_in_quotes(std::vector<std::string> names) {
  std::transform(names.begin(), names.end(), names.begin(), in_quotes);
  return listed(names, "and");
}

/// Takes the boundary that a stray condition seems to mean off `bare`, for one complaint in all.
void complain_of_strays(const Case& setup, const std::vector<std::string>& patch_names,
                        const std::set<std::string>& known, std::vector<std::string>& bare,
                        Complaints& complaints) {
  std::set<std::string> others = known;
  for (const std::string& name : patch_names) others.erase(name);
  const std::vector<std::string> families(others.begin(), others.end());
  for (const BoundaryCondition& condition : setup.boundaries) {
    const auto fits = [&](const std::string& name) { return fits_pattern(name, condition.name); };
    if (known.count(condition.name) > 0 ||
        std::any_of(patch_names.begin(), patch_names.end(), fits)) {
      continue;
    }
    std::vector<std::string> candidates = bare;
    candidates.insert(candidates.end(), families.begin(), families.end());
    const std::string meant = likely_meant(condition.name, candidates);
    bare.erase(std::remove(bare.begin(), bare.end(), meant), bare.end());
    complaints.add(
        condition.place,
        fmt::format("no boundary of the mesh matches {}. {} The mesh has {}{}.",
                    in_quotes(condition.name),
                    meant.empty() ? "Rename or remove this table."
                                  : fmt::format("Did you mean [boundary.{}]?", as_key(meant)),
                    names_in_quotes(patch_names),
                    families.empty() ? "" : "; its families are " + names_in_quotes(families)));
  }
}

}  // namespace

std::vector<BoundaryCondition> conditions_by_patch(const Case& setup,
                                                   const std::vector<std::string>& patch_names,
                                                   std::vector<std::string> families) {
  families.resize(patch_names.size());
  std::set<std::string> known(patch_names.begin(), patch_names.end());
  known.insert(families.begin(), families.end());
  known.erase("");
  Complaints complaints;
  std::vector<BoundaryCondition> conditions;
  std::vector<std::string> bare;
  for (std::size_t patch = 0; patch < patch_names.size(); ++patch) {
    const std::string& name = patch_names[patch];
    const auto fitting = conditions_for(name, families[patch], setup, known);
    if (fitting.empty()) {
      bare.push_back(name);
    } else if (fitting.size() == 1) {
      conditions.push_back(as_solved(*fitting[0]));
    } else {
      complaints.add(fitting[1]->place,
                     fmt::format("boundary {} matches both {} and {} ({}). Narrow one pattern, or "
                                 "add [boundary.{}], since an exact name beats a pattern.",
                                 in_quotes(name), in_quotes(fitting[1]->name),
                                 in_quotes(fitting[0]->name), fitting[0]->place, as_key(name)));
    }
  }
  complain_of_strays(setup, patch_names, known, bare, complaints);
  if (!bare.empty()) {
    complaints.add(setup.path,
                   fmt::format("no condition is given for the mesh's {} {}. Add a table such as "
                               "[boundary.{}] with a `type`.",
                               bare.size() == 1 ? "boundary" : "boundaries", names_in_quotes(bare),
                               as_key(bare.front())));
  }
  complaints.raise();
  return conditions;
}

}  // namespace taiflow
