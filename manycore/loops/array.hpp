#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "manycore/index.hpp"

namespace taiflow {

/// Zeroed memory, aligned to 128 bytes for DMA, and on huge pages where the system has them.
std::shared_ptr<void> allocate_zeroed(std::size_t bytes);

/// An array that loops can work on: `Width` numbers for each item, in whole slices, zero at first.
/// It is a handle, as a pointer is: `from` shares the numbers, and `const` does not protect them.
template <class T, int Width = 1>
class Array {
 public:
  using Number = T;
  static constexpr int item_bytes = Width * sizeof(T);

  Array() = default;
  explicit Array(Index items)
      : memory_(allocate_zeroed(std::size_t{item_bytes} * padded(items))),
        data_(static_cast<T*>(memory_.get())),
        items_(padded(items)) {}

  Array(Array&&) noexcept = default;
  Array& operator=(Array&&) noexcept = default;
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() = default;

  T* data() const { return data_; }
  Index size() const { return items_; }

  T& operator[](Index item) const {
    static_assert(Width == 1);
    return data_[item];
  }

  /// Records of four lie whole. Vectors lie by slice and then by component, as `load3` reads them.
  T& operator()(Index item, int component) const {
    const std::ptrdiff_t lane = Width == 3 ? item & (slice_size - 1) : 0;
    return data_[(item - lane) * Width + lane + component * (Width == 3 ? slice_size : 1)];
  }

  /// The items from `first` on, which starts a slice. This array must outlive the result.
  Array from(Index first) const {
    Array tail;
    tail.data_ = data_ + std::ptrdiff_t{first} * Width;
    tail.items_ = items_ - first;
    return tail;
  }

  /// The same memory, for as many items of a type that is no larger. Likewise.
  template <class Other>
  Array<Other, Width> lent_as() const {
    static_assert(sizeof(Other) <= sizeof(T));
    Array<Other, Width> loan;
    loan.data_ = reinterpret_cast<Other*>(data_);
    loan.items_ = items_;
    return loan;
  }

  /// The same memory, as single numbers. Likewise.
  Array<T> numbers() const {
    Array<T> all;
    all.data_ = data_;
    all.items_ = items_ * Width;
    return all;
  }

  void clear() const { std::fill_n(data_, std::ptrdiff_t{items_} * Width, T{}); }

 private:
  template <class, int>
  friend class Array;

  std::shared_ptr<void> memory_;
  T* data_ = nullptr;
  Index items_ = 0;
};

using Vectors = Array<float, 3>;

/// Records of four numbers: what one load, or one register message, carries.
template <class T>
using Quads = Array<T, 4>;

}  // namespace taiflow
