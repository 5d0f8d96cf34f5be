// Atomic operations, for each type that CUDA offers, on each kind of pointer.
#include "test.h"

typedef unsigned long long Wide;

// Runs `statements` with `place` in global memory, in shared memory, and in each of them through a
// pointer whose kind is not known until run time.
#define IN_EACH_MEMORY(Type, statements)                                                           \
  do {                                                                                             \
    __shared__ Type shared;                                                                        \
    Type *global = (Type *)test.memory;                                                            \
    AT(Type, global, statements);                                                                  \
    AT(Type, &shared, statements);                                                                 \
    AT(Type, INT(1) ? global : &shared, statements);                                               \
    AT(Type, INT(0) ? global : &shared, statements);                                               \
  } while (0)

#define AT(Type, address, statements)                                                              \
  {                                                                                                \
    Type *place = address;                                                                         \
    statements                                                                                     \
  }

// One operation, whose operands follow `after`, returns `before` and leaves `after`.
#define STEP(operation, Type, before, after, ...)                                                  \
  IN_EACH_MEMORY(Type, *place = (before); HOLDS(operation(place, __VA_ARGS__) == (Type)(before));  \
                 HOLDS(*place == (Type)(after));)

// The same in all three scopes.
#define STEPS(operation, ...)                                                                      \
  STEP(operation, __VA_ARGS__);                                                                    \
  STEP(operation##_block, __VA_ARGS__);                                                            \
  STEP(operation##_system, __VA_ARGS__)

TEST(add_integers) {
  STEPS(atomicAdd, int, 5, -2, -7);
  STEPS(atomicAdd, unsigned, UINT_MAX, 2, 3U);
}

TEST(add_integers_with_wide_atomics) {
  STEPS(atomicAdd, Wide, 0xffffffff, 0x300000000, 0x200000001ULL);
}

TEST(add_reals) {
  STEPS(atomicAdd, float, 1.5F, -0.75F, -2.25F);
  STEP(atomicAdd, float, 1 + 0x1p-23F, 1 + 0x1p-22F, 0x1p-24F);
}

TEST(add_reals_with_doubles) {
  STEPS(atomicAdd, double, 1, 1 + 0x1p-52, 0x1p-52);
}

TEST(subtract) {
  STEPS(atomicSub, int, 5, 12, -7);
  STEPS(atomicSub, unsigned, 1, UINT_MAX, 2U);
}

TEST(exchange) {
  STEPS(atomicExch, int, 5, -7, -7);
  STEPS(atomicExch, unsigned, UINT_MAX, 3, 3U);
  STEPS(atomicExch, float, 0.1F, -2.5F, -2.5F);
}

TEST(exchange_with_wide_atomics) {
  STEPS(atomicExch, Wide, 1ULL << 63, 0x123456789, 0x123456789ULL);
}

TEST(minimum_follows_the_sign) {
  STEPS(atomicMin, int, 1, -1, -1);
  STEPS(atomicMin, unsigned, 1, 1, UINT_MAX);
}

TEST(minimum_follows_the_sign_with_wide_atomics) {
  STEPS(atomicMin, long long, 1, -(1LL << 32), -(1LL << 32));
  STEPS(atomicMin, Wide, ULLONG_MAX, 1ULL << 32, 1ULL << 32);
}

TEST(maximum_follows_the_sign) {
  STEPS(atomicMax, int, 1, 1, -1);
  STEPS(atomicMax, unsigned, 1, UINT_MAX, UINT_MAX);
}

TEST(maximum_follows_the_sign_with_wide_atomics) {
  STEPS(atomicMax, long long, -1, 1LL << 32, 1LL << 32);
  STEPS(atomicMax, Wide, 1, ULLONG_MAX, ULLONG_MAX);
}

TEST(bitwise_and) {
  STEPS(atomicAnd, int, -4, 0xc, 0xf);
  STEPS(atomicAnd, unsigned, 0xc000000c, 0x80000008, 0xa000000aU);
}

TEST(bitwise_and_with_wide_atomics) {
  STEPS(atomicAnd, Wide, 0xc0000000c, 0x800000008, 0xa0000000aULL);
}

TEST(bitwise_or) {
  STEPS(atomicOr, int, -4, -3, 5);
  STEPS(atomicOr, unsigned, 0xc000000c, 0xe000000e, 0xa000000aU);
}

TEST(bitwise_or_with_wide_atomics) {
  STEPS(atomicOr, Wide, 0xc0000000c, 0xe0000000e, 0xa0000000aULL);
}

TEST(bitwise_xor) {
  STEPS(atomicXor, int, -4, -7, 5);
  STEPS(atomicXor, unsigned, 0xc000000c, 0x60000006, 0xa000000aU);
}

TEST(bitwise_xor_with_wide_atomics) {
  STEPS(atomicXor, Wide, 0xc0000000c, 0x600000006, 0xa0000000aULL);
}

TEST(increment_wraps) {
  STEPS(atomicInc, unsigned, 4, 5, 5U);
  STEP(atomicInc, unsigned, 5, 0, 5U);
  STEP(atomicInc, unsigned, 0x80000000, 0, 5U);
  STEP(atomicInc, unsigned, UINT_MAX, 0, UINT_MAX);
}

TEST(decrement_wraps) {
  STEPS(atomicDec, unsigned, 5, 4, 5U);
  STEP(atomicDec, unsigned, 0, 5, 5U);
  STEP(atomicDec, unsigned, 0x80000000, 5, 5U);
  STEP(atomicDec, unsigned, 1, 0, 0U);
}

TEST(compare_and_swap) {
  STEPS(atomicCAS, int, -5, 9, -5, 9);
  STEPS(atomicCAS, unsigned, 5, UINT_MAX, 5U, UINT_MAX);
  STEP(atomicCAS, int, -5, -5, 5, 9);
}

TEST(compare_and_swap_with_wide_atomics) {
  STEPS(atomicCAS, Wide, 1ULL << 40, 3, 1ULL << 40, 3ULL);
  STEP(atomicCAS, Wide, 1ULL << 40, 1ULL << 40, 0ULL, 3ULL);
}

TEST(compare_and_swap_16_bits) {
  STEP(atomicCAS, unsigned short, 0xfedc, 0x8001, (unsigned short)0xfedc, (unsigned short)0x8001);
  STEP(atomicCAS, unsigned short, 0xfedc, 0xfedc, (unsigned short)0x00dc, (unsigned short)0x8001);
}

static __device__ void increment_short(unsigned short *place) {
  unsigned short expected = 0;
  for (;;) {
    unsigned short found = atomicCAS(place, expected, (unsigned short)(expected + 1));
    if (found == expected) {
      return;
    }
    expected = found;
  }
}

TEST(neighbouring_shorts_under_contention, .threads = 96) {
  __shared__ unsigned short shared[4];
  unsigned short *global = (unsigned short *)test.memory;
  if (threadIdx.x < 4) {
    shared[threadIdx.x] = 0;
  }
  __syncthreads();
  increment_short(&shared[threadIdx.x % 3]);
  increment_short(&global[threadIdx.x % 3]);
  __syncthreads();
  SAME(shared[threadIdx.x % 4], threadIdx.x % 4 < 3 ? 32 : 0);
  SAME(global[threadIdx.x % 4], threadIdx.x % 4 < 3 ? 32 : 0);
}

typedef struct {
  int sum, difference, least;
  unsigned most, parity, bits, ring, reverse_ring;
  float real_sum;
} Totals;

OVERLOADED void contribute(Totals *totals, unsigned number) {
  atomicAdd(&totals->sum, (int)number);
  atomicSub(&totals->difference, 3);
  atomicMin(&totals->least, -(int)number);
  atomicMax(&totals->most, number);
  atomicXor(&totals->parity, number + 1);
  atomicOr(&totals->bits, 1U << (number % 31));
  atomicInc(&totals->ring, 99);
  atomicDec(&totals->reverse_ring, 99);
  atomicAdd(&totals->real_sum, 0.25F);
}

// The count is a multiple of 4, and not of 100.
OVERLOADED void check_totals(Test test, const Totals *totals, int count) {
  SAME(totals->sum, count * (count - 1) / 2);
  SAME(totals->difference, -3 * count);
  SAME(totals->least, 1 - count);
  SAME(totals->most, count - 1);
  SAME(totals->parity, count);
  SAME(totals->bits, 0x7fffffff);
  SAME(totals->ring, count % 100);
  SAME(totals->reverse_ring, 100 - count % 100);
  EXACTLY(totals->real_sum, count / 4);
}

OVERLOADED void contribute(Wide *sum, [[maybe_unused]] unsigned number) {
  atomicAdd(sum, 0xffffffffULL);
}

OVERLOADED void check_totals(Test test, const Wide *sum, int count) {
  SAME(*sum, count * 0xffffffffULL);
}

OVERLOADED void contribute(double *sum, [[maybe_unused]] unsigned number) {
  atomicAdd(sum, 1 + 0x1p-30);
}

OVERLOADED void check_totals(Test test, const double *sum, int count) {
  EXACTLY(*sum, count * (1 + 0x1p-30));
}

#define TEST_CONTENTION(Type, mark)                                                                \
  TEST(contention_in_the_grid##mark, .blocks = 64, .threads = 128, .launches = 2) {                \
    if (test.launch == 0) {                                                                        \
      contribute((Type *)test.memory, test.thread);                                                \
    } else if (test.thread == 0) {                                                                 \
      check_totals(test, (const Type *)test.memory, 64 * 128);                                     \
    }                                                                                              \
  }                                                                                                \
  TEST(contention_in_shared_memory##mark, .blocks = 4, .threads = 256) {                           \
    __shared__ Type totals;                                                                        \
    if (threadIdx.x == 0) {                                                                        \
      memset(&totals, 0, sizeof totals);                                                           \
    }                                                                                              \
    __syncthreads();                                                                               \
    contribute(&totals, threadIdx.x);                                                              \
    __syncthreads();                                                                               \
    check_totals(test, &totals, 256);                                                              \
  }                                                                                                \
  TEST(lanes_in_different_memories##mark, .threads = 128) {                                        \
    __shared__ Type shared;                                                                        \
    Type *own = threadIdx.x % 2 ? &shared : (Type *)test.memory;                                   \
    if (threadIdx.x == 0) {                                                                        \
      memset(&shared, 0, sizeof shared);                                                           \
    }                                                                                              \
    __syncthreads();                                                                               \
    contribute(own, threadIdx.x / 2);                                                              \
    __syncthreads();                                                                               \
    check_totals(test, own, 64);                                                                   \
  }

TEST_CONTENTION(Totals, )
TEST_CONTENTION(Wide, _with_wide_atomics)
TEST_CONTENTION(double, _with_doubles)

TEST(tickets_are_unique, .blocks = 32, .threads = 100, .launches = 2) {
  unsigned *next = (unsigned *)test.memory;
  unsigned *uses = next + 1;
  if (test.launch == 0) {
    uses[atomicAdd(next, 1)] += 1;
  } else {
    SAME(uses[test.thread], 1);
  }
}

TEST(exchange_loses_nothing, .blocks = 8, .threads = 64, .launches = 2) {
  unsigned *held = (unsigned *)test.memory;
  unsigned *taken = held + 1;
  if (test.launch == 0) {
    atomicAdd(taken, atomicExch(held, test.thread + 1));
  } else {
    SAME(*held + *taken, 512 * 513 / 2);
  }
}

TEST(maximum_by_swapping, .blocks = 8, .threads = 64, .launches = 2) {
  unsigned *place = (unsigned *)test.memory;
  if (test.launch == 1) {
    EXACTLY(float_of_bits(*place), 255.5);
    return;
  }
  float own = (float)(test.thread * 77 % 512) / 2;
  unsigned seen = 0;
  unsigned expected = 0;
  do {
    expected = seen;
    seen = atomicCAS(place, expected, bits_of_float(fmaxf(own, float_of_bits(expected))));
  } while (seen != expected);
}

TEST(maximum_by_swapping_with_doubles, .blocks = 8, .threads = 64, .launches = 2) {
  Wide *place = (Wide *)test.memory;
  if (test.launch == 1) {
    EXACTLY(double_of_bits(*place), 255.5);
    return;
  }
  double own = (test.thread * 77 % 512) / 2.0;
  Wide seen = 0;
  Wide expected = 0;
  do {
    expected = seen;
    seen = atomicCAS(place, expected, bits_of_double(fmax(own, double_of_bits(expected))));
  } while (seen != expected);
}

// CUDA has these for global memory only, and each element is atomic by itself.
TEST(add_vectors, .blocks = 4, .threads = 64, .launches = 2) {
  float4 *four = (float4 *)test.memory;
  float2 *two = (float2 *)(four + 1);
  if (test.launch == 0) {
    atomicAdd(four, make_float4(1, 2, 3, 4));
    atomicAdd(two, make_float2(0.5F, -1));
  } else if (test.thread == 0) {
    float4 old_four = atomicAdd(four, make_float4(1, 1, 1, 1));
    float2 old_two = atomicAdd(two, make_float2(1, 1));
    HOLDS(old_four.x == 256 && old_four.y == 512 && old_four.z == 768 && old_four.w == 1024);
    HOLDS(old_two.x == 128 && old_two.y == -256);
    EXACTLY(four->w + two->y, 1025 - 255);
  }
}
