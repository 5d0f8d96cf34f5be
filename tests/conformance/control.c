// C's statements and integer operators, with threads that take different paths.
#include "test.h"

// The optimiser narrows this selector to two bits, a width that some targets lack.
TEST(switch_on_two_bits, .threads = 32) {
  int value = threadIdx.x;
  switch (threadIdx.x & 3) {
  case 0:
    value *= 3;
    break;
  case 1:
    value -= 50;
    break;
  case 2:
    value ^= 0x70;
    break;
  default:
    value <<= 4;
    break;
  }
  int t = threadIdx.x;
  const int wanted[] = {3 * t, t - 50, t ^ 0x70, 16 * t};
  SAME(value, wanted[t % 4]);
}

static __device__ int days_in(int month) {
  switch (month) {
  case 2:
    return 28;
  case 4:
  case 6:
  case 9:
  case 11:
    return 30;
  default:
    return 31;
  }
}

TEST(switch_that_becomes_a_table, .threads = 12) {
  const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  SAME(days_in(threadIdx.x + 1), before[threadIdx.x + 1] - before[threadIdx.x]);
}

TEST(switch_into_a_loop, .threads = 20) {
  int count = threadIdx.x + 1;
  int rounds = (count + 2) / 3;
  int steps = 0;
  switch (count % 3) {
  default:
    do {
      steps++;
      [[fallthrough]];
    case 2:
      steps++;
      [[fallthrough]];
    case 1:
      steps++;
    } while (--rounds > 0);
  }
  SAME(steps, count);
}

TEST(goto_out_of_nested_loops, .threads = 30) {
  int row = 0;
  int column = 0;
  for (row = 0; row < INT(6); row++) {
    for (column = 0; column < 5; column++) {
      if (row * 5 + column == (int)threadIdx.x) {
        goto found;
      }
    }
  }
found:
  SAME(row, threadIdx.x / 5);
  SAME(column, threadIdx.x % 5);
}

// A loop with two ways in has no structured form.
TEST(goto_into_a_loop, .threads = 40) {
  int left = threadIdx.x / 2;
  int sum = 0;
  if (threadIdx.x % 2) {
    goto middle;
  }
top:
  sum += 100;
middle:
  sum += 1;
  if (left-- > 0) {
    goto top;
  }
  SAME(__shfl_xor_sync(existing_lanes(), sum, 1),
       threadIdx.x / 2 * 101 + (threadIdx.x % 2 ? 101 : 1));
}

TEST(goto_around_a_barrier, .threads = 40) {
  int round = 0;
again:
  SAME(__syncthreads_count((int)threadIdx.x < round), round);
  if (++round < INT(5)) {
    goto again;
  }
  SAME(round, 5);
}

TEST(break_and_continue, .threads = 10) {
  const int collatz_odd_steps[] = {0, 0, 2, 0, 1, 2, 5, 0, 6, 1};
  int odd_steps = 0;
  for (unsigned n = threadIdx.x + 1;;) {
    if (n == 1) {
      break;
    }
    if (n % 2 == 0) {
      n /= 2;
      continue;
    }
    n = 3 * n + 1;
    odd_steps++;
  }
  SAME(odd_steps, collatz_odd_steps[threadIdx.x]);
}

TEST(guards_protect_their_operands, .threads = 32) {
  int divisor = threadIdx.x % 2 * INT(3);
  const int *pointer = divisor ? (const int *)test.memory : (const int *)ULONG(0);
  SAME(divisor != 0 && 12 / divisor == 4, threadIdx.x % 2);
  SAME(!pointer || *pointer != 0, 1 - threadIdx.x % 2);
}

TEST(offsets_from_null, .threads = 4) {
  typedef struct {
    int count, items[9];
  } List;
  const List *none = NULL;
  int *own = (int *)test.memory + threadIdx.x;
  *own = 7;
  SAME(*(INT(1) ? own : &none->items[threadIdx.x]), 7);
  SAME((uintptr_t)&none->items[threadIdx.x], 4 + 4 * threadIdx.x);
}

TEST(division_truncates) {
  SAME(INT(-7) / INT(2), -3);
  SAME(INT(-7) % INT(2), -1);
  SAME(INT(-7) / 4, -1);
  SAME(UINT(UINT_MAX) / 7, 613566756);
  SAME(LONG(-10000000000000) / LONG(7), -1428571428571);
  SAME(ULONG(ULLONG_MAX) % ULONG(10000000000), 3709551615);
}

TEST(shifts_and_promotions) {
  SAME(INT(-16) >> INT(2), -4);
  SAME(UINT(0x80000000) >> INT(31), 1);
  SAME(LONG(LLONG_MIN) >> INT(63), -1);
  SAME(ULONG(3) << INT(63), 1ULL << 63);
  SAME((unsigned char)INT(200) + (unsigned char)INT(100), 300);
  SAME((short)((short)INT(-32768) - 1), 32767);
  SAME(~(unsigned short)INT(0), -1);
}

TEST(integers_of_128_bits) {
  __int128 product = (__int128)LONG(-0x123456789abcdef) * LONG(0xfedcba987654321);
  SAME((long long)(product >> 64), -0x121fa00ad77d75);
  SAME((unsigned long long)-product, 0x22236d88fe5618cf);
  SAME((long long)(product / LONG(0xfedcba987654321)), -0x123456789abcdef);
  SAME((long long)((product - 5) % LONG(0x123456789abcdef)), -5);
}

TEST(integers_of_128_bits_with_doubles) {
  EXACTLY((double)((unsigned __int128)1 << INT(100)), 0x1p100);
}

static __device__ int negated(int x) {
  return -x;
}

static __device__ int applied_twice(int (*function)(int), int x) {
  return function(function(x) + 1);
}

TEST(function_pointer_that_is_known) {
  SAME(applied_twice(negated, INT(5)), 4);
}
