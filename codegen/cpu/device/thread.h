// What the CPU back end and its device library agree on. None of it leaves an image.
//
// A kernel becomes a step function, which runs one thread from one wait to the next. The library's
// loops and scheduler call it.
#ifndef CODEGEN_CPU_DEVICE_THREAD_H
#define CODEGEN_CPU_DEVICE_THREAD_H

#include "fatbin/cpu_image.h"

#include <stdint.h>

// A thread's state says where it resumes and, in its low bits, what it waits for. State 0 starts a
// thread, and as a result says that it has finished.
typedef enum { WAIT_NONE, WAIT_BLOCK, WAIT_WARP, WAIT_POLL } Wait;
enum { WAIT_BITS = 2, WAIT_MASK = (1 << WAIT_BITS) - 1, STATE_START = 0, STATE_FINISHED = 0 };

enum { WARP_SIZE = 32, MAX_UNIFORM_VALUES = 32 };

// A thread's part in a warp operation.
typedef struct {
  uint32_t mask, value, source_lane, result;
} Exchange;

typedef struct {
  // In the order of the index builtins.
  uint32_t thread_index[3], block_index[3], block_size[3], grid_size[3];
  uint64_t number; // in the block, with x varying fastest
  const char *arguments;
  char *shared, *scratch;
  const volatile uint32_t *stop;
  Exchange *exchange;
  // Values that are the same in all threads, as of the last barrier and the next.
  uint64_t uniform_in[MAX_UNIFORM_VALUES], uniform_out[MAX_UNIFORM_VALUES];
} Thread;

typedef uint32_t Step(Thread *thread, uint32_t state);
typedef CpuResult RunBlock(Thread *thread);

// The back end replaces these two: by the step function's parameter, and by a return from it.
Thread *gpucc_cpu_thread(void);
void gpucc_cpu_yield(Wait wait);

// Stands where a barrier did. Without it, the alias scopes of `restrict` would let LLVM move one
// thread's accesses past another's.
#define END_OF_STEP() __atomic_signal_fence(__ATOMIC_SEQ_CST)

// Runs blocks of a launch, one after another.
CpuResult gpucc_cpu_run_blocks(const CpuLaunch *launch, uint64_t first, uint64_t count,
                               const char *arguments, RunBlock *run_block);

// Takes every thread of a block one step from `state`, when all are known to reach the same next
// state, and returns that.
uint32_t gpucc_cpu_run_in_step(Thread *thread, Step *step, uint32_t state);

// Runs a block to its end, however its threads wait for each other.
CpuResult gpucc_cpu_schedule(Thread *thread, Step *step);

#endif
