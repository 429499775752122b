#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "manycore/index.hpp"

namespace taiflow {

/// Finds items by the numbers that a file gives them, which may have gaps.
class Numbering {
 public:
  static constexpr Index absent = -1;

  Numbering() = default;
  /// The numbers must rise strictly.
  explicit Numbering(std::vector<GlobalId> numbers)
      : numbers_(std::move(numbers)),
        has_gaps_(!numbers_.empty() &&
                  numbers_.back() - numbers_.front() + 1 != count_of(numbers_)) {}

  /// How many items have a number below `number`.
  Index count_below(GlobalId number) const {
    if (numbers_.empty() || number <= numbers_.front()) return 0;
    if (!has_gaps_)
      return static_cast<Index>(std::min(number - 1, numbers_.back()) - numbers_.front() + 1);
    return static_cast<Index>(std::lower_bound(numbers_.begin(), numbers_.end(), number) -
                              numbers_.begin());
  }

  Index place_of(GlobalId number) const {
    if (numbers_.empty() || number < numbers_.front() || number > numbers_.back()) return absent;
    if (!has_gaps_) return static_cast<Index>(number - numbers_.front());
    const Index place = count_below(number);
    return numbers_[place] == number ? place : absent;
  }

 private:
  std::vector<GlobalId> numbers_;
  bool has_gaps_ = false;
};

}  // namespace taiflow
