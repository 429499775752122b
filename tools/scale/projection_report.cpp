#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "manycore/ranks/failure.hpp"
#include "tools/scale/projection.hpp"
#include "tools/scale/report.hpp"
#include "tools/scale/rows.hpp"

namespace taiflow {
namespace {

class ProjectionReport {
 public:
  ProjectionReport(const Study& study, const std::vector<StudyPoint>& points, Machine machine)
      : study_(study), points_(points), machine_(std::move(machine)) {}

  /// Each run, with what the run before it predicts; then the further ranks, from the last run.
  Json rows(const std::vector<int>& further_ranks) const {
    Json rows;
    const StudyPoint* before = nullptr;
    for (const StudyPoint& point : points_) {
      Json& row = rows[std::to_string(point.ranks)] =
          row_of(point.ranks, point.cells, point.by_rank.levels, point.iterations, "run");
      if (before != nullptr && before->ranks > 1) {
        const Json predicted = projected_row(*before, point.cells, point.ranks);
        for (const std::string key : {"step_seconds", "loops", "messages", "bytes"}) {
          row[key + "_error"] = predicted.at(key).get<double>() / row.at(key).get<double>() - 1;
        }
      }
      before = &point;
    }
    for (const int ranks : further_ranks) {
      if (rows.contains(std::to_string(ranks))) continue;
      rows[fmt::format("{} projected", ranks)] = projected_row(base(), cells_on(ranks), ranks);
    }
    return rows;
  }

  Json rows_by_level(int ranks) const {
    Json rows;
    for (const LevelFigures& level : projected_levels(base(), cells_on(ranks), ranks, machine_)) {
      const std::string number = std::to_string(rows.size());
      Json& row = rows[number] = figures_of(cost_of_step({level}, base().iterations, machine_));
      row.update({{"ranks", level.ranks}, {"cells", level.cells.max}});
    }
    return rows;
  }

 private:
  const StudyPoint& base() const { return points_.back(); }

  double cells_on(int ranks) const {
    return base().cells * (study_.weak ? 1.0 * ranks / base().ranks : 1);
  }

  static Json figures_of(const ModelledCost& cost) {
    return {{"step_seconds", cost.seconds()},
            {"loop_seconds", cost.loop_seconds},
            {"halo_seconds", cost.halo_seconds},
            {"move_seconds", cost.move_seconds},
            {"reduction_seconds", cost.reduction_seconds},
            {"loops", cost.loops},
            {"messages", cost.messages},
            {"bytes", cost.bytes}};
  }

  Json row_of(int ranks, double cells, const std::vector<LevelFigures>& levels, int steps,
              const char* source) const {
    const StudyPoint& first = points_.front();
    const double first_seconds =
        cost_of_step(first.by_rank.levels, first.iterations, machine_).seconds();
    const ModelledCost cost = cost_of_step(levels, steps, machine_);
    const double efficiency =
        (cells / ranks / cost.seconds()) / (first.cells / first.ranks / first_seconds);
    Json row = {{"ranks", ranks},
                {"source", source},
                {"cells", static_cast<GlobalId>(cells)},
                {"levels", levels.size()},
                {"efficiency", efficiency}};
    row.update(figures_of(cost));
    return row;
  }

  Json projected_row(const StudyPoint& from, double cells, int ranks) const {
    return row_of(ranks, cells, projected_levels(from, cells, ranks, machine_), from.iterations,
                  "projected");
  }

  const Study& study_;
  const std::vector<StudyPoint>& points_;
  Machine machine_;
};

std::vector<Column> with_costs(std::vector<Column> columns) {
  columns.insert(columns.end(), {{"step_seconds", "Step", 2, 1e3},
                                 {"loop_seconds", "Loops", 2, 1e3},
                                 {"halo_seconds", "Halos", 2, 1e3},
                                 {"move_seconds", "Moves", 2, 1e3},
                                 {"reduction_seconds", "Reductions", 2, 1e3},
                                 {"messages", "Messages"}});
  return columns;
}

std::string check_table(Page& page, const Json& rows) {
  Json checked;
  for (const auto& row : rows.items()) {
    if (row.value().contains("loops_error")) checked[row.key()] = row.value();
  }
  if (checked.empty())
    return "A study with two points above one rank would check the projection.\n";
  return add_table(page,
                   "The check: each run as projected from the one before it, and per cent off",
                   "Ranks", checked,
                   {{"step_seconds_error", "Time", 1, 100},
                    {"loops_error", "Loops", 1, 100},
                    {"messages_error", "Messages", 1, 100},
                    {"bytes_error", "Bytes", 1, 100}});
}

std::vector<Plot> projection_plots_of(const Json& rows) {
  Json runs;
  for (const Json& row : rows) {
    if (row.at("source") == "run") runs.push_back(row);
  }
  return {{"Projected efficiency",
           ranks_axis(),
           {"Speed-up of a step over the ideal", PlotAxis::from_zero},
           {curve_of(rows, "efficiency", "Projected", Curve::dashed),
            curve_of(runs, "efficiency", "Run")}},
          {"Modelled time of a step",
           ranks_axis(),
           {"Seconds", PlotAxis::powers_of_ten},
           {curve_of(rows, "loop_seconds", "Loops", Curve::dashed),
            curve_of(rows, "halo_seconds", "Halos", Curve::dashed),
            curve_of(rows, "move_seconds", "Moves", Curve::dashed),
            curve_of(rows, "reduction_seconds", "Reductions", Curve::dashed)}}};
}

Machine machine_of(const Study& study) {
  try {
    return Machine::read(study.machine);
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

}  // namespace

std::string report_projection(const Study& study, const std::vector<StudyPoint>& points,
                              const std::vector<int>& further_ranks, const ResultFolder& folder,
                              Page& page) {
  const StudyPoint& base = points.back();
  if (base.by_rank.levels.at(0).halo_cells.max == 0) {
    return "\nThere is no projection, which needs a finished run whose ranks have neighbours.\n";
  }
  const Machine machine = machine_of(study);
  const ProjectionReport report(study, points, machine);
  const Json rows = report.rows(further_ranks);
  const std::string label =
      fmt::format("A projection, not a measurement: modelled for the {} from the run on {} ranks.",
                  machine.name, base.ranks);
  const int ranks_for_all_axes = 1 << base.dimension;
  const std::string caution =
      base.ranks >= ranks_for_all_axes
          ? ""
          : fmt::format(
                " Its halos may be too cheap: it takes {} ranks to cut a mesh along every axis.",
                ranks_for_all_axes);
  folder.write_text("projection.csv", [&] { return csv_text(rows); });
  folder.write_text(projection_picture, [&] { return svg_text(projection_plots_of(rows), label); });
  page.section("Projection (modelled)");
  page.paragraph(label + caution);
  page.plots(projection_plots_of(rows));
  std::string text = "\n" + label + caution + "\n";
  text += add_table(page, "Milliseconds a step", "Ranks", rows,
                    with_costs({{"cells", "      Cells"}, {"efficiency", "Efficiency %", 0, 100}}));
  text += add_table(page, fmt::format("The same on {} ranks, by level", further_ranks.back()),
                    "Level", report.rows_by_level(further_ranks.back()),
                    with_costs({{"ranks", "Ranks"}, {"cells", "Cells a rank"}}));
  return text + check_table(page, rows);
}

}  // namespace taiflow
