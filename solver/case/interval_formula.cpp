#include "solver/case/interval_formula.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "solver/case/hash.hpp"

namespace taiflow {
namespace {

/// A function of `a` and `b` that has no jump or kink of its own, and the values in `range`.
Enclosure combine_smooth(const Interval& range, const Enclosure& a, const Enclosure& b = {}) {
  const bool varies = !range.is_point();
  return {range, varies && (a.may_switch || b.may_switch),
          varies && (a.varies_in_space || b.varies_in_space),
          combine_hash(a.branch_hash, b.branch_hash)};
}

/// A piecewise constant function of `argument`, with the values in `range`.
Enclosure make_switch(const Interval& range, const Enclosure& argument) {
  const bool is_undecided = !range.is_point();
  return {range, is_undecided && (argument.may_switch || !argument.varies_in_space),
          is_undecided && argument.varies_in_space,
          hash_number(hash_number(0, range.low), range.high)};
}

Enclosure make_boolean(bool is_certain, bool is_possible, const Enclosure& argument) {
  return make_switch({is_certain ? 1.0 : 0.0, is_possible ? 1.0 : 0.0}, argument);
}

Enclosure subtract_enclosures(const Enclosure& a, const Enclosure& b) {
  return combine_smooth(a.range - b.range, a, b);
}

Enclosure compare_less(const Enclosure& a, const Enclosure& b) {
  return make_boolean(a.range.high < b.range.low, a.range.low < b.range.high,
                      subtract_enclosures(a, b));
}

Enclosure compare_nonzero(const Enclosure& a) {
  return make_boolean(!a.range.contains(0), a.range.low != 0 || a.range.high != 0, a);
}

Enclosure negate_boolean(const Enclosure& a) {
  return make_switch(Interval{1, 1} - a.range, a);
}

Enclosure conjoin_booleans(const Enclosure& a, const Enclosure& b) {
  const Enclosure product = combine_smooth(a.range * b.range, a, b);
  return make_switch(product.range, product);
}

/// `condition` is boolean. A branch that is not taken has no effect.
Enclosure select_branch(const Enclosure& condition, const Enclosure& if_true,
                        const Enclosure& if_false) {
  if (condition.range.is_point()) {
    const Enclosure& taken = condition.range.low != 0 ? if_true : if_false;
    return combine_smooth(taken.range, condition, taken);
  }
  const Interval range = compute_hull(if_true.range, if_false.range);
  return combine_smooth(range, condition, combine_smooth(real_line, if_true, if_false));
}

Enclosure enclose_minimum(const Enclosure& a, const Enclosure& b) {
  return combine_smooth({std::min(a.range.low, b.range.low), std::min(a.range.high, b.range.high)},
                        select_branch(compare_less(a, b), a, b));
}

Enclosure negate_enclosure(const Enclosure& a) {
  return combine_smooth(-a.range, a);
}

Enclosure enclose_maximum(const Enclosure& a, const Enclosure& b) {
  return negate_enclosure(enclose_minimum(negate_enclosure(a), negate_enclosure(b)));
}

Enclosure add_enclosures(const Enclosure& a, const Enclosure& b) {
  return combine_smooth(a.range + b.range, a, b);
}

/// The index of the branch changes at each pole.
Enclosure enclose_tan(const Enclosure& angle) {
  const Enclosure branch_index = make_switch(
      enclose_monotonic([](double x) { return std::floor(x / M_PI + 0.5); }, angle.range), angle);
  const bool has_pole = !branch_index.range.is_point();
  return combine_smooth(has_pole ? real_line : enclose_monotonic(std::tan, angle.range), angle,
                        branch_index);
}

/// It jumps where `y` changes sign while `x` is negative.
Enclosure enclose_atan2(const Enclosure& y, const Enclosure& x) {
  const Enclosure side = x.range.low <= 0 ? compare_less(y, {}) : Enclosure{};
  const auto enclose_edge = [&](double y_value) {
    return make_interval(std::atan2(y_value, x.range.low), std::atan2(y_value, x.range.high));
  };
  const Interval range = side.range.is_point()
                             ? compute_hull(enclose_edge(y.range.low), enclose_edge(y.range.high))
                             : Interval{-M_PI, M_PI};
  return combine_smooth(range, side, combine_smooth(real_line, y, x));
}

using Operation = IntervalFormula::Operation;
using BinaryOperation = Enclosure (*)(const Enclosure&, const Enclosure&);

Operation make_unary(Enclosure (*function)(const Enclosure&)) {
  return [=](const Enclosure* arguments, int) { return function(arguments[0]); };
}

/// It folds any number of arguments from the left.
Operation make_fold(BinaryOperation function) {
  return [=](const Enclosure* arguments, int argument_count) {
    Enclosure result = arguments[0];
    for (int i = 1; i < argument_count; ++i) result = function(result, arguments[i]);
    return result;
  };
}

Operation make_smooth(Interval (*function)(const Interval&)) {
  return [=](const Enclosure* a, int) { return combine_smooth(function(a->range), *a); };
}

Operation make_monotonic(double (*function)(double), const Interval& domain = real_line) {
  return [=](const Enclosure* a, int) {
    return combine_smooth(enclose_monotonic(function, a->range, domain), *a);
  };
}

Operation make_staircase(double (*function)(double)) {
  return [=](const Enclosure* a, int) {
    return make_switch(enclose_monotonic(function, a->range), *a);
  };
}

std::map<std::string, Operation> make_operators() {
  using E = const Enclosure&;
  return {
      {"unary +", make_unary([](E a) { return a; })},
      {"unary -", make_unary(negate_enclosure)},
      {"+", make_fold(add_enclosures)},
      {"-", make_fold(subtract_enclosures)},
      {"*", make_fold([](E a, E b) { return combine_smooth(a.range * b.range, a, b); })},
      {"/", make_fold([](E a, E b) {
         const Enclosure divisor = combine_smooth(b.range, b, compare_less(b, {}));
         return combine_smooth(a.range / b.range, a, divisor);
       })},
      {"^",
       make_fold([](E a, E b) { return combine_smooth(enclose_power(a.range, b.range), a, b); })},
      {"<", make_fold(compare_less)},
      {">", make_fold([](E a, E b) { return compare_less(b, a); })},
      {"<=", make_fold([](E a, E b) { return negate_boolean(compare_less(b, a)); })},
      {">=", make_fold([](E a, E b) { return negate_boolean(compare_less(a, b)); })},
      {"!=", make_fold([](E a, E b) { return compare_nonzero(subtract_enclosures(a, b)); })},
      {"==", make_fold([](E a, E b) {
         return negate_boolean(compare_nonzero(subtract_enclosures(a, b)));
       })},
      {"&&", make_fold([](E a, E b) {
         return conjoin_booleans(compare_nonzero(a), compare_nonzero(b));
       })},
      {"||", make_fold([](E a, E b) {
         return negate_boolean(conjoin_booleans(negate_boolean(compare_nonzero(a)),
                                                negate_boolean(compare_nonzero(b))));
       })},
      {"?:",
       [](const Enclosure* a, int) { return select_branch(compare_nonzero(a[0]), a[1], a[2]); }}};
}

std::map<std::string, Operation> make_functions() {
  constexpr Interval non_negative{0, HUGE_VAL}, unit_interval{-1, 1};
  return {{"sin", make_smooth(enclose_sin)},
          {"cos", make_smooth(enclose_cos)},
          {"tan", make_unary(enclose_tan)},
          {"asin", make_monotonic(std::asin, unit_interval)},
          {"acos", make_monotonic(std::acos, unit_interval)},
          {"atan", make_monotonic(std::atan)},
          {"atan2", make_fold(enclose_atan2)},
          {"sinh", make_monotonic(std::sinh)},
          {"cosh", make_smooth([](const Interval& a) {
             return enclose_monotonic(std::cosh, enclose_abs(a));
           })},
          {"tanh", make_monotonic(std::tanh)},
          {"asinh", make_monotonic(std::asinh)},
          {"acosh", make_monotonic(std::acosh, {1, HUGE_VAL})},
          {"atanh", make_monotonic(std::atanh, unit_interval)},
          {"exp", make_monotonic(std::exp)},
          {"ln", make_monotonic(std::log, non_negative)},
          {"log", make_monotonic(std::log, non_negative)},
          {"log2", make_monotonic(std::log2, non_negative)},
          {"log10", make_monotonic(std::log10, non_negative)},
          {"sqrt", make_monotonic(std::sqrt, non_negative)},
          {"sign", make_staircase([](double x) { return x < 0   ? -1.0
                                                        : x > 0 ? 1.0
                                                                : 0.0; })},
          {"rint", make_staircase([](double x) { return std::floor(x + 0.5); })},
          {"abs", make_unary([](const Enclosure& a) {
             return combine_smooth(enclose_abs(a.range), a, compare_less(a, {}));
           })},
          {"min", make_fold(enclose_minimum)},
          {"max", make_fold(enclose_maximum)},
          {"sum", make_fold(add_enclosures)},
          {"avg", [](const Enclosure* arguments, int argument_count) {
             const Enclosure sum = make_fold(add_enclosures)(arguments, argument_count);
             return combine_smooth(sum.range / make_interval(argument_count, argument_count), sum);
           }}};
}

/// A function that a later muParser adds has no bounds here, and no known jumps.
Operation find_operation(const std::string& name) {
  static const auto operators = make_operators(), functions = make_functions();
  if (operators.count(name) > 0) return operators.at(name);
  if (functions.count(name) > 0) return functions.at(name);
  return [](const Enclosure*, int) { return Enclosure{real_line, false, true}; };
}

}  // namespace

SpatialRegion make_point_region(const Point& point) {
  return {{{point.x, point.x}, {point.y, point.y}, {point.z, point.z}}};
}

IntervalFormula::IntervalFormula(const Formula& formula) {
  for (const FormulaToken& token : convert_to_postfix(formula)) {
    Instruction instruction{{}, token.argument_count, -1, token.number};
    const std::size_t index = token.name.size() == 1 ? std::string("xyzt").find(token.name) : 4;
    if (index < 3) uses_axis_[index] = true;
    if (index < 4) {
      instruction.variable_index = static_cast<int>(index);
    } else if (!token.name.empty()) {
      instruction.operation = find_operation(token.name);
    }
    instructions_.push_back(instruction);
  }
  stack_.resize(instructions_.size());
}

Enclosure IntervalFormula::enclose(const SpatialRegion& region, const Interval& time) const {
  Enclosure* top = stack_.data();
  for (const Instruction& instruction : instructions_) {
    top -= instruction.argument_count;
    const int index = instruction.variable_index;
    if (instruction.operation) {
      *top = instruction.operation(top, instruction.argument_count);
    } else if (index < 0) {
      *top = {{instruction.number, instruction.number}};
    } else {
      *top =
          index == 3 ? Enclosure{time} : Enclosure{region[index], false, !region[index].is_point()};
    }
    ++top;
  }
  return stack_.front();
}

}  // namespace taiflow
