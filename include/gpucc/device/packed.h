// Intrinsics that take a word as two 16-bit or four 8-bit integers. Part of language.h.
#ifndef GPUCC_DEVICE_PACKED_H
#define GPUCC_DEVICE_PACKED_H

// `formula` gives a part of the result from the parts `a` and `b`, which are ints.
#define __GPUCC_EACH_PART(Part, combine, formula)                                                  \
  unsigned result = 0;                                                                             \
  _Pragma("unroll") for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {              \
    __attribute__((__unused__)) int a = (Part)(x >> shift), b = (Part)(y >> shift);                \
    result += combine(Part, formula, shift);                                                       \
  }                                                                                                \
  return result;
#define __GPUCC_PLACED(Part, value, shift)                                                         \
  (((unsigned)(value) & ((1U << 8 * sizeof(Part)) - 1)) << (shift))
#define __GPUCC_SUMMED(Part, value, shift) (value)

#define __GPUCC_PACKED_1(name, Part, formula)                                                      \
  __GPUCC_FUNCTION unsigned __GPUCC_NAME(name)(unsigned x) {                                       \
    const unsigned y = 0;                                                                          \
    __GPUCC_EACH_PART(Part, __GPUCC_PLACED, formula)                                               \
  }
#define __GPUCC_PACKED_2(name, Part, combine, formula)                                             \
  __GPUCC_FUNCTION unsigned __GPUCC_NAME(name)(unsigned x, unsigned y) {                           \
    __GPUCC_EACH_PART(Part, __GPUCC_##combine, formula)                                            \
  }

#define __GPUCC_CLAMP(value, least, greatest)                                                      \
  __builtin_elementwise_min(__builtin_elementwise_max(value, least), greatest)

#define __GPUCC_PACKED_COMPARISON(name, Part, test)                                                \
  __GPUCC_PACKED_2(__vcmp##name, Part, PLACED, -(a test b))                                        \
  __GPUCC_PACKED_2(__vset##name, Part, PLACED, a test b)

// `sign` is s or u, and `n` the number of parts. An average rounds away from zero.
#define __GPUCC_PACKED_OF_SIGN(sign, n, Part, least, greatest)                                     \
  __GPUCC_PACKED_2(__vadd##sign##s##n, Part, PLACED, __GPUCC_CLAMP(a + b, least, greatest))        \
  __GPUCC_PACKED_2(__vsub##sign##s##n, Part, PLACED, __GPUCC_CLAMP(a - b, least, greatest))        \
  __GPUCC_PACKED_2(__vavg##sign##n, Part, PLACED, (a + b + (a + b >= 0)) >> 1)                     \
  __GPUCC_PACKED_2(__vmin##sign##n, Part, PLACED, a < b ? a : b)                                   \
  __GPUCC_PACKED_2(__vmax##sign##n, Part, PLACED, a > b ? a : b)                                   \
  __GPUCC_PACKED_2(__vabsdiff##sign##n, Part, PLACED, __builtin_abs(a - b))                        \
  __GPUCC_PACKED_2(__vsad##sign##n, Part, SUMMED, __builtin_abs(a - b))                            \
  __GPUCC_PACKED_COMPARISON(lt##sign##n, Part, <)                                                  \
  __GPUCC_PACKED_COMPARISON(le##sign##n, Part, <=)                                                 \
  __GPUCC_PACKED_COMPARISON(gt##sign##n, Part, >)                                                  \
  __GPUCC_PACKED_COMPARISON(ge##sign##n, Part, >=)

#define __GPUCC_PACKED(n, Part, greatest)                                                          \
  __GPUCC_PACKED_OF_SIGN(s, n, signed Part, -(greatest) - 1, greatest)                             \
  __GPUCC_PACKED_OF_SIGN(u, n, unsigned Part, 0, 2 * (greatest) + 1)                               \
  __GPUCC_PACKED_1(__vabs##n, signed Part, __builtin_abs(a))                                       \
  __GPUCC_PACKED_1(__vabsss##n, signed Part, __GPUCC_CLAMP(__builtin_abs(a), 0, greatest))         \
  __GPUCC_PACKED_1(__vneg##n, signed Part, -a)                                                     \
  __GPUCC_PACKED_1(__vnegss##n, signed Part, __builtin_elementwise_min(-a, greatest))              \
  __GPUCC_PACKED_2(__vadd##n, unsigned Part, PLACED, a + b)                                        \
  __GPUCC_PACKED_2(__vsub##n, unsigned Part, PLACED, a - b)                                        \
  __GPUCC_PACKED_2(__vhaddu##n, unsigned Part, PLACED, (a + b) >> 1)                               \
  __GPUCC_PACKED_COMPARISON(eq##n, unsigned Part, ==)                                              \
  __GPUCC_PACKED_COMPARISON(ne##n, unsigned Part, !=)
__GPUCC_PACKED(2, short, __SHRT_MAX__)
__GPUCC_PACKED(4, char, __SCHAR_MAX__)

// Sums of products: of four bytes by four, or of two halves by the low or the high two bytes.
#define __GPUCC_DOT_HALVES(name, sign, Shorts, Bytes, first, second)                               \
  __GPUCC_DEFINE(sign int, name, (Shorts x, Bytes y, sign int sum),                                \
                 (unsigned)sum + x.x * y.first + x.y * y.second)                                   \
  __GPUCC_DEFINE(                                                                                  \
      sign int, name, (sign int x, sign int y, sign int sum),                                      \
      __GPUCC_NAME(name)(__builtin_bit_cast(Shorts, x), __builtin_bit_cast(Bytes, y), sum))
#define __GPUCC_DOTS(sign, is_signed, Shorts, Bytes)                                               \
  __GPUCC_DEFINE(sign int, __dp4a, (sign int x, sign int y, sign int sum),                         \
                 __gpucc_builtin_dot_bytes(x, y, sum, is_signed))                                  \
  __GPUCC_DEFINE(sign int, __dp4a, (Bytes x, Bytes y, sign int sum),                               \
                 __gpucc_builtin_dot_bytes(__builtin_bit_cast(unsigned, x),                        \
                                           __builtin_bit_cast(unsigned, y), sum, is_signed))       \
  __GPUCC_DOT_HALVES(__dp2a_lo, sign, Shorts, Bytes, x, y)                                         \
  __GPUCC_DOT_HALVES(__dp2a_hi, sign, Shorts, Bytes, z, w)
__GPUCC_DOTS(signed, 1, __GPUCC_NAME(short2), __GPUCC_NAME(char4))
__GPUCC_DOTS(unsigned, 0, __GPUCC_NAME(ushort2), __GPUCC_NAME(uchar4))

#endif
