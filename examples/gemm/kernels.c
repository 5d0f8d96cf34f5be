// A matrix product with a bias and an activation, for any sizes and any device.
//
// A block walks along k. It keeps a few stages of a and b on their way to shared memory, while its
// warps multiply tiles from the stage that has arrived.
#include "common.h"

// nvcc builds this file too, for the benchmark.
#if defined(__GPUCC_PTX__) || defined(__CUDACC__)
enum { DEPTH = NVIDIA_DEPTH, IS_ASYNCHRONOUS = 1 };
#else
enum { DEPTH = PLAIN_DEPTH, IS_ASYNCHRONOUS = 0 };
#endif

enum {
  WARP_SIZE = 32,
  WARP_ROWS = 64,
  WARP_COLUMNS = 64,
  WARPS_ACROSS = PIECE_COLUMNS / WARP_COLUMNS
};
enum { TILE = GPUCC_TILE_SIZE, TILES_DOWN = WARP_ROWS / TILE, TILES_ACROSS = WARP_COLUMNS / TILE };

// A thread moves so many elements at a time.
enum { CHUNK = 8, CHUNK_BYTES = 16 };

enum { A_STRIDE = DEPTH + PADDING, B_STRIDE = PIECE_COLUMNS + PADDING };

typedef struct {
  half a[PIECE_ROWS][A_STRIDE];
  half b[DEPTH][B_STRIDE];
} Stage;
static_assert(sizeof(Stage) == STAGE_BYTES(DEPTH));

// At the end, each warp has one of these in the place of the stages.
enum { RESULT_COLUMNS = 2 * TILE, RESULT_STRIDE = RESULT_COLUMNS + PADDING };
typedef float Results[TILE][RESULT_STRIDE];
static_assert(PORTABLE_THREADS / WARP_SIZE * sizeof(Results) <= MIN_STAGES * sizeof(Stage));

typedef gpucc_tile_float Sums[TILES_DOWN][TILES_ACROSS];

FUNCTION bool has_aligned_rows(const half *matrix, int columns) {
  return (size_t)matrix % CHUNK_BYTES == 0 && columns % CHUNK == 0;
}

// ---- From global to shared memory ----

// A piece of a matrix, of which only so many rows and columns exist. The rest are zeros.
typedef struct {
  const half *start;
  int stride, rows, columns;
} Source;

// For aligned rows, and all of a stage's steps of k. Beyond c's edges it repeats the last row or
// chunk, since those sums are never written.
FUNCTION void copy_whole(half *to, int stride, int rows, int columns, Source from) {
  int across = columns / CHUNK;
  int column = threadIdx.x % across * CHUNK;
  const half *start = from.start + min(column, from.columns - CHUNK);
#pragma unroll
  for (int i = 0; i < rows; i += PORTABLE_THREADS / across) {
    int row = i + threadIdx.x / across;
    __pipeline_memcpy_async(to + row * stride + column,
                            start + (size_t)min(row, from.rows - 1) * from.stride, CHUNK_BYTES);
  }
}

FUNCTION void copy_ragged(half *to, int stride, int rows, int columns, Source from,
                          bool is_aligned) {
#pragma unroll 1
  for (int i = threadIdx.x * CHUNK; i < rows * columns; i += PORTABLE_THREADS * CHUNK) {
    int row = i / columns;
    int column = i % columns;
    half *chunk = to + row * stride + column;
    size_t offset = (size_t)row * from.stride + column;
    int count = row < from.rows ? from.columns - column : 0;
    if (is_aligned && count >= CHUNK) {
      __pipeline_memcpy_async(chunk, from.start + offset, CHUNK_BYTES);
      continue;
    }
#pragma unroll
    for (int j = 0; j < CHUNK; j++) {
      chunk[j] = j < count ? from.start[offset + j] : (half)0.0F;
    }
  }
}

FUNCTION int count_whole_stages(const Problem *problem) {
  bool is_aligned =
      has_aligned_rows(problem->a, problem->k) && has_aligned_rows(problem->b, problem->n);
  return is_aligned ? problem->k / DEPTH : 0;
}

FUNCTION void start_stage(Stage *stage, const Problem *problem, Corner corner, int step,
                          bool is_whole) {
  int n = problem->n;
  int k = problem->k;
  int done = step * DEPTH;
  int depth = is_whole ? DEPTH : k - done;
  Source a = {problem->a + (size_t)corner.row * k + done, k, problem->m - corner.row, depth};
  Source b = {problem->b + (size_t)done * n + corner.column, n, depth, n - corner.column};
  if (is_whole) {
    copy_whole(stage->a[0], A_STRIDE, PIECE_ROWS, DEPTH, a);
    copy_whole(stage->b[0], B_STRIDE, DEPTH, PIECE_COLUMNS, b);
  } else if (done < k || step < MAX_STAGES) { // Factors are loaded even after the last step.
    copy_ragged(stage->a[0], A_STRIDE, PIECE_ROWS, DEPTH, a, has_aligned_rows(problem->a, k));
    copy_ragged(stage->b[0], B_STRIDE, DEPTH, PIECE_COLUMNS, b, has_aligned_rows(problem->b, n));
  }
  __pipeline_commit();
}

// ---- The products ----

// A warp's tiles for 16 steps of k.
typedef struct {
  gpucc_tile_a_half a[TILES_DOWN];
  gpucc_tile_b_half b[TILES_ACROSS];
} Factors;

FUNCTION void load_factors(Factors *factors, const Stage *stage, Corner warp, int k) {
#pragma unroll
  for (int i = 0; i < TILES_DOWN; i++) {
    gpucc_tile_load(&factors->a[i], &stage->a[warp.row + i * TILE][k], A_STRIDE, GPUCC_ROW_MAJOR);
  }
#pragma unroll
  for (int j = 0; j < TILES_ACROSS; j++) {
    gpucc_tile_load(&factors->b[j], &stage->b[k][warp.column + j * TILE], B_STRIDE,
                    GPUCC_ROW_MAJOR);
  }
}

FUNCTION void multiply_factors(Sums sums, const Factors *factors) {
#pragma unroll
  for (int i = 0; i < TILES_DOWN; i++) {
#pragma unroll
    for (int j = 0; j < TILES_ACROSS; j++) {
      gpucc_tile_multiply_add(&sums[i][j], &factors->a[i], &factors->b[j]);
    }
  }
}

typedef struct {
  Stage *stages;
  int present, vacant; // they go round the stages
  Corner block, warp;
  Factors factors; // the next to be multiplied
  Sums sums;
} Work;

// Afterwards the present stage has arrived, and all warps have read the one before.
FUNCTION void begin_stage(Work *work, int stage_count) {
  __pipeline_wait_prior(stage_count - 2);
  __syncthreads();
  load_factors(&work->factors, &work->stages[work->present], work->warp, 0);
}

// Factors are loaded while the ones before are multiplied, so the matrix units have work even
// across the barrier.
FUNCTION void take_step(Work *work, const Problem *problem, int stage_count, int coming_step,
                        bool is_whole) {
#pragma unroll
  for (int k = 0; k < DEPTH; k += TILE) {
    Factors factors = work->factors;
    if (k == 0) {
      start_stage(&work->stages[work->vacant], problem, work->block, coming_step, is_whole);
    }
    if (k + TILE < DEPTH) {
      load_factors(&work->factors, &work->stages[work->present], work->warp, k + TILE);
    }
    if (k + TILE == DEPTH) {
      work->vacant = work->present;
      work->present = work->present + 1 < stage_count ? work->present + 1 : 0;
      begin_stage(work, stage_count);
    }
    multiply_factors(work->sums, &factors);
  }
}

// ---- The results ----

// Finishes the chunk that starts at this place of c.
FUNCTION void write_chunk(const Problem *problem, const float *sums, const float *bias, Corner at) {
  float values[CHUNK];
#pragma unroll
  for (int i = 0; i < CHUNK; i++) {
    values[i] = sums[i] + bias[i];
  }
  activate(values, CHUNK, problem->activation);
  union {
    half halves[CHUNK];
    uint4 whole;
  } chunk;
#pragma unroll
  for (int i = 0; i < CHUNK; i++) {
    chunk.halves[i] = (half)values[i];
  }
  half *to = problem->c + (size_t)at.row * problem->n + at.column;
  if (has_aligned_rows(problem->c, problem->n)) {
    *(uint4 *)to = chunk.whole;
    return;
  }
#pragma unroll
  for (int i = 0; i < CHUNK; i++) {
    if (i < problem->n - at.column) {
      to[i] = chunk.halves[i];
    }
  }
}

// The sums go through shared memory, so that each lane can write whole chunks. This does so many of
// a warp's columns, from one of its tiles on.
FUNCTION void write_columns(const Problem *problem, Sums sums, int first_tile, Results results,
                            Corner corner) {
  enum { LANES_ACROSS = RESULT_COLUMNS / CHUNK };
  int lane = threadIdx.x % WARP_SIZE;
  int column = lane % LANES_ACROSS * CHUNK;
  int columns_left = problem->n - corner.column - column;
  float bias[CHUNK];
#pragma unroll
  for (int i = 0; i < CHUNK; i++) {
    bias[i] = i < columns_left ? problem->bias[corner.column + column + i] : 0;
  }
#pragma unroll
  for (int i = 0; i < TILES_DOWN; i++) {
#pragma unroll
    for (int j = 0; j < RESULT_COLUMNS / TILE; j++) {
      gpucc_tile_store(&sums[i][first_tile + j], &results[0][j * TILE], RESULT_STRIDE,
                       GPUCC_ROW_MAJOR);
    }
    __syncwarp();
#pragma unroll 1
    for (int row = lane / LANES_ACROSS; row < TILE; row += WARP_SIZE / LANES_ACROSS) {
      if (columns_left > 0 && i * TILE + row < problem->m - corner.row) {
        Corner at = {corner.row + i * TILE + row, corner.column + column};
        write_chunk(problem, &results[row][column], bias, at);
      }
    }
    __syncwarp();
  }
}

// ---- The kernel ----

FUNCTION void multiply_piece(Work *work, const Problem *problem, int stage_count) {
  int whole = count_whole_stages(problem);
  int coming = 0;
#pragma unroll 1
  for (; coming < stage_count - 1; coming++) {
    start_stage(&work->stages[coming], problem, work->block, coming, coming < whole);
  }
  work->present = 0;
  work->vacant = coming;
  begin_stage(work, stage_count);

  // This loop is the next one without its branches, which keep the copies apart from the products.
#pragma unroll 1
  for (; IS_ASYNCHRONOUS && stage_count == MAX_STAGES && coming < whole; coming++) {
    take_step(work, problem, MAX_STAGES, coming, true);
  }
#pragma unroll 1
  for (; coming < parts_of(problem->k, DEPTH) + stage_count - 1; coming++) {
    take_step(work, problem, stage_count, coming, coming < whole);
  }
}

// The launch gives it shared memory for `stage_count` stages.
__global__ void __launch_bounds__(PORTABLE_THREADS, 1) gemm(Problem problem, int stage_count) {
  extern __shared__ __align__(32) char memory[];
  int warp = threadIdx.x / WARP_SIZE;
  Work work;
  work.stages = (Stage *)memory;
  work.block = corner_of(blockIdx.x, &problem);
  work.warp.row = warp / WARPS_ACROSS * WARP_ROWS;
  work.warp.column = warp % WARPS_ACROSS * WARP_COLUMNS;
#pragma unroll
  for (int i = 0; i < TILES_DOWN * TILES_ACROSS; i++) {
    gpucc_tile_fill(&work.sums[i / TILES_ACROSS][i % TILES_ACROSS], 0.0F);
  }
  multiply_piece(&work, &problem, stage_count);
  __syncthreads();
#pragma unroll
  for (int j = 0; j < WARP_COLUMNS; j += RESULT_COLUMNS) {
    Corner corner = {work.block.row + work.warp.row, work.block.column + work.warp.column + j};
    write_columns(&problem, work.sums, j / TILE, ((Results *)memory)[warp], corner);
  }
}
