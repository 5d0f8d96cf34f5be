// Products of 16-bit factors, on the matrix units. A factor's elements must be neighbours along its
// lines or along the depth, in runs that start at multiples of PRODUCT_CHUNK_BYTES.
// FLAGS: -fno-specialize
#include "libs/array/kernels/matmul_elements.h"

// Where tiles are plain code, the float kernel serves as well, and compiles far sooner.
#if defined(__GPUCC_CPU__) || defined(__GPUCC_SPIRV__)
enum { IS_EVER_LAUNCHED = false };
#else
enum { IS_EVER_LAUNCHED = true };
#endif

// Apple's GPUs have too little shared memory for more.
#ifdef __GPUCC_AIR__
enum { SLAB_DEPTH = 16 };
#else
enum { SLAB_DEPTH = 32 };
#endif

enum { ELEMENT_BYTES = 2, CHUNK = PRODUCT_CHUNK_BYTES / ELEMENT_BYTES };
enum { WARP_LANES = 32, WARPS = PRODUCT_THREADS / WARP_LANES, WARP_ROWS = 64, WARP_COLUMNS = 32 };
enum { WARPS_ACROSS = PRODUCT_TILE / WARP_COLUMNS };
enum { SIDE = GPUCC_TILE_SIZE, DOWN = WARP_ROWS / SIDE, ACROSS = WARP_COLUMNS / SIDE };

// What a block holds of one factor at a time, in the factor's own order. The extra chunk keeps the
// runs of a tile in different banks.
enum { LINE_PITCH = SLAB_DEPTH + CHUNK, DEPTH_PITCH = PRODUCT_TILE + CHUNK };
typedef union __align__(PRODUCT_CHUNK_BYTES) {
  uint16_t by_line[PRODUCT_TILE][LINE_PITCH];
  uint16_t by_depth[SLAB_DEPTH][DEPTH_PITCH];
} Slab;

typedef float Rows[SIDE][WARP_COLUMNS + CHUNK];

typedef union {
  Slab slabs[2][2]; // for each turn and factor
  Rows rows[WARPS];
} Room;

typedef gpucc_tile_float Sums[DOWN][ACROSS];

static bool is_by_line(const Factor *factor) {
  return factor->depth_step == ELEMENT_BYTES;
}

// Copies `runs` runs of `length` elements. Those beyond the factor's edges become zeros.
__forceinline__ static void start_copies(uint16_t *to, int runs, int length, const char *from,
                                         int64_t step, int runs_left, int length_left) {
  int run = threadIdx.x / (length / CHUNK);
  int start = threadIdx.x % (length / CHUNK) * CHUNK;
  int bytes = max(min(length_left - start, CHUNK), 0) * ELEMENT_BYTES;
#pragma unroll
  for (int i = 0; i < runs; i += PRODUCT_THREADS / (length / CHUNK)) {
    int own_bytes = run + i < runs_left ? bytes : 0;
    int64_t offset = own_bytes > 0 ? (run + i) * step + start * ELEMENT_BYTES : 0;
    __pipeline_memcpy_async(to + (run + i) * (length + CHUNK) + start, from + offset,
                            PRODUCT_CHUNK_BYTES, PRODUCT_CHUNK_BYTES - own_bytes);
  }
}

__forceinline__ static void start_slab(Slab *slab, const Factor *factor, int64_t line,
                                       int64_t depth, int depth_left) {
  const char *from = element_at(factor, line, depth);
  int lines_left = (int)min(factor->lines - line, (int64_t)PRODUCT_TILE);
  if (is_by_line(factor)) {
    start_copies((uint16_t *)slab, PRODUCT_TILE, SLAB_DEPTH, from, factor->line_step, lines_left,
                 depth_left);
  } else {
    start_copies((uint16_t *)slab, SLAB_DEPTH, PRODUCT_TILE, from, factor->depth_step, depth_left,
                 lines_left);
  }
}

// Waits for the slabs that start at `done`, and has the next ones brought meanwhile.
__forceinline__ static void advance(Room *room, const Product *product, Task task, int64_t done) {
  __pipeline_wait_prior(0);
  __syncthreads();
  int64_t next = done + SLAB_DEPTH;
  if (next < task.depth) {
    Slab *slabs = room->slabs[(uint64_t)next / SLAB_DEPTH % 2];
    int depth_left = (int)min(task.depth - next, (int64_t)SLAB_DEPTH);
    start_slab(&slabs[0], &product->left, task.row, task.start + next, depth_left);
    start_slab(&slabs[1], &product->right, task.column, task.start + next, depth_left);
    __pipeline_commit();
  }
}

static int warp_row(void) {
  return threadIdx.x / WARP_LANES / WARPS_ACROSS * WARP_ROWS;
}

static int warp_column(void) {
  return threadIdx.x / WARP_LANES % WARPS_ACROSS * WARP_COLUMNS;
}

// The sums leave through shared memory, so that neighbouring lanes write neighbouring elements.
__forceinline__ static void write_sums(Sums sums, const Product *product, Task task, float alpha,
                                       float beta, Rows rows) {
  int lane = threadIdx.x % WARP_LANES;
  int64_t column = task.column + warp_column() + lane;
#pragma unroll
  for (int i = 0; i < DOWN; i++) {
    __syncthreads();
#pragma unroll
    for (int j = 0; j < ACROSS; j++) {
      gpucc_tile_store(&sums[i][j], &rows[0][j * SIDE], WARP_COLUMNS + CHUNK, GPUCC_ROW_MAJOR);
    }
    __syncwarp();
    int64_t first = task.row + warp_row() + i * SIDE;
    int count = column < product->right.lines ? (int)min(product->left.lines - first, SIDE) : 0;
    char *place = result_at(product, task.part, first, column);
#pragma unroll 1
    for (int row = 0; row < count; row++, place += product->row_step) {
      finish_float(product, place, alpha, beta, rows[row][lane]);
    }
  }
}

// `line_order` is the order of these tiles in a slab that is by line.
#define LOAD_TILES(tiles, Element, slab, factor, line, depth, line_order, depth_order)             \
  if (is_by_line(factor)) {                                                                        \
    _Pragma("unroll") for (unsigned i = 0; i < sizeof tiles / sizeof *tiles; i++) {                \
      gpucc_tile_load(&tiles[i], (const Element *)&(slab)->by_line[line + i * SIDE][depth],        \
                      LINE_PITCH, line_order);                                                     \
    }                                                                                              \
  } else {                                                                                         \
    _Pragma("unroll") for (unsigned i = 0; i < sizeof tiles / sizeof *tiles; i++) {                \
      gpucc_tile_load(&tiles[i], (const Element *)&(slab)->by_depth[depth][line + i * SIDE],       \
                      DEPTH_PITCH, depth_order);                                                   \
    }                                                                                              \
  }

#define NARROW_KERNEL(name, Element)                                                               \
  __forceinline__ static void add_slabs_##name(Sums sums, const Product *product,                  \
                                               const Slab *slabs) {                                \
    _Pragma("unroll") for (int depth = 0; depth < SLAB_DEPTH; depth += SIDE) {                     \
      gpucc_tile_a_##name a[DOWN];                                                                 \
      gpucc_tile_b_##name b[ACROSS];                                                               \
      LOAD_TILES(a, Element, &slabs[0], &product->left, warp_row(), depth, GPUCC_ROW_MAJOR,        \
                 GPUCC_COLUMN_MAJOR)                                                               \
      LOAD_TILES(b, Element, &slabs[1], &product->right, warp_column(), depth, GPUCC_COLUMN_MAJOR, \
                 GPUCC_ROW_MAJOR)                                                                  \
      _Pragma("unroll") for (int i = 0; i < DOWN * ACROSS; i++) {                                  \
        gpucc_tile_multiply_add(&sums[i / ACROSS][i % ACROSS], &a[i / ACROSS], &b[i % ACROSS]);    \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
                                                                                                   \
  __global__ void __launch_bounds__(PRODUCT_THREADS, 2)                                            \
      matmul_narrow_##name(Product product, int64_t first, float alpha, float beta) {              \
    if (!IS_EVER_LAUNCHED) {                                                                       \
      return;                                                                                      \
    }                                                                                              \
    __shared__ Room room;                                                                          \
    Task task = find_task(&product, PRODUCT_TILE, first + blockIdx.x);                             \
    Sums sums = {};                                                                                \
    for (int64_t done = -SLAB_DEPTH; done < task.depth; done += SLAB_DEPTH) {                      \
      advance(&room, &product, task, done);                                                        \
      if (done >= 0) {                                                                             \
        add_slabs_##name(sums, &product, room.slabs[done / SLAB_DEPTH % 2]);                       \
      }                                                                                            \
    }                                                                                              \
    write_sums(sums, &product, task, alpha, beta, room.rows[threadIdx.x / WARP_LANES]);            \
  }

NARROW_KERNEL(half, half)
NARROW_KERNEL(bfloat16, nv_bfloat16)
