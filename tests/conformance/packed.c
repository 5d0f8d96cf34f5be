// Intrinsics on the bytes or the halves of a word, against plain C on each part.
#include "test.h"

#define SWEEP .blocks = 8, .threads = 128

enum { UNSIGNED, SIGNED };

static __device__ int part_of(unsigned word, int index, int bits, int is_signed) {
  int part = (int)((word >> (index * bits)) & ((1U << bits) - 1));
  return is_signed && part >> (bits - 1) ? part - (1 << bits) : part;
}

static __device__ int saturate(int value, int bits, int is_signed) {
  int least = is_signed ? -(1 << (bits - 1)) : 0;
  int most = least + (1 << bits) - 1;
  value = value < least ? least : value;
  return value > most ? most : value;
}

static __device__ int magnitude(int value) {
  return value < 0 ? -value : value;
}

// `formula` gives a part of the result from the parts a and b, which have `bits` bits.
#define CHECK_PARTS(call, width, is_signed, formula)                                               \
  do {                                                                                             \
    const int bits = width;                                                                        \
    unsigned x = sample_word(test, 0);                                                             \
    unsigned y = sample_word(test, 1);                                                             \
    unsigned wanted = 0;                                                                           \
    for (int i = 0; i < 32 / bits; i++) {                                                          \
      int a = part_of(x, i, bits, is_signed);                                                      \
      [[maybe_unused]] int b = part_of(y, i, bits, is_signed);                                     \
      wanted |= ((unsigned)(formula) & ((1U << bits) - 1)) << (i * bits);                          \
    }                                                                                              \
    SAME(call, wanted);                                                                            \
  } while (0)

#define CHECK(name, arguments, is_signed, formula)                                                 \
  CHECK_PARTS(name##4 arguments, 8, is_signed, formula);                                           \
  CHECK_PARTS(name##2 arguments, 16, is_signed, formula)

#define CHECK_BOTH_SIGNS(name, formula)                                                            \
  CHECK(name##s, (x, y), SIGNED, formula);                                                         \
  CHECK(name##u, (x, y), UNSIGNED, formula)

TEST(wrapping_arithmetic, SWEEP) {
  SAME(__vadd4(UINT(0x01ff7f80), 0x01010180), 0x02008000);
  CHECK(__vadd, (x, y), SIGNED, a + b);
  CHECK(__vsub, (x, y), SIGNED, a - b);
  CHECK(__vneg, (x), SIGNED, -a);
  CHECK(__vabs, (x), SIGNED, magnitude(a));
}

TEST(saturating_arithmetic, SWEEP) {
  SAME(__vaddss4(UINT(0x01ff7f80), 0x01010180), 0x02007f80);
  CHECK(__vaddss, (x, y), SIGNED, saturate(a + b, bits, SIGNED));
  CHECK(__vaddus, (x, y), UNSIGNED, saturate(a + b, bits, UNSIGNED));
  CHECK(__vsubss, (x, y), SIGNED, saturate(a - b, bits, SIGNED));
  CHECK(__vsubus, (x, y), UNSIGNED, saturate(a - b, bits, UNSIGNED));
  CHECK(__vnegss, (x), SIGNED, saturate(-a, bits, SIGNED));
  CHECK(__vabsss, (x), SIGNED, saturate(magnitude(a), bits, SIGNED));
}

// PTX's manual defines the rounded average, whose ties go away from 0.
TEST(averages, SWEEP) {
  CHECK_BOTH_SIGNS(__vavg, (a + b + (a + b >= 0)) >> 1);
  CHECK(__vhaddu, (x, y), UNSIGNED, (a + b) / 2);
}

TEST(extremes_and_distances, SWEEP) {
  CHECK_BOTH_SIGNS(__vmin, a < b ? a : b);
  CHECK_BOTH_SIGNS(__vmax, a > b ? a : b);
  CHECK_BOTH_SIGNS(__vabsdiff, magnitude(a - b));
}

TEST(comparisons_to_masks, SWEEP) {
  CHECK(__vcmpeq, (x, y), UNSIGNED, -(a == b));
  CHECK(__vcmpne, (x, y), UNSIGNED, -(a != b));
  CHECK_BOTH_SIGNS(__vcmplt, -(a < b));
  CHECK_BOTH_SIGNS(__vcmple, -(a <= b));
  CHECK_BOTH_SIGNS(__vcmpgt, -(a > b));
  CHECK_BOTH_SIGNS(__vcmpge, -(a >= b));
}

TEST(comparisons_to_ones, SWEEP) {
  CHECK(__vseteq, (x, y), UNSIGNED, a == b);
  CHECK(__vsetne, (x, y), UNSIGNED, a != b);
  CHECK_BOTH_SIGNS(__vsetlt, a < b);
  CHECK_BOTH_SIGNS(__vsetle, a <= b);
  CHECK_BOTH_SIGNS(__vsetgt, a > b);
  CHECK_BOTH_SIGNS(__vsetge, a >= b);
}

static __device__ int sum_of_distances(unsigned x, unsigned y, int bits, int is_signed) {
  int sum = 0;
  for (int i = 0; i < 32 / bits; i++) {
    sum += magnitude(part_of(x, i, bits, is_signed) - part_of(y, i, bits, is_signed));
  }
  return sum;
}

TEST(sums_of_distances, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  SAME(__vsads4(x, y), sum_of_distances(x, y, 8, SIGNED));
  SAME(__vsadu4(x, y), sum_of_distances(x, y, 8, UNSIGNED));
  SAME(__vsads2(x, y), sum_of_distances(x, y, 16, SIGNED));
  SAME(__vsadu2(x, y), sum_of_distances(x, y, 16, UNSIGNED));
}

// Adds the products of the parts of x with the first bytes of y.
static __device__ unsigned dot(unsigned x, int bits, unsigned y, unsigned sum, int is_signed) {
  for (int i = 0; i < 32 / bits; i++) {
    sum += part_of(x, i, bits, is_signed) * part_of(y, i, 8, is_signed);
  }
  return sum;
}

TEST(dot_product_of_bytes, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  unsigned sum = sample_word(test, 2);
  SAME(__dp4a(x, y, sum), dot(x, 8, y, sum, UNSIGNED));
  SAME(__dp4a((int)x, (int)y, (int)sum), (int)dot(x, 8, y, sum, SIGNED));
  SAME(__dp4a(make_char4(INT(-1), 2, -3, 4), make_char4(5, 6, 7, -8), 100), 54);
  SAME(__dp4a(make_uchar4(INT(255), 2, 3, 4), make_uchar4(255, 6, 7, 8), 100U), 65190);
}

TEST(dot_product_of_halves_and_bytes, SWEEP) {
  unsigned x = sample_word(test, 0);
  unsigned y = sample_word(test, 1);
  unsigned sum = sample_word(test, 2);
  SAME(__dp2a_lo(x, y, sum), dot(x, 16, y, sum, UNSIGNED));
  SAME(__dp2a_hi(x, y, sum), dot(x, 16, y >> 16, sum, UNSIGNED));
  SAME(__dp2a_lo((int)x, (int)y, (int)sum), (int)dot(x, 16, y, sum, SIGNED));
  SAME(__dp2a_hi((int)x, (int)y, (int)sum), (int)dot(x, 16, y >> 16, sum, SIGNED));
  SAME(__dp2a_lo(make_short2(INT(-1000), 2), make_char4(5, 6, 7, -8), 1), -4987);
  SAME(__dp2a_hi(make_ushort2(INT(60000), 2), make_uchar4(5, 6, 7, 200), 1U), 420401);
}
