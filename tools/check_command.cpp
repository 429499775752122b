#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>
#include <nlohmann/json.hpp>

#include "mesh/quality/quality.hpp"
#include "solver/case/memory_estimate.hpp"
#include "solver/case/motion_wording.hpp"
#include "solver/case/options.hpp"
#include "solver/results/mesh_verdict.hpp"
#include "solver/results/quality_file.hpp"
#include "solver/run/advice.hpp"
#include "solver/run/prepare.hpp"
#include "solver/run/terminal.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace taiflow {
namespace {

struct CheckRequest {
  std::string path;
  std::vector<std::string> overrides;
  std::string out;
  bool as_json = false;
};

struct CheckFindings {
  int dimension = 3;
  MeshQuality mesh;
  std::vector<std::string> notes;
  std::vector<PeriodicJoin> joins{};  ///< Those of the case, or else those that the mesh declares.
  std::optional<Case> setup{};
  std::vector<BoundaryKind> kinds{};  ///< By patch, for a case.
  GlobalId memory = 0;                ///< Estimated, for a case.
};

CheckFindings findings_of(const LoadedMesh& loaded, const CheckRequest& request) {
  CheckFindings findings{loaded.mesh.dimension, measure_quality(loaded), loaded.notes};
  for (const PeriodicPair& pair : loaded.mesh.periodic_pairs) {
    findings.joins.push_back({pair.first_patch, pair.second_patch, motion_of(pair)});
  }
  if (!request.out.empty()) write_quality(ResultFolder(request.out, loaded.mesh.ranks()), loaded);
  return findings;
}

CheckFindings examine(const CheckRequest& request, const Communicator& ranks) {
  if (lower_case(request.path.substr(request.path.rfind('.') + 1)) != "toml") {
    if (!request.overrides.empty()) throw InputError("--set needs a case file, ending in .toml.");
    return findings_of(load_named_mesh(request.path, 1, ranks), request);
  }
  const PreparedCase prepared = prepare_case(request.path, request.overrides, ranks);
  if (!prepared.setup.initial.from.empty()) read_initial_flow(prepared.setup, {}, ranks);
  CheckFindings findings = findings_of(prepared.loaded, request);
  findings.memory =
      estimated_memory(findings.mesh, ranks.size(), count_of(prepared.problem.scalars),
                       prepared.setup.time.has_value());
  findings.notes = prepared.notes;
  if (prepared.setup.initial.from.empty()) {
    for (const std::string& note : notes_on_initial_temperature(prepared.setup))
      findings.notes.push_back(note);
  }
  findings.joins = prepared.joins;
  findings.setup = prepared.setup;
  findings.kinds = prepared.problem.kinds;
  return findings;
}

double size_of(const MeshQuality& mesh) {
  return norm(mesh.extent.high - mesh.extent.low);
}

Json findings_json(const CheckFindings& findings) {
  const MeshQuality& mesh = findings.mesh;
  Json json = {
      {"cells", mesh.cells},
      {"dimension", findings.dimension},
      {"volume", mesh.volume},
      {"extent", {{"low", json_vector(mesh.extent.low)}, {"high", json_vector(mesh.extent.high)}}}};
  json.update(interior_json(mesh));
  json["slivers"] = {{"count", mesh.sliver_angle.over_limit_count}, {"worst", Json::array()}};
  for (const Sliver& sliver : mesh.worst_slivers) {
    json["slivers"]["worst"].push_back(
        {{"angle", sliver.angle}, {"where", json_vector(sliver.centre)}});
  }
  const MeshVerdict verdict = judge_mesh(mesh, findings.dimension);
  json["verdict"] = verdict.grade;
  json["warnings"] = verdict.warnings;
  for (std::size_t i = 0; i < mesh.patches.size(); ++i) {
    const PatchSize& patch = mesh.patches[i];
    json["boundaries"][patch.name] = {{"faces", patch.faces}, {"area", patch.area}};
    if (!patch.family.empty()) json["boundaries"][patch.name]["family"] = patch.family;
    if (findings.setup) json["boundaries"][patch.name]["type"] = name_of(findings.kinds[i]);
  }
  for (const PeriodicJoin& join : findings.joins) {
    Json pair = json_motion(*join.motion, size_of(mesh));
    pair["from"] = mesh.patches[join.first_patch].name;
    pair["to"] = mesh.patches[join.second_patch].name;
    json["periodic"].push_back(pair);
  }
  json["notes"] = findings.notes;
  if (findings.setup) json["estimated_memory_bytes"] = findings.memory;
  if (findings.setup) json["settings"] = settings_in_force(*findings.setup);
  return json;
}

std::string findings_text(const CheckRequest& request, const CheckFindings& findings) {
  const MeshQuality& mesh = findings.mesh;
  const bool flat = findings.dimension == 2;
  const auto position = [&](const Point& point) { return as_position(point, findings.dimension); };
  std::vector<std::string> shapes;
  for (const ShapeCount& count : mesh.shapes) {
    shapes.push_back(fmt::format("{} {}", count.cells, count.shape));
  }
  std::string text =
      fmt::format("{}\n  cells   {} in {}D: {}\n  {:<7} {:.8g}\n  extent  {} to {}\n", request.path,
                  mesh.cells, findings.dimension, listed(shapes, "and"), flat ? "area" : "volume",
                  mesh.volume, position(mesh.extent.low), position(mesh.extent.high));

  text += fmt::format("\n  {:<32} {:>10} {:>12}\n", "boundary", "faces", flat ? "length" : "area");
  for (std::size_t i = 0; i < mesh.patches.size(); ++i) {
    const PatchSize& patch = mesh.patches[i];
    text += fmt::format("  {:<32} {:>10} {:>12.6g}{}{}\n", patch.name, patch.faces, patch.area,
                        findings.setup ? "  " + name_of(findings.kinds[i]) : "",
                        patch.family.empty() ? "" : "  family " + in_quotes(patch.family));
  }
  if (!findings.joins.empty()) text += "\n  periodic pairs\n";
  for (const PeriodicJoin& join : findings.joins) {
    text += fmt::format("  {} to {}, by {}\n", in_quotes(mesh.patches[join.first_patch].name),
                        in_quotes(mesh.patches[join.second_patch].name),
                        motion_in_words(*join.motion, size_of(mesh), findings.dimension));
  }

  text += fmt::format("\n  {:<32} {:>10} {:>12}\n", "quality (angles in degrees)", "mean", "worst");
  for (const auto& [name, measure] : measures_of(mesh)) {
    text += fmt::format("  {:<32} {:>10.3g} {:>12.3g}  at {}\n", name, measure.mean, measure.worst,
                        position(measure.where));
  }
  text += notes_text(findings.notes) + "\n";
  const MeshVerdict verdict = judge_mesh(mesh, findings.dimension);
  for (const std::string& warning : verdict.warnings) text += "Warning: " + warning + "\n";
  text += fmt::format("Verdict: the mesh is {}: {}.\n", verdict.grade, verdict.explanation);
  if (!request.out.empty()) {
    text +=
        fmt::format("\nOpen {}/{} in ParaView; its Threshold filter picks out the worst cells.\n",
                    request.out, quality_file);
  }
  if (findings.setup) {
    text += fmt::format("\nThe case is ready to run. It will need roughly {} MB of memory.\n",
                        findings.memory / 1'000'000);
  }
  return text;
}

void check(const CheckRequest& request) {
  const Communicator ranks = Communicator::world();
  const CheckFindings findings = examine(request, ranks);
  print_once(ranks, request.as_json ? json_text(findings_json(findings), 2) + "\n"
                                    : findings_text(request, findings));
}

}  // namespace

void add_check_command(CLI::App& app) {
  const auto request = std::make_shared<CheckRequest>();
  CLI::App& command = *app.add_subcommand(
      "check", "Show what a mesh holds and how good it is, or check a case without solving");
  command.add_option("file", request->path, "A mesh, or a case file ending in .toml")
      ->type_name("FILE")
      ->required();
  add_set_option(command, request->overrides);
  command
      .add_option("--out", request->out, "Write each cell's quality to this folder, for ParaView")
      ->type_name("DIR");
  command.add_flag("--json", request->as_json, "Print JSON");
  command.footer(
      "Examples:\n  taiflow check duct.cgns --out quality\n  taiflow check case.toml --json");
  command.callback([request] { check(*request); });
}

}  // namespace taiflow
