// Clang's own builtins and vectors, which CUDA lacks. The optimiser makes the same operations from
// plain C.
#include "rounding.h"

#define SWEEP .blocks = 4, .threads = 128

// From plain C that the optimiser turns into rotations, comparisons and checked arithmetic.
TEST(idioms, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  SAME(x << (y & 31) | x >> (-y & 31), (unsigned)(ULONG(x) * 0x100000001 << (y & 31) >> 32));
  SAME((x > y) - (x < y), LONG(x) - y < 0 ? -1 : x != y);
  SAME(x + y < x ? UINT_MAX : x + y, ULONG(x) + y > UINT_MAX ? UINT_MAX : x + y);
  SAME(y != 0 && x * y / y != x, ULONG(x) * y > UINT_MAX);
}

#ifdef __GPUCC__
#define VECTOR(Type, count) Type __attribute__((ext_vector_type(count)))

static int64_t clamped(int64_t x, int64_t least, int64_t most) {
  x = x < least ? least : x;
  return x > most ? most : x;
}

#define CHECK_OPERATION(Type, operation, exact)                                                    \
  SAME(__builtin_##operation##_overflow(x, y, &result), (exact) != (Type)(exact));                 \
  SAME(result, (Type)(exact))

// The exact result is computed from other copies of the operands, with more bits.
#define CHECK_OVERFLOW(Type, Wider, first, second)                                                 \
  do {                                                                                             \
    Type x = (Type)(first);                                                                        \
    Type y = (Type)(second);                                                                       \
    Type result = 0;                                                                               \
    Wider a = (Wider)(Type)ULONG(x);                                                               \
    Wider b = (Wider)(Type)ULONG(y);                                                               \
    CHECK_OPERATION(Type, add, a + b);                                                             \
    CHECK_OPERATION(Type, sub, a - b);                                                             \
    CHECK_OPERATION(Type, mul, a * b);                                                             \
  } while (0)

TEST(overflow, SWEEP) {
  unsigned first = sample_word(test, 0);
  unsigned second = sample_word(test, 1);
  CHECK_OVERFLOW(int8_t, int, first, second);
  CHECK_OVERFLOW(uint16_t, long, first, second);
  CHECK_OVERFLOW(int, long, first, second);
  CHECK_OVERFLOW(unsigned, unsigned long, first, second);
  CHECK_OVERFLOW(long, __int128, sample_integer(test, 0), sample_integer(test, 1));
  CHECK_OVERFLOW(uint64_t, unsigned __int128, sample_integer(test, 0), sample_integer(test, 1));
}

TEST(overflow_of_mixed_and_wide_types) {
  int narrow = 0;
  uint64_t word = 0;
  __int128 wide = 0;
  HOLDS(!__builtin_add_overflow(UINT(UINT_MAX), INT(INT_MIN), &narrow));
  SAME(narrow, INT_MAX);
  HOLDS(__builtin_mul_overflow(LONG(-1), ULONG(2), &word));
  SAME(word, -2ULL);
  __int128 large = (__int128)LONG(1) << 100;
  HOLDS(__builtin_mul_overflow(large, (__int128)LONG(1 << 27), &wide));
  HOLDS(!__builtin_mul_overflow(large, (__int128)LONG(-(1 << 27)), &wide));
  SAME((int64_t)(wide >> 64), INT64_MIN);
}

#define CHECK_SATURATION(Type, least, most)                                                        \
  do {                                                                                             \
    VECTOR(Type, 2) x = {(Type)sample_word(test, 0), (Type)sample_word(test, 1)};                  \
    SAME(__builtin_elementwise_add_sat(x, x.yx).x, clamped(LONG(x.x) + x.y, least, most));         \
    SAME(__builtin_elementwise_sub_sat(x, x.yx).y, clamped(LONG(x.y) - x.x, least, most));         \
    SAME(__builtin_elementwise_max(x, x.yx).x, clamped(LONG(x.x), x.y, most));                     \
  } while (0)

TEST(saturation, SWEEP) {
  CHECK_SATURATION(int8_t, INT8_MIN, INT8_MAX);
  CHECK_SATURATION(uint16_t, 0, UINT16_MAX);
  CHECK_SATURATION(int, INT_MIN, INT_MAX);
  CHECK_SATURATION(unsigned, 0, UINT_MAX);
}

TEST(reversals_and_rotations) {
  SAME(__builtin_bswap16(UINT(0x1234)), 0x3412);
  SAME(__builtin_bswap32(UINT(0x12345678)), 0x78563412);
  SAME(__builtin_bswap64(ULONG(0x0123456789abcdef)), 0xefcdab8967452301);
  SAME(__builtin_bitreverse8(UINT(0x1d)), 0xb8);
  SAME(__builtin_bitreverse64(ULONG(0x0123456789abcdef)), 0xf7b3d591e6a2c480);
  SAME((int)__builtin_elementwise_bitreverse((unsigned _BitInt(5))UINT(3)), 24);
  SAME(__builtin_rotateleft8(UINT(0x81), UINT(9)), 0x03);
  SAME(__builtin_rotateright16(UINT(0x1234), UINT(4)), 0x4123);
  SAME(__builtin_rotateleft64(ULONG(0x8000000000000001), ULONG(64)), 0x8000000000000001);
  SAME(__builtin_elementwise_fshr(UINT(1), UINT(0x10), UINT(36)), 0x10000001);
  unsigned _BitInt(96) wide = UINT(1);
  SAME((int)__builtin_elementwise_fshl(wide << 95, wide << 95, wide * 99), 4);
}

#define CHECK_COUNTS(width)                                                                        \
  do {                                                                                             \
    int bit = (int)(test.thread % (width));                                                        \
    unsigned _BitInt(width) x = (unsigned _BitInt(width))UINT(1) << bit;                           \
    SAME(__builtin_clzg(x), (width) - 1 - bit);                                                    \
    SAME(__builtin_ctzg(-x), bit);                                                                 \
    SAME(__builtin_popcountg(-x), (width) - bit);                                                  \
    SAME(__builtin_clzg((unsigned _BitInt(width))UINT(0), width), width);                          \
    SAME(__builtin_ctzg((unsigned _BitInt(width))UINT(0), width), width);                          \
  } while (0)

TEST(counts_of_bits, .threads = 128) {
  CHECK_COUNTS(8);
  CHECK_COUNTS(13);
  CHECK_COUNTS(40);
  CHECK_COUNTS(70);
  CHECK_COUNTS(128);
}

// In the order of the bits of __builtin_isfpclass, after the two for NaNs.
#define CHECK_CLASSES(Type, Bits, signalling, quiet, least_normal, least)                          \
  do {                                                                                             \
    const Type values[] = {-INFINITY, -(least_normal), -(least),     -0.0,                         \
                           0.0,       least,           least_normal, INFINITY};                    \
    unsigned class = test.thread;                                                                  \
    Type x = class < 2 ? __builtin_bit_cast(Type, (Bits)ULONG(class ? quiet : signalling))         \
                       : values[class - 2];                                                        \
    SAME(__builtin_isfpclass(x, 0x155), 0x155 >> class & 1);                                       \
    SAME(__builtin_isfpclass(x, 0x2aa), 0x2aa >> class & 1);                                       \
    SAME(__builtin_isfpclass(x, 0x191), 0x191 >> class & 1);                                       \
  } while (0)

TEST(classes, .threads = 10) {
  CHECK_CLASSES(_Float16, uint16_t, 0xfdff, 0x7e00, 0x1p-14, 0x1p-24);
  CHECK_CLASSES(float, uint32_t, 0x7f800001, 0xffffffff, 0x1p-126, 0x1p-149);
}

TEST(classes_with_doubles, .threads = 10) {
  CHECK_CLASSES(double, uint64_t, 0x7ff0000000000001, -1, 0x1p-1022, 0x1p-1074);
}

TEST(extremes_and_roundings) {
  EXACTLY(__builtin_elementwise_minimum(FLOAT(0), FLOAT(-0.0F)), -0.0);
  EXACTLY(__builtin_elementwise_maximum(FLOAT(NAN), FLOAT(1)), NAN);
  EXACTLY(__builtin_elementwise_minimum(FLOAT(1), FLOAT(NAN)), NAN);
  EXACTLY(__builtin_elementwise_maximum(FLOAT(-2), FLOAT(-3)), -2);
  EXACTLY(__builtin_elementwise_minimumnum(FLOAT(NAN), FLOAT(1)), 1);
  EXACTLY(__builtin_elementwise_roundeven(FLOAT(-2.5F)), -2);
  SAME(__builtin_lroundf(FLOAT(-2.5F)), -3);
  EXACTLY(__builtin_ldexpf(FLOAT(1.5F), INT(-149)), 0x1p-148);
}

TEST(extremes_and_roundings_with_doubles) {
  EXACTLY(__builtin_elementwise_maximum(DOUBLE(-0.0), DOUBLE(0)), 0.0);
  EXACTLY(__builtin_elementwise_maximumnum(DOUBLE(1), DOUBLE(NAN)), 1);
  EXACTLY(__builtin_nearbyint(DOUBLE(3.5)), 4);
  EXACTLY(__builtin_powi(DOUBLE(2), INT(-3)), 0.125);
  int exponent = 0;
  EXACTLY(__builtin_frexp(DOUBLE(48), &exponent), 0.75);
  SAME(exponent, 6);
}

TEST(hints_and_alignment) {
  int x = INT(5);
  __builtin_assume(x > 0);
  SAME(__builtin_expect(x, 4), 5);
  char *bytes = __builtin_assume_aligned(test.memory, 16);
  SAME(__builtin_align_down(bytes + INT(29), 16) - bytes, 16);
  SAME(__builtin_align_up(bytes + INT(17), 8) - bytes, 24);
}

// ---- Vectors ----

typedef VECTOR(uint8_t, 32) Bytes;
typedef VECTOR(float, 3) Triple;

static __noinline__ Bytes doubled(Bytes x) {
  return x + x;
}

static __noinline__ Triple crossed(Triple x, Triple y) {
  return x.yzx * y.zxy - x.zxy * y.yzx;
}

TEST(vectors_through_calls_and_memory, .threads = 32) {
  Bytes bytes = 0;
  for (int i = 0; i < INT(32); i++) {
    bytes[i] = (uint8_t)(i * 5 + test.thread);
  }
  Bytes *place = (Bytes *)test.memory + test.thread;
  *place = doubled(bytes);
  SAME(place[test.zero][31 - test.thread], (uint8_t)(310 - 8 * test.thread));
  SAME(((uint8_t *)place)[INT(3)], 30 + 2 * test.thread);
  Triple normal = crossed((Triple){FLOAT(1), 2, 3}, (Triple){4, 5, FLOAT(6)});
  EXACTLY(normal.x * 100 + normal.y * 10 + normal.z, -243);
}

TEST(vectors_of_truth_values, .threads = 16) {
  VECTOR(int, 4) masks = {1, 2, 4, 8};
  VECTOR(bool, 4)
  truths = __builtin_convertvector((masks & INT(test.thread)) != 0, VECTOR(bool, 4));
  SAME(__builtin_bit_cast(uint8_t, truths) & 15, test.thread);
  SAME(truths[INT(2)], test.thread >> 2 & 1);
  SAME(__builtin_reduce_or(masks > INT(test.thread)), test.thread < 8 ? -1 : 0);
}

TEST(vectors_reinterpreted) {
  VECTOR(uint16_t, 4) parts = __builtin_bit_cast(VECTOR(uint16_t, 4), ULONG(0x3f80000040000001));
  SAME(parts.x + parts.y, 0x4001);
  EXACTLY(__builtin_bit_cast(VECTOR(float, 2), parts).y, 1);
  parts = parts.wzyx;
  SAME(__builtin_bit_cast(uint64_t, parts), 0x0001400000003f80);
  VECTOR(uint64_t, 2) words = {ULONG(1), ULONG(2)};
  SAME((uint64_t)(__builtin_bit_cast(unsigned __int128, words) >> 63), 4);
}

TEST(reductions) {
  VECTOR(short, 5) x = {(short)INT(3), -4, 5, (short)INT(6), 7};
  SAME(__builtin_reduce_add(x), 17);
  SAME(__builtin_reduce_mul(x), -2520);
  SAME(__builtin_reduce_min(x), -4);
  SAME(__builtin_reduce_max(__builtin_convertvector(x, VECTOR(uint16_t, 5))), 0xfffc);
  SAME(__builtin_reduce_xor(x), 3 ^ -4 ^ 5 ^ 6 ^ 7);
  SAME(__builtin_reduce_and(x | 16), 16);
  VECTOR(float, 4) reals = {FLOAT(1), NAN, FLOAT(-2), 8};
  EXACTLY(__builtin_reduce_min(reals), -2);
  EXACTLY(__builtin_reduce_maximum(reals), NAN);
}

// By way of a float, each of these would round twice and come out as a power of two.
TEST(narrow_reals_round_once) {
  EXACTLY((float)(__bf16)LONG((1LL << 40) + (1LL << 32) + 1), 0x1.02p40);
}

TEST(narrow_reals_round_once_with_doubles) {
  EXACTLY((double)(_Float16)DOUBLE(1 + 0x1p-11 + 0x1p-40), 1 + 0x1p-10);
  EXACTLY((double)(__bf16)DOUBLE(-1 - 0x1p-8 - 0x1p-40), -1 - 0x1p-7);
}

// The product overflows a float, or underflows to a zero with a sign.
TEST(fused_bfloat16_at_the_limits) {
  __bf16 large = (__bf16)FLOAT(0x1p127F);
  __bf16 small = (__bf16)FLOAT(0x1p-100F);
  EXACTLY((float)__builtin_elementwise_fma(large, (__bf16)FLOAT(2.5F), -large), 0x1.8p127);
  EXACTLY((float)__builtin_elementwise_fma(small, -small, (__bf16)FLOAT(0)), -0.0);
}
#endif
