// Integers of widths that a GPU lacks: 128 bits, _BitInt, and those that the optimiser makes.
#include "rounding.h"

#define SWEEP .blocks = 4, .threads = 128

typedef unsigned __int128 Unsigned128;

// ---- The reference, in pairs of words and one bit at a time ----

typedef struct {
  uint64_t low, high;
} Words;

HELPER bool bit_of(Words x, unsigned bit) {
  return (bit < 64 ? x.low >> bit : x.high >> (bit - 64)) & 1;
}

// Bit i is bit i + `distance` of x. Beyond `width` they are copies of its sign, or zeros.
HELPER __noinline__ Words moved(Words x, int distance, int width, bool is_signed) {
  Words result = {0, 0};
  for (int bit = 0; bit < 128; bit++) {
    int from = bit + distance;
    bool is_set = from >= width ? is_signed && bit_of(x, width - 1) : from >= 0 && bit_of(x, from);
    *(bit < 64 ? &result.low : &result.high) |= (uint64_t)is_set << bit % 64;
  }
  return result;
}

HELPER Words sum(Words x, Words y) {
  Words result = {x.low + y.low, x.high + y.high + (x.low > ~y.low)};
  return result;
}

HELPER Words negative(Words x) {
  Words inverted = {~x.low, ~x.high};
  Words one = {1, 0};
  return sum(inverted, one);
}

HELPER __noinline__ Words product(Words x, Words y) {
  Words result = {0, 0};
  for (unsigned bit = 0; bit < 128; bit++, x = sum(x, x)) {
    result = bit_of(y, bit) ? sum(result, x) : result;
  }
  return result;
}

HELPER bool is_below(Words x, Words y, bool is_signed) {
  uint64_t flip = (uint64_t)is_signed << 63;
  return x.high == y.high ? x.low < y.low : (x.high ^ flip) < (y.high ^ flip);
}

HELPER Words magnitude(Words x, bool is_signed) {
  return is_signed && bit_of(x, 127) ? negative(x) : x;
}

HELPER __noinline__ Real rounded(Words x, bool is_signed, Format format) {
  Words rest = magnitude(x, is_signed);
  int exponent = 0;
  for (; rest.high != 0; exponent++) {
    rest.low = rest.high << 63 | rest.low >> 1 | (rest.low & 1);
    rest.high >>= 1;
  }
  return round_scaled(is_signed && bit_of(x, 127), rest.low, exponent, format, NEAREST);
}

HELPER Words sample_words(Test test, unsigned which) {
  Words x = {sample_integer(test, which), sample_integer(test, which + 2)};
  x.high = test.thread >> 2 * which & 3 ? x.high : -(x.high & 1);
  return x;
}

// ---- The tests ----

HELPER Unsigned128 joined(Words x) {
  return (Unsigned128)x.high << 64 | x.low;
}

HELPER Words parted(Unsigned128 x) {
  Words result = {(uint64_t)x, (uint64_t)(x >> 64)};
  return result;
}

HELPER __noinline__ void check_words(Result *result, unsigned line, Words got, Words wanted) {
  check_integer(result, line, got.low, wanted.low);
  check_integer(result, line, got.high, wanted.high);
}

#define SAME_WORDS(got, wanted) check_words(test.result, __LINE__, got, wanted)
#define WRAPS_TO(Type, width, got, wanted)                                                         \
  SAME_WORDS(parted((Type)(got)), moved(wanted, 0, width, is_signed))

// A signed sum or product goes through the unsigned type, where it may wrap.
#define TEST_TYPE(name, Type, Unsigned, width)                                                     \
  static __device__ __noinline__ Type passed_##name(Type x, Type *place) {                         \
    *place = x;                                                                                    \
    return ~x;                                                                                     \
  }                                                                                                \
  TEST(name, SWEEP) {                                                                              \
    const bool is_signed = !IS_OF_TYPE((Type)0, Unsigned);                                         \
    Words a = moved(sample_words(test, 0), 0, width, is_signed);                                   \
    Words b = moved(sample_words(test, 1), 0, width, is_signed);                                   \
    Type x = (Type)joined(a);                                                                      \
    Type y = (Type)joined(b);                                                                      \
    int distance = (int)(test.thread % (width));                                                   \
    WRAPS_TO(Type, width, (Unsigned)x + (Unsigned)y, sum(a, b));                                   \
    WRAPS_TO(Type, width, (Unsigned)x - (Unsigned)y, sum(a, negative(b)));                         \
    WRAPS_TO(Type, width, (Unsigned)x * (Unsigned)y, product(a, b));                               \
    WRAPS_TO(Type, width, (Unsigned)x << distance, moved(a, -distance, width, false));             \
    WRAPS_TO(Type, width, x >> distance, moved(a, distance, width, is_signed));                    \
    WRAPS_TO(Type, width, x >> ((width) - 1), moved(a, (width) - 1, width, is_signed));            \
    SAME(x < y, is_below(a, b, is_signed));                                                        \
    SAME(x >= y, !is_below(a, b, is_signed));                                                      \
    SAME(x == y, a.low == b.low && a.high == b.high);                                              \
    EXACTLY((float)x, rounded(a, is_signed, BINARY32));                                            \
    if (y != 0 && y != (Type) - 1) {                                                               \
      Words rest = parted(x % y);                                                                  \
      SAME_WORDS(sum(product(parted(x / y), b), rest), a);                                         \
      HOLDS(is_below(magnitude(rest, is_signed), magnitude(b, is_signed), false));                 \
      HOLDS(!is_signed || x % y == 0 || bit_of(rest, 127) == bit_of(a, 127));                      \
    }                                                                                              \
    Type *place = (Type *)test.memory + test.thread;                                               \
    WRAPS_TO(Type, width, ~passed_##name(x, place), a);                                            \
    WRAPS_TO(Type, width, place[test.zero], a);                                                    \
  }

TEST_TYPE(signed_128, __int128, Unsigned128, 128)
TEST_TYPE(unsigned_128, Unsigned128, Unsigned128, 128)

#define CHECK_TO_DOUBLE(Type, width, is_signed)                                                    \
  do {                                                                                             \
    Words a = moved(sample_words(test, 0), 0, width, is_signed);                                   \
    EXACTLY((double)(Type)joined(a), rounded(a, is_signed, BINARY64));                             \
  } while (0)

TEST(from_128_bits_with_doubles, SWEEP) {
  CHECK_TO_DOUBLE(__int128, 128, true);
  CHECK_TO_DOUBLE(Unsigned128, 128, false);
}

#define CHECK_TO_128_BITS(number_of)                                                               \
  do {                                                                                             \
    uint64_t digits = random_bits(test.thread, 0) >> 40;                                           \
    int exponent = (int)(test.thread % 128) - 24;                                                  \
    Words whole = {digits, 0};                                                                     \
    whole = moved(whole, -exponent, 128, false);                                                   \
    Real x = round_scaled(false, digits, exponent, BINARY32, NEAREST);                             \
    SAME_WORDS(parted((Unsigned128)number_of(x)), whole);                                          \
    SAME_WORDS(parted((__int128)-number_of(x)), negative(whole));                                  \
  } while (0)

TEST(reals_to_128_bits, SWEEP) {
  CHECK_TO_128_BITS(float_of);
}

TEST(reals_to_128_bits_with_doubles, SWEEP) {
  CHECK_TO_128_BITS(double_of);
}

TEST(switch_on_two_bits, .threads = 32) {
  int result = 0;
  switch (test.thread & 3) {
  case 0:
    result = INT(5);
    break;
  case 1:
    result = INT(7) * (int)test.thread;
    break;
  case 2:
    result = INT(100) / (int)test.thread;
    break;
  default:
    result = -(int)test.thread;
  }
  const int wanted[] = {5, 7 * (int)test.thread, 100 / (int)(test.thread | 2), -(int)test.thread};
  SAME(result, wanted[UINT(test.thread) % 4]);
}

// The optimiser sums this series in closed form, with 33 and 65 bits.
TEST(sums_of_series) {
  unsigned narrow = 0;
  uint64_t wide = 0;
  for (unsigned i = 0; i < UINT(100000); i++) {
    narrow += i;
  }
  for (uint64_t i = 0; i < ULONG(100000); i++) {
    wide += i * i;
  }
  SAME(narrow, 704982704);
  SAME(wide, 333328333350000);
}

typedef struct {
  signed char bytes[3];
} Three;

TEST(copy_of_three_bytes_leaves_the_fourth, .threads = 8) {
  Three *all = (Three *)test.memory;
  Three own = {{(signed char)INT(-1), 2, (signed char)-(int)test.thread}};
  all[2 * test.thread] = own;
  __syncthreads();
  Three other = all[2 * (test.thread ^ 1)];
  SAME(other.bytes[0] + other.bytes[1] + other.bytes[2], 1 - (int)(test.thread ^ 1));
  SAME(all[2 * test.thread + 1].bytes[0], 0);
}

#ifdef __GPUCC__
#define TEST_WIDTH(width)                                                                          \
  TEST_TYPE(signed_##width, _BitInt(width), unsigned _BitInt(width), width)                        \
  TEST_TYPE(unsigned_##width, unsigned _BitInt(width), unsigned _BitInt(width), width)

TEST_WIDTH(2)
TEST_WIDTH(24)
TEST_WIDTH(33)
TEST_WIDTH(65)
TEST_WIDTH(100)

#define CHECK_WIDTH_TO_DOUBLE(width)                                                               \
  CHECK_TO_DOUBLE(_BitInt(width), width, true);                                                    \
  CHECK_TO_DOUBLE(unsigned _BitInt(width), width, false)

TEST(from_other_widths_with_doubles, SWEEP) {
  CHECK_WIDTH_TO_DOUBLE(2);
  CHECK_WIDTH_TO_DOUBLE(24);
  CHECK_WIDTH_TO_DOUBLE(33);
  CHECK_WIDTH_TO_DOUBLE(65);
  CHECK_WIDTH_TO_DOUBLE(100);
}

TEST(one_bit, .threads = 4) {
  unsigned _BitInt(1) x = UINT(test.thread);
  unsigned _BitInt(1) y = UINT(test.thread / 2);
  SAME((int)(x + y), 0x6 >> test.thread & 1);
  SAME((int)(x * y), test.thread == 3);
  SAME(x > y, test.thread == 1);
  EXACTLY((float)x, test.thread % 2);
}

TEST(switch_on_wide_integers, .threads = 4) {
  int result = 0;
  switch ((Unsigned128)UINT(test.thread) << 63) {
  case (Unsigned128)1 << 63:
    result = INT(1);
    break;
  case (Unsigned128)1 << 64:
    result = INT(4) / 2;
    break;
  case (Unsigned128)3 << 63:
    result = INT(9) / 3;
    break;
  default:
    break;
  }
  SAME(result, test.thread);
}
#endif
