/* Registers of 256 bits. The SW26010 has them. The SW26010-Pro's <simd.h> is for 512 bits, so there
 * they are the compiler's own vector types. */
#ifndef TAIFLOW_MANYCORE_CPE_SLAVE_VECTORS_H
#define TAIFLOW_MANYCORE_CPE_SLAVE_VECTORS_H

#ifndef TAIFLOW_SW26010_PRO
#include <simd.h>
#else
typedef double doublev4 __attribute__((vector_size(32)));
typedef float floatv4 __attribute__((vector_size(16)));
typedef int intv8 __attribute__((vector_size(32)));

#define simd_set_doublev4(...) ((doublev4){__VA_ARGS__})
#define simd_set_floatv4(...) ((floatv4){__VA_ARGS__})
#define simd_set_intv8(...) ((intv8){__VA_ARGS__})
#define simd_loadu(v, address) __builtin_memcpy(&(v), address, sizeof(v))
#define simd_storeu(v, address) __builtin_memcpy(address, &(v), sizeof(v))
#define simd_load(v, address) simd_loadu(v, __builtin_assume_aligned(address, sizeof(v)))
#define simd_store(v, address) simd_storeu(v, __builtin_assume_aligned(address, sizeof(v)))
#define EACH_LANE(f, v) f((v)[0]), f((v)[1]), f((v)[2]), f((v)[3])
#define simd_vsqrtd(v) simd_set_doublev4(EACH_LANE(__builtin_sqrt, v))
#define simd_vsqrts(v) simd_set_floatv4(EACH_LANE(__builtin_sqrtf, v))
#endif

#endif
