// Every thread of a three-dimensional launch runs once, and sees its own indices.
typedef struct {
  unsigned values[12];
} Indices;

#ifdef __GPUCC__

static __noinline__ unsigned flatten(uint3 index, dim3 size) {
  return (index.z * size.y + index.y) * size.x + index.x;
}

static __noinline__ unsigned own_number(void) {
  return flatten(blockIdx, gridDim) * blockDim.x * blockDim.y * blockDim.z +
         flatten(threadIdx, blockDim);
}

__global__ void record(unsigned (*out)[12]) {
  Indices seen = {{threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x, blockIdx.y, blockIdx.z,
                   blockDim.x, blockDim.y, blockDim.z, gridDim.x, gridDim.y, gridDim.z}};
  memcpy(out[own_number()], &seen, sizeof seen);
}

__global__ void count_visits(int width, int height, int *visits) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    visits[y * width + x] += 1 + (warpSize != 32);
  }
}

// A vectorised loop must notice that the index wraps.
__global__ void turn_rings(unsigned length, const int *restrict rings, int *restrict out) {
  unsigned start = blockIdx.x * 64;
  for (unsigned i = 0; i < length; i++) {
    out[start + i] = rings[start + (i + 1) % 64];
  }
}

#else
#include "indices.h"
#include "harness.h"

static void test_three_dimensions(void) {
  enum { THREADS = 5 * 3 * 2, BLOCKS = 7 * 4 * 3 };
  static unsigned seen[BLOCKS * THREADS][12];
  void *out = OUTPUT(seen);
  OK(record_launch((gpucc_config){.grid = {7, 4, 3}, .block = {5, 3, 2}}, out));
  DOWNLOAD(seen, out);
  for (unsigned i = 0; i < BLOCKS * THREADS; i++) {
    unsigned t = i % THREADS;
    unsigned b = i / THREADS;
    Indices wanted = {{t % 5, t / 5 % 3, t / 15, b % 7, b / 7 % 4, b / 28, 5, 3, 2, 7, 4, 3}};
    for (int k = 0; k < 12; k++) {
      SAME_AT(seen[i], k, wanted.values[k]);
    }
  }
}

static void test_ragged_extent(void) {
  enum { WIDTH = 333, HEIGHT = 77 };
  static int visits[WIDTH * HEIGHT];
  int *buffer = ZEROS(visits);
  OK(count_visits_launch(gpucc_cover_2d(WIDTH, HEIGHT, 16, 16), WIDTH, HEIGHT, buffer));
  OK(count_visits_launch(gpucc_cover_2d(WIDTH, HEIGHT, 1024, 0), WIDTH, HEIGHT, buffer));
  OK(count_visits_launch(gpucc_cover_2d(WIDTH, 0, 16, 16), WIDTH, HEIGHT, buffer));
  OK(count_visits_launch(gpucc_cover_1d(0, 256), WIDTH, HEIGHT, buffer));
  DOWNLOAD(visits, buffer);
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    SAME_AT(visits, i, 2);
  }
}

static void test_wrapping(void) {
  enum { RING = 64, RINGS = 2 };
  int rings[RINGS * RING];
  int got[RINGS * RING];
  fill_with_small_integers(rings, LENGTH(rings));
  int *out = OUTPUT(got);
  OK(turn_rings_launch(blocks_of(RINGS, 1), RING, UPLOAD(rings), out));
  DOWNLOAD(got, out);
  for (int i = 0; i < RINGS * RING; i++) {
    SAME_AT(got, i, rings[i / RING * RING + (i + 1) % RING]);
  }
}

int main(void) {
  test_wrapping();
  test_three_dimensions();
  test_ragged_extent();
}
#endif
