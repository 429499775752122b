#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/case/entry.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {

/// An entry is not of the form that its option takes. `what()` may add a hint.
class WrongForm : public std::runtime_error {
 public:
  explicit WrongForm(const std::string& hint = "") : std::runtime_error(hint) {}
};

/// Ties a variable, which must outlive it, to the values that a case file may give it.
struct OptionBinding {
  std::string form;                            ///< What it takes: "a number above 0".
  std::function<void(const CaseEntry&)> read;  ///< Throws WrongForm.
  std::function<Json()> value;                 ///< Null while the variable is unset.
  std::function<bool()> varies{};              ///< Whether it depends on t; empty if it cannot.
};

/// The finite numbers strictly between two bounds.
struct NumberRange {
  double above = -std::numeric_limits<double>::infinity();
  double below = std::numeric_limits<double>::infinity();
};

OptionBinding bind_number(double& variable, NumberRange range);
OptionBinding bind_number(std::optional<double>& variable, NumberRange range);
OptionBinding bind_count(int& variable, int least, int most);
OptionBinding bind_count(std::optional<int>& variable, int least, int most);
OptionBinding bind_boolean(bool& variable);
/// Seconds, or hours:minutes:seconds as schedulers write them.
OptionBinding bind_duration(double& variable);
OptionBinding bind_duration(std::optional<double>& variable);
OptionBinding bind_path(std::string& variable);
/// Text that can name a file inside a folder.
OptionBinding bind_file_name(std::string& variable);
OptionBinding bind_name(std::string& variable);
OptionBinding bind_formula(Formula& variable);
OptionBinding bind_formula(std::optional<Formula>& variable);
OptionBinding bind_formula_of_time(std::optional<Formula>& variable);
OptionBinding bind_vector(std::vector<Formula>& variable);
/// For a formula that is evaluated only at t = 0.
OptionBinding at_start(OptionBinding binding);
OptionBinding bind_direction(Coordinates& variable);
OptionBinding bind_point(Coordinates& variable);
OptionBinding bind_points(std::vector<Coordinates>& variable);

/// One of `words`, known by its place among them. Letter case is free, and _ or a space may stand
/// for a hyphen.
OptionBinding bind_word(const std::vector<std::string>& words,
                        const std::function<std::size_t()>& get,
                        const std::function<void(std::size_t)>& set);

template <class Enum>
using Choices = std::vector<std::pair<std::string, Enum>>;

template <class Enum>
OptionBinding bind_choice(Enum& variable, const Choices<Enum>& choices) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto get = [&variable, choices] {
    std::size_t place = 0;
    while (choices.at(place).second != variable) ++place;
    return place;
  };
  return bind_word(words, get,
                   [&variable, choices](std::size_t place) { variable = choices[place].second; });
}

}  // namespace taiflow
