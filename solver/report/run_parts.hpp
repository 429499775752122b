// The parts of a run's page. Each takes its summary.json as `run`.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "solver/case/wording.hpp"
#include "solver/report/page.hpp"

namespace taiflow {

constexpr const char* mesh_figures_file = "report/mesh.json";

void add_key_figures(Page& page, const Json& run);
void add_boundaries(Page& page, const Json& run);
void add_history(Page& page, const Json& run, const std::string& folder);
void add_samples(Page& page, const Json& run, const std::string& folder);
void add_costs(Page& page, const Json& run);

/// With the components of the run's dimension.
std::string vector_text(const Json& vector, const Json& run);

/// JSON has null for what is not finite.
inline double number(const Json& value) {
  return value.is_null() ? NAN : value.get<double>();
}

inline std::string figure(double value, int digits = 4) {
  return std::isfinite(value) ? fmt::format("{:.{}g}", value + 0.0, digits) : "–";
}

/// With commas between the thousands.
inline std::string whole(double value) {
  if (!std::isfinite(value)) return figure(value);
  std::string text = fmt::format("{:.0f}", value);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

}  // namespace taiflow
