#include "solver/case/formula.hpp"

#include <muParser.h>

#include <cctype>
#include <cmath>
#include <vector>

#include "solver/case/wording.hpp"

namespace taiflow {

class CompiledFormula::Parser {
 public:
  explicit Parser(const std::string& text) {
    parser_.DefineVar("x", &position_.x);
    parser_.DefineVar("y", &position_.y);
    parser_.DefineVar("z", &position_.z);
    parser_.DefineVar("t", &time_);
    parser_.DefineConst("pi", M_PI);
    parser_.SetExpr(lower_case(text));
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  double operator()(const Point& position, double time) {
    position_ = position;
    time_ = time;
    return parser_.Eval();
  }

  int results() {
    int count = 0;
    parser_.Eval(count);
    return count;
  }

  const mu::varmap_type& variables_used() { return parser_.GetUsedVar(); }

  std::vector<FormulaToken> convert_to_postfix() {
    parser_.EnableOptimizer(false);
    parser_.Eval();
    std::vector<FormulaToken> tokens;
    for (const mu::SToken* code = parser_.GetByteCode().GetBase(); code->Cmd != mu::cmEND; ++code) {
      if (code->Cmd != mu::cmIF && code->Cmd != mu::cmELSE) tokens.push_back(decode_token(*code));
    }
    return tokens;
  }

 private:
  FormulaToken decode_token(const mu::SToken& code) const {
    if (code.Cmd == mu::cmVAL) return {"", 0, code.Val.data2};
    if (code.Cmd == mu::cmENDIF) return {"?:", 3};
    if (code.Cmd <= mu::cmLOR) return {parser_.GetOprtDef()[code.Cmd], 2};
    if (code.Cmd == mu::cmVAR) {
      for (const auto& [name, address] : parser_.GetVar()) {
        if (address == code.Val.ptr) return {name};
      }
    }
    for (const auto& [name, function] : parser_.GetFunDef()) {
      if (function.GetAddr() != reinterpret_cast<void*>(code.Fun.cb._pRawFun)) continue;
      return {name, std::abs(code.Fun.argc)};  // `argc` is negative for a variadic function.
    }
    return {code.Fun.cb.call_fun<1>(1.0) < 0 ? "unary -" : "unary +", 1};
  }

  Point position_;
  double time_ = 0;
  mu::Parser parser_;
};

namespace {

/// muParser would take "x = 1" as an order to change x.
bool assigns(const std::string& text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool compares = text[i + 1] == '=' || text.find_first_of("<>=!", i - 1) == i - 1;
    if (text[i] == '=' && !compares) return true;
  }
  return false;
}

/// Each factor after its * or /. Empty if anything that binds more loosely stands outside brackets.
std::vector<std::string> factor_texts(const std::string& text) {
  std::vector<std::string> factors{"*"};
  int depth = 0;
  char last = 0;
  for (const char letter : lower_case(text)) {
    depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    // No name ends in e but muParser's own _e, so a sign after any other belongs to a number.
    const bool in_number = last == 'e' && text.find('_') == std::string::npos;
    const bool is_sign = (letter == '+' || letter == '-') && (last == 0 || in_number);
    if (depth == 0 && !is_sign && std::string("+-<>=!&|?").find(letter) != std::string::npos) {
      return {};
    }
    if (depth == 0 && (letter == '*' || letter == '/')) factors.emplace_back();
    factors.back() += letter;
    if (letter != ' ') last = letter;
  }
  return factors;
}

}  // namespace

std::string fault_in_formula(const std::string& text) {
  if (assigns(text)) return "It has a single =. Give the right-hand side alone; compare with ==.";
  try {
    if (CompiledFormula::Parser(text).results() == 1) return "";
    return "It has a comma outside a function. Write decimals with a point.";
  } catch (const mu::ParserError& error) {
    const std::string& cause = error.GetMsg();
    return cause.substr(0, cause.find_last_not_of(". ") + 1) +
           ". Formulas know x, y, z, t, pi, + - * / ^ and functions such as sin, exp and sqrt.";
  }
}

Formula formula_of(const std::string& text, const std::string& place) {
  CompiledFormula::Parser parser(text);
  const mu::varmap_type& used = parser.variables_used();
  return {place, text, 0, used.size() > used.count("t"), used.count("t") > 0};
}

std::optional<std::pair<Formula, Formula>> factors_of(const Formula& formula) {
  const Formula one{formula.place, "", 1};
  if (!formula.uses_time) return std::make_pair(formula, one);
  if (!formula.uses_position) return std::make_pair(one, formula);
  const std::vector<std::string> factors = factor_texts(formula.text);
  if (factors.empty()) return std::nullopt;
  std::string of_position = "1";
  std::string of_time = "1";
  for (const std::string& text : factors) {
    const Formula factor = formula_of(text.substr(1));
    if (factor.uses_position && factor.uses_time) return std::nullopt;
    (factor.uses_time ? of_time : of_position) += text.front() + ("(" + factor.text + ")");
  }
  return std::make_pair(formula_of(of_position), formula_of(of_time));
}

std::vector<FormulaToken> convert_to_postfix(const Formula& formula) {
  return CompiledFormula::Parser(formula.text).convert_to_postfix();
}

CompiledFormula::CompiledFormula(const Formula& formula)
    : number_(formula.number),
      parser_(formula.is_number() ? nullptr : std::make_shared<Parser>(formula.text)) {}

double CompiledFormula::operator()(const Point& position, double time) const {
  return parser_ ? (*parser_)(position, time) : number_;
}

}  // namespace taiflow
