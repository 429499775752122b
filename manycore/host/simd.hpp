// Registers of any width, on the compiler's vector types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace taiflow::simd {

#if defined(__AVX512F__)
constexpr int register_bytes = 64;
#elif defined(__AVX2__)
constexpr int register_bytes = 32;
#else
constexpr int register_bytes = 16;
#endif

template <class T, int N>
struct VectorOf {
  typedef T type __attribute__((vector_size(N * sizeof(T))));  // NOLINT(modernize-use-using)
};
template <class T, int N>
using Vector = typename VectorOf<T, N>::type;

/// offsets[lane], read together with its neighbour, since a gather is bound by its loads.
inline std::ptrdiff_t offset_at(const int* offsets, int lane) {
  std::int64_t pair = 0;
  std::memcpy(&pair, offsets + (lane & ~1), sizeof pair);
  const bool is_high = (lane % 2 == 1) == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  return is_high ? pair >> 32 : static_cast<std::int32_t>(pair);
}

/// N numbers of type T in one register.
template <class T, int N, class Lanes = std::make_integer_sequence<int, N>>
struct Register;

template <class T, int N, int... Lane>
struct Register<T, N, std::integer_sequence<int, Lane...>> {
  using V = Vector<T, N>;
  struct Four {
    V x, y, z, w;
  };

  static V splat(T value) { return V{(static_cast<void>(Lane), value)...}; }

  static V load(const T* from) {
    V v;
    std::memcpy(&v, from, sizeof v);
    return v;
  }

  static void store(T* to, V v) {
    // Unlike memcpy, this tells the compiler that only numbers of type T change.
    typedef T Unaligned  // NOLINT(modernize-use-using)
        __attribute__((vector_size(N * sizeof(T)), aligned(sizeof(T))));
    *reinterpret_cast<Unaligned*>(to) = v;
  }

  template <class Other>
  static V convert(Other v) {
    return V{static_cast<T>(v[Lane])...};
  }

  /// Lane l takes lane l - `by`, or `fill` where there is none. One shuffle, if `by` is a constant.
  static V shifted(V v, int by, T fill) {
#ifdef __clang__
    return V{(Lane - by >= 0 && Lane - by < N ? v[Lane - by] : fill)...};
#else
    const decltype(v < v) sources{(Lane - by >= 0 && Lane - by < N ? Lane - by : N + Lane)...};
    return __builtin_shuffle(v, splat(fill), sources);
#endif
  }

  /// Single loads beat the gather instructions of AMD's Zen 5 by half.
  static V gather(const T* from, const int* offsets) {
    if constexpr (sizeof(V) <= 16) {
      V piece{from[offset_at(offsets, Lane)]...};
#ifdef __AVX2__
      __asm__("" : "+x"(piece));  // Or GCC works out every address first, and spills them.
#endif
      return piece;
    } else {
      using Half = Register<T, N / 2>;
      return Half::join(Half::gather(from, offsets), Half::gather(from, offsets + N / 2));
    }
  }

  /// Reads N records of four numbers, `record(lane)` each, and sorts them by component. Whole
  /// records and eight shuffles cost a fraction of four gathers.
  template <class Address>
  static Four read_records(Address record) {
    const V a = read_piece(record, 0), b = read_piece(record, N);
    const V c = read_piece(record, 2 * N), d = read_piece(record, 3 * N);
    const V xz_low = even(a, b), yw_low = odd(a, b), xz_high = even(c, d), yw_high = odd(c, d);
    return {even(xz_low, xz_high), even(yw_low, yw_high), odd(xz_low, xz_high),
            odd(yw_low, yw_high)};
  }

  /// The reverse: four registers that hold the N records one after another.
  static Four as_records(Four q) {
    const V xz_low = zip_low(q.x, q.z), xz_high = zip_high(q.x, q.z);
    const V yw_low = zip_low(q.y, q.w), yw_high = zip_high(q.y, q.w);
    return {zip_low(xz_low, yw_low), zip_high(xz_low, yw_low), zip_low(xz_high, yw_high),
            zip_high(xz_high, yw_high)};
  }

  /// The numbers from place `at` on in the sequence of records.
  template <class Address>
  static V read_piece(Address record, int at) {
    if constexpr (N <= 4 || std::is_pointer<Address>::value) {
      return load(place(record, at));
    } else {
      using Half = Register<T, N / 2>;
      return Half::join(Half::read_piece(record, at), Half::read_piece(record, at + N / 2));
    }
  }

  /// Adds `v` to the numbers from place `at` on. Records may repeat, so it goes one at a time.
  template <class Address>
  static void add_piece(Address record, int at, V v) {
    if constexpr (N <= 4) {
      store(place(record, at), load(place(record, at)) + v);
    } else {
      using Half = Register<T, N / 2>;
      Half::add_piece(record, at, Half::template part<0>(v));
      Half::add_piece(record, at + N / 2, Half::template part<N / 2>(v));
    }
  }

  static Vector<T, 2 * N> join(V low, V high) {
#if defined(__clang__) || __GNUC__ >= 12
    return __builtin_shufflevector(low, high, Lane..., (N + Lane)...);
#else
    return Vector<T, 2 * N>{low[Lane]..., high[Lane]...};
#endif
  }

  template <int First, class Wider>
  static V part(Wider v) {
    return V{v[First + Lane]...};
  }

 private:
  static const T* place(const T* consecutive_records, int at) { return consecutive_records + at; }
  template <class Address>
  static auto place(Address record, int at) -> decltype(record(0)) {
    return record(at / 4) + at % 4;
  }

  template <int... Source>
  static V shuffle(V a, V b) {
#ifdef __clang__
    return __builtin_shufflevector(a, b, Source...);
#else
    return __builtin_shuffle(a, b, decltype(a < b){Source...});
#endif
  }
  static V even(V a, V b) { return shuffle<(2 * Lane)...>(a, b); }
  static V odd(V a, V b) { return shuffle<(2 * Lane + 1)...>(a, b); }
  static V zip_low(V a, V b) { return shuffle<(Lane / 2 + Lane % 2 * N)...>(a, b); }
  static V zip_high(V a, V b) { return shuffle<(N / 2 + Lane / 2 + Lane % 2 * N)...>(a, b); }
};

}  // namespace taiflow::simd
