#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "manycore/host/simd.hpp"
#include "manycore/kernel/tile.h"

namespace taiflow {

/// The host's side of manycore/kernel/vocabulary.h, and that vocabulary. Kernels are compiled as
/// members of a class derived from it.
template <class Real>
struct HostLanes {
  static constexpr int LANES = simd::register_bytes / sizeof(Real);
  using Register = simd::Register<Real, LANES>;
  using Singles = simd::Register<float, LANES>;
  using real = Real;
  using lanes = typename Register::V;
  using Quad = typename Register::Four;

  using Record = simd::Vector<Real, 4>;

  static lanes splat(real value) { return Register::splat(value); }
  static lanes load(const real* array, int i) { return Register::load(streamed(array + i)); }
  static void store(real* array, int i, lanes v) { Register::store(streamed(array + i), v); }
  static lanes gather(const real* array, Cells cells) { return gather_as<Register>(array, cells); }

  static void add(real* array, Cells cells, lanes v) {
    if (cells.consecutive) return store(array, first_of(cells), load(array, first_of(cells)) + v);
    for (int lane = 0; lane < LANES; ++lane) array[cells.base + cells.offsets[lane]] += v[lane];
  }

  static Record splat_record(real value) { return Record{value, value, value, value}; }
  static Record load_record(const real* array, long i) {
    return simd::Register<Real, 4>::load(array + 4 * i);
  }
  static void store_record(real* array, long i, Record r) {
    simd::Register<Real, 4>::store(array + 4 * i, r);
  }

  static Quad load4(const real* array, int i) { return Register::read_records(record(array, i)); }
  static void store4(real* array, int i, Quad q) { store_records<Register>(record(array, i), q); }

  static Quad gather4(const real* array, Cells cells) { return gather4_as<Register>(array, cells); }

  static void add4(real* array, Cells cells, Quad q) {
    const Quad pieces = Register::as_records(q);
    if (cells.consecutive) {
      real* to = record(array, first_of(cells));
      Register::store(to, Register::load(to) + pieces.x);
      Register::store(to + LANES, Register::load(to + LANES) + pieces.y);
      Register::store(to + 2 * LANES, Register::load(to + 2 * LANES) + pieces.z);
      Register::store(to + 3 * LANES, Register::load(to + 3 * LANES) + pieces.w);
      return;
    }
    Register::add_piece(records(array, cells), 0, pieces.x);
    Register::add_piece(records(array, cells), LANES, pieces.y);
    Register::add_piece(records(array, cells), 2 * LANES, pieces.z);
    Register::add_piece(records(array, cells), 3 * LANES, pieces.w);
  }

  // These two are inlined by force, since GCC drops a call that does nothing but prefetch.
  template <class T>
  __attribute__((always_inline)) static void expect(const T* array, long i) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(array) + i * sizeof(T);
    __builtin_prefetch(reinterpret_cast<const void*>(address));
  }

  __attribute__((always_inline)) static void expect4(const real* array, const Tile* tile,
                                                     int slot) {
    const int slots = tile->first_slot[tile->end / SLICE];
    if (static_cast<unsigned>(slot) >= static_cast<unsigned>(slots)) return;
    const Slot soon = tile->slots[slot];
    const real* first = record(array, soon.base);
    if (soon.list == 0) {
      for (int at = 0; at < 4 * SLICE; at += line_bytes / sizeof(real))
        __builtin_prefetch(first + at);
    } else {
      for (int lane = 0; lane < SLICE; ++lane)
        __builtin_prefetch(record(first, tile->lists[soon.list + lane]));
    }
  }

  static lanes load_single(const float* array, int i) {
    return Register::convert(Singles::load(streamed(array + i)));
  }

  static void store_single(float* array, int i, lanes v) {
    Singles::store(streamed(array + i), Singles::convert(v));
  }

  static lanes gather_single(const float* array, Cells cells) {
    return Register::convert(gather_as<Singles>(array, cells));
  }

  static Quad load4_single(const float* array, int i) {
    return convert4<Register>(Singles::read_records(record(array, i)));
  }

  static Quad gather4_single(const float* array, Cells cells) {
    return convert4<Register>(gather4_as<Singles>(array, cells));
  }

  static void store4_single(float* array, int i, Quad q) {
    store_records<Singles>(record(array, i), convert4<Singles>(q));
  }

  static lanes shifted(lanes a, int by, real fill) { return Register::shifted(a, by, fill); }

  static lanes maximum(lanes a, lanes b) { return a > b ? a : b; }

  static lanes if_positive(lanes test, lanes then, lanes otherwise) {
    return test > splat(0) ? then : otherwise;
  }

  static lanes square_root(lanes a) {
    for (int lane = 0; lane < LANES; ++lane) a[lane] = std::sqrt(a[lane]);
    return a;
  }

  static double sum_of_lanes(lanes a) {
    double sum = 0;
    for (int lane = 0; lane < LANES; ++lane) sum += a[lane];
    return sum;
  }

#include "manycore/kernel/vocabulary.h"

 private:
  static constexpr int line_bytes = 64;

  /// A kernel walks more arrays at once than the processor's own prefetcher follows.
  template <class T>
  static T* streamed(T* place) {
    expect(place, 16 * line_bytes / sizeof(T));
    return place;
  }

  static int first_of(Cells cells) { return cells.base + cells.offsets[0]; }

  template <class T>
  static T* record(T* array, int i) {
    return array + 4 * std::ptrdiff_t{i};
  }

  template <class T>
  static auto records(T* array, Cells cells) {
    return [first = record(array, cells.base), offsets = cells.offsets](int lane) {
      return record(first, offsets[lane]);
    };
  }

  template <class R, class T>
  static typename R::V gather_as(const T* array, Cells cells) {
    if (cells.consecutive) return R::load(streamed(array + first_of(cells)));
    expect(cells.offsets, 32 * SLICE);
    return R::gather(streamed(array + cells.base), cells.offsets);
  }

  template <class R, class T>
  static typename R::Four gather4_as(const T* array, Cells cells) {
    if (cells.consecutive) return R::read_records(record(array, first_of(cells)));
    expect(cells.offsets, 32 * SLICE);
    return R::read_records(records(array, cells));
  }

  template <class R, class T>
  static void store_records(T* to, typename R::Four q) {
    const typename R::Four pieces = R::as_records(q);
    R::store(to, pieces.x);
    R::store(to + LANES, pieces.y);
    R::store(to + 2 * LANES, pieces.z);
    R::store(to + 3 * LANES, pieces.w);
  }

  template <class R, class Four>
  static typename R::Four convert4(Four q) {
    return {R::convert(q.x), R::convert(q.y), R::convert(q.z), R::convert(q.w)};
  }
};

}  // namespace taiflow
