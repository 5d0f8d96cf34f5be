// C's types and initialisers. The layouts are those of the LP64 ABIs of x86-64 and AArch64.
#include "test.h"

#include <stddef.h>

typedef enum { BELOW = -1, ABOVE = 1 } Side;

typedef struct {
  char tag;
  long count;
  Side side;
  size_t size;
  unsigned low : 3;
  int middle : 9;
  const int *pointer;
  short tail[3];
} Mixed;

typedef struct {
  char tag;
  __int128 wide;
} HoldsWide;

TEST(layout) {
  SAME(offsetof(Mixed, count), 8);
  SAME(offsetof(Mixed, side), 16);
  SAME(offsetof(Mixed, size), 24);
  SAME(offsetof(Mixed, pointer), 40);
  SAME(offsetof(Mixed, tail), 48);
  SAME(sizeof(Mixed), 56);
  SAME(sizeof(Side), 4);
  HoldsWide *second = (HoldsWide *)test.memory + INT(1);
  SAME((char *)&second->wide - (char *)test.memory, 48);
}

typedef struct {
  unsigned low : 3;
  int middle : 9;
  bool flag : 1;
  unsigned : 0;
  unsigned long long wide : 40;
} Fields;

TEST(bit_fields) {
  Fields *fields = (Fields *)test.memory;
  fields->low = UINT(13);
  fields->middle = INT(-200);
  fields->flag = INT(4);
  fields->wide = ULONG(0x1ff87654321);
  fields->low += 4;
  __syncthreads();
  SAME(fields->low, 1);
  SAME(fields->middle, -200);
  SAME(fields->wide, 0xff87654321);
  SAME(((const unsigned *)test.memory)[0], 1 | (512 - 200) << 3 | 1 << 12);
  SAME(((const unsigned *)test.memory)[2], 0x87654321);
}

typedef struct __attribute__((packed)) {
  char first;
  double second;
  int third;
} Packed;

TEST(packed_structs, .threads = 8) {
  __shared__ Packed shared[8];
  Packed *global = (Packed *)test.memory + threadIdx.x;
  SAME(sizeof(Packed), 13);
  global->first = 'p';
  global->second = double_of(SUM(threadIdx.x, 0.1));
  global->third = -(int)threadIdx.x;
  shared[threadIdx.x] = *global;
  __syncthreads();
  EXACTLY(shared[threadIdx.x ^ 1].second, SUM(threadIdx.x ^ 1, 0.1));
  SAME(shared[threadIdx.x ^ 1].third, -(int)(threadIdx.x ^ 1));
}

typedef union {
  double real;
  unsigned words[2];
  struct {
    unsigned char low_bytes[6];
    short top;
  };
} Pun;

static __device__ __noinline__ Pun negated(Pun pun) {
  pun.words[1] ^= 0x80000000;
  return pun;
}

TEST(unions) {
  Pun pun = {DOUBLE(1.5)};
  SAME(pun.top, 0x3ff8);
  pun.low_bytes[INT(0)] = 1;
  EXACTLY(negated(pun).real, -1.5 - 0x1p-52);
}

TEST(strings_and_nested_arrays) {
  const char names[][4] = {"one", "t\xff"};
  const char *chosen = INT(1) ? "literal" : names[0];
  int cube[2][3][2] = {{{1, 2}, {3}}, {{4}}};
  SAME(chosen[INT(6)], 'l');
  SAME(names[INT(1)][1], -1);
  SAME(names[INT(1)][3], 0);
  SAME(cube[INT(0)][1][0] + cube[INT(1)][0][0] + cube[INT(1)][2][1], 7);
}

// The rest is C that is not C++.
#ifdef __GPUCC__

typedef struct {
  int x, y;
} Point;

typedef struct {
  Point corners[3];
  const char *name;
} Triangle;

static const short SPARSE[] = {[2] = 20, 30, [7 ... 9] = -1};

TEST(designated_initialisers) {
  Triangle triangle = {.name = "t", .corners[2].y = INT(9), .corners[0] = {.y = 2, .x = 1}};
  SAME(triangle.corners[INT(0)].x * 10 + triangle.corners[0].y, 12);
  SAME(triangle.corners[INT(1)].y, 0);
  SAME(triangle.corners[INT(2)].y, 9);
  SAME(LENGTH(SPARSE), 10);
  SAME(SPARSE[INT(3)] + SPARSE[INT(4)] + SPARSE[INT(8)], 29);
}

static __noinline__ int area(const Point *size) {
  return size->x * size->y;
}

TEST(compound_literals, .threads = 32) {
  int t = threadIdx.x;
  SAME(area(&(Point){t, 3}), 3 * t);
  SAME(((const int[]){5, 6, 7})[t % 3], 5 + t % 3);
  for (int i = 0; i < 3; i++) {
    Point *fresh = &(Point){.y = i};
    fresh->x += t;
    __syncthreads();
    SAME(area(fresh), t * i);
  }
}

#define KIND(value)                                                                                \
  _Generic(value, int: 1, unsigned: 2, float: 3, double: 4, float2: 5, int2: 6, default: 0)

TEST(generic_selection) {
  SAME(KIND((char)1 + (char)1), 1);
  SAME(KIND(threadIdx.x + 1), 2);
  SAME(KIND(exp(1.0F)), 3);
  SAME(KIND(1.0F + 1.0), 4);
  SAME(KIND(make_float2(1, 2)), 5);
  SAME(KIND(make_int2(1, 2)), 6);
  SAME(KIND(test.memory), 0);
}

static __noinline__ float trace(int n, float m[n][n]) {
  float sum = 0;
  for (int i = 0; i < n; i++) {
    sum += m[i][i];
  }
  return sum;
}

TEST(array_parameters_of_run_time_size, .threads = 5, .threads_y = 5) {
  int n = INT(5);
  float (*matrix)[n] = test.memory;
  matrix[threadIdx.y][threadIdx.x] = (float)(10 * threadIdx.y + threadIdx.x);
  __syncthreads();
  SAME(sizeof *matrix, 20);
  EXACTLY(((float *)test.memory)[7], 12);
  EXACTLY(trace(n, matrix), 110);
}

TEST(flexible_array_member) {
  struct {
    char count;
    double values[];
  } *list = test.memory;
  list->values[INT(2)] = 0.5;
  EXACTLY(((double *)test.memory)[3], 0.5);
}

TEST(complex_numbers) {
  _Complex float z = __builtin_complex(FLOAT(1), FLOAT(2));
  EXACTLY(__real__(z * z), -3);
  WITHIN(1e-6, __imag__(z / (z * z)), -0.4);
}

TEST(complex_numbers_with_doubles) {
  _Complex float z = __builtin_complex(FLOAT(1), FLOAT(2));
  _Complex double w = __builtin_complex(DOUBLE(3), DOUBLE(-4));
  EXACTLY(__imag__(z * w), 2);
  WITHIN(1e-15, __imag__(z / w), 0.4);
}

TEST(c23_and_gnu_extensions) {
  constexpr int MILLION = 1'000'000;
  auto sum = INT(0b101) + MILLION;
  typeof(sum + 1) doubled = ({
    int copy = sum;
    copy + copy;
  });
  unsigned _BitInt(5) narrow = UINT(31);
  narrow += 3;
  int product = 0;
  SAME(doubled, 2000010);
  SAME((int)narrow, 2);
  SAME(INT(0) ?: 8, 8);
  HOLDS(__builtin_mul_overflow(sum, sum, &product));
}

#endif
