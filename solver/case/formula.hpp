#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mesh/point.hpp"

namespace taiflow {

/// A number, or a formula in x, y, z and t.
struct Formula {
  std::string place;
  std::string text;  ///< Empty for a number.
  double number = 0;
  bool uses_position = false;
  bool uses_time = false;

  bool is_number() const { return text.empty(); }
};

/// Why `text` is no formula, as a sentence or two, or nothing if it is one.
std::string fault_in_formula(const std::string& text);

/// The text must have no fault.
Formula formula_of(const std::string& text, const std::string& place = "");

/// If the formula is plainly a product f(x, y, z) g(t), then f and g. Either may be 1.
std::optional<std::pair<Formula, Formula>> factors_of(const Formula& formula);

/// An element of a formula in postfix order.
struct FormulaToken {
  /// A variable, a function, a binary operator, "?:", "unary -" or "unary +". Empty for a number.
  std::string name;
  int argument_count = 0;
  double number = 0;
};

/// `formula` must not be a number.
std::vector<FormulaToken> convert_to_postfix(const Formula& formula);

/// A formula that has been parsed, to be evaluated many times. Copies share one parser.
class CompiledFormula {
 public:
  explicit CompiledFormula(const Formula& formula);
  double operator()(const Point& position, double time) const;

  class Parser;

 private:
  double number_;
  std::shared_ptr<Parser> parser_;
};

}  // namespace taiflow
