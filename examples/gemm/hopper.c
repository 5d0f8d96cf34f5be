// The same product for sm_90a alone. The rows of all three matrices must be aligned to 16 bytes.
//
// A block stays on its multiprocessor, and takes one piece of c after another. One thread has the
// copy engine fill a ring of stages, and two groups of four warps each multiply 64 rows from them.
#include "hopper_ptx.h"

enum { STAGES = 4, GROUPS = 2, GROUP_THREADS = 128, BOXES_ACROSS = PIECE_COLUMNS / BOX_SIZE };
enum { PRODUCT_DEPTH = 16, WARP_SIZE = 32 };

// The engine swizzles a box: chunk i of 16 bytes in row r is at place i ^ r % 8.
enum { SWIZZLE_ROWS = 8, CHUNK = 8, SWIZZLE_ALIGNMENT = 1024 };
typedef half Box[BOX_SIZE][BOX_SIZE];

typedef struct {
  Box a[GROUPS], b[BOXES_ACROSS];
} Stage;

typedef struct {
  Stage stages[STAGES];
  Box results[GROUPS][2];
  unsigned long long is_full[STAGES], is_free[STAGES];
} Shared;
static_assert(sizeof(Shared) <= HOPPER_SHARED_BYTES);

#define FOR_EACH_PIECE(piece, problem)                                                             \
  for (int piece = blockIdx.x;                                                                     \
       (piece) < parts_of((problem)->m, PIECE_ROWS) * parts_of((problem)->n, PIECE_COLUMNS);       \
       (piece) += gridDim.x)

// A turn counts the stages that have gone by, through all of a block's pieces.
FUNCTION unsigned parity_of(unsigned turn) {
  return turn / STAGES % 2;
}

FUNCTION void fill_stages(Shared *shared, const Problem *problem, const TensorMap *a,
                          const TensorMap *b) {
  unsigned turn = 0;
  FOR_EACH_PIECE (piece, problem) {
    Corner corner = corner_of(piece, problem);
    for (int step = 0; step < parts_of(problem->k, BOX_SIZE); step++, turn++) {
      Stage *stage = &shared->stages[turn % STAGES];
      unsigned is_full = address_of(&shared->is_full[turn % STAGES]);
      await_phase(address_of(&shared->is_free[turn % STAGES]), parity_of(turn) ^ 1);
      arrive_and_expect(is_full, sizeof *stage);
      for (int i = 0; i < GROUPS; i++) {
        load_box(address_of(stage->a[i]), a, corner.row + i * BOX_SIZE, step * BOX_SIZE, is_full);
      }
      for (int i = 0; i < BOXES_ACROSS; i++) {
        load_box(address_of(stage->b[i]), b, step * BOX_SIZE, corner.column + i * BOX_SIZE,
                 is_full);
      }
    }
  }
}

FUNCTION void free_stage(Shared *shared, unsigned turn) {
  if (threadIdx.x % GROUP_THREADS == 0) {
    arrive(address_of(&shared->is_free[turn % STAGES]));
  }
}

// One stage's products run while the group waits for the next.
FUNCTION void multiply_stages(float *sums, Shared *shared, int group, unsigned first, int count) {
  for (unsigned turn = first; turn != first + count; turn++) {
    const Stage *stage = &shared->stages[turn % STAGES];
    unsigned a = address_of(stage->a[group]);
    unsigned b = address_of(stage->b);
    await_phase(address_of(&shared->is_full[turn % STAGES]), parity_of(turn));
    open_batch(sums);
#pragma unroll
    for (int k = 0; k < BOX_SIZE; k += PRODUCT_DEPTH) {
      start_product(sums, a + k * sizeof(half), b + k * sizeof(half[BOX_SIZE]));
    }
    close_batch();
    await_earlier_batches();
    if (turn != first) {
      free_stage(shared, turn - 1);
    }
  }
  await_all_batches(sums);
  free_stage(shared, first + count - 1);
}

// Of each 8 columns, a thread has two neighbours in one row, and then the two that are 8 rows down.
FUNCTION void finish_box(Box box, float *sums, const Problem *problem, int first_column) {
  int lane = threadIdx.x % WARP_SIZE;
  int row = threadIdx.x % GROUP_THREADS / WARP_SIZE * 16 + lane / 4;
  int in_chunk = lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < BOX_SIZE / CHUNK; i++) {
    int column = min(first_column + i * CHUNK, problem->n - CHUNK) + in_chunk;
#pragma unroll
    for (int j = 0; j < 4; j++) {
      sums[4 * i + j] += __ldg(&problem->bias[column + j % 2]);
    }
  }
  activate(sums, OWN_SUMS / BOXES_ACROSS, problem->activation);
#pragma unroll
  for (int i = 0; i < BOX_SIZE / CHUNK; i++) {
    int column = (i ^ row % SWIZZLE_ROWS) * CHUNK + in_chunk;
    *(half2 *)&box[row][column] = __floats2half2_rn(sums[4 * i], sums[4 * i + 1]);
    *(half2 *)&box[row + 8][column] = __floats2half2_rn(sums[4 * i + 2], sums[4 * i + 3]);
  }
}

// The group fills one box while the engine stores the other.
FUNCTION void write_sums(float *sums, Shared *shared, const Problem *problem, const TensorMap *c,
                         int group, Corner corner) {
  bool leads = threadIdx.x % GROUP_THREADS == 0;
#pragma unroll
  for (int i = 0; i < BOXES_ACROSS; i++) {
    Box *box = &shared->results[group][i % 2];
    int column = corner.column + i * BOX_SIZE;
    AWAIT_STORES(1);
    meet_at(1 + group, GROUP_THREADS);
    finish_box(*box, sums + i * OWN_SUMS / BOXES_ACROSS, problem, column);
    fence_for_engine();
    meet_at(1 + group, GROUP_THREADS);
    if (leads) {
      store_box(c, corner.row + group * BOX_SIZE, column, address_of(box));
    }
  }
}

FUNCTION void compute_pieces(Shared *shared, const Problem *problem, const TensorMap *c,
                             int group) {
  int steps = parts_of(problem->k, BOX_SIZE);
  unsigned turn = 0;
  FOR_EACH_PIECE (piece, problem) {
    float sums[OWN_SUMS] = {0};
    multiply_stages(sums, shared, group, turn, steps);
    turn += steps;
    write_sums(sums, shared, problem, c, group, corner_of(piece, problem));
  }
  AWAIT_STORES(0);
}

__global__ void __launch_bounds__(HOPPER_THREADS, 1)
    hopper_gemm(Problem problem, const __grid_constant__ TensorMap a,
                const __grid_constant__ TensorMap b, const __grid_constant__ TensorMap c) {
  extern __shared__ __align__(SWIZZLE_ALIGNMENT) Shared memory[];
  if (threadIdx.x == 0) {
    for (int i = 0; i < STAGES; i++) {
      create_barrier(address_of(&memory->is_full[i]), 1);
      create_barrier(address_of(&memory->is_free[i]), GROUPS);
    }
    fence_for_engine();
  }
  __syncthreads();

  // The shuffle shows ptxas that a warp's lanes all go one way.
  int group = __shfl_sync(~0U, threadIdx.x / GROUP_THREADS, 0);
  if (group < GROUPS) {
    compute_pieces(memory, &problem, &c, group);
  } else if (threadIdx.x == GROUPS * GROUP_THREADS) {
    fill_stages(memory, &problem, &a, &b);
  }
}
