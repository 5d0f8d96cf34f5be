// <stdint.h> for kernel files: Clang's, but with the two "fast" types as wide as glibc makes them.
#ifndef GPUCC_LIBC_STDINT_H
#define GPUCC_LIBC_STDINT_H

#define int_fast16_t __gpucc_clang_int_fast16_t
#define int_fast32_t __gpucc_clang_int_fast32_t
#define uint_fast16_t __gpucc_clang_uint_fast16_t
#define uint_fast32_t __gpucc_clang_uint_fast32_t
#include_next <stdint.h>
#undef int_fast16_t
#undef int_fast32_t
#undef uint_fast16_t
#undef uint_fast32_t

typedef long int_fast16_t, int_fast32_t;
typedef unsigned long uint_fast16_t, uint_fast32_t;

#undef INT_FAST16_MIN
#define INT_FAST16_MIN INT64_MIN
#undef INT_FAST16_MAX
#define INT_FAST16_MAX INT64_MAX
#undef UINT_FAST16_MAX
#define UINT_FAST16_MAX UINT64_MAX
#undef INT_FAST32_MIN
#define INT_FAST32_MIN INT64_MIN
#undef INT_FAST32_MAX
#define INT_FAST32_MAX INT64_MAX
#undef UINT_FAST32_MAX
#define UINT_FAST32_MAX UINT64_MAX

#endif
