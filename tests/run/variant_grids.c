// Merged threads and blocks must each run once, and see the launch as the program asked for it.
// FLAGS: --variants=blocks_2x2,threads_4x2
enum { WIDTH = 80, HEIGHT = 24, DEPTH = 2, CELLS = WIDTH * HEIGHT * DEPTH };
enum { ASSUMED_BLOCK = 8, MIRRORED_BLOCKS = 5 };

// A digit for each of a thread's indices, or of a launch's sizes.
static inline unsigned digits(unsigned x, unsigned y, unsigned z) {
  return (z * 16 + y) * 64 + x;
}

#ifdef __GPUCC__
#include "forcing.h"

static int cell(void) {
  return ((blockIdx.z * blockDim.z + threadIdx.z) * HEIGHT + global_y()) * WIDTH + global_x();
}

// Nothing but the grid's edge stops it.
__global__ void visit(unsigned *cells) {
  cells[cell()] += 1;
}

__global__ void visit_inside(int width, int height, unsigned *cells) {
  cells[cell()] += 1;
  if (global_x() >= width || global_y() >= height) {
    return;
  }
  cells[cell()] += 2;
}

__global__ void tell_indices(unsigned *cells) {
  cells[cell()] = digits(blockIdx.x, blockIdx.y, blockIdx.z) << 16 |
                  digits(threadIdx.x, threadIdx.y, threadIdx.z);
}

static __noinline__ unsigned grid_digits(void) {
  return digits(gridDim.x, gridDim.y, gridDim.z);
}

__global__ void tell_sizes(unsigned *cells) {
  cells[cell()] = grid_digits() << 16 | digits(blockDim.x, blockDim.y, blockDim.z);
}

// It is also launched with rows and layers that it does not look at.
__global__ void count_columns(unsigned *cells) {
  atomicAdd(&cells[global_x()], 1);
}

__global__ void count_threads(unsigned *cells) {
  atomicAdd(cells, 1);
}

// With blocks of another size, some cells get two threads, or none.
__global__ void assume_block(unsigned *cells) {
  atomicAdd(&cells[blockIdx.x * ASSUMED_BLOCK + threadIdx.x], 1);
}

__global__ void stride(int width, int height, unsigned *cells) {
  for (int y = global_y(); y < height; y += gridDim.y * blockDim.y) {
    for (int x = global_x(); x < width; x += gridDim.x * blockDim.x) {
      cells[(blockIdx.z * HEIGHT + y) * WIDTH + x] += digits(global_x(), global_y(), 1);
    }
  }
}

// Each block has its own of both arrays, and some blocks leave before the barrier.
__global__ void mirror(int last, unsigned *cells) {
  extern __shared__ unsigned char columns[];
  __shared__ unsigned row;
  if (blockIdx.x >= MIRRORED_BLOCKS) {
    return;
  }
  if (threadIdx.y == 0 && threadIdx.z == 0) {
    columns[last - threadIdx.x] = global_x();
    if (threadIdx.x == 0) {
      row = blockIdx.y;
    }
  }
  __syncthreads();
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): another thread set it.
  cells[cell()] = row << 8 | columns[last - (blockDim.x - 1 - threadIdx.x)];
}

// All dynamic arrays are one, whichever name it is written by.
__global__ void two_names(unsigned *cells) {
  extern __shared__ unsigned written[];
  extern __shared__ int read_back[];
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) {
    written[0] = digits(blockIdx.x, blockIdx.y, blockIdx.z);
  }
  __syncthreads();
  cells[cell()] = read_back[0];
}

#else
#include "variant_grids.h"

#include "forcing.h"

typedef struct {
  gpucc_dim3 block, thread, global;
  unsigned cell;
} Place;

static gpucc_config config;
static unsigned *cells;
static unsigned wanted[CELLS];

static unsigned thread_count(void) {
  return config.grid.x * config.grid.y * config.grid.z * config.block.x * config.block.y *
         config.block.z;
}

static gpucc_dim3 span(void) {
  return (gpucc_dim3){config.grid.x * config.block.x, config.grid.y * config.block.y,
                      config.grid.z * config.block.z};
}

static Place place_of(unsigned number) {
  const gpucc_dim3 size = config.block;
  unsigned x = number % span().x;
  unsigned y = number / span().x % span().y;
  unsigned z = number / span().x / span().y;
  return (Place){{x / size.x, y / size.y, z / size.z},
                 {x % size.x, y % size.y, z % size.z},
                 {x, y, z},
                 (z * HEIGHT + y) * WIDTH + x};
}

static unsigned digits_of(gpucc_dim3 value) {
  return digits(value.x, value.y, value.z);
}

static void test_visits(void) {
  TAKEN(visit_launch(config, cells));
  unsigned width = span().x - span().x / 3;
  unsigned height = span().y - span().y / 3;
  TAKEN(visit_inside_launch(config, (int)width, (int)height, cells));
  for (unsigned i = 0; i < thread_count(); i++) {
    const Place place = place_of(i);
    wanted[place.cell] = place.global.x < width && place.global.y < height ? 4 : 2;
  }
  HOLDS_ALL(cells, wanted);
}

static void test_indices(void) {
  OK(tell_indices_launch(config, cells));
  for (unsigned i = 0; i < thread_count(); i++) {
    const Place place = place_of(i);
    wanted[place.cell] = digits_of(place.block) << 16 | digits_of(place.thread);
  }
  HOLDS_ALL(cells, wanted);
}

static void test_sizes(void) {
  OK(tell_sizes_launch(config, cells));
  for (unsigned i = 0; i < thread_count(); i++) {
    wanted[place_of(i).cell] = digits_of(config.grid) << 16 | digits_of(config.block);
  }
  HOLDS_ALL(cells, wanted);
}

static void test_unused_indices(void) {
  OK(count_columns_launch(config, cells));
  OK(count_threads_launch(config, cells + WIDTH));
  for (unsigned i = 0; i < thread_count(); i++) {
    wanted[place_of(i).global.x]++;
    wanted[WIDTH]++;
  }
  HOLDS_ALL(cells, wanted);
}

static void test_assumed_block(void) {
  OK(assume_block_launch(config, cells));
  for (unsigned i = 0; i < thread_count(); i++) {
    const Place place = place_of(i);
    wanted[place.block.x * ASSUMED_BLOCK + place.thread.x]++;
  }
  HOLDS_ALL(cells, wanted);
}

static void test_stride(void) {
  enum { COLUMNS = WIDTH - 3, ROWS = HEIGHT - 1 };
  gpucc_config layer = config;
  layer.grid.z = layer.block.z = 1;
  OK(stride_launch(layer, COLUMNS, ROWS, cells));
  for (unsigned y = 0; y < ROWS; y++) {
    for (unsigned x = 0; x < COLUMNS; x++) {
      wanted[y * WIDTH + x] = digits(x % span().x, y % span().y, 1);
    }
  }
  HOLDS_ALL(cells, wanted);
}

static void expect_mirrored(size_t shared_bytes, bool is_merged) {
  gpucc_config sharing = config;
  sharing.shared_bytes = shared_bytes;
  TAKEN_IF(is_merged, mirror_launch(sharing, (int)shared_bytes - 1, cells));
  for (unsigned i = 0; i < thread_count(); i++) {
    const Place place = place_of(i);
    unsigned opposite = (place.block.x + 1) * config.block.x - 1 - place.thread.x;
    wanted[place.cell] = place.block.x >= MIRRORED_BLOCKS ? 0 : place.block.y << 8 | opposite;
  }
  HOLDS_ALL(cells, wanted);
}

static void test_shared_memory(void) {
  expect_mirrored(config.block.x, is_forced("blocks"));
}

static void test_too_much_shared_memory_to_merge(void) {
  expect_mirrored(device_info()->max_shared_bytes / 3, false);
}

static void test_two_names(void) {
  gpucc_config sharing = config;
  sharing.shared_bytes = sizeof(unsigned);
  TAKEN_IF(is_forced("blocks"), two_names_launch(sharing, cells));
  for (unsigned i = 0; i < thread_count(); i++) {
    wanted[place_of(i).cell] = digits_of(place_of(i).block);
  }
  HOLDS_ALL(cells, wanted);
}

int main(void) {
  const char *const variants[] = {"general", "blocks_2x2", "threads_4x2"};
  // Some OpenCL drivers compile a kernel again for each size of block.
  const gpucc_dim3 blocks[] = {{ASSUMED_BLOCK, 4, 1}, {11, 3, 2}};
  const gpucc_dim3 grids[] = {{1, 1, 1}, {2, 3, 1}, {3, 2, 1}, {4, 4, 1}, {5, 1, 1}, {7, 5, 1}};
  void (*const tests[])(void) = {
      test_visits,         test_indices,       test_sizes,
      test_unused_indices, test_assumed_block, test_stride,
      test_shared_memory,  test_two_names,     test_too_much_shared_memory_to_merge};
  cells = ZEROS(wanted);
  for (size_t i = 0; i < LENGTH(variants); i++) {
    bool exists = force(variants[i]);
    for (size_t j = 0; exists && j < LENGTH(grids) * LENGTH(blocks); j++) {
      config.block = blocks[j % LENGTH(blocks)];
      config.grid = grids[j / LENGTH(blocks)];
      config.grid.z = DEPTH / config.block.z;
      for (size_t k = 0; k < LENGTH(tests); k++) {
        OK(gpucc_copy(cells, memset(wanted, 0, sizeof wanted), sizeof wanted));
        tests[k]();
      }
    }
  }
}
#endif
