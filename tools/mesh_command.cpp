#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "manycore/ranks/failure.hpp"
#include "mesh/cgns/writer.hpp"
#include "mesh/generate/generate.hpp"
#include "mesh/load.hpp"
#include "solver/case/generator_options.hpp"
#include "solver/case/wording.hpp"
#include "solver/results/folder.hpp"
#include "solver/run/terminal.hpp"
#include "tools/commands.hpp"

namespace taiflow {
namespace {

struct MeshOptions {
  MeshRecipe cavity;
  MeshRecipe duct = {GeneratedDomain::duct, {}, {}};
  std::string input;
  std::string output;
};

void refuse_to_replace(const std::string& input, const std::string& output) {
  if (!is_same_file(input, output)) return;
  throw InputError(output +
                   ": this is the mesh to convert, which would be lost. Name another file.");
}

/// Ends a subcommand's options with the output, and has it write the mesh that `make` returns.
void write_on_call(CLI::App& command, MeshOptions& options,
                   const std::function<ElementMesh()>& make) {
  command.add_option("-o,--output", options.output, "The CGNS file to write")
      ->type_name("FILE")
      ->required();
  command.callback([&options, make] {
    on_root(Communicator::world(), [&] {
      refuse_to_replace(options.input, options.output);
      ElementMesh mesh = make();
      for (const std::string& note : write_cgns(mesh, options.output)) mesh.note(note);
      for (std::string& note : mesh.notes) note = printable(note);
      print_once({}, fmt::format("Wrote {}: {} cells\n{}", options.output, mesh.cells.size(),
                                 notes_text(mesh.notes)));
    });
  });
}

/// A flag for each key that a case file takes for this domain. Several values make a list.
void add_generator_flags(CLI::App& command, MeshRecipe& recipe) {
  for (const CaseOption& option : generator_options(recipe)) {
    std::string flag = "--" + option.key;
    std::replace(flag.begin(), flag.end(), '_', '-');
    const auto read = [option, flag](const std::vector<std::string>& values) {
      const std::string text =
          values.size() == 1 ? values[0] : fmt::format("[{}]", fmt::join(values, ", "));
      const CaseEntry entry = parse_entries("", "", {option.key + "=" + text}).items.at(0);
      try {
        option.binding.read(entry);
      } catch (const WrongForm& error) {
        throw InputError(fmt::format("{} must be {}, not {}. {}", flag, option.binding.form,
                                     entry.spelling(), error.what()));
      }
    };
    const bool offers_words = option.binding.form.front() == '"';
    command
        .add_option_function<std::vector<std::string>>(
            flag, read, option.help + (offers_words ? " One of " + option.binding.form + "." : ""))
        ->type_name("VALUE")
        ->expected(1, option.binding.form.find("list") != std::string::npos ? 3 : 1)
        ->required(option.required)
        ->default_str(option.required ? "" : option.binding.value().dump());
  }
}

}  // namespace

void add_mesh_command(CLI::App& app) {
  const auto options = std::make_shared<MeshOptions>();
  CLI::App* mesh = app.add_subcommand("mesh", "Write a cavity, a duct or another mesh as CGNS");
  mesh->require_subcommand(1);
  mesh->footer("Example:\n  taiflow mesh cavity --cells 64 -o cavity.cgns");

  CLI::App* cavity = mesh->add_subcommand(
      "cavity", "The unit square or cube, with the boundaries lid (y = 1) and walls");
  add_generator_flags(*cavity, options->cavity);
  cavity->footer(
      "Example:\n  taiflow mesh cavity --cells 128 --shape quadrilaterals -o square.cgns");
  write_on_call(*cavity, *options, [options] { return make_mesh(options->cavity); });

  CLI::App* duct = mesh->add_subcommand(
      "duct", "A duct of unit width along +x, with the boundaries inlet, outlet and walls");
  add_generator_flags(*duct, options->duct);
  duct->footer("Example:\n  taiflow mesh duct --cells 24 --grading 4 --bend-angle 90 -o bend.cgns");
  write_on_call(*duct, *options, [options] { return make_mesh(options->duct); });

  CLI::App* convert = mesh->add_subcommand("convert", "Any mesh that taiflow reads, as one zone");
  convert->add_option("mesh", options->input, "A CGNS or Gmsh file")->type_name("FILE")->required();
  convert->footer("Example:\n  taiflow mesh convert pipe.msh -o pipe.cgns");
  write_on_call(*convert, *options, [options] { return read_joined_mesh(options->input); });
}

}  // namespace taiflow
