// Integer intrinsics, against known values and against their definitions in plain C.
#include "test.h"

#define SWEEP .blocks = 8, .threads = 128

static __device__ uint64_t sample_wide(Test test) {
  return (uint64_t)sample_word(test, 0) << 32 | sample_word(test, 1);
}

static __device__ int ones_in(uint64_t bits) {
  int count = 0;
  for (int i = 0; i < 64; i++) {
    count += (int)((bits >> i) & 1);
  }
  return count;
}

TEST(population_count, SWEEP) {
  SAME(__popc(UINT(0xf0f00001)), 9);
  SAME(__popc(INT(-1)), 32);
  SAME(__popc(sample_word(test, 0)), ones_in(sample_word(test, 0)));
  SAME(__popcll(sample_wide(test)), ones_in(sample_wide(test)));
}

TEST(leading_zeros, .threads = 64) {
  int position = threadIdx.x;
  uint64_t bits = (random_bits(position, 0) | 1ULL << 63) >> position;
  SAME(__clzll(bits), position);
  SAME(__clz((int)(bits >> 32)), position < 32 ? position : 32);
  SAME(__clzll(LONG(0)), 64);
}

TEST(first_set_bit, .threads = 64) {
  int position = threadIdx.x;
  uint64_t bits = (random_bits(position, 0) | 1) << position;
  SAME(__ffsll(bits), position + 1);
  SAME(__ffs((int)bits), position < 32 ? position + 1 : 0);
  SAME(__ffsll(LONG(0)), 0);
}

// The position of the set bit that is `offset` set bits from `base`, which itself counts.
static __device__ unsigned nth_set_bit(unsigned mask, int base, int offset) {
  if (offset == 0) {
    return (mask >> base) & 1 ? base : UINT_MAX;
  }
  int step = offset > 0 ? 1 : -1;
  for (int position = base; position >= 0 && position < 32; position += step) {
    offset -= (mask >> position) & 1 ? step : 0;
    if (offset == 0) {
      return position;
    }
  }
  return UINT_MAX;
}

TEST(nth_set_bit, SWEEP) {
  SAME(__fns(UINT(0xaaaaaaaa), 3, 1), 3);
  SAME(__fns(UINT(0xaaaaaaaa), 2, -1), 1);
  int base = (int)(test.thread % 32);
  for (int offset = INT(-20); offset <= 20; offset++) {
    SAME(__fns(sample_word(test, 1), base, offset),
         nth_set_bit(sample_word(test, 1), base, offset));
  }
}

TEST(reverse_bits, SWEEP) {
  SAME(__brev(UINT(0x12345678)), 0x1e6a2c48);
  uint64_t reversed = 0;
  for (int i = 0; i < 64; i++) {
    reversed = reversed << 1 | ((sample_wide(test) >> i) & 1);
  }
  SAME(__brevll(sample_wide(test)), reversed);
  SAME(__brev(sample_word(test, 1)), reversed >> 32);
}

TEST(high_half_of_a_product, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  SAME(__umulhi(UINT(UINT_MAX), UINT_MAX), UINT_MAX - 1);
  SAME(__mulhi(INT(-1), 1), -1);
  SAME(__umulhi(x, y), (uint64_t)x * y >> 32);
  SAME(__mulhi((int)x, (int)y), (int64_t)(int)x * (int)y >> 32);
}

static __device__ uint64_t high_product(uint64_t x, uint64_t y) {
  uint64_t middle = (x >> 32) * (uint32_t)y + ((uint64_t)(uint32_t)x * (uint32_t)y >> 32);
  uint64_t carried = (uint32_t)x * (y >> 32) + (uint32_t)middle;
  return (x >> 32) * (y >> 32) + (middle >> 32) + (carried >> 32);
}

TEST(high_half_of_a_wide_product, SWEEP) {
  uint64_t x = sample_wide(test);
  uint64_t y = random_bits(test.thread, 3);
  SAME(__umul64hi(ULONG(ULLONG_MAX), ULLONG_MAX), ULLONG_MAX - 1);
  SAME(__mul64hi(LONG(LLONG_MIN), LLONG_MIN), 1LL << 62);
  SAME(__umul64hi(x, y), high_product(x, y));
  SAME(__mul64hi(x, y), high_product(x, y) - (x >> 63) * y - (y >> 63) * x);
}

static __device__ int64_t signed_24_bits(unsigned word) {
  return (int64_t)(word & 0x7fffff) - (word & 0x800000);
}

TEST(product_of_24_bits, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  SAME(__mul24(INT(0x7fffffff), 5), -5);
  SAME(__umul24(x, y), (x & 0xffffff) * (y & 0xffffff));
  SAME(__mul24((int)x, (int)y), (int)(signed_24_bits(x) * signed_24_bits(y)));
}

static __device__ int64_t distance(int64_t x, int64_t y) {
  return x > y ? x - y : y - x;
}

TEST(sum_of_absolute_difference, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  unsigned z = sample_word(test, 2);
  SAME(__sad(INT(-3), 4, 10), 17);
  SAME(__sad((int)x, (int)y, z), (unsigned)(distance((int)x, (int)y) + z));
  SAME(__usad(x, y, z), (unsigned)(distance(x, y) + z));
}

TEST(averages_do_not_overflow, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  SAME(__hadd((int)x, (int)y), ((int64_t)(int)x + (int)y) >> 1);
  SAME(__rhadd((int)x, (int)y), ((int64_t)(int)x + (int)y + 1) >> 1);
  SAME(__uhadd(x, y), ((uint64_t)x + y) / 2);
  SAME(__urhadd(x, y), ((uint64_t)x + y + 1) / 2);
}

TEST(funnel_shifts, .threads = 80) {
  uint64_t both = random_bits(threadIdx.x, 0);
  unsigned low = (unsigned)both;
  unsigned high = (unsigned)(both >> 32);
  unsigned shift = threadIdx.x < 79 ? threadIdx.x : UINT_MAX;
  unsigned clamped = shift < 32 ? shift : 32;
  SAME(__funnelshift_l(low, high, shift), both << (shift % 32) >> 32);
  SAME(__funnelshift_lc(low, high, shift), both << clamped >> 32);
  SAME(__funnelshift_r(low, high, shift), (unsigned)(both >> (shift % 32)));
  SAME(__funnelshift_rc(low, high, shift), (unsigned)(both >> clamped));
}

// Unlike PTX's instruction, the intrinsic ignores the top bit of each digit of the selector.
TEST(byte_permutation, SWEEP) {
  SAME(__byte_perm(UINT(0x33221100), 0x77665544, 0x0527), 0x00552277);
  SAME(__byte_perm(UINT(0x12345678), 0, 0x0123), 0x78563412);
  uint64_t bytes = random_bits(test.thread, 0);
  unsigned selector = sample_word(test, 1);
  unsigned wanted = 0;
  for (int i = 0; i < 4; i++) {
    wanted |= (unsigned)((bytes >> 8 * ((selector >> 4 * i) & 7)) & 0xff) << 8 * i;
  }
  SAME(__byte_perm((unsigned)bytes, (unsigned)(bytes >> 32), selector), wanted);
}

TEST(absolute_values) {
  SAME(abs(INT(-7)), 7);
  SAME(abs(INT(-INT_MAX)), INT_MAX);
  SAME(abs(LONG(-(1LL << 40))), 1LL << 40);
  SAME(labs((long)LONG(-(1LL << 40))), 1LL << 40);
  SAME(llabs(LONG(-LLONG_MAX)), LLONG_MAX);
  HAS_TYPE(abs((short)1), int);
}

TEST(minimum_and_maximum_follow_the_types) {
  SAME(min(INT(-1), 1), -1);
  SAME(max(INT(-1), 1), 1);
  SAME(min(INT(-1), 1U), 1);
  SAME(max(UINT(1), -1), UINT_MAX);
  SAME(min(LONG(-(1LL << 40)), 1LL), -(1LL << 40));
  SAME(max(LONG(-1), 1ULL), ULLONG_MAX);
  HAS_TYPE(min(1L, 2L), long);
  HAS_TYPE(max(1, 2U), unsigned);
}

TEST(minimum_and_maximum_by_name) {
  SAME(umin(INT(-1), 1), 1);
  SAME(umax(INT(-1), 1), UINT_MAX);
  SAME(llmin(LONG(-(1LL << 40)), 1), -(1LL << 40));
  SAME(llmax(LONG(1LL << 40), -1), 1LL << 40);
  SAME(ullmin(LONG(-1), 1ULL << 40), 1ULL << 40);
  SAME(ullmax(LONG(-1), 1), ULLONG_MAX);
}

// A compiler may divide such numbers as floats. Just under a multiple, a reciprocal that was
// rounded up gives a quotient that is one too high.
#define CHECK_NARROW_DIVISION(Type, top)                                                           \
  do {                                                                                             \
    Type divisor = (Type)(UINT(test.thread * 1999 + 3) & (top));                                   \
    Type quotient = (Type)UINT((top) / UINT(divisor));                                             \
    Type dividend = (Type)(UINT(quotient * divisor - 1) & (top));                                  \
    SAME(dividend / divisor, quotient - 1);                                                        \
    SAME(dividend % divisor, divisor - 1);                                                         \
  } while (0)

TEST(division_of_numbers_that_fit_a_float, .blocks = 4, .threads = 256) {
  CHECK_NARROW_DIVISION(unsigned, 0xffffffU);
  CHECK_NARROW_DIVISION(unsigned, 0x7fffffU);
  CHECK_NARROW_DIVISION(int, 0x7fffffU);
  CHECK_NARROW_DIVISION(unsigned long long, 0xffffffU);
  SAME((unsigned)(short)INT(-2) / (unsigned)(short)INT(-1), 0);
  SAME(~2U % (unsigned char)UINT(7), 1);
}
