// Arguments arrive whole, and data has the host's layout. The host compiler is the reference.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GPUCC__

struct Padded {
  int a;
  char b;
};

typedef struct __align__(64) {
  float x, y;
} Aligned;

typedef enum { RED, GREEN = 7, BLUE = -2 } Colour;

typedef struct {
  char tag;
  long count;
  unsigned low : 3;
  int middle : 9;
  size_t size;
  Colour colour;
  union {
    float real;
    uint32_t bits;
  };
  const int *pointer;
  __int128 wide;
  short tail[3];
} Mixed;

#pragma pack(push, 1)
typedef struct {
  char first;
  double second;
} Packed;
#pragma pack(pop)

typedef struct {
  float values[2000];
} Large;

typedef struct {
  float values[16];
} Small;

__global__ void padding(struct Padded p, char c, long *out) {
  out[0] = p.a;
  out[1] = p.b;
  out[2] = c;
}

__global__ void alignment(char c, Aligned v, Packed p, long *out) {
  out[0] = c;
  out[1] = (long)(v.x * v.y);
  out[2] = p.first;
  out[3] = __double_as_longlong(p.second);
}

__global__ void narrow(bool flag, signed char tiny, short small, unsigned char byte,
                       unsigned short word, Colour colour, __int128 wide, long *out) {
  const long all[] = {flag, tiny, small, byte, word, colour, (long)(wide >> 70)};
  memcpy(out, all, sizeof all);
}

__global__ void layout(Mixed m, Mixed *out) {
  m.count += *m.pointer + (long)threadIdx.x;
  m.middle -= 1;
  atomicAdd(&m.bits, 1);
  m.tail[threadIdx.x] = (short)sizeof m;
  __syncthreads();
  out[threadIdx.x] = m;
}

__global__ void large(Large table, float *out) {
  out[threadIdx.x] = table.values[threadIdx.x * 31 + 5];
}

static __noinline__ float element(const float *values, unsigned index) {
  return values[index];
}

// Which of the three the pointer leads to is known only at run time.
__global__ void pointed_at(Small table, float scalar, const float *global, float *out) {
  const float *places[] = {&table.values[threadIdx.x % 8], &scalar, &global[1000]};
  out[threadIdx.x] = element(places[threadIdx.x % 3], threadIdx.x % 3 == 1 ? 0 : 7);
}

__global__ void matrix(int n, const float m[n][n], float *trace) {
  atomicAdd(trace, m[threadIdx.x][threadIdx.x]);
}

__global__ void nothing(void) {
}

#else
#include "arguments.h"
#include "harness.h"

static void test_scalars_and_padding(void) {
  long got[7];
  long *out = OUTPUT(got);
  OK(padding_launch(blocks_of(1, 1), (struct Padded){-5, 'b'}, 'c', out));
  DOWNLOAD(got, out);
  EXPECT(got[0] == -5 && got[1] == 'b' && got[2] == 'c', "%ld %ld %ld", got[0], got[1], got[2]);

  OK(alignment_launch(blocks_of(1, 1), 'x', (Aligned){3, 4}, (Packed){2, 40.0}, out));
  DOWNLOAD(got, out);
  EXPECT(got[0] == 'x' && got[1] == 12 && got[2] == 2, "%ld %ld %ld", got[0], got[1], got[2]);
  SAME(got[3], 0x4044000000000000);

  OK(narrow_launch(blocks_of(1, 1), true, -7, -300, 200, 60000, BLUE, (__int128)9 << 70, out));
  DOWNLOAD(got, out);
  const long wanted[] = {1, -7, -300, 200, 60000, -2, 9};
  for (size_t i = 0; i < LENGTH(got); i++) {
    SAME_AT(got, i, wanted[i]);
  }
  OK(nothing_launch(blocks_of(1, 1)));
}

// Each thread changes its own copy.
static void test_layout(void) {
  const int addend[] = {1000};
  Mixed sent = {'t',
                1L << 40,
                5,
                -200,
                SIZE_MAX,
                GREEN,
                {.real = 1.5F},
                UPLOAD(addend),
                (__int128)3 << 99,
                {1, 2, 3}};
  Mixed got[3];
  Mixed *out = OUTPUT(got);
  OK(layout_launch(blocks_of(1, 3), sent, out));
  DOWNLOAD(got, out);
  for (int t = 0; t < 3; t++) {
    SAME(got[t].tag, 't');
    SAME(got[t].count, (1L << 40) + 1000 + t);
    SAME(got[t].low, 5);
    SAME(got[t].middle, -201);
    SAME(got[t].size, SIZE_MAX);
    SAME(got[t].colour, GREEN);
    SAME(got[t].bits, sent.bits + 1);
    SAME(got[t].wide, sent.wide);
    for (int i = 0; i < 3; i++) {
      SAME_AT(got[t].tail, i, i == t ? (int)sizeof sent : i + 1);
    }
  }
}

static void test_arrays(void) {
  static Large table;
  for (size_t i = 0; i < LENGTH(table.values); i++) {
    table.values[i] = (float)i;
  }
  float got[64];
  float *out = OUTPUT(got);
  OK(large_launch(blocks_of(1, 64), table, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < 64; i++) {
    SAME_AT(got, i, (float)(i * 31 + 5));
  }

  Small small;
  memcpy(&small, &table, sizeof small);
  OK(pointed_at_launch(blocks_of(1, 64), small, -2, UPLOAD(table.values), out));
  DOWNLOAD(got, out);
  for (int i = 0; i < 64; i++) {
    const float wanted[] = {(float)(i % 8 + 7), -2, 1007};
    SAME_AT(got, i, wanted[i % 3]);
  }

  out = ZEROS(got);
  OK(matrix_launch(blocks_of(1, 5), 5, UPLOAD(table.values), out));
  DOWNLOAD(got, out);
  SAME(got[0], 0 + 6 + 12 + 18 + 24);
}

int main(void) {
  test_scalars_and_padding();
  test_layout();
  test_arrays();
}
#endif
