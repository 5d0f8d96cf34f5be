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

static uint32_t bits_of(float x) {
  uint32_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

// Some of the stores here take part of a register that holds a float or a double.
#define DEFINE_STORED_PARTS(T, factor, part_bytes)                                                 \
  static __attribute__((noinline)) void store_##T(unsigned char *bytes, float x, int form) {       \
    T number = x * (factor);                                                                       \
    if (form == 0) {                                                                               \
      memcpy(bytes, &number, sizeof number);                                                       \
    } else {                                                                                       \
      memcpy(__builtin_assume_aligned(bytes, part_bytes), &number, part_bytes);                    \
    }                                                                                              \
  }                                                                                                \
  static uint64_t stored_##T(int x) {                                                              \
    uint64_t word = 0;                                                                             \
    store_##T((unsigned char *)&word, (float)x, x % 2);                                            \
    return (uint32_t)word ^ word >> 32;                                                            \
  }
DEFINE_STORED_PARTS(float, 1.37F, 2)
DEFINE_STORED_PARTS(double, 1.37, 4)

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
  X(bits_of(apply_to_float(sqrtf, (float)(x * x))))                                                \
  X(constant_sized_array(x))                                                                       \
  X(jumps(x))                                                                                      \
  X(punned(scratch, (float)x))                                                                     \
  X(stored_float(x))                                                                               \
  X(own_atomics(x))                                                                                \
  X(sizeof(int_fast16_t) + 10 * sizeof(uint_fast32_t) + 100 * sizeof(int_fast8_t) +                \
    INT_FAST32_MAX % 1000)                                                                         \
  X(moved_bytes(x))                                                                                \
  X((long)(WIDE(x) / (x + 7) % 1000003))                                                           \
  X(-x / 7 + -x % 7 * 100 + (int)((unsigned)-x / 7U))                                              \
  X(__builtin_popcount(x) + __builtin_clz(x + 1) * 100 + __builtin_ctzll(x + 1) * 10000)           \
  X(__builtin_bswap32(x))                                                                          \
  X(bits_of(__builtin_fmodf((float)x, 2.5F) + __builtin_floorf((float)x / 3)))                     \
  X(__builtin_mul_overflow(x, 1 << 26, &(int){0}))                                                 \
  X(isnan(0.0F / (float)(x % 2)) + 2 * !!isinf(1.0F / (float)(x % 3)) +                            \
    4 * !!signbit(5.0F - (float)x))

#define DOUBLE_EXPRESSIONS(X)                                                                      \
  X(stored_double(x))                                                                              \
  X(complex_arithmetic(x))                                                                         \
  X((double)WIDE(x))                                                                               \
  X((long)((__int128)(x * 0x1p70) >> 68))                                                          \
  X(__builtin_fmod(x, 2.5) + __builtin_exp2(x % 4))                                                \
  X(isnan(0.0 / (x % 2)) + 4 * !!signbit(5.0 - x))

#define COUNT_ONE(expression) +1
enum {
  EXPRESSION_COUNT = 0 EXPRESSIONS(COUNT_ONE),
  DOUBLE_COUNT = 0 DOUBLE_EXPRESSIONS(COUNT_ONE),
  THREADS = 64
};

#define STORE(expression) *results++ = (__typeof__(*results))(expression);

static void evaluate(int x, float *scratch, long *results) {
  EXPRESSIONS(STORE)
}

static void evaluate_doubles(int x, double *results){DOUBLE_EXPRESSIONS(STORE)}

#ifdef __GPUCC__

__global__ void evaluate_all(float *scratch, long *results) {
  evaluate(threadIdx.x, &scratch[threadIdx.x], &results[threadIdx.x * EXPRESSION_COUNT]);
}

__global__ void evaluate_all_doubles(double *results) {
  evaluate_doubles(threadIdx.x, &results[threadIdx.x * DOUBLE_COUNT]);
}

#else
#include "harness.h"
#include "language.h"

#define SPELL(expression) #expression,

static void test_expressions(void) {
  static const char *const TEXTS[] = {EXPRESSIONS(SPELL)};
  static long got[THREADS][EXPRESSION_COUNT];
  float scratch[THREADS];
  long *results = OUTPUT(got);
  OK(evaluate_all_launch(blocks_of(1, THREADS), OUTPUT(scratch), results));
  DOWNLOAD(got, results);
  for (int x = 0; x < THREADS; x++) {
    long wanted[EXPRESSION_COUNT];
    evaluate(x, scratch, wanted);
    for (int i = 0; i < EXPRESSION_COUNT; i++) {
      EXPECT(got[x][i] == wanted[i], "with x = %d, %s is %ld, not %ld", x, TEXTS[i], got[x][i],
             wanted[i]);
    }
  }
}

static void test_doubles(void) {
  static const char *const TEXTS[] = {DOUBLE_EXPRESSIONS(SPELL)};
  static double got[THREADS][DOUBLE_COUNT];
  double *results = OUTPUT(got);
  if (!RUNS_UNLESS_ON_METAL(evaluate_all_doubles_launch(blocks_of(1, THREADS), results))) {
    return;
  }
  DOWNLOAD(got, results);
  for (int x = 0; x < THREADS; x++) {
    double wanted[DOUBLE_COUNT];
    evaluate_doubles(x, wanted);
    for (int i = 0; i < DOUBLE_COUNT; i++) {
      EXPECT(got[x][i] == wanted[i], "with x = %d, %s is %.17g, not %.17g", x, TEXTS[i], got[x][i],
             wanted[i]);
    }
  }
}

int main(void) {
  test_expressions();
  test_doubles();
}
#endif
