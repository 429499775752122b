#include "solver/results/series.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <sstream>

namespace taiflow {
namespace {

std::string frame_file(int number) {
  return fmt::format("series/{:06}.h5", number);
}

}  // namespace

std::vector<std::string> frame_files_in(const std::string& folder) {
  std::vector<std::string> frames;
  for (const std::string& name : files_below(folder + "/series")) {
    if (fnmatch("[0-9][0-9][0-9][0-9][0-9][0-9].h5", name.c_str(), 0) == 0)
      frames.push_back("series/" + name);
  }
  return frames;
}

TimeSeries::TimeSeries(RunFolder& folder, const SolutionLayout& layout, const FlowFields& fields,
                       double time, const std::string& earlier)
    : folder_(folder),
      layout_(layout),
      grids_(write_solution(folder.drafts(), layout, fields, false)) {
  folder.publish(solution_data_file);
  on_root(folder.ranks(), [&] { keep_frames(earlier); });
  next_frame_ = static_cast<int>(folder.ranks().max(next_frame_));
  if (next_frame_ == 0) {
    add_frame(fields, time);
  } else {
    publish_index();
  }
}

/// Frames that the user has deleted stay out.
void TimeSeries::keep_frames(const std::string& earlier) {
  std::istringstream lines(earlier);
  lines >> next_frame_;
  for (StoredFrame frame; std::getline(lines >> frame.file >> frame.time, frame.fields);) {
    if (folder_.keep(frame.file)) frames_.push_back(frame);
  }
}

std::string TimeSeries::text() const {
  std::string text = fmt::format("{}\n", next_frame_);
  for (const StoredFrame& frame : frames_)
    text += fmt::format("{} {}{}\n", frame.file, frame.time, frame.fields);
  return text;
}

void TimeSeries::add_frame(const FlowFields& fields, double time) {
  StoredFrame frame{frame_file(next_frame_++), time, " "};
  write_frame(folder_.drafts(), frame.file, layout_, fields, time);
  folder_.publish(frame.file);
  for (const auto* list : {&fields.cells, &fields.boundary}) {
    for (const NamedField& field : *list) frame.fields += field.name + " ";
  }
  if (folder_.ranks().is_root()) frames_.push_back(frame);
  if (folder_.ranks().any(Clock::now() >= next_index_at_)) publish_index();
}

/// The index grows with the frames, so it is rewritten only as often as takes a small share of
/// time.
void TimeSeries::publish_index() {
  constexpr int rest_per_work = 50;
  const Clock::time_point start = Clock::now();
  folder_.drafts().write_text(
      solution_file, [&] { return xdmf_series_text(solution_data_file, grids_, frames_); });
  folder_.publish(solution_file);
  next_index_at_ = start + rest_per_work * (Clock::now() - start);
}

}  // namespace taiflow
