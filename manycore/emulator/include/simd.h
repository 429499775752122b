/* The emulator's stand-in for <simd.h>, on the compiler's vector types. */
#ifndef TAIFLOW_EMULATOR_SIMD_H
#define TAIFLOW_EMULATOR_SIMD_H

#include <stddef.h>

typedef double doublev4 __attribute__((vector_size(32), may_alias));
typedef float floatv4 __attribute__((vector_size(16), may_alias));
typedef int intv8 __attribute__((vector_size(32), may_alias));
typedef unsigned uintv8 __attribute__((vector_size(32), may_alias));

void emulator_misaligned(const void* address, size_t bytes) __attribute__((noreturn));
void emulator_square_roots(doublev4* v);
void emulator_put(int along_column, const void* value, size_t bytes, int to);
void emulator_get(int along_column, void* value, size_t bytes);

static inline void* emulator_aligned(const void* address, size_t bytes) {
  if ((size_t)address % bytes != 0) emulator_misaligned(address, bytes);
  return (void*)address;
}

#define simd_load(v, address) ((v) = *(__typeof__(v)*)emulator_aligned(address, sizeof(v)))
#define simd_store(v, address) \
  (*(__typeof__((void)0, v)*)emulator_aligned(address, sizeof(v)) = (v))
#define EMULATOR_UNALIGNED(v, address)                                     \
  (*__extension__({                                                        \
    typedef __typeof__((void)0, v) Unaligned_ __attribute__((aligned(4))); \
    (Unaligned_*)(address);                                                \
  }))
#define simd_loadu(v, address) ((v) = EMULATOR_UNALIGNED(v, address))
#define simd_storeu(v, address) (EMULATOR_UNALIGNED(v, address) = (v))

#define simd_set_doublev4(a, b, c, d) ((doublev4){a, b, c, d})
#define simd_set_floatv4(a, b, c, d) ((floatv4){a, b, c, d})
#define simd_set_intv8(a, b, c, d, e, f, g, h) ((intv8){a, b, c, d, e, f, g, h})

#define simd_vmad(a, b, c) ((a) * (b) + (c))
#define simd_vdivd(a, b) ((a) / (b))

static inline doublev4 simd_vsqrtd(doublev4 v) {
  emulator_square_roots(&v);
  return v;
}

static inline floatv4 simd_vsqrts(floatv4 v) {
  const doublev4 roots = simd_vsqrtd(simd_set_doublev4(v[0], v[1], v[2], v[3]));
  return simd_set_floatv4((float)roots[0], (float)roots[1], (float)roots[2], (float)roots[3]);
}

/* Register messages. A value of any type up to 256 bits travels in the low lanes. */
#define EMULATOR_PUT(along_column, v, to)                 \
  __extension__({                                         \
    const __typeof__(v) sent_ = (v);                      \
    emulator_put(along_column, &sent_, sizeof sent_, to); \
  })
#define EMULATOR_GET(along_column, v)                         \
  __extension__({                                             \
    __typeof__(v) received_;                                  \
    emulator_get(along_column, &received_, sizeof received_); \
    received_;                                                \
  })

#define simd_putr(v, column) EMULATOR_PUT(0, v, column)
#define simd_putc(v, row) EMULATOR_PUT(1, v, row)
#define simd_getr(v) EMULATOR_GET(0, v)
#define simd_getc(v) EMULATOR_GET(1, v)

#endif
