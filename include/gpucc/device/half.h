// Half and bfloat16, single and paired. They are Clang's own floating-point and vector types, so
// operators and casts work on them. Part of language.h.
#ifndef GPUCC_DEVICE_HALF_H
#define GPUCC_DEVICE_HALF_H

typedef _Float16 __GPUCC_NAME(__half);
typedef __bf16 __GPUCC_NAME(__nv_bfloat16);
typedef _Float16 __GPUCC_NAME(__half2) __attribute__((__ext_vector_type__(2)));
typedef __bf16 __GPUCC_NAME(__nv_bfloat162) __attribute__((__ext_vector_type__(2)));
typedef __GPUCC_NAME(__half) __GPUCC_NAME(half), __GPUCC_NAME(nv_half), __GPUCC_NAME(__nv_half);
typedef __GPUCC_NAME(__half2) __GPUCC_NAME(half2), __GPUCC_NAME(nv_half2), __GPUCC_NAME(__nv_half2);
typedef __GPUCC_NAME(__nv_bfloat16) __GPUCC_NAME(nv_bfloat16);
typedef __GPUCC_NAME(__nv_bfloat162) __GPUCC_NAME(nv_bfloat162);

// In these macros T is the single type, P the pair, and V either.

// ---- Conversions ----

// Rounds to nearest, and takes a step back if that went the wrong way. A step in the bits changes
// the magnitude, and crosses from zero to the least subnormal and from infinity to the greatest.
#define __GPUCC_NARROWING(T, name, mode, is_wrong)                                                 \
  __GPUCC_FUNCTION T __GPUCC_NAME(__float2##name##mode)(float x) {                                 \
    T nearest = (T)x;                                                                              \
    float y = nearest;                                                                             \
    int step = __builtin_fabsf(y) > __builtin_fabsf(x) ? -1 : 1;                                   \
    return is_wrong ? __builtin_bit_cast(T, (short)(__builtin_bit_cast(short, nearest) + step))    \
                    : nearest;                                                                     \
  }

#define __GPUCC_FROM_INTEGER(T, name, I, integer, wide)                                            \
  __GPUCC_DEFINE(T, __##integer##2##name##_rn, (I x), (T)x)                                        \
  __GPUCC_FROM_INTEGER_IN(T, name, I, integer, wide, _rz)                                          \
  __GPUCC_FROM_INTEGER_IN(T, name, I, integer, wide, _rd)                                          \
  __GPUCC_FROM_INTEGER_IN(T, name, I, integer, wide, _ru)
// To round twice in one direction is to round once.
#define __GPUCC_FROM_INTEGER_IN(T, name, I, integer, wide, mode)                                   \
  __GPUCC_DEFINE(T, __##integer##2##name##mode, (I x),                                             \
                 __GPUCC_NAME(__float2##name##mode)(__GPUCC_NAME(__##wide##2float##mode)(x)))

#define __GPUCC_TO_INTEGERS(T, name, mode)                                                         \
  __GPUCC_DEFINE(int, __##name##2int##mode, (T x), __GPUCC_NAME(__float2int##mode)(x))             \
  __GPUCC_DEFINE(unsigned, __##name##2uint##mode, (T x), __GPUCC_NAME(__float2uint##mode)(x))      \
  __GPUCC_DEFINE(long long, __##name##2ll##mode, (T x), __GPUCC_NAME(__float2ll##mode)(x))         \
  __GPUCC_DEFINE(unsigned long long, __##name##2ull##mode, (T x),                                  \
                 __GPUCC_NAME(__float2ull##mode)(x))                                               \
  __GPUCC_DEFINE(                                                                                  \
      short, __##name##2short##mode, (T x),                                                        \
      __builtin_elementwise_max(                                                                   \
          __builtin_elementwise_min(__GPUCC_NAME(__float2int##mode)(x), SHRT_MAX), SHRT_MIN))      \
  __GPUCC_DEFINE(                                                                                  \
      unsigned short, __##name##2ushort##mode, (T x),                                              \
      __builtin_elementwise_min(__GPUCC_NAME(__float2uint##mode)(x), (unsigned)USHRT_MAX))

#define __GPUCC_CONVERSIONS(T, P, name)                                                            \
  __GPUCC_DEFINE(T, __double2##name, (double x), (T)x)                                             \
  __GPUCC_DEFINE(T, __float2##name, (float x), (T)x)                                               \
  __GPUCC_DEFINE(T, __float2##name##_rn, (float x), (T)x)                                          \
  __GPUCC_NARROWING(T, name, _rz, __builtin_fabsf(y) > __builtin_fabsf(x))                         \
  __GPUCC_NARROWING(T, name, _rd, y > x)                                                           \
  __GPUCC_NARROWING(T, name, _ru, y < x)                                                           \
  __GPUCC_DEFINE(float, __##name##2float, (T x), x)                                                \
  __GPUCC_FROM_INTEGER(T, name, short, short, int)                                                 \
  __GPUCC_FROM_INTEGER(T, name, unsigned short, ushort, uint)                                      \
  __GPUCC_FROM_INTEGER(T, name, int, int, int)                                                     \
  __GPUCC_FROM_INTEGER(T, name, unsigned, uint, uint)                                              \
  __GPUCC_FROM_INTEGER(T, name, long long, ll, ll)                                                 \
  __GPUCC_FROM_INTEGER(T, name, unsigned long long, ull, ull)                                      \
  __GPUCC_TO_INTEGERS(T, name, _rn)                                                                \
  __GPUCC_TO_INTEGERS(T, name, _rz)                                                                \
  __GPUCC_TO_INTEGERS(T, name, _rd)                                                                \
  __GPUCC_TO_INTEGERS(T, name, _ru)                                                                \
  __GPUCC_DEFINE(signed char, __##name##2char_rz, (T x), (signed char)x)                           \
  __GPUCC_DEFINE(unsigned char, __##name##2uchar_rz, (T x), (unsigned char)x)                      \
  __GPUCC_BIT_CAST(short, __##name##_as_short, T)                                                  \
  __GPUCC_BIT_CAST(unsigned short, __##name##_as_ushort, T)                                        \
  __GPUCC_BIT_CAST(T, __short_as_##name, short)                                                    \
  __GPUCC_BIT_CAST(T, __ushort_as_##name, unsigned short)

#define __GPUCC_PAIRINGS(T, P, name)                                                               \
  __GPUCC_DEFINE(P, make_##name##2, (T x, T y), (P){x, y})                                         \
  __GPUCC_DEFINE(P, __halves2##name##2, (T x, T y), (P){x, y})                                     \
  __GPUCC_DEFINE(P, __##name##2##name##2, (T x), (P){x, x})                                        \
  __GPUCC_DEFINE(P, __float2##name##2_rn, (float x), (P){(T)x, (T)x})                              \
  __GPUCC_DEFINE(P, __floats2##name##2_rn, (float x, float y), (P){(T)x, (T)y})                    \
  __GPUCC_DEFINE(P, __float22##name##2_rn, (__GPUCC_NAME(float2) x), (P){(T)x.x, (T)x.y})          \
  __GPUCC_DEFINE(__GPUCC_NAME(float2), __##name##22float2, (P x),                                  \
                 (__GPUCC_NAME(float2)){x.x, x.y})                                                 \
  __GPUCC_DEFINE(float, __low2float, (P x), x.x)                                                   \
  __GPUCC_DEFINE(float, __high2float, (P x), x.y)                                                  \
  __GPUCC_DEFINE(T, __low2##name, (P x), x.x)                                                      \
  __GPUCC_DEFINE(T, __high2##name, (P x), x.y)                                                     \
  __GPUCC_DEFINE(P, __low2##name##2, (P x), x.xx)                                                  \
  __GPUCC_DEFINE(P, __high2##name##2, (P x), x.yy)                                                 \
  __GPUCC_DEFINE(P, __lowhigh2highlow, (P x), x.yx)                                                \
  __GPUCC_DEFINE(P, __lows2##name##2, (P x, P y), (P){x.x, y.x})                                   \
  __GPUCC_DEFINE(P, __highs2##name##2, (P x, P y), (P){x.y, y.y})

// ---- Arithmetic. `n` is empty, or 2 for a pair. ----

// A NaN saturates to 0.
#define __GPUCC_SATURATED(V, value)                                                                \
  __builtin_elementwise_min(__builtin_elementwise_max(value, (V)0), (V)1) + (V)0

#define __GPUCC_OPERATION(V, name, operation)                                                      \
  __GPUCC_DEFINE(V, name, (V x, V y), x operation y)                                               \
  __GPUCC_FUNCTION V __GPUCC_NAME(name##_rn)(V x, V y) {                                           \
    _Pragma("clang fp contract(off) reassociate(off)") return x operation y;                       \
  }                                                                                                \
  __GPUCC_DEFINE(V, name##_sat, (V x, V y), __GPUCC_SATURATED(V, x operation y))

#define __GPUCC_OPERATIONS(V, n)                                                                   \
  __GPUCC_OPERATION(V, __hadd##n, +)                                                               \
  __GPUCC_OPERATION(V, __hsub##n, -)                                                               \
  __GPUCC_OPERATION(V, __hmul##n, *)                                                               \
  __GPUCC_DEFINE(V, __h##n##div, (V x, V y), x / y)                                                \
  __GPUCC_DEFINE(V, __hneg##n, (V x), -x)                                                          \
  __GPUCC_DEFINE(V, __habs##n, (V x), __builtin_elementwise_abs(x))                                \
  __GPUCC_DEFINE(V, __hmin##n, (V x, V y), __builtin_elementwise_minimumnum(x, y))                 \
  __GPUCC_DEFINE(V, __hmax##n, (V x, V y), __builtin_elementwise_maximumnum(x, y))                 \
  __GPUCC_DEFINE(V, __hmin##n##_nan, (V x, V y), __builtin_elementwise_minimum(x, y))              \
  __GPUCC_DEFINE(V, __hmax##n##_nan, (V x, V y), __builtin_elementwise_maximum(x, y))              \
  __GPUCC_DEFINE(V, __hfma##n, (V x, V y, V z), __builtin_elementwise_fma(x, y, z))                \
  __GPUCC_DEFINE(V, __hfma##n##_sat, (V x, V y, V z),                                              \
                 __GPUCC_SATURATED(V, __builtin_elementwise_fma(x, y, z)))                         \
  __GPUCC_DEFINE(V, __hfma##n##_relu, (V x, V y, V z),                                             \
                 __builtin_elementwise_maximum(__builtin_elementwise_fma(x, y, z), (V)0))          \
  __GPUCC_SHUFFLES(V, )                                                                            \
  __GPUCC_OLD_SHUFFLES(V, )

// A pair is compared to give two numbers, two masks, or whether both comparisons hold.
#define __GPUCC_COMPARISON(T, P, name, test)                                                       \
  __GPUCC_DEFINE(_Bool, __h##name, (T x, T y), test)                                               \
  __GPUCC_DEFINE(P, __h##name##2, (P x, P y),                                                      \
                 (P){__GPUCC_NAME(__h##name)(x.x, y.x) ? (T)1 : (T)0,                              \
                     __GPUCC_NAME(__h##name)(x.y, y.y) ? (T)1 : (T)0})                             \
  __GPUCC_DEFINE(unsigned, __h##name##2_mask, (P x, P y),                                          \
                 (__GPUCC_NAME(__h##name)(x.x, y.x) ? 0xffffU : 0) |                               \
                     (__GPUCC_NAME(__h##name)(x.y, y.y) ? 0xffff0000 : 0))                         \
  __GPUCC_DEFINE(_Bool, __hb##name##2, (P x, P y),                                                 \
                 __GPUCC_NAME(__h##name)(x.x, y.x) && __GPUCC_NAME(__h##name)(x.y, y.y))

// Those with "u" also hold if either number is a NaN.
#define __GPUCC_COMPARISONS(T, P)                                                                  \
  __GPUCC_COMPARISON(T, P, eq, x == y)                                                             \
  __GPUCC_COMPARISON(T, P, ne, x<y || x> y)                                                        \
  __GPUCC_COMPARISON(T, P, lt, x < y)                                                              \
  __GPUCC_COMPARISON(T, P, le, x <= y)                                                             \
  __GPUCC_COMPARISON(T, P, gt, x > y)                                                              \
  __GPUCC_COMPARISON(T, P, ge, x >= y)                                                             \
  __GPUCC_COMPARISON(T, P, equ, !(x < y || x > y))                                                 \
  __GPUCC_COMPARISON(T, P, neu, x != y)                                                            \
  __GPUCC_COMPARISON(T, P, ltu, !(x >= y))                                                         \
  __GPUCC_COMPARISON(T, P, leu, !(x > y))                                                          \
  __GPUCC_COMPARISON(T, P, gtu, !(x <= y))                                                         \
  __GPUCC_COMPARISON(T, P, geu, !(x < y))                                                          \
  __GPUCC_DEFINE(_Bool, __hisnan, (T x), x != x)                                                   \
  __GPUCC_DEFINE(P, __hisnan2, (P x), __GPUCC_NAME(__hneu2)(x, x))                                 \
  __GPUCC_DEFINE(int, __hisinf, (T x), __builtin_isinf_sign((float)x))

// Maths is done in float.
#define __GPUCC_IN_FLOAT(T, P, name, formula)                                                      \
  __GPUCC_DEFINE(T, h##name, (T x), (T)(formula))                                                  \
  __GPUCC_DEFINE(P, h2##name, (P x), (P){__GPUCC_NAME(h##name)(x.x), __GPUCC_NAME(h##name)(x.y)})
#define __GPUCC_BY_FLOAT(T, P, name) __GPUCC_IN_FLOAT(T, P, name, __GPUCC_NAME(name##f)((float)x))
#define __GPUCC_NARROW_MATHS(T, P)                                                                 \
  __GPUCC_BY_FLOAT(T, P, ceil)                                                                     \
  __GPUCC_BY_FLOAT(T, P, cos)                                                                      \
  __GPUCC_BY_FLOAT(T, P, exp)                                                                      \
  __GPUCC_BY_FLOAT(T, P, exp10)                                                                    \
  __GPUCC_BY_FLOAT(T, P, exp2)                                                                     \
  __GPUCC_BY_FLOAT(T, P, floor)                                                                    \
  __GPUCC_BY_FLOAT(T, P, log)                                                                      \
  __GPUCC_BY_FLOAT(T, P, log10)                                                                    \
  __GPUCC_BY_FLOAT(T, P, log2)                                                                     \
  __GPUCC_BY_FLOAT(T, P, rint)                                                                     \
  __GPUCC_BY_FLOAT(T, P, rsqrt)                                                                    \
  __GPUCC_BY_FLOAT(T, P, sin)                                                                      \
  __GPUCC_BY_FLOAT(T, P, sqrt)                                                                     \
  __GPUCC_BY_FLOAT(T, P, tanh)                                                                     \
  __GPUCC_BY_FLOAT(T, P, trunc)                                                                    \
  __GPUCC_IN_FLOAT(T, P, rcp, 1 / (float)x)

// As for the other types, min and max work in the type of x + y.
#define __GPUCC_MIXED_EXTREMES(A, B)                                                               \
  __GPUCC_DEFINE(__typeof__((A)0 + (B)0), min, (A x, B y),                                         \
                 __GPUCC_NAME(min)((__typeof__(x + y))x, (__typeof__(x + y))y))                    \
  __GPUCC_DEFINE(__typeof__((A)0 + (B)0), max, (A x, B y),                                         \
                 __GPUCC_NAME(max)((__typeof__(x + y))x, (__typeof__(x + y))y))
#define __GPUCC_EXTREMES_BESIDE(Other, T)                                                          \
  __GPUCC_MIXED_EXTREMES(Other, T) __GPUCC_MIXED_EXTREMES(T, Other)
#define __GPUCC_NARROW_EXTREMES(T)                                                                 \
  __GPUCC_DEFINE(T, min, (T x, T y), __GPUCC_NAME(__hmin)(x, y))                                   \
  __GPUCC_DEFINE(T, max, (T x, T y), __GPUCC_NAME(__hmax)(x, y))                                   \
  __GPUCC_EACH_INTEGER(__GPUCC_EXTREMES_BESIDE, T)                                                 \
  __GPUCC_EACH_FLOAT(__GPUCC_EXTREMES_BESIDE, T)

#define __GPUCC_NARROW_TYPE(T, P, name)                                                            \
  __GPUCC_CONVERSIONS(T, P, name)                                                                  \
  __GPUCC_PAIRINGS(T, P, name)                                                                     \
  __GPUCC_OPERATIONS(T, )                                                                          \
  __GPUCC_OPERATIONS(P, 2)                                                                         \
  __GPUCC_COMPARISONS(T, P)                                                                        \
  __GPUCC_NARROW_MATHS(T, P)                                                                       \
  __GPUCC_NARROW_EXTREMES(T)                                                                       \
  __GPUCC_DEFINE(                                                                                  \
      P, __hcmadd, (P x, P y, P z),                                                                \
      __builtin_elementwise_fma((P){-x.y, x.y}, y.yx, __builtin_elementwise_fma(x.xx, y, z)))      \
  __GPUCC_UPDATE(T, atomicAdd, add)                                                                \
  __GPUCC_DEFINE(P, atomicAdd, (P * address, P value),                                             \
                 __builtin_bit_cast(P, __gpucc_builtin_add_##name##_pair(                          \
                                           address, __builtin_bit_cast(unsigned, value))))

__GPUCC_NARROW_TYPE(_Float16, __GPUCC_NAME(__half2), half)
__GPUCC_NARROW_TYPE(__bf16, __GPUCC_NAME(__nv_bfloat162), bfloat16)

#endif
