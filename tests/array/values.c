// Ranges are exact, and random numbers are Philox's, whatever the layout, the offset and the
// device.
#include "tests/array/mirror.h"

// ---- Ranges ----

static void test_range(gpucc_type type, const gpucc_array *start, const gpucc_array *step,
                       int64_t rows) {
  Mirror array = scattered(type, GPUCC_SHAPE(rows, 21));
  OK(gpucc_array_range(&array.view, start, step, NULL));
  for (int64_t index = 0; index < count_of(&array); index++) {
    set_at(&array, index,
           value_of(start->data, start->type) + index * value_of(step->data, step->type));
  }
  AGREE(&array);
  discard(&array);
}

static void test_ranges(void) {
  EACH_TYPE(type) {
    for (int rows = 0; rows < 6 && computes_with(type); rows++) {
      test_range(type, GPUCC_NUMBER(120), GPUCC_NUMBER(-1), rows);
    }
    if (is_real(type) && computes_with(type)) {
      test_range(type, GPUCC_NUMBER(-2.5), GPUCC_NUMBER(0.375), 300);
    }
  }
  test_range(GPUCC_INT64, GPUCC_NUMBER(INT64_MIN + 1), GPUCC_NUMBER((1L << 53) + 1), 97);
  test_range(GPUCC_UINT64, GPUCC_NUMBER(UINT64_MAX), GPUCC_NUMBER(-3), 100);
}

// ---- The generator, as its paper defines it ----

typedef struct {
  uint32_t words[4];
} Block;

static Block philox(Block counter, uint64_t seed) {
  uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
  uint32_t *x = counter.words;
  for (int round = 0; round < 10; round++) {
    uint64_t left = x[0] * 0xD2511F53ULL;
    uint64_t right = x[2] * 0xCD9E8D57ULL;
    x[0] = x[1] ^ key[0] ^ (uint32_t)(right >> 32);
    x[1] = (uint32_t)right;
    x[2] = x[3] ^ key[1] ^ (uint32_t)(left >> 32);
    x[3] = (uint32_t)left;
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return counter;
}

// They are those that Random123 publishes.
static void test_known_answers(void) {
  static const struct {
    Block counter;
    uint64_t key;
    Block answer;
  } KNOWN[] = {
      {{{0}}, 0, {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}},
      {{{~0U, ~0U, ~0U, ~0U}}, ~0ULL, {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}},
      {{{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}},
       0x299f31d0a4093822,
       {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}},
  };
  for (size_t row = 0; row < LENGTH(KNOWN); row++) {
    Block block = philox(KNOWN[row].counter, KNOWN[row].key);
    EXPECT(memcmp(&block, &KNOWN[row].answer, sizeof block) == 0, "answer %zu is wrong", row);
  }
}

// Number `place` among the draws of this size.
static uint64_t draw(uint64_t seed, uint64_t place, size_t bytes) {
  uint64_t counter = place / (sizeof(Block) / bytes);
  Block block = philox((Block){{(uint32_t)counter, (uint32_t)(counter >> 32)}}, seed);
  uint64_t bits = 0;
  memcpy(&bits, (char *)&block + place % (sizeof(Block) / bytes) * bytes, bytes);
  return bits;
}

// ---- The distributions ----

static const int DIGITS[] = {
    [GPUCC_HALF] = 11, [GPUCC_BFLOAT16] = 8, [GPUCC_FLOAT] = 24, [GPUCC_DOUBLE] = 53};
static const uint64_t SEED = 0x0123456789abcdef;

static void test_uniform(gpucc_type type, uint64_t offset, int64_t rows) {
  size_t bytes = gpucc_type_size(type);
  Mirror array = scattered(type, GPUCC_SHAPE(rows, 77));
  OK(gpucc_array_random(&array.view, is_real(type) ? GPUCC_RANDOM_UNIFORM : GPUCC_RANDOM_BITS, SEED,
                        offset, NULL));
  for (int64_t index = 0; index < count_of(&array); index++) {
    uint64_t bits = draw(SEED, offset + (uint64_t)index, bytes);
    set_at(&array, index,
           is_real(type) ? ldexpl(bits >> (8 * (int)bytes - DIGITS[type]), -DIGITS[type]) : bits);
  }
  AGREE(&array);
  discard(&array);
}

static long double box_muller(gpucc_type type, uint64_t place) {
  size_t bytes = type == GPUCC_DOUBLE ? sizeof(double) : sizeof(float);
  gpucc_type computed = type == GPUCC_DOUBLE ? GPUCC_DOUBLE : GPUCC_FLOAT;
  long double scale = ldexpl(1, -8 * (int)bytes);
  long double radius =
      sqrtl(-2 * logl(rounded((draw(SEED, place & ~1ULL, bytes) | 1) * scale, computed)));
  long double angle = 2 * M_PIl * draw(SEED, place | 1, bytes) * scale;
  return radius * (place % 2 ? sinl(angle) : cosl(angle));
}

// It gives a checksum of the bits.
static uint64_t test_normal(gpucc_type type) {
  enum { COUNT = 20000, OFFSET = 5 };
  Mirror array = scattered(type, GPUCC_SHAPE(COUNT));
  OK(gpucc_array_random(&array.view, GPUCC_RANDOM_NORMAL, SEED, OFFSET, NULL));
  receive(&array);
  long double error = ldexpl(gpucc_type_size(type) == 2 ? 2 : 8, -DIGITS[type]);
  long double moments[3] = {0};
  uint64_t checksum = 0;
  for (int index = 0; index < COUNT; index++) {
    long double got = value_at(&array, index);
    long double wanted = box_muller(type, OFFSET + index);
    EXPECT(fabsl(got - wanted) <= error * fmaxl(fabsl(wanted), 0x1p-10L),
           "%s number %d is %.18Lg, not %.18Lg", gpucc_type_name(type), index, got, wanted);
    moments[0] += got / COUNT;
    moments[1] += got * got / COUNT;
    moments[2] += powl(got, 4) / COUNT;
    uint64_t bits = 0;
    memcpy(&bits, element(&array, index), gpucc_type_size(type));
    checksum = checksum * 1000003 + bits;
  }
  EXPECT(fabsl(moments[0]) < 0.03L && fabsl(moments[1] - 1) < 0.04L && fabsl(moments[2] - 3) < 0.3L,
         "the moments are %Lf, %Lf and %Lf", moments[0], moments[1], moments[2]);
  discard(&array);
  return checksum;
}

int main(void) {
  // These pin the last bits, which must be the same on every device and in every version.
  static const uint64_t CHECKSUMS[] = {[GPUCC_HALF] = 0x13ecf1db5bfe9743,
                                       [GPUCC_BFLOAT16] = 0x28e800623735cb,
                                       [GPUCC_FLOAT] = 0xf42646db2379e064,
                                       [GPUCC_DOUBLE] = 0x29c6d646181c8224};
  test_ranges();
  test_known_answers();
  EACH_TYPE(type) {
    for (int rows = 0; rows < 8 && computes_with(type); rows++) {
      test_uniform(type, rows % 2 ? (1ULL << 62) - 17 * (uint64_t)rows : 0, (int64_t)rows * rows);
    }
    if (is_real(type) && computes_with(type)) {
      uint64_t checksum = test_normal(type);
      EXPECT(checksum == CHECKSUMS[type], "the normal numbers of %s have other bits",
             gpucc_type_name(type));
    }
  }
}
