#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "solver/case/formula.hpp"
#include "solver/case/interval.hpp"

namespace taiflow {

/// The intervals of x, y and z.
using SpatialRegion = std::array<Interval, 3>;

SpatialRegion make_point_region(const Point& point);

/// What is known of a formula, or of a subexpression, over a region and a time interval.
struct Enclosure {
  Interval range;
  /// Whether it may have a jump or a kink at a time that is the same throughout the region.
  bool may_switch = false;
  /// Whether it may differ between points of the region.
  bool varies_in_space = false;
  /// A hash of the branches taken by comparisons, `abs`, `min` and the like. At a single time, it
  /// identifies the smooth piece of the formula.
  std::uint64_t branch_hash = 0;
};

/// A formula that is evaluated in interval arithmetic, so that no feature falls between samples.
class IntervalFormula {
 public:
  /// `formula` must not be a number.
  explicit IntervalFormula(const Formula& formula);

  bool uses_axis(int axis) const { return uses_axis_[axis]; }
  Enclosure enclose(const SpatialRegion& region, const Interval& time) const;

  using Operation = std::function<Enclosure(const Enclosure* arguments, int argument_count)>;

 private:
  /// It applies `operation` if there is one, or else pushes a variable or a number.
  struct Instruction {
    Operation operation;
    int argument_count = 0;
    int variable_index = -1;  ///< In "xyzt", or -1.
    double number = 0;
  };

  std::vector<Instruction> instructions_;
  std::array<bool, 3> uses_axis_{};
  mutable std::vector<Enclosure> stack_;
};

}  // namespace taiflow
