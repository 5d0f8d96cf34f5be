// Intrinsics on the bits of integers, and the bits of floats. Part of language.h.
#ifndef GPUCC_DEVICE_INTEGERS_H
#define GPUCC_DEVICE_INTEGERS_H

#define __GPUCC_DEFINE(T, name, parameters, ...)                                                   \
  __GPUCC_FUNCTION T __GPUCC_NAME(name) parameters {                                               \
    return __VA_ARGS__;                                                                            \
  }

#define __GPUCC_BITS(suffix, T, width)                                                             \
  __GPUCC_DEFINE(int, __popc##suffix, (unsigned T x), __builtin_popcountg(x))                      \
  __GPUCC_DEFINE(int, __clz##suffix, (T x), __builtin_clzg((unsigned T)x, width))                  \
  __GPUCC_DEFINE(int, __ffs##suffix, (T x), __builtin_ffs##suffix(x))                              \
  __GPUCC_DEFINE(unsigned T, __brev##suffix, (unsigned T x), __builtin_bitreverse##width(x))
__GPUCC_BITS(, int, 32)
__GPUCC_BITS(ll, long long, 64)

// `u` is empty or "u". The wide type holds any sum or product.
#define __GPUCC_ARITHMETIC(u, sign)                                                                \
  __GPUCC_DEFINE(sign int, __##u##mulhi, (sign int x, sign int y), (sign long)x *y >> 32)          \
  __GPUCC_DEFINE(sign long long, __##u##mul64hi, (sign long long x, sign long long y),             \
                 (sign __int128)x *y >> 64)                                                        \
  __GPUCC_DEFINE(sign int, __##u##mul24, (sign int x, sign int y),                                 \
                 (unsigned)((sign int)((unsigned)x << 8) >> 8) *                                   \
                     (unsigned)((sign int)((unsigned)y << 8) >> 8))                                \
  __GPUCC_DEFINE(sign int, __##u##hadd, (sign int x, sign int y), (x & y) + ((x ^ y) >> 1))        \
  __GPUCC_DEFINE(sign int, __##u##rhadd, (sign int x, sign int y), (x | y) - ((x ^ y) >> 1))       \
  __GPUCC_DEFINE(unsigned, __##u##sad, (sign int x, sign int y, unsigned sum),                     \
                 (x > y ? (unsigned)x - y : (unsigned)y - x) + sum)                                \
  __GPUCC_DEFINE(sign long long, u##llmin, (sign long long x, sign long long y), x < y ? x : y)    \
  __GPUCC_DEFINE(sign long long, u##llmax, (sign long long x, sign long long y), x > y ? x : y)
__GPUCC_ARITHMETIC(, signed)
__GPUCC_ARITHMETIC(u, unsigned)
__GPUCC_DEFINE(unsigned, umin, (unsigned x, unsigned y), x < y ? x : y)
__GPUCC_DEFINE(unsigned, umax, (unsigned x, unsigned y), x > y ? x : y)

__GPUCC_DEFINE(unsigned, __byte_perm, (unsigned low, unsigned high, unsigned selector),
               __gpucc_builtin_permute_bytes(low, high, selector))

// The plain forms take the shift modulo 32, and those with "c" clamp it to 32.
#define __GPUCC_FUNNEL (unsigned low, unsigned high, unsigned shift)
__GPUCC_DEFINE(unsigned, __funnelshift_l, __GPUCC_FUNNEL,
               __builtin_elementwise_fshl(high, low, shift))
__GPUCC_DEFINE(unsigned, __funnelshift_r, __GPUCC_FUNNEL,
               __builtin_elementwise_fshr(high, low, shift))
__GPUCC_DEFINE(unsigned, __funnelshift_lc, __GPUCC_FUNNEL,
               shift < 32 ? __builtin_elementwise_fshl(high, low, shift) : low)
__GPUCC_DEFINE(unsigned, __funnelshift_rc, __GPUCC_FUNNEL,
               shift < 32 ? __builtin_elementwise_fshr(high, low, shift) : high)

// The place of the offset-th set bit from `base` on, upwards or, for a negative offset, downwards.
__GPUCC_FUNCTION unsigned __GPUCC_NAME(__fns)(unsigned mask, unsigned base, int offset) {
  if (offset == 0) {
    return base < 32 && (mask >> base & 1) ? base : ~0U;
  }
  int step = offset > 0 ? 1 : -1;
  for (unsigned place = base; place < 32; place += step) {
    offset -= mask >> place & 1 ? step : 0;
    if (offset == 0) {
      return place;
    }
  }
  return ~0U;
}

#define __GPUCC_BIT_CAST(To, name, From)                                                           \
  __GPUCC_DEFINE(To, name, (From x), __builtin_bit_cast(To, x))
__GPUCC_BIT_CAST(int, __float_as_int, float)
__GPUCC_BIT_CAST(unsigned, __float_as_uint, float)
__GPUCC_BIT_CAST(float, __int_as_float, int)
__GPUCC_BIT_CAST(float, __uint_as_float, unsigned)
__GPUCC_BIT_CAST(long long, __double_as_longlong, double)
__GPUCC_BIT_CAST(double, __longlong_as_double, long long)
__GPUCC_DEFINE(int, __double2hiint, (double x), (int)(__builtin_bit_cast(long, x) >> 32))
__GPUCC_DEFINE(int, __double2loint, (double x), (int)__builtin_bit_cast(long, x))
__GPUCC_DEFINE(double, __hiloint2double, (int high, int low),
               __builtin_bit_cast(double, (unsigned long)high << 32 | (unsigned)low))

#endif
