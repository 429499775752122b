#include "solver/case/boundary_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace taiflow {
namespace {

using TableOfKind = std::function<OptionTable(BoundaryKind)>;

/// `entry` without the keys that only other types of boundary take, of which it complains.
CaseEntry fitting_keys(const CaseEntry& entry, BoundaryKind kind, const TableOfKind& table_of,
                       Complaints& complaints) {
  CaseEntry fitting = entry;
  fitting.items.clear();
  for (const CaseEntry& item : entry.items) {
    std::vector<std::string> owners;
    for (const auto& [name, other] : boundary_kinds()) {
      if (is_among(item.key, keys_of(table_of(other)))) owners.push_back(name);
    }
    if (owners.empty() || is_among(name_of(kind), owners)) {
      fitting.items.push_back(item);
      continue;
    }
    complaints.add(item.place,
                   fmt::format("`{}` does not belong to a boundary of type {}. Remove it, or "
                               "change the type to {}.",
                               item.key, name_of(kind), listed(owners, "or")));
  }
  return fitting;
}

/// Each of these gives what is wrong with a combination of keys, or nothing.
std::string fault_in_scalar(ScalarOnBoundary scalar, const std::string& name) {
  const std::vector<std::string> keys =
      keys_of({"", scalar_options(scalar, name, BoundaryKind::wall)});
  if (scalar.transfer.has_value() != scalar.ambient.has_value()) {
    return fmt::format("needs both `{}` and `{}`, or neither.", keys[2], keys[3]);
  }
  if (scalar.value && (scalar.flux || scalar.transfer)) {
    return fmt::format("has both `{}` and `{}`. Keep one.", keys[0], keys[scalar.flux ? 1 : 2]);
  }
  return "";
}

std::string fault_in_inlet(const BoundaryCondition& inlet) {
  const std::initializer_list<bool> ways = {
      inlet.speed.has_value(), !inlet.velocity.empty(), inlet.flow_rate.has_value(),
      inlet.static_pressure.has_value(), inlet.total_pressure.has_value()};
  const auto given = std::count(ways.begin(), ways.end(), true);
  if (given > 1 || (given == 0 && inlet.table.empty())) {
    return fmt::format(
        "needs exactly one of `speed`, `velocity`, `flow_rate`, `pressure` and `total_pressure`, "
        "or a `table` of velocities, but has {}.",
        given);
  }
  const bool has_mean = inlet.flow_rate || (inlet.speed && !inlet.speed->uses_position);
  if (inlet.profile == InletProfile::developed && !has_mean) {
    return "has a developed profile, which needs a `flow_rate`, or a mean `speed` without x, y and "
           "z.";
  }
  if (!inlet.centre.empty() && inlet.table.empty())
    return "has a `centre`, but no `table` to use it.";
  return "";
}

std::string fault_in_periodic(const PeriodicSide& side) {
  if (side.rotation_angle || (side.rotation_axis.empty() && side.rotation_centre.empty()))
    return "";
  return "needs a `rotation_angle` too. Or leave out the whole motion, and it is found from the "
         "faces.";
}

void read_scalars(const CaseEntry& scalars, const std::vector<std::string>& names,
                  BoundaryCondition& condition, const TableReader& reader) {
  const std::string table = "boundary." + as_key(condition.name) + ".scalar";
  if (!reader.is_table(scalars, table + ".NAME")) return;
  for (CaseEntry entry : scalars.items) {
    const std::string name = entry.key;
    if (!is_among(name, names)) {
      const std::string meant = likely_meant(name, names);
      reader.complaints().add(
          entry.place,
          fmt::format("the case has no scalar {}. {}", in_quotes(name),
                      name == temperature_name ? "Give `temperature` in the boundary's own table."
                      : meant.empty() ? fmt::format("Add a table [scalar.{}].", as_key(name))
                                      : fmt::format("Did you mean `{}`?", meant)));
      continue;
    }
    if (entry.kind != CaseEntry::Kind::table) {  // A bare value.
      entry.key = "value";
      entry.items = {CaseEntry(entry)};
    }
    const auto table_of = [&](BoundaryKind kind) {
      return OptionTable{table + "." + name, scalar_options(condition.scalars[name], name, kind)};
    };
    reader.read_table(fitting_keys(entry, condition.kind, table_of, reader.complaints()),
                      table_of(condition.kind));
  }
}

void read_condition(const CaseEntry& entry, const std::vector<std::string>& scalars,
                    BoundaryCondition& condition, const TableReader& reader) {
  Complaints& complaints = reader.complaints();
  const std::size_t before = complaints.count();
  BoundaryCondition other;
  const auto table_of = [&](BoundaryKind kind) {
    other.kind = kind;
    return boundary_table(other);
  };
  const OptionTable table = boundary_table(condition);
  reader.read_table(fitting_keys(entry, condition.kind, table_of, complaints), table, {"scalar"});
  if (const CaseEntry* given = entry.find("scalar"))
    read_scalars(*given, scalars, condition, reader);
  if (complaints.count() > before) return;

  const auto complain = [&](const std::string& name, const std::string& fault) {
    if (!fault.empty()) complaints.add(entry.place, fmt::format("[{}] {}", name, fault));
  };
  if (condition.kind == BoundaryKind::inlet) complain(table.name, fault_in_inlet(condition));
  if (condition.kind == BoundaryKind::outlet && condition.flow_rate && entry.find("pressure")) {
    complain(table.name,
             "has both `pressure` and `flow_rate`. Keep one, and the solver finds the other.");
  }
  complain(table.name, fault_in_periodic(condition.periodic));
  for (const auto& [name, scalar] : condition.scalars) {
    complain(name == temperature_name ? table.name : table.name + ".scalar." + name,
             fault_in_scalar(scalar, name));
  }
}

}  // namespace

std::vector<BoundaryCondition> read_boundaries(const CaseEntry& boundaries,
                                               const std::vector<std::string>& scalars,
                                               const TableReader& reader) {
  std::vector<BoundaryCondition> conditions;
  if (!reader.is_table(boundaries, "boundary.NAME")) return conditions;
  for (const CaseEntry& entry : boundaries.items) {
    BoundaryCondition condition;
    condition.place = entry.place;
    condition.name = entry.key;
    if (reader.is_table(entry, "boundary.NAME") &&
        reader.read_option(entry, "boundary." + as_key(entry.key),
                           boundary_type_option(condition))) {
      read_condition(entry, scalars, condition, reader);
    }
    conditions.push_back(condition);
  }
  for (std::size_t k = 0; k < boundaries.items.size(); ++k) {
    BoundaryCondition partner;
    partner.name = conditions[k].periodic.partner;
    const auto is_it = [&](const BoundaryCondition& known) { return known.name == partner.name; };
    if (partner.name.empty() || std::any_of(conditions.begin(), conditions.end(), is_it)) continue;
    partner.place = boundaries.items[k].find("partner")->place;
    partner.kind = BoundaryKind::periodic;
    conditions.push_back(partner);
  }
  return conditions;
}

}  // namespace taiflow
