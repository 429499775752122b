#include <CLI/CLI.hpp>
#include <memory>

#include "solver/case/starter.hpp"
#include "solver/results/files.hpp"
#include "solver/run/prepare.hpp"
#include "solver/run/terminal.hpp"
#include "tools/commands.hpp"

namespace taiflow {
namespace {

/// We cannot know where the case will be saved. A mesh in this folder is taken to stay beside it,
/// and any other gets a path that holds anywhere.
std::string path_for_case(const std::string& path) {
  return path.find('/') == std::string::npos ? path : real_path(path);
}

void print_starter_case(const std::string& path) {
  const Communicator ranks = Communicator::world();
  const LoadedMesh loaded = load_named_mesh(path, 1, ranks);
  print_once(ranks, starter_case(path_for_case(path), loaded));
}

}  // namespace

void add_init_command(CLI::App& app) {
  const auto path = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("init", "Print a commented case file with a mesh's boundaries");
  command.add_option("mesh", *path, "The mesh file")->type_name("FILE")->required();
  command.footer("Example:\n  taiflow init duct.cgns > case.toml");
  command.callback([path] { print_starter_case(*path); });
}

}  // namespace taiflow
