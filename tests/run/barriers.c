// Barriers, in the shapes of control flow that break optimisers and CPU back ends.
enum { BLOCK = 256, BLOCKS = 4, COUNT = BLOCK * BLOCKS };

#ifdef __GPUCC__

// A thread that has returned no longer counts.
__global__ void early_return(int n, const int *in, int *out) {
  __shared__ int tile[BLOCK];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x ^ 1];
}

static __noinline__ void wait_for_block(void) {
  __syncthreads();
}

static void wait_inline(void) {
  __syncthreads();
}

// Jump threading would like to give each side of the condition its own barrier.
__global__ void same_condition(const int *in, int *out) {
  __shared__ int tile[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
  if (t % 3 == 0) {
    tile[t] = in[i];
  } else {
    tile[t] = -in[i];
  }
  wait_inline();
  if (t % 3 == 0) {
    out[i] = tile[BLOCK - 1 - t] + 1;
  } else {
    out[i] = tile[BLOCK - 1 - t] * 2;
  }
}

// The first store is dead unless another thread reads it.
static void swap_through(int *restrict x, int *restrict out, int t) {
  x[t] = t;
  __syncthreads();
  out[t] += x[t ^ 33];
  __syncthreads();
  x[t] = -1;
}

__global__ void restricted(int *restrict x, int *restrict out) {
  int t = threadIdx.x;
  x[t] = 1000 + t;
  __syncthreads();
  out[t] = x[t ^ 33];
  __syncthreads();
  x[t] = -2;
  swap_through(x, out, t);
}

// Launched in place. No one thread touches an element through both pointers.
__global__ void swap_pairs(int n, const int *restrict in, int *restrict out) {
  int t = threadIdx.x;
  int value = in[t ^ 33];
  __syncthreads();
  if (t < n) {
    out[t] = value;
  }
}

// Likewise. The second read must not be taken from the first.
__global__ void read_again(const int *restrict in, int *restrict out, int *restrict seen) {
  int before = threadIdx.x == 0 ? in[0] : 0;
  __syncthreads();
  if (threadIdx.x == 1) {
    out[0] = 5;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    seen[0] = before * 10 + in[0];
  }
}

// LLVM has every thread make the first thread's load, and only that thread's result is good.
__global__ void speculated(int n, int *out) {
  __shared__ int tile[BLOCK];
  int t = threadIdx.x;
  tile[t] = 7;
  __syncthreads();
  int old = t == 0 ? tile[0] : 0;
  tile[t] = 100;
  __syncthreads();
  if (t < n) {
    out[t] = old + tile[t ^ 1];
  }
}

// The counter and the bound are the same in all threads; the value and the array are not.
__global__ void rotate(const int *rounds, const int *in, int *out) {
  __shared__ int tile[BLOCK];
  int t = threadIdx.x;
  int value = in[blockIdx.x * BLOCK + t];
  int history[5] = {0};
  int previous = 0;
  for (int round = 1; round <= rounds[blockIdx.x]; previous = round++) {
    tile[t] = value;
    wait_for_block();
    value = tile[(t + round) % BLOCK] + previous;
    history[(t + round) % 5] += value;
    wait_for_block();
  }
  out[blockIdx.x * BLOCK + t] = value + history[t % 5];
}

// Threads leave the loop at different times, and `steps` is then different in each.
__global__ void divergent_loop(const int *in, int *out) {
  __shared__ int tile[BLOCK];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  int steps = 0;
  while (steps * steps < in[i]) {
    steps++;
  }
  int sign = 1;
  if (in[i] % 2 != 0) {
    out[i] = 0;
    sign = -1;
  }
  tile[threadIdx.x] = steps;
  __syncthreads();
  out[i] = sign * (steps * 100 + tile[threadIdx.x ^ 7]);
}

// The loop ends on a flag that all threads read.
__global__ void sort(int *values) {
  __shared__ int tile[BLOCK];
  __shared__ int changed;
  int t = threadIdx.x;
  tile[t] = values[blockIdx.x * BLOCK + t];
  do {
    __syncthreads();
    changed = 0;
    for (int phase = 0; phase < 2; phase++) {
      __syncthreads();
      if (t % 2 == phase && t + 1 < BLOCK && tile[t] > tile[t + 1]) {
        int larger = tile[t];
        tile[t] = tile[t + 1];
        tile[t + 1] = larger;
        changed = 1;
      }
    }
    __syncthreads();
  } while (changed);
  values[blockIdx.x * BLOCK + t] = tile[t];
}

#else
#include "barriers.h"
#include "harness.h"

static int input[COUNT];
static int got[COUNT];

static void test_early_return(const int *in) {
  int *out = ZEROS(got);
  OK(early_return_launch(blocks_of(BLOCKS, BLOCK), 1000, in, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < COUNT; i++) {
    SAME_AT(got, i, i < 1000 ? input[i ^ 1] : 0);
  }
}

static void test_same_condition(const int *in) {
  int *out = OUTPUT(got);
  OK(same_condition_launch(blocks_of(BLOCKS, BLOCK), in, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < COUNT; i++) {
    int mirror = i ^ (BLOCK - 1);
    int read = mirror % BLOCK % 3 == 0 ? input[mirror] : -input[mirror];
    SAME_AT(got, i, i % BLOCK % 3 == 0 ? read + 1 : read * 2);
  }
}

static void test_restrict(void) {
  int *out = OUTPUT(got);
  OK(restricted_launch(blocks_of(1, BLOCK), OUTPUT(got), out));
  DOWNLOAD(got, out);
  for (int t = 0; t < BLOCK; t++) {
    SAME_AT(got, t, 1000 + 2 * (t ^ 33));
  }

  int *both = UPLOAD(input);
  OK(swap_pairs_launch(blocks_of(1, BLOCK), BLOCK, both, both));
  DOWNLOAD(got, both);
  for (int t = 0; t < BLOCK; t++) {
    SAME_AT(got, t, input[t ^ 33]);
  }

  int *seen = OUTPUT(got);
  OK(read_again_launch(blocks_of(1, 2), both, both, seen));
  DOWNLOAD(got, seen);
  SAME(got[0], input[33] * 10 + 5);
}

static void test_speculated(void) {
  int *out = OUTPUT(got);
  OK(speculated_launch(blocks_of(1, BLOCK), 2, out));
  DOWNLOAD(got, out);
  SAME(got[0], 107);
  SAME(got[1], 100);
}

static void test_rotate(const int *in) {
  const int rounds[BLOCKS] = {0, 1, 7, 20};
  int *out = OUTPUT(got);
  OK(rotate_launch(blocks_of(BLOCKS, BLOCK), UPLOAD(rounds), in, out));
  DOWNLOAD(got, out);
  for (int first = 0; first < COUNT; first += BLOCK) {
    int values[BLOCK];
    int own_history[BLOCK] = {0};
    memcpy(values, &input[first], sizeof values);
    for (int round = 1; round <= rounds[first / BLOCK]; round++) {
      int tile[BLOCK];
      memcpy(tile, values, sizeof tile);
      for (int t = 0; t < BLOCK; t++) {
        values[t] = tile[(t + round) % BLOCK] + round - 1;
        own_history[t] += round % 5 == 0 ? values[t] : 0;
      }
    }
    for (int t = 0; t < BLOCK; t++) {
      SAME_AT(got, first + t, values[t] + own_history[t]);
    }
  }
}

static int root_rounded_up(int value) {
  int root = 0;
  while (root * root < value) {
    root++;
  }
  return root;
}

static void test_divergent_loop(const int *in) {
  int *out = OUTPUT(got);
  OK(divergent_loop_launch(blocks_of(BLOCKS, BLOCK), in, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < COUNT; i++) {
    int magnitude = root_rounded_up(input[i]) * 100 + root_rounded_up(input[i ^ 7]);
    SAME_AT(got, i, input[i] % 2 != 0 ? -magnitude : magnitude);
  }
}

static int compare(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

static void test_sort(int *values) {
  OK(sort_launch(blocks_of(BLOCKS, BLOCK), values));
  DOWNLOAD(got, values);
  for (int first = 0; first < COUNT; first += BLOCK) {
    qsort(&input[first], BLOCK, sizeof *input, compare);
  }
  for (int i = 0; i < COUNT; i++) {
    SAME_AT(got, i, input[i]);
  }
}

int main(void) {
  fill_with_small_integers(input, COUNT);
  int *in = UPLOAD(input);
  test_early_return(in);
  test_same_condition(in);
  test_restrict();
  test_speculated();
  test_rotate(in);
  test_divergent_loop(in);
  test_sort(in);
}
#endif
