// The loops over blocks and threads. They are inlined into each kernel's entry point, where the
// function pointers and the state are constants and the Thread dissolves into registers.
#include "codegen/cpu/device/thread.h"

static void advance(uint32_t *index, const uint32_t *size) {
  if (++index[0] == size[0]) {
    index[0] = 0;
    if (++index[1] == size[1]) {
      index[1] = 0;
      index[2]++;
    }
  }
}

CpuResult gpucc_cpu_run_blocks(const CpuLaunch *launch, uint64_t first, uint64_t count,
                               const char *arguments, RunBlock *run_block, uint32_t lanes,
                               const CpuObjects *checked) {
  const uint32_t *grid = launch->grid;
  Thread thread = {
      .block_index = {(uint32_t)(first % grid[0]), (uint32_t)(first / grid[0] % grid[1]),
                      (uint32_t)(first / grid[0] / grid[1])},
      .block_size = {launch->block[0], launch->block[1], launch->block[2]},
      .grid_size = {grid[0], grid[1], grid[2]},
      .row_length = (launch->block[0] + lanes - 1) / lanes,
      .arguments = arguments,
      .shared = launch->shared,
      .scratch = launch->scratch,
      .stop = launch->stop,
      .checks = checked ? launch->checks : nullptr,
  };
  __builtin_assume(thread.block_size[0] <= CPU_MAX_BLOCK_THREADS);
  CpuResult result = CPU_FINISHED;
  for (uint64_t i = 0; i < count && result == CPU_FINISHED && !*thread.stop; i++) {
    if (checked) {
      gpucc_cpu_check_block(launch->checks, checked, first + i);
    }
    result = run_block(&thread);
    advance(thread.block_index, thread.grid_size);
  }
  return result;
}

// No size is 0, and loops that say so leave no path on which `next` is unset. With an int for x,
// LLVM can see that indices computed from threadIdx.x advance evenly.
uint32_t gpucc_cpu_run_in_step(Thread *thread, Step *step, uint32_t state) {
  const int width = (int)thread->row_length;
  uint32_t next = STATE_FINISHED;
  uint64_t row_start = 0;
  thread->thread_index[2] = 0;
  do {
    thread->thread_index[1] = 0;
    do {
      int x = 0;
      // An interleaved loop would leave a row of 16 threads to its scalar remainder, and unrolling
      // only takes time to compile.
#pragma clang loop interleave(disable) unroll(disable)
      do {
        thread->thread_index[0] = (uint32_t)x;
        thread->number = row_start + (uint64_t)x;
        next = step(thread, state);
      } while (++x < width);
      row_start += (uint64_t)width;
    } while (++thread->thread_index[1] < thread->block_size[1]);
  } while (++thread->thread_index[2] < thread->block_size[2]);
  END_OF_STEP();
  __builtin_memcpy(thread->uniform_in, thread->uniform_out, sizeof thread->uniform_in);
  return next;
}
