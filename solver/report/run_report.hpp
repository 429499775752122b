#pragma once

#include <map>
#include <string>
#include <vector>

#include "mesh/quality/quality.hpp"
#include "solver/case/case.hpp"
#include "solver/report/raster.hpp"
#include "solver/results/observer.hpp"
#include "solver/results/run_folder.hpp"

namespace taiflow {

/// The page of a run with these settings, and the files that only the page needs.
std::vector<std::string> report_files(const Case& setup);

/// Keeps what the page needs of a mesh, so that the run can free that. Every member is collective.
class RunReport {
 public:
  /// `references` are those of `read_references`.
  RunReport(const LoadedMesh& loaded, const Case& setup, const std::optional<WedgeFrame>& wedge,
            std::map<std::string, std::string> references);

  void draft_inputs(const ResultFolder& drafts) const;
  void draft_slice(const ResultFolder& drafts, const Observer& observer,
                   const Drawing& drawing) const;

 private:
  int dimension_;
  int one_in_;  ///< The quality is of one cell in so many.
  MeshQuality quality_;
  std::vector<LocatedRaster> rasters_;
  std::map<std::string, std::string> references_;
};

/// Makes the page from the results that are in place. Collective.
void publish_run_page(RunFolder& folder);

}  // namespace taiflow
