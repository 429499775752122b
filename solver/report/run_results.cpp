// The figures that a run's page leads with, and its tables by boundary.
#include <fmt/ranges.h>

#include <algorithm>

#include "solver/report/run_parts.hpp"

namespace taiflow {
namespace {

std::string format_in_and_out(const Json& balance) {
  const auto format_entry = [&](const char* key) { return figure(number(balance.at(key)), 5); };
  return format_entry("in") + " / " + format_entry("out");
}

void add_through_flow(std::vector<KeyFigure>& figures, const Json& run) {
  constexpr std::size_t max_listed_count = 4;  // The table of boundaries has them all.
  if (!run.contains("pressure_drop")) return;
  const Json& balance = run.at("balances").at("flow");
  figures.insert(figures.end(),
                 {{"Pressure drop, Pa", figure(number(run.at("pressure_drop")), 5)},
                  {"Total pressure drop, Pa", figure(number(run.at("total_pressure_drop")), 5)},
                  {"Flow rate, m³/s", figure(number(balance.at("in")), 5)}});
  for (const bool is_inflow : {true, false}) {
    std::vector<KeyFigure> split;
    for (const auto& boundary : run.at("boundaries").items()) {
      const Json& values = boundary.value();
      if (!values.contains("flow_fraction") || (number(values.at("flow")) < 0) != is_inflow)
        continue;
      split.push_back({(is_inflow ? "In through " : "Out through ") + boundary.key(),
                       fmt::format("{:.2f}%", 100 * number(values.at("flow_fraction")))});
    }
    if (split.size() > 1 && split.size() <= max_listed_count)
      figures.insert(figures.end(), split.begin(), split.end());
  }
}

using BoundaryColumns = std::vector<std::pair<std::string, const char*>>;

/// Each column is a key and its heading. A table has the columns that any of its rows has, and a
/// row for each boundary that has the key of the first column.
void add_boundary_table(Page& page, const Json& run, const std::string& caption,
                        const BoundaryColumns& columns) {
  Table table{caption, {"Boundary"}};
  std::vector<const Json*> boundaries;
  for (const auto& boundary : run.at("boundaries").items()) {
    if (!boundary.value().contains(Json::json_pointer("/" + columns.front().first))) continue;
    table.rows.push_back({boundary.key()});
    boundaries.push_back(&boundary.value());
  }
  for (const auto& [key, heading] : columns) {
    const Json::json_pointer pointer("/" + key);
    const auto has_key = [&](const Json* boundary) { return boundary->contains(pointer); };
    if (std::none_of(boundaries.begin(), boundaries.end(), has_key)) continue;
    table.headings.emplace_back(heading);
    auto row = table.rows.begin();
    for (const Json* boundary : boundaries) {
      const Json value = has_key(boundary) ? boundary->at(pointer) : Json();
      (row++)->push_back(value.is_string()  ? value.get<std::string>()
                         : value.is_array() ? vector_text(value, run)
                                            : figure(number(value), 5));
    }
  }
  page.table(table);
}

void add_balance_table(Page& page, const Json& run) {
  Table table{"Balances", {"Quantity", "In", "Out", "From sources", "Net"}};
  const auto add_row = [&](const std::string& name, const Json& balance) {
    table.rows.push_back({name});
    for (const char* key : {"in", "out", "source"})
      table.rows.back().push_back(figure(number(balance.value(key, Json())), 6));
    table.rows.back().push_back(figure(number(balance.at("net")), 3));
  };
  const Json balances = run.value("balances", Json::object());
  if (balances.contains("flow")) add_row("Flow, m³/s", balances.at("flow"));
  if (balances.contains("heat")) add_row("Heat, W", balances.at("heat"));
  const Json scalars = balances.value("scalars", Json::object());
  for (const auto& scalar : scalars.items()) add_row(scalar.key(), scalar.value());
  page.table(table);
}

}  // namespace

std::string vector_text(const Json& vector, const Json& run) {
  std::vector<std::string> parts(run.at("dimension") == 2 ? 2 : 3);
  for (std::size_t axis = 0; axis < parts.size(); ++axis)
    parts[axis] = figure(number(vector.at(axis)));
  return fmt::format("({})", fmt::join(parts, ", "));
}

void add_key_figures(Page& page, const Json& run) {
  std::vector<KeyFigure> figures;
  if (!run.at("diverged")) {
    add_through_flow(figures, run);
    if (run.contains("duct")) {
      const Json& duct = run.at("duct");
      figures.insert(figures.end(),
                     {{"Pressure gradient, Pa/m", figure(number(duct.at("pressure_gradient")), 6)},
                      {"Flow rate, m³/s", figure(number(duct.at("flow_rate")), 6)},
                      {"Darcy f Re", figure(number(duct.at("darcy_fRe")), 6)}});
    }
    if (run.contains("wall_force"))
      figures.push_back({"Force on all walls, N", vector_text(run.at("wall_force"), run)});
    const Json::json_pointer heat("/balances/heat");
    if (run.contains(heat))
      figures.push_back({"Heat in / out, W", format_in_and_out(run.at(heat))});
  }
  figures.insert(figures.end(),
                 {{"Reynolds number", figure(number(run.at("reynolds")), 5)},
                  {"Kinetic energy, m²/s²", figure(number(run.at("kinetic_energy")), 6)},
                  {"Cells", whole(number(run.at("cells")))}});
  page.key_figures(figures);
  if (run.contains("reference_length_source")) {
    page.paragraph(fmt::format("The Reynolds number{} a length of {} m, which is {}.",
                               run.at("coefficient_scales").contains("temperature_difference")
                                   ? " and Nusselt numbers use"
                                   : " uses",
                               figure(number(run.at("reference_length"))),
                               run.at("reference_length_source").get<std::string>()));
  }
  for (const Json& note : run.at("notes")) page.paragraph("Note: " + note.get<std::string>());
}

void add_boundaries(Page& page, const Json& run) {
  const bool is_2d = run.at("dimension") == 2;
  page.section("Boundaries");
  add_boundary_table(page, run, is_2d ? "Flow, for a depth of 1 m" : "Flow",
                     {{"type", "Type"},
                      {"area", "Area, m²"},
                      {"flow", "Outflow, m³/s"},
                      {"pressure", "Pressure, Pa"},
                      {"total_pressure", "Total pressure, Pa"},
                      {"flow_fraction", "Fraction of flow"},
                      {"force", "Force, N"}});
  add_boundary_table(page, run, "Walls",
                     {{"force_coefficient", "Force coefficient"},
                      {"viscous_force", "Viscous force, N"},
                      {is_2d ? "torque/2" : "torque", "Torque, N m"}});
  add_boundary_table(page, run, "Heat",
                     {{"heat_flow", "Conducted in, W"},
                      {"heat_carried", "Carried in, W"},
                      {"bulk_temperature", "Bulk temperature"},
                      {"temperature", "Area-mean temperature"},
                      {"heat_flux", "Flux, W/m²"},
                      {"nusselt", "Nusselt number"}});
  add_balance_table(page, run);
  const std::string since = figure(run.value("window_start", 0.0));
  add_boundary_table(page, run, "Force coefficients from t = " + since + " s on",
                     {{"force_coefficient_in_time/mean", "Mean"},
                      {"force_coefficient_in_time/min", "Least"},
                      {"force_coefficient_in_time/max", "Greatest"},
                      {"force_coefficient_in_time/strouhal", "Strouhal number"}});
}

}  // namespace taiflow
