#include <CLI/CLI.hpp>
#include <iostream>
#include <memory>

#include "manycore/ranks/failure.hpp"
#include "solver/report/page.hpp"
#include "solver/report/run_page.hpp"
#include "solver/report/run_report.hpp"
#include "solver/results/folder_records.hpp"
#include "tools/commands.hpp"
#include "tools/scale/report.hpp"

namespace taiflow {
namespace {

void report(std::string path) {
  while (path.size() > 1 && path.back() == '/') path.pop_back();
  if (exists(path + "/" + study_file)) {
    std::cout << collect_study(path, read_study(path), {});
    return;
  }
  if (!exists(path + "/" + summary_file)) {
    throw InputError(
        path + ": there is no " + summary_file + " or " + study_file +
        " here. Name the folder of a run that has ended, such as results, or that of a "
        "scaling study.");
  }
  if (exists(path + "/" + list_file)) {
    RunFolder folder(path, {report_file}, false, Communicator());
    publish_run_page(folder);
  } else {
    std::string page = run_page(path);
    ResultFolder(path, Communicator()).write_text(report_file, [&] { return page; });
  }
  std::cout << "Open " << path << "/" << report_file << " in a browser.\n";
}

}  // namespace

void add_report_command(CLI::App& app) {
  const auto path = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("report", "Write report.html again, for a run or a scaling study");
  command.add_option("folder", *path, "The results")->type_name("DIR")->required();
  command.footer("Example:\n  taiflow report results");
  command.callback([path] { on_root(Communicator::world(), [&] { report(*path); }); });
}

}  // namespace taiflow
