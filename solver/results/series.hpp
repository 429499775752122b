#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "solver/results/run_folder.hpp"
#include "solver/results/solution.hpp"

namespace taiflow {

/// The frames that lie in a results folder, whoever wrote them.
std::vector<std::string> frame_files_in(const std::string& folder);

/// The frames of a flow in time, a file each. solution.xdmf lists them, on the mesh in solution.h5,
/// and can be opened while the run goes on. Every member is collective.
class TimeSeries {
 public:
  /// Publishes the mesh with the `fields` at `time`. It goes on from `earlier`, the `text` that a
  /// checkpoint kept; if that is empty, they are the first frame. Keeps `folder` and `layout`.
  TimeSeries(RunFolder& folder, const SolutionLayout& layout, const FlowFields& fields, double time,
             const std::string& earlier);

  void add_frame(const FlowFields& fields, double time);
  /// solution.xdmf may lack the latest frames until this is called.
  void publish_index();
  /// On the root.
  std::string text() const;

 private:
  using Clock = std::chrono::steady_clock;

  void keep_frames(const std::string& earlier);

  RunFolder& folder_;
  const SolutionLayout& layout_;
  std::vector<StoredGrid> grids_;
  std::vector<StoredFrame> frames_;  ///< On the root.
  int next_frame_ = 0;
  Clock::time_point next_index_at_;
};

}  // namespace taiflow
