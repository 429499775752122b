#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "mesh/point.hpp"

namespace taiflow {

using Json = nlohmann::ordered_json;

/// On one line unless `indent` is given. Numbers, strings and lists are then valid TOML too.
std::string json_text(const Json& value, int indent = -1);
Json json_vector(const Point& vector);

std::string lower_case(std::string text);

/// In double quotes and escaped, as TOML and JSON spell a string.
std::string in_quotes(const std::string& text);

/// `text` if it is printable UTF-8, and otherwise with each byte but printable ASCII spelt %XX.
std::string printable(const std::string& text);

/// As TOML spells a key: in quotes only if it has to be.
std::string as_key(const std::string& name);

/// "a, b and c", with the conjunction given. A very long list is cut short.
std::string listed(const std::vector<std::string>& words, const std::string& conjunction);

/// "(0.5, 1, 0)", with as many coordinates as `dimension`.
std::string as_position(const Point& point, int dimension);

/// The one of `candidates` that `word` is most likely a slip for, or nothing if none is close.
std::string likely_meant(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace taiflow
