#include "solver/results/history.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "solver/results/csv.hpp"

namespace taiflow {
namespace {

/// Calls `visit(fields)` for each row of a table, with the fields of the columns named.
template <class Visit>
void for_each_row(const std::string& table, const std::vector<std::string>& names, Visit visit) {
  std::istringstream lines(table);
  std::string line;
  std::getline(lines, line);
  const std::vector<std::string> header = csv_fields(line);
  std::vector<std::size_t> places;
  places.reserve(names.size());
  for (const std::string& name : names)
    places.push_back(std::find(header.begin(), header.end(), name) - header.begin());
  std::vector<std::string> chosen(names.size());
  while (std::getline(lines, line)) {
    const std::vector<std::string> fields = csv_fields(line);
    for (std::size_t k = 0; k < places.size(); ++k)
      chosen[k] = places[k] < fields.size() ? fields[places[k]] : "nan";
    visit(chosen);
  }
}

std::string force_column(int axis, const std::string& patch_name) {
  return fmt::format("force_{}:{}", "xyz"[axis], patch_name);
}

}  // namespace

HistoryTable::HistoryTable(RunFolder& folder, const RunSummary& run, const std::string& earlier)
    : run_(run),
      columns_(choose_columns()),
      text_(with_these_columns(earlier)),
      file_(folder, history_file, text_) {}

std::vector<HistoryTable::Column> HistoryTable::choose_columns() {
  const RunSummary& run = run_;
  const FlowProgress& last = run.last;
  std::vector<Column> columns{
      {"iteration", [&] { return run.iterations; }, "{:.0f}"},
      {"seconds", [&] { return run.seconds.latest_step; }, "{:.6f}"},
      {"momentum_residual", [&] { return last.residuals.momentum; }, "{:.6e}"},
      {"continuity_residual", [&] { return last.residuals.continuity; }, "{:.6e}"},
      {"pressure_iterations", [&] { return last.pressure_iterations; }, "{:.0f}"},
      {"kinetic_energy", [&] { return last.kinetic_energy; }}};
  if (!run.scalar_names.empty()) {
    columns.push_back({"scalar_residual", [&] { return last.residuals.scalars; }, "{:.6e}"});
  }
  if (run.setup.time) {
    columns.insert(columns.end(),
                   {{"time", [&] { return last.time; }},
                    {"step", [&] { return last.step; }, "{:.6e}"},
                    {"courant", [&] { return last.courant; }, "{:.4g}"},
                    {"inner_iterations", [&] { return last.iterations; }, "{:.0f}"}});
  }
  if (run.duct) {
    columns.insert(columns.end(),
                   {{"pressure_gradient", [&] { return run.drive.pressure_gradient; }},
                    {"flow_rate", [&] { return run.drive.flow; }}});
  }

  const std::size_t general = columns.size();
  for (std::size_t p = 0; p < run.patch_kinds.size(); ++p) {
    const BoundaryKind kind = run.patch_kinds[p];
    const std::string& name = run.patch_names[p];
    const bool is_opening = is_opening_kind(kind), is_wall = kind == BoundaryKind::wall;
    if (is_opening) {
      columns.push_back({"pressure:" + name, [&run, p] { return run.patches[p].pressure; }});
      columns.push_back({"flow:" + name, [&run, p] { return run.patches[p].flow; }});
    }
    for (int axis = 0; is_wall && run.setup.time && axis < run.dimension; ++axis) {
      columns.push_back(
          {force_column(axis, name), [&run, p, axis] { return run.patches[p].force[axis]; }});
    }
    for (std::size_t s = 0; (is_opening || is_wall) && s < run.scalar_names.size(); ++s) {
      const std::string& scalar = run.scalar_names[s];
      columns.push_back(
          {fmt::format("{}_inflow:{}", scalar == temperature_name ? "heat" : scalar, name),
           [&run, p, s] {
             return run.patch_scalars[s][p].diffused + run.patch_scalars[s][p].carried;
           }});
    }
  }
  needs_patches_ = columns.size() > general;
  return columns;
}

std::string HistoryTable::with_these_columns(const std::string& earlier) const {
  std::vector<std::string> names, header;
  for (const Column& column : columns_) {
    names.push_back(column.name);
    header.push_back(csv_field(column.name));
  }
  std::string text;
  const auto add_line = [&](const std::vector<std::string>& fields) {
    text += fmt::format("{}\n", fmt::join(fields, ","));
  };
  add_line(header);
  for_each_row(earlier, names, add_line);
  return text;
}

void HistoryTable::add_row() {
  std::string row;
  for (const Column& column : columns_)
    row += fmt::format(fmt::runtime(column.format), column.value()) + ',';
  row.back() = '\n';
  text_ += row;
  file_.append(row);
}

std::vector<ForceInTime> HistoryTable::forces_in_time(double from) const {
  // Single precision leaves about this share of a force as noise.
  constexpr double relative_noise = 1e-5;
  std::vector<std::string> names{"time"};
  for (const std::string& name : run_.patch_names) {
    for (int axis = 0; axis < 3; ++axis) names.push_back(force_column(axis, name));
  }
  std::vector<std::vector<double>> columns(names.size());
  for_each_row(text_, names, [&](const std::vector<std::string>& fields) {
    for (std::size_t k = 0; k < fields.size(); ++k)
      columns[k].push_back(std::strtod(fields[k].c_str(), nullptr));
  });

  std::vector<ForceInTime> forces(run_.patch_names.size());
  for (std::size_t p = 0; p < forces.size(); ++p) {
    if (run_.patch_kinds[p] != BoundaryKind::wall) continue;
    const double noise = relative_noise * norm(run_.patches[p].force);
    for (int axis = 0; axis < run_.dimension; ++axis) {
      forces[p][axis] = measure_signal(columns[0], columns[1 + 3 * p + axis], from, noise);
    }
  }
  return forces;
}

}  // namespace taiflow
