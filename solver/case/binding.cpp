#include "solver/case/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

Json json_of(double number) {
  return number;
}

Json json_of(int count) {
  return count;
}

Json json_of(const Formula& formula) {
  return formula.is_number() ? Json(formula.number) : Json(formula.text);
}

template <class T>
Json json_of(const std::optional<T>& value) {
  return value ? json_of(*value) : Json();
}

template <class T>
Json json_of(const std::vector<T>& items) {
  Json list;
  for (const T& item : items) list.push_back(json_of(item));
  return list;
}

template <class T, class Reader>
OptionBinding bind_with(T& variable, const std::string& form, Reader reader) {
  return {form, [&variable, reader](const CaseEntry& entry) { variable = reader(entry); },
          [&variable] { return json_of(variable); }};
}

double number_in(const CaseEntry& entry, NumberRange range) {
  if (entry.kind == CaseEntry::Kind::text) {
    throw WrongForm("Write it like 0.5 or 1e-6, with no quotes and no unit.");
  }
  const bool within = entry.number > range.above && entry.number < range.below;
  if (entry.kind != CaseEntry::Kind::number || !within) throw WrongForm();
  return entry.number;
}

template <class T>
OptionBinding bind_in_range(T& variable, NumberRange range) {
  std::string form = "a number";
  if (std::isfinite(range.above)) form += fmt::format(" above {}", range.above);
  if (std::isfinite(range.below)) form += fmt::format(" and below {}", range.below);
  return bind_with(variable, form,
                   [range](const CaseEntry& entry) { return number_in(entry, range); });
}

const std::string& text_in(const CaseEntry& entry) {
  if (entry.kind != CaseEntry::Kind::text || entry.text.empty()) throw WrongForm();
  return entry.text;
}

/// Text with no control character and none of `banned`.
OptionBinding bind_text(std::string& variable, const std::string& form, const std::string& banned,
                        std::size_t longest, const std::string& hint) {
  const auto read = [=, &variable](const CaseEntry& entry) {
    const std::string& text = text_in(entry);
    const bool control =
        std::any_of(text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; });
    if (control || text.find_first_of(banned) != std::string::npos || text.size() > longest) {
      throw WrongForm(hint);
    }
    variable = text;
  };
  return {form, read, [&variable] { return variable.empty() ? Json() : Json(variable); }};
}

constexpr const char* duration_form = "seconds above 0, or \"H:MM:SS\"";

/// Two parts are refused: they are minutes and seconds to Slurm, and hours and minutes to LSF.
double duration_in(const CaseEntry& entry) {
  if (entry.kind == CaseEntry::Kind::number) return number_in(entry, {0});
  int days = 0, hours = 0, minutes = 0, seconds = 0;
  char rest = 0;
  const std::size_t dash = entry.text.find('-');
  const bool has_days = dash != std::string::npos;
  // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the widths rule out overflow.
  const bool is_read =
      entry.text.find_first_not_of("0123456789:-") == std::string::npos &&
      (!has_days || (std::sscanf(entry.text.c_str(), "%4d%c", &days, &rest) == 2 && rest == '-')) &&
      std::sscanf(entry.text.c_str() + (has_days ? dash + 1 : 0), "%6d:%2d:%2d%c", &hours, &minutes,
                  &seconds, &rest) == 3;
  // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
  const double total = ((days * 24.0 + hours) * 60 + minutes) * 60 + seconds;
  if (is_read && std::min({days, hours, minutes, seconds}) >= 0 && total > 0) return total;
  throw WrongForm("An hour and a half is 5400, or \"1:30:00\" in quotes.");
}

constexpr const char* formula_form = "a number or a formula";

Formula formula_in(const CaseEntry& entry) {
  if (entry.kind != CaseEntry::Kind::text) return {entry.place, "", number_in(entry, {})};
  const std::string fault = fault_in_formula(text_in(entry));
  if (!fault.empty()) throw WrongForm(fault);
  return formula_of(entry.text, entry.place);
}

bool varies(const Formula& formula) {
  return formula.uses_time;
}

bool varies(const std::optional<Formula>& formula) {
  return formula && formula->uses_time;
}

bool varies(const std::vector<Formula>& formulas) {
  return std::any_of(formulas.begin(), formulas.end(), [](const Formula& f) { return varies(f); });
}

template <class T, class Reader>
OptionBinding bind_formulas(T& variable, const std::string& form, Reader reader) {
  OptionBinding binding = bind_with(variable, form, reader);
  binding.varies = [&variable] { return varies(variable); };
  return binding;
}

template <class Reader>
auto list_in(const CaseEntry& entry, std::size_t least, std::size_t most, Reader reader) {
  const std::size_t count = entry.items.size();
  if (entry.kind != CaseEntry::Kind::list || count < least || count > most) throw WrongForm();
  std::vector<decltype(reader(entry))> values(count);
  std::transform(entry.items.begin(), entry.items.end(), values.begin(), reader);
  return values;
}

Coordinates point_in(const CaseEntry& entry) {
  return list_in(entry, 2, 3, [](const CaseEntry& item) { return number_in(item, {}); });
}

std::size_t place_among(const std::vector<std::string>& words, const CaseEntry& entry) {
  std::string word = lower_case(text_in(entry));
  std::replace_if(
      word.begin(), word.end(), [](char letter) { return letter == '_' || letter == ' '; }, '-');
  const auto found = std::find(words.begin(), words.end(), word);
  if (found != words.end()) return found - words.begin();
  const std::string meant = likely_meant(word, words);
  throw WrongForm(meant.empty() ? "" : fmt::format("Did you mean {}?", in_quotes(meant)));
}

template <class Variable>
OptionBinding bind_whole_number(Variable& variable, int least, int most) {
  const auto read = [=, &variable](const CaseEntry& entry) {
    const double number = number_in(entry, {least - 1.0, most + 1.0});
    if (number != std::floor(number)) throw WrongForm();
    variable = static_cast<int>(number);
  };
  return {fmt::format("a whole number from {} to {}", least, most), read,
          [&variable] { return json_of(variable); }};
}

}  // namespace

OptionBinding bind_number(double& variable, NumberRange range) {
  return bind_in_range(variable, range);
}

OptionBinding bind_number(std::optional<double>& variable, NumberRange range) {
  return bind_in_range(variable, range);
}

OptionBinding bind_count(int& variable, int least, int most) {
  return bind_whole_number(variable, least, most);
}

OptionBinding bind_count(std::optional<int>& variable, int least, int most) {
  return bind_whole_number(variable, least, most);
}

OptionBinding bind_boolean(bool& variable) {
  const auto read = [&variable](const CaseEntry& entry) {
    if (entry.kind != CaseEntry::Kind::boolean) throw WrongForm("Write it with no quotes.");
    variable = entry.number != 0;
  };
  return {"true or false", read, [&variable] { return Json(variable); }};
}

OptionBinding bind_duration(double& variable) {
  return bind_with(variable, duration_form, duration_in);
}

OptionBinding bind_duration(std::optional<double>& variable) {
  return bind_with(variable, duration_form, duration_in);
}

OptionBinding bind_path(std::string& variable) {
  return bind_text(variable, "a path in quotes", "\\", 4000, "Write / between folders.");
}

OptionBinding bind_file_name(std::string& variable) {
  return bind_text(variable, "a name in quotes", "/\\", 200,
                   "It names a file, so keep it short and leave out slashes.");
}

OptionBinding bind_name(std::string& variable) {
  return bind_text(variable, "a name in quotes", "", 4000, "");
}

OptionBinding bind_formula(Formula& variable) {
  return bind_formulas(variable, formula_form, formula_in);
}

OptionBinding bind_formula(std::optional<Formula>& variable) {
  return bind_formulas(variable, formula_form, formula_in);
}

OptionBinding bind_formula_of_time(std::optional<Formula>& variable) {
  return bind_formulas(variable, "a number or a formula in t", [](const CaseEntry& entry) {
    Formula formula = formula_in(entry);
    if (formula.uses_position) throw WrongForm("It is one figure, so it cannot have x, y or z.");
    return formula;
  });
}

OptionBinding at_start(OptionBinding binding) {
  binding.varies = nullptr;
  return binding;
}

OptionBinding bind_direction(Coordinates& variable) {
  return bind_with(variable, "a vector [x, y, z]", point_in);
}

OptionBinding bind_vector(std::vector<Formula>& variable) {
  return bind_formulas(variable, "a list [u, v, w] of numbers or formulas",
                       [](const CaseEntry& entry) { return list_in(entry, 2, 3, formula_in); });
}

OptionBinding bind_point(Coordinates& variable) {
  return bind_with(variable, "a point [x, y, z]", point_in);
}

OptionBinding bind_points(std::vector<Coordinates>& variable) {
  return bind_with(variable, "a list of points [[x, y, z], ...]", [](const CaseEntry& entry) {
    return list_in(entry, 1, entry.items.size(), point_in);
  });
}

OptionBinding bind_word(const std::vector<std::string>& words,
                        const std::function<std::size_t()>& get,
                        const std::function<void(std::size_t)>& set) {
  std::vector<std::string> spelt(words.size());
  std::transform(words.begin(), words.end(), spelt.begin(), in_quotes);
  return {listed(spelt, "or"), [=](const CaseEntry& entry) { set(place_among(words, entry)); },
          [=] { return Json(words[get()]); }};
}

}  // namespace taiflow
