// Threads and blocks that talk to each other, or to the host, must still do so in every variant.
// FLAGS: --variants=aligned,blocks_4x1,threads_4x1
enum { WARP = 32, BLOCK = 64, BLOCKS = 7, COUNT = BLOCK * BLOCKS, ROUNDS = 5, FAILING = 345 };

#ifdef __GPUCC__
#include "forcing.h"

#include <assert.h>
#include <stdatomic.h>

// Each round loads from the same address, which only another thread stores to.
__global__ void pass_along(int rounds, int *ring, int *out) {
  int *own = ring + blockIdx.x * BLOCK;
  int sum = 0;
  for (int round = 0; round < rounds; round++) {
    int received = own[(threadIdx.x + 1) % BLOCK];
    __syncthreads();
    own[threadIdx.x] = received + round;
    sum += received;
    __syncthreads();
  }
  out[global_x()] = sum;
}

// The same, but the pointer that is loaded from looks read-only.
__global__ void pass_along_hidden(int rounds, const int *ring, int *const *table, int *out) {
  int sum = 0;
  for (int round = 0; round < rounds; round++) {
    int received = ring[blockIdx.x * BLOCK + (threadIdx.x + 1) % BLOCK];
    __syncthreads();
    (*table)[global_x()] = received + round;
    sum += received;
    __syncthreads();
  }
  out[global_x()] = sum;
}

// No shared memory shows that the lanes depend on each other.
__global__ void swap_in_warp(int *values) {
  int other = values[global_x() ^ 1];
  __syncwarp();
  values[global_x()] = other;
}

__global__ void last_block_sums(const int *in, int *parts, unsigned *finished, int *total) {
  __shared__ int part;
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    part = 0;
  }
  __syncthreads();
  atomicAdd(&part, in[global_x()]);
  __syncthreads();
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = part;
    __threadfence();
    is_last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): another thread set it.
  if (is_last && threadIdx.x < gridDim.x) {
    atomicAdd(total, parts[threadIdx.x]);
  }
}

// Tickets make sure that the blocks waited for have started. The state is twice the sum so far,
// plus one.
__global__ void look_back(const int *in, int *tickets, volatile int *states, int *sums) {
  if (threadIdx.x == 0) {
    int ticket = atomicAdd(tickets, 1);
    int state = 1;
    if (ticket > 0) {
      do {
        state = states[ticket - 1];
      } while (state == 0);
    }
    states[ticket] = state + 2 * in[ticket];
    sums[ticket] = (state - 1) / 2;
  }
}

__global__ void look_back_atomically(const int *in, int *tickets, atomic_int *ready, int *sums) {
  if (threadIdx.x == 0) {
    int ticket = atomicAdd(tickets, 1);
    while (atomic_load_explicit(ready, memory_order_acquire) != ticket) {
    }
    sums[ticket] = ticket > 0 ? sums[ticket - 1] + in[ticket - 1] : 0;
    atomic_store_explicit(ready, ticket + 1, memory_order_release);
  }
}

static __noinline__ void acquire(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
}

__global__ void sum_under_lock(const int *in, int *lock, int *total) {
  if (global_x() % WARP < 2) {
    acquire(lock);
    *total += in[global_x()];
    __threadfence();
    atomicExch(lock, 0);
  }
}

// It retries without waiting for anyone, but merged lanes would all start from the same value.
__global__ void sum_by_swapping(const int *in, int *total) {
  int seen = 0;
  int expected = 0;
  do {
    expected = seen;
    seen = atomicCAS(total, expected, expected + in[global_x()]);
  } while (seen != expected);
}

// Each thread waits for the one after it.
__global__ void wait_for_neighbour(volatile int *chain) {
  enum { LINKS = 4 };
  int i = global_x();
  while (i % LINKS != LINKS - 1 && chain[i + 1] == 0) {
  }
  chain[i] = i % LINKS == LINKS - 1 ? 1 : chain[i + 1] + 1;
}

// Merged lanes make the same call, and each must get a result of its own.
__global__ void take_tickets(int *tickets, int *holders) {
  holders[atomicAdd(tickets, 1)] += 1;
}

__global__ void speak(int count) {
  if (global_x() < count) {
    printf("%d\n", global_x());
  }
  if (threadIdx.x == 0) {
    printf("%d\n", COUNT);
  }
}

__global__ void insist(const int *values) {
  assert(values[global_x()] == 0);
}

#else
#include "variant_threads.h"

#include "forcing.h"

#include <sys/wait.h>
#include <unistd.h>

static const gpucc_config EACH = {.grid = {BLOCKS, 1, 1}, .block = {BLOCK, 1, 1}};

static int values[COUNT];

static void test_barriers(void) {
  int wanted[COUNT] = {0};
  for (int i = 0; i < COUNT; i++) {
    for (int round = 0; round < ROUNDS; round++) {
      wanted[i] += values[i / BLOCK * BLOCK + (i + round + 1) % BLOCK] + round * (round - 1) / 2;
    }
  }
  int *out = OUTPUT(wanted);
  TAKEN_IF(!is_forced("threads"), pass_along_launch(EACH, ROUNDS, UPLOAD(values), out));
  HOLDS_ALL(out, wanted);
  int *const table[] = {UPLOAD(values)};
  out = OUTPUT(wanted);
  OK(pass_along_hidden_launch(EACH, ROUNDS, table[0], UPLOAD(table), out));
  HOLDS_ALL(out, wanted);
}

static void test_warp(void) {
  int wanted[COUNT];
  for (int i = 0; i < COUNT; i++) {
    wanted[i] = values[i ^ 1];
  }
  int *swapped = UPLOAD(values);
  TAKEN_IF(!is_forced("threads"), swap_in_warp_launch(EACH, swapped));
  HOLDS_ALL(swapped, wanted);
}

static void test_sums(void) {
  int all[1] = {0};
  int some[1] = {0};
  for (int i = 0; i < COUNT; i++) {
    all[0] += values[i];
    some[0] += i % WARP < 2 ? values[i] : 0;
  }
  const int *in = UPLOAD(values);
  int *total = ZEROS(all);
  OK(last_block_sums_launch(EACH, in, OUTPUT(values), ZEROS(all), total));
  HOLDS_ALL(total, all);
  total = ZEROS(all);
  OK(sum_by_swapping_launch(EACH, in, total));
  HOLDS_ALL(total, all);
  total = ZEROS(all);
  TAKEN_IF(!is_merging(), sum_under_lock_launch(EACH, in, ZEROS(all), total));
  HOLDS_ALL(total, some);
}

static void test_look_back(void) {
  int wanted[BLOCKS] = {0};
  for (int i = 1; i < BLOCKS; i++) {
    wanted[i] = wanted[i - 1] + values[i - 1];
  }
  const int *in = UPLOAD(values);
  int *sums = OUTPUT(wanted);
  TAKEN_IF(!is_merging(), look_back_launch(EACH, in, ZEROS(wanted), ZEROS(wanted), sums));
  HOLDS_ALL(sums, wanted);
  sums = OUTPUT(wanted);
  TAKEN_IF(!is_merging(),
           look_back_atomically_launch(EACH, in, ZEROS(wanted), ZEROS(wanted), sums));
  HOLDS_ALL(sums, wanted);
}

static void test_neighbours(void) {
  int wanted[COUNT];
  for (int i = 0; i < COUNT; i++) {
    wanted[i] = 4 - i % 4;
  }
  int *chain = ZEROS(wanted);
  TAKEN_IF(!is_merging(), wait_for_neighbour_launch(EACH, chain));
  HOLDS_ALL(chain, wanted);
}

static void test_tickets(void) {
  int wanted[2 * COUNT];
  for (int i = 0; i < 2 * COUNT; i++) {
    wanted[i] = i < COUNT;
  }
  int *holders = ZEROS(wanted);
  OK(take_tickets_launch(EACH, ZEROS(wanted), holders));
  HOLDS_ALL(holders, wanted);
}

static void test_printing(void) {
  enum { SPEAKERS = COUNT - 3 };
  FILE *file = tmpfile();
  EXPECT(file && dup2(fileno(file), STDOUT_FILENO) >= 0, "cannot redirect");
  OK(speak_launch(EACH, SPEAKERS));
  OK(gpucc_sync());
  EXPECT(fflush(stdout) == 0 && fseek(file, 0, SEEK_SET) == 0, "cannot read the output back");
  int heard[COUNT + 1] = {0};
  char line[16];
  while (fgets(line, sizeof line, file)) {
    unsigned long number = strtoul(line, NULL, 10);
    EXPECT(number <= COUNT, "with %s forced, it printed %s", forced, line);
    heard[number]++;
  }
  fclose(file);
  for (int i = 0; i < COUNT; i++) {
    SAME_AT(heard, i, i < SPEAKERS);
  }
  SAME_AT(heard, COUNT, BLOCKS);
}

static void test_assertion(void) {
  int zeros[COUNT] = {[FAILING] = 1};
  char place[64];
  snprintf(place, sizeof place, "block (%d, 0, 0), thread (%d, 0, 0)", FAILING / BLOCK,
           FAILING % BLOCK);
  OK(insist_launch(EACH, UPLOAD(zeros)));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'insist'", place);
}

static void test_all(void) {
  fill_with_small_integers(values, COUNT);
  test_barriers();
  test_warp();
  test_sums();
  test_look_back();
  test_neighbours();
  test_tickets();
  test_printing();
  test_assertion();
}

// A GPU is unusable after the assertion, so each variant has its own process.
int main(void) {
  const char *const variants[] = {"general", "aligned", "blocks_4x1", "threads_4x1"};
  for (size_t i = 0; i < LENGTH(variants); i++) {
    pid_t child = fork();
    if (child == 0) {
      if (force(variants[i])) {
        test_all();
      }
      return 0;
    }
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "%s: status %d", variants[i],
           status);
  }
}
#endif
