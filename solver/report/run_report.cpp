#include "solver/report/run_report.hpp"

#include "solver/report/outline.hpp"
#include "solver/report/references.hpp"
#include "solver/report/run_page.hpp"
#include "solver/report/run_parts.hpp"
#include "solver/report/slice_picture.hpp"
#include "solver/results/quality_file.hpp"

namespace taiflow {
namespace {

/// To measure every cell would take a fiftieth of a steady run.
int cells_for_each_measured(const LoadedMesh& loaded, const Case& setup) {
  constexpr GlobalId most_measured_whole = 20'000;
  return setup.time || loaded.drawing.cells.total <= most_measured_whole ? 1 : 8;
}

}  // namespace

std::vector<std::string> report_files(const Case& setup) {
  std::vector<std::string> files{report_file, mesh_figures_file, slice_file};
  for (const SampleRequest& sample : setup.samples) {
    if (!sample.reference.empty()) files.push_back(reference_file(sample.name));
  }
  return files;
}

RunReport::RunReport(const LoadedMesh& loaded, const Case& setup,
                     const std::optional<WedgeFrame>& wedge,
                     std::map<std::string, std::string> references)
    : dimension_(loaded.mesh.dimension),
      one_in_(cells_for_each_measured(loaded, setup)),
      quality_(measure_interior(loaded, one_in_)),
      rasters_(locate_rasters(loaded, wedge, pixels_for(quality_.cells, setup.time.has_value()))),
      references_(std::move(references)) {}

void RunReport::draft_inputs(const ResultFolder& drafts) const {
  drafts.write_text(mesh_figures_file, [&] {
    Json figures = interior_json(quality_);
    figures["one_cell_in"] = one_in_;
    return json_text(figures, 2) + "\n";
  });
  for (const auto& table : references_)
    drafts.write_text(table.first, [&] { return table.second; });
}

void RunReport::draft_slice(const ResultFolder& drafts, const Observer& observer,
                            const Drawing& drawing) const {
  const FlowSlice slice = slice_flow(rasters_, observer, drafts.ranks());
  const std::string outline = outline_path(drawing, slice.raster, drafts.ranks());
  drafts.write_text(slice_file, [&] { return slice_picture(slice, outline, dimension_); });
}

void publish_run_page(RunFolder& folder) {
  folder.drafts().write_text(report_file, [&] { return run_page(folder.path()); });
  folder.publish(report_file);
}

}  // namespace taiflow
