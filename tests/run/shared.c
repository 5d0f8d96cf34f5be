// Every way to declare shared memory, and pointers whose kind of memory is chosen at run time.
#include <stdint.h>

enum { BLOCK = 64, TILE = 16 };

#ifdef __GPUCC__

__shared__ int at_file_scope[BLOCK];
extern __shared__ int dynamic_at_file_scope[];

static int pass_to_neighbour(int value) {
  static __shared__ int in_helper[BLOCK];
  in_helper[threadIdx.x] = value;
  __syncthreads();
  return in_helper[threadIdx.x ^ 1];
}

__global__ void declarations(int choice, int *out) {
  const int size = BLOCK;
  __shared__ int sized_by_constant[size];
  int t = threadIdx.x;
  at_file_scope[t] = t;
  sized_by_constant[t] = 100 * t;
  int sum = pass_to_neighbour(10000 * t);
  switch (choice) {
    __shared__ int jumped_over[BLOCK];
  case 1:
    jumped_over[t] = 1000000 * t;
    __syncthreads();
    sum += jumped_over[t ^ 1];
    break;
  default:
    break;
  }
  out[t] = sum + at_file_scope[t ^ 1] + sized_by_constant[t ^ 1];
}

// All dynamic arrays start at one address, which is aligned whatever comes before it.
__global__ void dynamic(int count, long *out) {
  __shared__ char three[3];
  extern __shared__ unsigned char bytes[];
  three[threadIdx.x % 3] = 7;
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    dynamic_at_file_scope[i] = i % 251;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    volatile uintptr_t address = (uintptr_t)bytes;
    out[0] = (long)(address % 16);
    out[1] = three[0] + three[1] + three[2];
    out[2] = 0;
    for (long i = 0; i < count; i++) {
      out[2] += bytes[i * 4];
    }
  }
}

typedef struct {
  int *target;
} Reference;

static __noinline__ void add_through(const Reference *reference, int amount) {
  *reference->target += amount;
}

__global__ void generic_pointers(int *global, int *out) {
  __shared__ int shared[BLOCK];
  __shared__ Reference references[BLOCK];
  int t = threadIdx.x;
  int own = 3;
  shared[t] = 2;
  global[t] = 1;
  int *places[] = {&global[t], &shared[t], &own};
  references[t].target = places[t % 3];
  __syncthreads();
  add_through(&references[t], 4);
  __syncthreads();
  out[t] = global[t] * 100 + shared[t] * 10 + own;
}

__global__ void tiled_product(int n, const int *a, const int *b, int *c) {
  __shared__ int left[TILE][TILE];
  __shared__ int right[TILE][TILE];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int column = blockIdx.x * TILE + x;
  int row = blockIdx.y * TILE + y;
  int sum = 0;
  for (int first = 0; first < n; first += TILE) {
    left[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
    right[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) {
      sum += left[y][k] * right[k][x];
    }
    __syncthreads();
  }
  if (row < n && column < n) {
    c[row * n + column] = sum;
  }
}

#else
#include "harness.h"
#include "shared.h"

static void test_declarations(void) {
  int got[BLOCK];
  int *out = OUTPUT(got);
  OK(declarations_launch(blocks_of(1, BLOCK), 1, out));
  DOWNLOAD(got, out);
  for (int t = 0; t < BLOCK; t++) {
    SAME_AT(got, t, 1010101 * (t ^ 1));
  }
}

// CUDA asks a program to opt in above 48 KiB, and gpucc does not.
static void test_dynamic(void) {
  const size_t limit = device_info()->max_shared_bytes;
  const size_t sizes[] = {64, 49152, limit < 100000 ? 60000 : 100000, limit - 16};
  long got[3];
  long *out = OUTPUT(got);
  gpucc_config config = blocks_of(1, BLOCK);
  for (size_t i = 0; i < LENGTH(sizes); i++) {
    config.shared_bytes = sizes[i];
    int count = (int)(sizes[i] / sizeof(int));
    if (is_on_metal() && sizes[i] > limit) {
      FAILS(dynamic_launch(config, count, out), GPUCC_ERROR_LAUNCH_SIZE, "'dynamic'");
      continue;
    }
    OK(dynamic_launch(config, count, out));
    DOWNLOAD(got, out);
    long sum = 0;
    for (int k = 0; k < count; k++) {
      sum += k % 251;
    }
    SAME(got[0], 0);
    SAME(got[1], 21);
    SAME(got[2], sum);
  }

  char limit_text[32];
  snprintf(limit_text, sizeof limit_text, "%zu", limit);
  config.shared_bytes = limit - 2;
  FAILS(dynamic_launch(config, 0, out), GPUCC_ERROR_LAUNCH_SIZE, "'dynamic'", limit_text);
  config.shared_bytes = SIZE_MAX;
  FAILS(dynamic_launch(config, 0, out), GPUCC_ERROR_LAUNCH_SIZE, "'dynamic'", limit_text);
}

static void test_generic_pointers(void) {
  int got[BLOCK];
  int *out = OUTPUT(got);
  OK(generic_pointers_launch(blocks_of(1, BLOCK), OUTPUT(got), out));
  DOWNLOAD(got, out);
  const int wanted[] = {523, 163, 127};
  for (int t = 0; t < BLOCK; t++) {
    SAME_AT(got, t, wanted[t % 3]);
  }
}

static void test_tiled_product(void) {
  enum { N = 70 };
  static int a[N * N];
  static int b[N * N];
  static int got[N * N];
  fill_with_small_integers(a, LENGTH(a));
  fill_with_small_integers(b, LENGTH(b));
  int *c = OUTPUT(got);
  OK(tiled_product_launch(gpucc_cover_2d(N, N, TILE, TILE), N, UPLOAD(a), UPLOAD(b), c));
  DOWNLOAD(got, c);
  for (int i = 0; i < N * N; i++) {
    int sum = 0;
    for (int k = 0; k < N; k++) {
      sum += a[i / N * N + k] * b[k * N + i % N];
    }
    SAME_AT(got, i, sum);
  }
}

int main(void) {
  test_declarations();
  test_dynamic();
  test_generic_pointers();
  test_tiled_product();
}
#endif
