#include "solver/case/case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/boundary_reader.hpp"
#include "solver/case/complaints.hpp"
#include "solver/case/consistency.hpp"
#include "solver/case/generator_options.hpp"
#include "solver/case/options.hpp"
#include "solver/case/text_file.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// Fills a case from the entries of its file, and complains of all that does not fit.
class CaseReader {
 public:
  CaseReader(Case& setup, Complaints& complaints)
      : setup_(setup),
        complaints_(complaints),
        reader_(complaints, setup.time.has_value()),
        tables_(single_tables(setup)) {}

  void read(const CaseEntry& root) {
    std::vector<std::string> other_keys{"boundary", "scalar", "sample", "sections"};
    if (!setup_.time) other_keys.emplace_back("time");
    read_single(root, {"", {}}, other_keys);
    if (const CaseEntry* scalars = root.find("scalar")) read_scalars(*scalars);
    std::vector<std::string> names;
    for (const ScalarRequest& scalar : setup_.scalars) names.push_back(scalar.name);
    if (const CaseEntry* boundaries = root.find("boundary")) {
      setup_.boundaries = read_boundaries(*boundaries, names, reader_);
    }
    read_list(root.find("sample"), sample_table, setup_.samples);
    read_list(root.find("sections"), sections_table, setup_.sections);
  }

 private:
  /// Reads `table`, and the single tables below it.
  void read_single(const CaseEntry& entry, const OptionTable& table,
                   std::vector<std::string> inner_keys = {}) {
    if (!reader_.is_table(entry, table.name)) return;
    const std::string prefix = table.name.empty() ? "" : table.name + ".";
    CaseEntry absent;
    absent.place = entry.place;
    for (const OptionTable& inner : tables_) {
      const std::string key = inner.name.substr(inner.name.rfind('.') + 1);
      if (inner.name != prefix + key) continue;
      inner_keys.push_back(key);
      const CaseEntry* given = entry.find(key);
      read_single(given ? *given : absent, inner);
    }
    reader_.read_table(entry, table, inner_keys);
    for (const CaseEntry& item : entry.items) setup_.places[prefix + item.key] = item.place;
  }

  void read_scalars(const CaseEntry& scalars) {
    if (!reader_.is_table(scalars, "scalar.NAME")) return;
    for (const CaseEntry& entry : scalars.items) {
      ScalarRequest scalar{entry.place, entry.key};
      if (reader_.is_table(entry, "scalar.NAME")) reader_.read_table(entry, scalar_table(scalar));
      setup_.scalars.push_back(scalar);
    }
  }

  template <class Request>
  void read_list(const CaseEntry* list, OptionTable (*table_of)(Request&),
                 std::vector<Request>& requests) {
    if (!list || !reader_.is_list_of_tables(*list)) return;
    for (const CaseEntry& entry : list->items) {
      Request request;
      request.place = entry.place;
      if (!reader_.read_table(entry, table_of(request))) continue;
      check(request, entry);
      for (const Request& earlier : requests) {
        if (earlier.name != request.name) continue;
        complaints_.add(request.place, fmt::format("the table at {} is named {} too. Rename one.",
                                                   earlier.place, in_quotes(request.name)));
      }
      requests.push_back(request);
    }
  }

  void check(const SampleRequest& sample, const CaseEntry& entry) {
    const bool whole_line = !sample.from.empty() && !sample.to.empty();
    const bool any_line = !sample.from.empty() || !sample.to.empty() || entry.find("count");
    if (sample.points.empty() ? !whole_line : any_line) {
      complaints_.add(sample.place, fmt::format("sample {} needs either `points`, or else `from`, "
                                                "`to` and `count`.",
                                                in_quotes(sample.name)));
    }
  }

  void check(const SectionRequest& section, const CaseEntry&) {
    if (norm(point_of(section.to) - point_of(section.from)) > 0) return;
    complaints_.add(section.place,
                    "`from` and `to` must differ: the sections lie across the line between them.");
  }

  Case& setup_;
  Complaints& complaints_;
  TableReader reader_;
  std::vector<OptionTable> tables_;
};

/// Which keys [mesh] takes depends on whether it generates a domain, and which.
void choose_mesh_source(const CaseEntry& root, MeshSource& source) {
  const CaseEntry* mesh = root.find("mesh");
  const CaseEntry* file = mesh ? mesh->find("file") : nullptr;
  const CaseEntry* generate = mesh ? mesh->find("generate") : nullptr;
  if (file) source.place = file->place;
  if (!generate) return;
  source.place = generate->place;
  if (file) throw InputError(source.place + ": [mesh] has both `file` and `generate`. Remove one.");
  try {
    domain_option(source.recipe.emplace()).binding.read(*generate);
  } catch (const WrongForm&) {  // The reader complains of this, and need not of a duct's keys.
    source.recipe->domain = GeneratedDomain::duct;
  }
}

bool any_velocity_has(const BoundaryCondition& condition, bool Formula::* trait) {
  const auto has = [&](const Formula& formula) { return formula.*trait; };
  return (condition.speed && has(*condition.speed)) ||
         (condition.flow_rate && has(*condition.flow_rate)) ||
         std::any_of(condition.velocity.begin(), condition.velocity.end(), has);
}

}  // namespace

bool BoundaryCondition::has_uniform_velocity() const {
  return table.empty() && profile == InletProfile::uniform &&
         !any_velocity_has(*this, &Formula::uses_position);
}

bool BoundaryCondition::velocity_varies() const {
  return any_velocity_has(*this, &Formula::uses_time);
}

std::string Case::place_of(const std::string& key) const {
  for (const std::string& known : {key, key.substr(0, key.find('.'))}) {
    if (places.count(known) > 0) return places.at(known);
  }
  return path;
}

std::string Case::beside(const std::string& file) const {
  return file.front() == '/' ? file : path.substr(0, path.rfind('/') + 1) + file;
}

Case parse_case(const std::string& text, const std::string& path,
                const std::vector<std::string>& overrides) {
  const CaseEntry root = parse_entries(text, path, overrides);
  Case setup;
  setup.path = path;
  choose_mesh_source(root, setup.mesh);
  if (root.find("time")) setup.time.emplace();
  Complaints complaints;
  CaseReader(setup, complaints).read(root);
  if (complaints.count() == 0) check_consistency(setup, complaints);
  complaints.raise();
  return setup;
}

Case read_case(const std::string& path, const std::vector<std::string>& overrides,
               const Communicator& ranks) {
  const std::string text = read_text_file(
      path, "case file", "If it is a mesh, `taiflow init` prints a case file for it.", ranks);
  return parse_case(text, path, overrides);
}

}  // namespace taiflow
