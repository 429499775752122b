#pragma once

#include <string>
#include <vector>

namespace taiflow {

/// A value in a case file, with the place that it came from.
struct CaseEntry {
  enum class Kind { table, list, number, text, boolean, other };

  Kind kind = Kind::table;
  std::string key;               ///< In its table.
  std::string place;             ///< "case.toml:12", or the --set that gave it.
  double number = 0;             ///< For `boolean`, 1 or 0.
  std::string text;              ///< For `other`, what kind of thing it is.
  std::vector<CaseEntry> items;  ///< Of a table or a list, in the order written.

  /// The item with that key, or null.
  const CaseEntry* find(const std::string& item_key) const;
  /// How a message refers to the value.
  std::string spelling() const;
};

/// The tree of a TOML `text`, with each KEY=VALUE of `overrides` laid over it.
CaseEntry parse_entries(const std::string& text, const std::string& path,
                        const std::vector<std::string>& overrides);

}  // namespace taiflow
