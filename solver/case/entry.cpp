#include "solver/case/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <toml++/toml.h>

#include <algorithm>
#include <functional>

#include "manycore/ranks/failure.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

using PlaceOfLine = std::function<std::string(unsigned)>;

std::vector<CaseEntry> items_of(const toml::table& table, const PlaceOfLine& place);

CaseEntry entry_of(const toml::node& node, const PlaceOfLine& place) {
  CaseEntry entry;
  entry.place = place(node.source().begin.line);
  if (const auto* table = node.as_table()) {
    entry.items = items_of(*table, place);
  } else if (const auto* list = node.as_array()) {
    entry.kind = CaseEntry::Kind::list;
    for (const toml::node& item : *list) entry.items.push_back(entry_of(item, place));
  } else if (node.is_number()) {
    entry.kind = CaseEntry::Kind::number;
    entry.number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                     : node.as_floating_point()->get();
  } else if (const auto* text = node.as_string()) {
    entry.kind = CaseEntry::Kind::text;
    entry.text = text->get();
  } else if (const auto* time = node.as_time()) {
    // A duration without its quotes, as a shell passes it to --set.
    const toml::time& clock = time->get();
    entry.kind = CaseEntry::Kind::text;
    entry.text = fmt::format("{}:{:02}:{:02}", +clock.hour, +clock.minute, +clock.second);
  } else if (const auto* flag = node.as_boolean()) {
    entry.kind = CaseEntry::Kind::boolean;
    entry.number = flag->get() ? 1 : 0;
  } else {
    entry.kind = CaseEntry::Kind::other;
    entry.text = "a date";
  }
  return entry;
}

std::vector<CaseEntry> items_of(const toml::table& table, const PlaceOfLine& place) {
  std::vector<const toml::key*> keys;
  for (const auto& item : table) keys.push_back(&item.first);
  std::sort(keys.begin(), keys.end(), [](const toml::key* a, const toml::key* b) {
    return a->source().begin < b->source().begin;
  });
  std::vector<CaseEntry> items;
  for (const toml::key* key : keys) {
    items.push_back(entry_of(table.at(*key), place));
    items.back().key = key->str();
  }
  return items;
}

toml::table parse_file_text(const std::string& text, const std::string& path) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format(
        "{}:{}: not valid TOML at column {}: {}.\n  A case file is saved as UTF-8, with one "
        "key = value a line, words and formulas in \"straight quotes\", numbers like 0.5 or "
        "1e-6, and / in paths.",
        path, error.source().begin.line, error.source().begin.column, error.description()));
  }
}

/// A value that is no TOML is taken as a bare word.
toml::table parse_override(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals != std::string::npos) {
    const std::string value = setting.substr(equals + 1);
    for (const std::string& spelt : {value, in_quotes(value)}) {
      try {
        return toml::parse(setting.substr(0, equals + 1) + spelt);
      } catch (const toml::parse_error&) {
        continue;
      }
    }
  }
  throw InputError(fmt::format(
      "--set {}: expected KEY=VALUE, as in solver.tolerance=1e-8. A name with spaces or signs "
      "goes in quotes: 'boundary.\"WALL*\".type=wall'.",
      setting));
}

void lay_over(CaseEntry& table, const CaseEntry& changes) {
  for (const CaseEntry& change : changes.items) {
    const auto old = std::find_if(table.items.begin(), table.items.end(),
                                  [&](const CaseEntry& item) { return item.key == change.key; });
    if (old == table.items.end()) {
      table.items.push_back(change);
    } else if (old->kind == CaseEntry::Kind::table && change.kind == CaseEntry::Kind::table) {
      lay_over(*old, change);
    } else {
      *old = change;
    }
  }
}

}  // namespace

const CaseEntry* CaseEntry::find(const std::string& item_key) const {
  for (const CaseEntry& item : items) {
    if (item.key == item_key) return &item;
  }
  return nullptr;
}

std::string CaseEntry::spelling() const {
  if (kind == Kind::table) return "a table";
  if (kind == Kind::number) return fmt::format("{}", number);
  if (kind == Kind::text) return in_quotes(text);
  if (kind == Kind::boolean) return "true or false";
  if (kind == Kind::other) return text;
  if (items.size() > 6) return fmt::format("this list of {}", items.size());
  std::vector<std::string> spelt;
  spelt.reserve(items.size());
  for (const CaseEntry& item : items) spelt.push_back(item.spelling());
  return fmt::format("[{}]", fmt::join(spelt, ", "));
}

CaseEntry parse_entries(const std::string& text, const std::string& path,
                        const std::vector<std::string>& overrides) {
  CaseEntry root = entry_of(parse_file_text(text, path),
                            [&](unsigned line) { return fmt::format("{}:{}", path, line); });
  root.place = path;
  for (const std::string& setting : overrides) {
    lay_over(root, entry_of(parse_override(setting), [&](unsigned) { return "--set " + setting; }));
  }
  return root;
}

}  // namespace taiflow
