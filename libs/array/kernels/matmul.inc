// The kernels for sums of the type Sum, in tiles of side TILE. NAME gives their names.
// The factors have an encoding from FIRST_ENCODING to LAST_ENCODING, most often USUAL_ENCODING.

#define OWN (TILE / SIDE_THREADS) // a thread's rows, and its columns
#define FETCHED (TILE / LINES_AT_ONCE)
#define Slab NAME(Slab)

typedef struct __align__(16) {
  Sum at[SLAB_DEPTH][TILE + SLAB_PADDING];
} Slab;

// Beyond the factor's edges there are zeros.
__forceinline__ static void NAME(fetch)(Sum *values, Reader *reader, const Factor *factor,
                                        int encoding, int64_t depth_left) {
  int lines = reader->depth < depth_left ? reader->lines_left : 0;
#pragma unroll
  for (int i = 0; i < FETCHED; i++) {
    const char *place = reader->next + i * LINES_AT_ONCE * factor->line_step;
    values[i] = i * LINES_AT_ONCE < lines ? NAME(load)(place, encoding) : 0;
  }
  reader->next += SLAB_DEPTH * factor->depth_step;
}

__forceinline__ static void NAME(put)(Slab *slab, const Reader *reader, const Sum *values) {
#pragma unroll
  for (int i = 0; i < FETCHED; i++) {
    slab->at[reader->depth][reader->line + i * LINES_AT_ONCE] = values[i];
  }
}

__forceinline__ static void NAME(add_slabs)(Sum sums[OWN][OWN], const Slab *left,
                                            const Slab *right) {
#pragma unroll SLAB_STEPS_AT_ONCE
  for (int depth = 0; depth < SLAB_DEPTH; depth++) {
#pragma unroll
    for (int i = 0; i < OWN; i++) {
#pragma unroll
      for (int j = 0; j < OWN; j++) {
        sums[i][j] += left->at[depth][place_in_tile(threadIdx.x / SIDE_THREADS, i)] *
                      right->at[depth][place_in_tile(threadIdx.x % SIDE_THREADS, j)];
      }
    }
  }
}

// The next slabs are on their way from memory while the block works on these. It fills two pairs in
// turns, so that one barrier is enough.
__forceinline__ static void NAME(sum_tile)(Sum sums[OWN][OWN], const Product *product, Task task,
                                           Slab slabs[2][2]) {
  Reader left = start_reader(&product->left, task.row, task.start, TILE);
  Reader right = start_reader(&product->right, task.column, task.start, TILE);
  int turn = 0;
  for (int64_t depth_left = task.depth; depth_left > -SLAB_DEPTH; depth_left -= SLAB_DEPTH) {
    Sum values[2][FETCHED];
    if (product->factor_encoding == USUAL_ENCODING) {
      NAME(fetch)(values[0], &left, &product->left, USUAL_ENCODING, depth_left);
      NAME(fetch)(values[1], &right, &product->right, USUAL_ENCODING, depth_left);
    } else {
      NAME(fetch)(values[0], &left, &product->left, product->factor_encoding, depth_left);
      NAME(fetch)(values[1], &right, &product->right, product->factor_encoding, depth_left);
    }
    if (depth_left < task.depth) {
      NAME(add_slabs)(sums, &slabs[turn][0], &slabs[turn][1]);
    }
    turn ^= 1;
    NAME(put)(&slabs[turn][0], &left, values[0]);
    NAME(put)(&slabs[turn][1], &right, values[1]);
    __syncthreads();
  }
}

// The sums leave through shared memory, a row of each thread's at a time. That way neighbouring
// threads write neighbouring elements, and the conversions are compiled only once.
__forceinline__ static void NAME(write_tile)(const Sum sums[OWN][OWN], const Product *product,
                                             Task task, Sum alpha, Sum beta, Sum rows[][TILE]) {
#pragma unroll 1
  for (int pass = 0; pass < OWN; pass++) {
#pragma unroll
    for (int j = 0; j < OWN; j++) {
      Sum sum = sums[0][j];
#pragma unroll
      for (int i = 1; i < OWN; i++) {
        sum = i == pass ? sums[i][j] : sum;
      }
      rows[threadIdx.x / SIDE_THREADS][place_in_tile(threadIdx.x % SIDE_THREADS, j)] = sum;
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < SIDE_THREADS * TILE; i += PRODUCT_THREADS) {
      int64_t row = task.row + place_in_tile(i / TILE, pass);
      int64_t column = task.column + i % TILE;
      if (row < product->left.lines && column < product->right.lines) {
        NAME(finish)(product, result_at(product, task.part, row, column), alpha, beta,
                     rows[i / TILE][i % TILE]);
      }
    }
    __syncthreads();
  }
}

// A block for each tile and part, from number `first` on.
__global__ void __launch_bounds__(PRODUCT_THREADS, RESIDENT_BLOCKS)
    NAME(matmul_tiled)(Product product, int64_t first, Sum alpha, Sum beta) {
  __shared__ union {
    Slab slabs[2][2];
    Sum rows[SIDE_THREADS][TILE];
  } room;
  Task task = find_task(&product, TILE, first + blockIdx.x);
  Sum sums[OWN][OWN] = {};
  NAME(sum_tile)(sums, &product, task, room.slabs);
  NAME(write_tile)(sums, &product, task, alpha, beta, room.rows);
}

// A batch of loads is under way before the first of them is needed.
__forceinline__ static Sum NAME(sum_lane)(const Product *product, Task task, int lane, int lanes,
                                          int encoding) {
  const char *left = element_at(&product->left, task.row, task.start + lane);
  const char *right = element_at(&product->right, task.column, task.start + lane);
  int64_t left_step = lanes * product->left.depth_step;
  int64_t right_step = lanes * product->right.depth_step;
  int64_t depth_left = task.depth - lane;
  Sum sum = 0;
  for (; BATCH > 1 && depth_left > (BATCH - 1) * lanes; depth_left -= BATCH * lanes) {
    Sum values[BATCH][2];
#pragma unroll
    for (int i = 0; i < BATCH; i++, left += left_step, right += right_step) {
      values[i][0] = NAME(load)(left, encoding);
      values[i][1] = NAME(load)(right, encoding);
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      sum += values[i][0] * values[i][1];
    }
  }
#pragma unroll 1
  for (; depth_left > 0; depth_left -= lanes, left += left_step, right += right_step) {
    sum += NAME(load)(left, encoding) * NAME(load)(right, encoding);
  }
  return sum;
}

// Where a tile would be almost empty: `lanes` threads for each result and part.
__global__ void __launch_bounds__(PRODUCT_THREADS, THIN_RESIDENT_BLOCKS)
    NAME(matmul_thin)(Product product, int64_t first, int lanes, Sum alpha, Sum beta) {
  int lane = threadIdx.x % lanes;
  int64_t number = (first + blockIdx.x) * (PRODUCT_THREADS / lanes) + threadIdx.x / lanes;
  Task task = find_task(&product, 1, number);
  bool is_needed = task.part < product.parts;
  Sum sum = 0;
#pragma unroll
  for (int encoding = FIRST_ENCODING; encoding <= LAST_ENCODING; encoding++) {
    if (is_needed && encoding == product.factor_encoding) {
      sum = NAME(sum_lane)(&product, task, lane, lanes, encoding);
    }
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(ALL_LANES, sum, distance);
  }
  if (is_needed && lane == 0) {
    NAME(finish)(&product, result_at(&product, task.part, task.row, task.column), alpha, beta, sum);
  }
}

// A thread for each result. The parts' matrices lie one after the other, without gaps.
__global__ void __launch_bounds__(PRODUCT_THREADS)
    NAME(matmul_join)(Product product, const Sum *parts, Sum alpha, Sum beta) {
  unsigned columns = (unsigned)product.right.lines;
  unsigned count = (unsigned)product.left.lines * columns;
  unsigned index = blockIdx.x * PRODUCT_THREADS + threadIdx.x;
  if (index < count) {
    Sum sum = 0;
    for (int64_t part = 0; part < product.parts; part++) {
      sum += parts[part * count + index];
    }
    NAME(finish)(&product, result_at(&product, 0, index / columns, index % columns), alpha, beta,
                 sum);
  }
}

#undef NAME
#undef Sum
#undef TILE
#undef RESIDENT_BLOCKS
#undef FIRST_ENCODING
#undef LAST_ENCODING
#undef USUAL_ENCODING
#undef OWN
#undef FETCHED
#undef Slab
