// Corners of C. Each expression is evaluated by a kernel and, as the reference, by the host.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const short SQUARES[] = {0, 1, 4, 9, 16, 25, 36, 49};
static const char *const WORDS[] = {"zero", "one", "two"};

typedef struct {
  int values[6];
} Six;

static __attribute__((noinline)) Six reversed(Six six) {
  for (int i = 0; i < 3; i++) {
    int first = six.values[i];
    six.values[i] = six.values[5 - i];
    six.values[5 - i] = first;
  }
  return six;
}

static int twice(int x) {
  return 2 * x;
}

static int negated(int x) {
  return -x;
}

static int apply(int (*function)(int), int x) {
  return function(x);
}

static float apply_to_float(float (*function)(float), float x) {
  return function(x);
}

static int apply_all(int x) {
  static int (*const STEPS[])(int) = {twice, negated, twice};
  for (int i = 0; i < 3; i++) {
    x = STEPS[i](x);
  }
  return x;
}

static int constant_sized_array(int x) {
  const int size = 8;
  int sum = 0;
  for (int round = 0; round < x % 3 + 1; round++) {
    int values[size];
    for (int i = 0; i < size; i++) {
      values[i] = i * x + round;
    }
    sum += values[x % size];
  }
  return sum;
}

static int jumps(int x) {
  int result = 0;
again:
  switch (x % 5) {
  case 0:
    result += 1;
    __attribute__((fallthrough));
  case 1:
    result += 10;
    break;
  default:
    result += 100;
    x += 3;
    goto again;
  }
  return result;
}

// Kernels reinterpret memory like this, and expect it to work.
static uint32_t punned(float *place, float value) {
  *(uint32_t *)place = 0;
  *place = value;
  return *(uint32_t *)place;
}

// Some of the stores here take part of a register that holds a float.
static __attribute__((noinline)) void store_parts(unsigned char *bytes, float x, int form) {
  float single = x * 1.37F;
  double precise = x * 1.37;
  if (form == 0) {
    memcpy(bytes, &single, sizeof single);
  } else if (form == 1) {
    memcpy(__builtin_assume_aligned(bytes, 2), &single, 2);
  } else {
    memcpy(__builtin_assume_aligned(bytes, 4), &precise, 4);
  }
}

static uint32_t stored_parts(int x) {
  uint32_t word = 0;
  store_parts((unsigned char *)&word, (float)x, x % 3);
  return word;
}

static int own_atomics(int x) {
  int own[4] = {0, 1, 2, 3};
  int expected = 2;
  __atomic_compare_exchange_n(&own[x % 4], &expected, 50, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __atomic_fetch_add(&own[x % 3], 7, __ATOMIC_ACQ_REL);
  return __atomic_load_n(&own[x / 2 % 4], __ATOMIC_ACQUIRE) + expected +
         __atomic_load_n(&SQUARES[x % 8], __ATOMIC_ACQUIRE);
}

static int moved_bytes(int x) {
  char bytes[40];
  memset(bytes, x, sizeof bytes);
  memcpy(bytes + 3, WORDS[x % 3], (size_t)x % 4);
  memmove(bytes + 5, bytes + 2, (size_t)x % 30);
  return bytes[4] + bytes[6] * 3 + bytes[39];
}

static double complex_arithmetic(int x) {
  _Complex double z = __builtin_complex((double)x, 2.0);
  z = z * z / __builtin_complex(0.0, 2.0);
  return __real__ z + __imag__ z * 4096;
}

#define WIDE(x) (((__int128)(x) << 80) + 12345)

#define EXPRESSIONS(X)                                                                             \
  X(SQUARES[x % 8] + WORDS[x % 3][1])                                                              \
  X(reversed((Six){{x, 1, 2, 3, 4, 5}}).values[x % 6])                                             \
  X(apply(twice, x) + apply_all(x))                                                                \
  X(apply_to_float(sqrtf, (float)(x * x)))                                                         \
  X(constant_sized_array(x))                                                                       \
  X(jumps(x))                                                                                      \
  X(punned(scratch, (float)x))                                                                     \
  X(stored_parts(x))                                                                               \
  X(own_atomics(x))                                                                                \
  X(sizeof(int_fast16_t) + 10 * sizeof(uint_fast32_t) + 100 * sizeof(int_fast8_t) +                \
    INT_FAST32_MAX % 1000)                                                                         \
  X(moved_bytes(x))                                                                                \
  X(complex_arithmetic(x))                                                                         \
  X((long)(WIDE(x) / (x + 7) % 1000003))                                                           \
  X((double)WIDE(x))                                                                               \
  X((long)((__int128)(x * 0x1p70) >> 68))                                                          \
  X(-x / 7 + -x % 7 * 100 + (int)((unsigned)-x / 7U))                                              \
  X(__builtin_popcount(x) + __builtin_clz(x + 1) * 100 + __builtin_ctzll(x + 1) * 10000)           \
  X(__builtin_bswap32(x))                                                                          \
  X(__builtin_fmod(x, 2.5) + __builtin_floorf((float)x / 3) + __builtin_exp2(x % 4))               \
  X(__builtin_mul_overflow(x, 1 << 26, &(int){0}))                                                 \
  X(isnan(0.0 / (x % 2)) + 2 * !!isinf(1.0F / (float)(x % 3)) + 4 * !!signbit(5.0 - x))

#define COUNT_ONE(expression) +1
enum { EXPRESSION_COUNT = 0 EXPRESSIONS(COUNT_ONE), THREADS = 64 };

static void evaluate(int x, float *scratch, double *results) {
#define STORE(expression) *results++ = (double)(expression);
  EXPRESSIONS(STORE)
}

#ifdef __GPUCC__

__global__ void evaluate_all(float *scratch, double *results) {
  evaluate(threadIdx.x, &scratch[threadIdx.x], &results[threadIdx.x * EXPRESSION_COUNT]);
}

#else
#include "harness.h"
#include "language.h"

int main(void) {
#define SPELL(expression) #expression,
  static const char *const TEXTS[] = {EXPRESSIONS(SPELL)};
  static double got[THREADS][EXPRESSION_COUNT];
  float scratch[THREADS];
  double *results = OUTPUT(got);
  OK(evaluate_all_launch(blocks_of(1, THREADS), OUTPUT(scratch), results));
  DOWNLOAD(got, results);
  for (int x = 0; x < THREADS; x++) {
    double wanted[EXPRESSION_COUNT];
    evaluate(x, scratch, wanted);
    for (int i = 0; i < EXPRESSION_COUNT; i++) {
      EXPECT(got[x][i] == wanted[i], "with x = %d, %s is %.17g, not %.17g", x, TEXTS[i], got[x][i],
             wanted[i]);
    }
  }
}
#endif
