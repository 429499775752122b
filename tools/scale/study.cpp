#include "tools/scale/study.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <fstream>
#include <nlohmann/json.hpp>

#include "manycore/ranks/failure.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {

ResultFolder begin_study(const Study& study, const std::string& path,
                         const std::string& default_path) {
  std::string chosen = path.empty() ? default_path : path;
  for (int number = 2; path.empty() && exists(chosen); ++number) {
    chosen = fmt::format("{}-{}", default_path, number);
  }
  if (!names_in_folder(chosen).empty()) {
    throw InputError(fmt::format(
        "{}: this folder is not empty. Choose a new one with --out{}.", chosen,
        exists(chosen + "/" + study_file) ? ", or report on the study in it with --collect" : ""));
  }
  ResultFolder folder(chosen, Communicator());
  const Json record = {{"ranks", study.ranks},     {"repeats", study.repeats},
                       {"threads", study.threads}, {"iterations", study.iterations},
                       {"weak", study.weak},       {"machine", study.machine}};
  folder.write_text(study_file, [&] { return json_text(record, 2) + "\n"; });
  for (const int ranks : study.ranks) {
    const ResultFolder made(folder.path_of(point_folder(ranks)), Communicator());
  }
  return folder;
}

Study read_study(const std::string& folder) {
  const std::string path = folder + "/" + study_file;
  try {
    const Json record = Json::parse(std::ifstream(path));
    return {record.at("ranks"),      record.at("repeats"), record.at("threads"),
            record.at("iterations"), record.at("weak"),    record.at("machine")};
  } catch (const Json::exception&) {
    throw InputError(fmt::format("{}: {}. Give --collect the folder that taiflow scale wrote.",
                                 path, exists(path) ? "this file is damaged" : "no such file"));
  }
}

std::string point_folder(int ranks) {
  return fmt::format("ranks-{}", ranks);
}

std::string run_folder(int ranks, int repeat) {
  return fmt::format("{}/run-{}", point_folder(ranks), repeat);
}

std::string log_file(int ranks, int repeat) {
  return run_folder(ranks, repeat) + ".log";
}

std::string absolute(const std::string& path) {
  if (!path.empty() && path.front() == '/') return path;
  std::array<char, PATH_MAX> here{};
  if (getcwd(here.data(), here.size()) == nullptr) throw Failure("the current folder is gone.");
  return here.data() + (path.empty() ? "" : "/" + path);
}

}  // namespace taiflow
