// The standard headers, all together, and what each provides.
#include <assert.h>
#include <cuda_runtime.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test.h"

TEST(stdint) {
  HAS_TYPE((int64_t)0, long);
  HAS_TYPE((uint8_t)0, unsigned char);
  HAS_TYPE(UINT64_C(1), uint64_t);
  SAME(sizeof(intptr_t) + sizeof(intmax_t) + sizeof(int_least16_t), 18);
  SAME(sizeof(int_fast32_t), 8);
  SAME((int8_t)INT(200), -56);
  SAME(UINT(UINT32_MAX) + 1, 0);
  SAME(LONG(INT64_MIN) / INT16_MIN, 1LL << 48);
  SAME(SIZE_MAX, ULLONG_MAX);
}

TEST(stddef_and_stdbool) {
  int array[9];
  HAS_TYPE(sizeof array, size_t);
  HAS_TYPE(&array[1] - &array[8], ptrdiff_t);
  SAME(sizeof(size_t), 8);
  SAME(offsetof(Result, got), 16);
  SAME((uintptr_t)NULL, 0);
  SAME((bool)INT(256), true);
  SAME((bool)FLOAT(0.25F), true);
  SAME(sizeof(bool), 1);
}

TEST(limits) {
  SAME(CHAR_BIT, 8);
  SAME(CHAR_MIN, -128);
  SAME((char)INT(200), -56);
  SAME(SHRT_MIN, -32768);
  SAME(INT_MAX, 2147483647);
  SAME(LONG_MAX, 9223372036854775807);
  SAME(ULONG_MAX, 18446744073709551615U);
}

TEST(float_limits) {
  EXACTLY(FLOAT(1) + FLT_EPSILON, 1 + 0x1p-23);
  EXACTLY(FLT_MAX, 0x1.fffffep127);
  EXACTLY(FLT_MIN, 0x1p-126);
  EXACTLY(DBL_MAX, 0x1.fffffffffffffp1023);
  SAME(FLT_MANT_DIG + DBL_MANT_DIG, 24 + 53);
}

TEST(float_limits_with_doubles) {
  EXACTLY(DOUBLE(1) + DBL_EPSILON, 1 + 0x1p-52);
}

TEST(math_keeps_following_types) {
  HAS_TYPE(sqrt(2.0F), float);
  HAS_TYPE(fabs(2.0F), float);
  EXACTLY(floor(FLOAT(-2.5F)), -3);
  EXACTLY(M_PI, 0x1.921fb54442d18p1);
  EXACTLY(DOUBLE(HUGE_VAL), INFINITY);
}

TEST(abs_after_stdlib) {
  EXACTLY(abs(FLOAT(-0.75F)), 0.75);
  SAME(abs(INT(-3)), 3);
}

TEST(abs_after_stdlib_with_doubles) {
  EXACTLY(abs(DOUBLE(-0.1)), 0.1);
}

TEST(string) {
  char text[8];
  memset(text, INT('x'), sizeof text);
  memcpy(text, "abc", UINT(3));
  SAME(text[2], 'c');
  SAME(text[3], 'x');
}

static __device__ int counted(int *count) {
  return ++*count;
}

TEST(assertion_that_holds, .threads = 32) {
  int evaluations = 0;
  assert(counted(&evaluations) == INT(1));
  static_assert(sizeof(long) == 8, "the data model is LP64");
  SAME(evaluations, 1);
}

TEST(printf_of_each_kind, .prints = "g -42 2.500000 -1234567890123    7 text %\n") {
  int count = printf("%c %d %f %lld %*d %s %%\n", INT('g'), INT(-42), FLOAT(2.5F),
                     LONG(-1234567890123), 4, INT(7), "text");
  HOLDS(count >= 0);
}

TEST(printf_in_a_branch_and_a_loop, .blocks = 2, .threads = 40, .prints = "1.37:0 1.37:1 ") {
  for (int i = 0; i < INT(2); i++) {
    if (test.thread == 77) {
      HOLDS(printf("%u.%u:%d ", blockIdx.x, threadIdx.x, i) >= 0);
    }
  }
}
