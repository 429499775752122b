#include "tools/scale/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "manycore/ranks/failure.hpp"
#include "tools/scale/rows.hpp"

namespace taiflow {
namespace {

/// A weak study's meshes are not exactly in proportion, so speed is in cells a second.
Json row_of(const Study& study, const StudyPoint& point, const StudyPoint& first) {
  const double more_ranks = 1.0 * point.ranks / first.ranks;
  const double more_work = point.cells / first.cells *
                           (study.iterations > 0 ? 1.0 * point.iterations / first.iterations : 1);
  const double speed_up = more_work * first.solve_seconds / point.solve_seconds;
  const double total_speed_up = more_work * first.total_seconds / point.total_seconds;
  Json row = {{"ranks", point.ranks},
              {"threads", study.threads},
              {"oversubscribed", point.oversubscribed},
              {"runs", point.runs},
              {"cells", static_cast<GlobalId>(point.cells)},
              {"converged", point.converged},
              {"iterations", point.iterations},
              {"pressure_iterations", point.pressure_iterations},
              {"total_seconds", point.total_seconds},
              {"setup_seconds", point.setup_seconds},
              {"solve_seconds", point.solve_seconds},
              {"fastest_solve_seconds", point.fastest_solve_seconds},
              {"slowest_solve_seconds", point.slowest_solve_seconds},
              {"ideal_speed_up", more_ranks},
              {"speed_up", speed_up},
              {"efficiency", speed_up / more_ranks},
              {"total_speed_up", total_speed_up},
              {"total_efficiency", total_speed_up / more_ranks},
              {"cell_iterations_a_second", point.cells * point.iterations / point.solve_seconds},
              {"peak_memory_bytes", static_cast<GlobalId>(point.memory_bytes)}};
  const RankFigures& by_rank = point.by_rank;
  const LevelFigures& finest = by_rank.levels.at(0);
  for (const auto& [name, spread] : {std::pair{"compute_seconds", by_rank.compute_seconds},
                                     {"halo_seconds", by_rank.halo_seconds},
                                     {"reduction_seconds", by_rank.reduction_seconds},
                                     {"io_seconds", by_rank.io_seconds},
                                     {"memory_bytes", by_rank.memory_bytes},
                                     {"cells", finest.cells},
                                     {"neighbours", finest.neighbours},
                                     {"halo_cells", finest.halo_cells}}) {
    row[fmt::format("{}_min", name)] = spread.min;
    row[fmt::format("{}_mean", name)] = spread.mean;
    row[fmt::format("{}_max", name)] = spread.max;
  }
  return row;
}

std::string main_table(Page& page, const std::string& caption, const Json& rows) {
  return add_table(page, caption, "Ranks", rows,
                   {{"cells", "    Cells"},
                    {"iterations", "Steps"},
                    {"pressure_iterations", "PCG"},
                    {"total_seconds", "Total s", 3},
                    {"solve_seconds", "Solve s", 3},
                    {"speed_up", "Speed-up", 2},
                    {"efficiency", "Efficiency %", 0, 100},
                    {"cell_iterations_a_second", "M cell-steps/s", 2, 1e-6},
                    {"peak_memory_bytes", "MB", 0, 1e-6}});
}

/// Each of `figures` takes three columns.
std::string spread_table(Page& page, const char* caption, const Json& rows,
                         const std::vector<Column>& figures) {
  std::vector<std::string> keys;
  keys.reserve(3 * figures.size());
  std::vector<Column> columns;
  for (const Column& figure : figures) {
    for (const char* part : {"min", "mean", "max"}) {
      const char* const heading = keys.size() % 3 == 0 ? figure.heading : part;
      keys.push_back(fmt::format("{}_{}", figure.key, part));
      columns.push_back({keys.back().c_str(), heading, figure.decimals, figure.scale});
    }
  }
  return add_table(page, caption, "Ranks", rows, columns);
}

std::string title_of(const Study& study) {
  return fmt::format(
      "{} scaling, {}", study.weak ? "Weak" : "Strong",
      study.iterations > 0 ? fmt::format("to step {}", study.iterations) : "to the tolerance");
}

std::string remarks(const Study& study, const std::vector<StudyPoint>& points) {
  std::string text;
  const auto oversubscribed = [](const StudyPoint& point) { return point.oversubscribed; };
  if (std::any_of(points.begin(), points.end(), oversubscribed)) {
    text += "* Oversubscribed: ranks shared cores, so these times say nothing of scaling.\n";
  }
  for (const int ranks : study.ranks) {
    const auto point = std::find_if(points.begin(), points.end(),
                                    [&](const StudyPoint& p) { return p.ranks == ranks; });
    const auto remark = [&](const std::string& what) {
      text += fmt::format("{}: {}.\n", point_folder(ranks), what);
    };
    const int runs = point == points.end() ? 0 : point->runs;
    if (runs < study.repeats)
      remark(fmt::format("{} of {} runs have results", runs, study.repeats));
    if (runs == 0) continue;
    if (point->diverged) {
      remark("the run diverged");
    } else if (study.iterations == 0 && !point->converged) {
      remark("the run did not converge");
    } else if (point->iterations < study.iterations) {
      remark("the run reached rounding early, and its speed-up is by the step");
    }
  }
  return text;
}

std::vector<Plot> plots_of(const Study& study, const Json& rows) {
  const auto in_millions = [&](const char* key, const char* name) {
    Curve curve = curve_of(rows, key, name);
    for (PlotPoint& point : curve.points) point.y /= 1e6;
    return curve;
  };
  std::vector<Plot> plots;
  const auto add = [&](const std::string& title, const char* label, PlotAxis::Scale scale,
                       const std::vector<Curve>& curves) {
    plots.push_back({title, ranks_axis(), {label, scale}, curves});
  };
  add(title_of(study), "Speed-up", PlotAxis::powers_of_two,
      {curve_of(rows, "speed_up", "Solve"), curve_of(rows, "total_speed_up", "Whole run"),
       curve_of(rows, "ideal_speed_up", "Ideal", Curve::dashed)});
  add("Efficiency", "Speed-up over the ideal", PlotAxis::from_zero,
      {curve_of(rows, "efficiency", "Solve"), curve_of(rows, "total_efficiency", "Whole run")});
  add("Time", "Seconds", PlotAxis::from_zero,
      {curve_of(rows, "solve_seconds", "Solve"), curve_of(rows, "total_seconds", "Whole run"),
       curve_of(rows, "setup_seconds", "Set-up")});
  add("Where the time goes", "Seconds, mean over the ranks", PlotAxis::powers_of_ten,
      {curve_of(rows, "compute_seconds_mean", "Compute"),
       curve_of(rows, "halo_seconds_mean", "Halo"),
       curve_of(rows, "reduction_seconds_mean", "Reduction"),
       curve_of(rows, "io_seconds_mean", "I/O")});
  add("Rate", "Million cell-steps a second", PlotAxis::from_zero,
      {in_millions("cell_iterations_a_second", "Solve")});
  add("Iterations", "Count", PlotAxis::from_zero,
      {curve_of(rows, "iterations", "Steps"), curve_of(rows, "pressure_iterations", "PCG")});
  add("Peak memory", "MB", PlotAxis::powers_of_two,
      {in_millions("peak_memory_bytes", "All ranks"),
       in_millions("memory_bytes_max", "Greatest rank"),
       in_millions("memory_bytes_mean", "Mean rank")});
  add("Halos", "Halo cells of a rank", PlotAxis::from_zero,
      {curve_of(rows, "halo_cells_max", "Greatest"), curve_of(rows, "halo_cells_mean", "Mean")});
  return plots;
}

void add_verdict(Page& page, const Study& study, const Json& rows, const std::string& remarks) {
  const Json &first = rows.front(), &last = rows.back();
  const int ranks = last.at("ranks");
  const double efficiency = last.at("efficiency");
  page.verdict(
      remarks.empty() ? Page::Mood::good : Page::Mood::doubtful,
      fmt::format("{:.0f}% efficient on {} rank{}", 100 * efficiency, ranks, ranks == 1 ? "" : "s"),
      fmt::format("in the solve, against {}. {}", first.at("ranks").dump(), remarks));
  const auto of_last = [&](const Column& column) {
    return KeyFigure{column.heading, cell_text(last, column)};
  };
  page.key_figures({of_last({"cells", "Cells"}),
                    of_last({"speed_up", "Speed-up", 2}),
                    of_last({"solve_seconds", "Solve, s", 3}),
                    of_last({"total_seconds", "Whole run, s", 3}),
                    of_last({"threads", "Threads a rank"}),
                    {"Back end", study.machine.empty() ? "host" : "cpe"}});
}

std::string report_study(const Study& study, const std::vector<StudyPoint>& points,
                         const ResultFolder& folder, Page& page) {
  Json rows;
  for (const StudyPoint& point : points) {
    rows[std::to_string(point.ranks) + (point.oversubscribed ? "*" : "")] =
        row_of(study, point, points.front());
  }
  const std::vector<Plot> plots = plots_of(study, rows);
  const char* const label = "Measured. Hollow points are oversubscribed.";
  folder.write_text("scaling.csv", [&] { return csv_text(rows); });
  folder.write_text("scaling.svg", [&] { return svg_text(plots, label); });

  add_verdict(page, study, rows, remarks(study, points));
  page.section("Scaling");
  page.paragraph(label);
  page.plots(plots);
  page.section("Runs");
  std::string text =
      "\n" +
      main_table(page, title_of(study) + ". Each row is the run with the median time.", rows);
  text +=
      spread_table(page, "Seconds after set-up: the least, mean and greatest over the ranks", rows,
                   {{"compute_seconds", "Compute", 3},
                    {"halo_seconds", "Halo", 3},
                    {"reduction_seconds", "Reduction", 3},
                    {"io_seconds", "I/O", 3}});
  text += spread_table(page, "Each rank's part, likewise", rows,
                       {{"cells", "Cells"},
                        {"neighbours", "Neighbours", 1},
                        {"halo_cells", "Halo cells"},
                        {"memory_bytes", "MB", 0, 1e-6}});
  return text + remarks(study, points);
}

}  // namespace

std::string write_reports(const Study& study, const std::vector<int>& further_ranks,
                          const ResultFolder& folder) {
  const std::vector<StudyPoint> points = collect_points(study, folder);
  if (points.empty()) return "";
  Page page(title_of(study));
  std::string text = report_study(study, points, folder, page);
  if (!further_ranks.empty()) {
    text += report_projection(study, points, further_ranks, folder, page);
  } else if (exists(folder.path_of(projection_picture))) {
    page.section("An earlier projection (modelled)");
    page.picture(folder.path_of(projection_picture));
  }
  folder.write_text(report_file, [&] { return page.html(); });
  return text + "\nThe figures and their plots are in " + folder.path_of("") + ". Open " +
         report_file + " there.\n";
}

std::string collect_study(const std::string& folder, const Study& study,
                          const std::vector<int>& further_ranks) {
  std::string text = write_reports(study, further_ranks, ResultFolder(folder, Communicator()));
  if (text.empty())
    throw Failure(folder + ": no run has results yet. Each has a log in its ranks-N/.");
  return text;
}

}  // namespace taiflow
