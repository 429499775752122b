#pragma once

#include <cstdint>

namespace taiflow {

/// A position among the items that one rank holds.
using Index = std::int32_t;

/// An item's number in the whole job: the same on every rank, and for every rank count.
using GlobalId = std::int64_t;

/// Loops take items in slices of this many, whatever the width of the processor's registers.
constexpr Index slice_size = 16;

template <class Number>
constexpr Number divide_up(Number value, long divisor) {
  return (value + static_cast<Number>(divisor - 1)) / static_cast<Number>(divisor);
}

template <class Number>
constexpr Number round_up(Number value, long multiple) {
  return divide_up(value, multiple) * static_cast<Number>(multiple);
}

/// `count` rounded up to whole slices.
constexpr Index padded(Index count) {
  return round_up(count, slice_size);
}

template <class Container>
constexpr Index count_of(const Container& items) {
  return static_cast<Index>(items.size());
}

}  // namespace taiflow
