#include "solver/report/run_page.hpp"

#include <fstream>

#include "manycore/ranks/failure.hpp"
#include "solver/report/run_parts.hpp"
#include "solver/report/slice_picture.hpp"
#include "solver/results/folder.hpp"

namespace taiflow {
namespace {

std::string counted(const Json& count, const char* thing) {
  return fmt::format("{} {}{}", whole(number(count)), thing, count == 1 ? "" : "s");
}

void add_verdict(Page& page, const Json& run) {
  const bool is_in_time = run.contains("time");
  std::string detail = "after " + counted(run.at("iterations"), is_in_time ? "step" : "iteration");
  if (is_in_time) {
    detail += fmt::format(", at t = {} s.", figure(number(run.at("time")), 6));
  } else {
    double worst = 0;
    for (const Json& residual : run.at("residuals")) {
      if (!(number(residual) <= worst) && !std::isnan(worst)) worst = number(residual);
    }
    detail += fmt::format(". The greatest residual is {}, and the tolerance {}.",
                          std::isnan(worst) ? "not a number" : figure(worst, 2),
                          figure(number(run.at("settings").at("solver").at("tolerance"))));
  }
  if (run.at("diverged")) {
    page.verdict(Page::Mood::bad, "Diverged", detail + " There is no flow to show.");
  } else if (run.at("converged") && run.value("stability", "") == "unstable") {
    page.verdict(Page::Mood::doubtful, "Converged, but the real flow is unsteady",
                 detail +
                     " This steady solution is unstable, and its figures are not the time "
                     "averages of the real flow. Add a [time] table to compute that.");
  } else if (run.at("converged")) {
    page.verdict(Page::Mood::good, is_in_time ? "Reached its end" : "Converged", detail);
  } else {
    page.verdict(Page::Mood::doubtful, run.at("stopped") ? "Stopped" : "Not converged",
                 detail + " These figures are not final.");
  }
}

void add_mesh(Page& page, const Json& run, const Json& mesh) {
  std::vector<std::string> shapes;
  for (const auto& shape : mesh.at("shapes").items())
    shapes.push_back(whole(number(shape.value())) + " " + shape.key());
  page.section("Mesh");
  page.paragraph(fmt::format("{}, on {} of multigrid. The greatest cell Péclet number is {}.",
                             listed(shapes, "and"), counted(run.at("levels").size(), "level"),
                             figure(number(run.at("max_cell_peclet")), 3)));
  const int one_in = mesh.at("one_cell_in");
  Table table{one_in == 1
                  ? "Quality"
                  : fmt::format("Quality of one cell in {}. For all, use taiflow check", one_in),
              {"Measure", "Ideal", "Mean", one_in == 1 ? "Worst" : "Worst of those", "Where, m"}};
  for (const auto& [key, name, ideal] :
       {std::tuple{"non_orthogonality", "Non-orthogonality, degrees", "0"},
        std::tuple{"skewness", "Skewness", "0"}, std::tuple{"aspect_ratio", "Aspect ratio", "1"}}) {
    const Json& measure = mesh.at("quality").at(key);
    table.rows.push_back({name, ideal, fmt::format("{:.2f}", number(measure.at("mean"))),
                          fmt::format("{:.2f}", number(measure.at("worst"))),
                          vector_text(measure.at("where"), run)});
  }
  page.table(table);
}

/// The case file, and the folder that it lies in.
std::string title_of(const Json& run) {
  const std::string path = run.at("case");
  return path.substr(folder_above(path).rfind('/') + 1);
}

std::string page_of(const Json& run, const std::string& folder) {
  Page page(title_of(run));
  add_verdict(page, run);
  add_key_figures(page, run);
  if (exists(folder + "/" + slice_file)) {
    page.section(run.contains("time") ? "Flow at the last step" : "Flow");
    page.picture(folder + "/" + slice_file);
  }
  if (!run.at("diverged")) add_boundaries(page, run);
  add_samples(page, run, folder);
  add_history(page, run, folder);
  const Json mesh = Json::parse(std::ifstream(folder + "/" + mesh_figures_file), nullptr, false);
  if (mesh.is_object()) add_mesh(page, run, mesh);
  add_costs(page, run);

  std::string settings;
  for (const auto& table : run.at("settings").items()) {
    constexpr std::size_t longest = 4000;
    const std::string text = json_text(table.value(), 2);
    settings += table.key() + ": " + text.substr(0, text.find('\n', longest));
    settings += text.find('\n', longest) == std::string::npos ? "\n" : "\n... (see summary.json)\n";
  }
  page.section("Settings");
  page.folded("All that were in force", settings);
  return page.html();
}

}  // namespace

std::string run_page(const std::string& folder) {
  const std::string path = folder + "/" + summary_file;
  try {
    return page_of(Json::parse(std::ifstream(path, std::ios::binary)), folder);
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{}: this is not a summary as taiflow run writes it ({}). Run the case again.",
                    path, printable(error.what())));
  }
}

}  // namespace taiflow
