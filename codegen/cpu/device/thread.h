// What the CPU back end and its device library agree on. None of it leaves an image.
//
// A kernel becomes a step function, which runs one thread from one wait to the next. The library's
// loops and scheduler call it.
#ifndef CODEGEN_CPU_DEVICE_THREAD_H
#define CODEGEN_CPU_DEVICE_THREAD_H

#include "fatbin/cpu_image.h"
#include "ir/device/lanes.h"

#include <stdint.h>

// A thread's state says where it resumes and, in its low bits, what it waits for. State 0 starts a
// thread, and as a result says that it has finished.
typedef enum {
  WAIT_NONE,
  WAIT_BLOCK,
  WAIT_COUNT,    // as WAIT_BLOCK, and the result is the sum of the threads' values
  WAIT_WARP,     // for the lanes of a mask
  WAIT_CONVERGE, // for whichever lanes will come to the same place; the result is their mask
  WAIT_POLL,
} Wait;
enum { WAIT_BITS = 3, WAIT_MASK = (1 << WAIT_BITS) - 1, STATE_START = 0, STATE_FINISHED = 0 };

enum { MAX_UNIFORM_VALUES = 32 };

typedef enum {
  WARP_BARRIER,
  WARP_SHUFFLE,
  WARP_BALLOT,
  WARP_MATCH,
  WARP_REDUCE,
  WARP_JOB
} WarpOperation;

// A thread's part in an operation with others. The operand is a shuffle's source lane, a
// reduction's operation, or the number of the place at which to converge. A job's address is split
// between the value and the operand.
typedef struct {
  uint32_t mask, value, operand, result;
  WarpOperation operation;
} Exchange;

// The start of a lane's part in work that a warp does as one. The function gets each lane's part.
typedef struct Job {
  void (*run)(struct Job *const *jobs);
} Job;

typedef struct {
  // In the order of the index builtins.
  uint32_t thread_index[3], block_index[3], block_size[3], grid_size[3];
  // In a variant with vectors, each of the threads here is a group of the source's.
  uint32_t row_length;
  uint64_t number; // in the block, with x varying fastest
  const char *arguments;
  char *shared, *scratch;
  const volatile uint32_t *stop;
  Exchange *exchange;
  const CpuChecks *checks; // null unless the kernel is built with --check
  // Values that are the same in all threads, as of the last barrier and the next.
  uint64_t uniform_in[MAX_UNIFORM_VALUES], uniform_out[MAX_UNIFORM_VALUES];
} Thread;

typedef uint32_t Step(Thread *thread, uint32_t state);
typedef CpuResult RunBlock(Thread *thread);

// The back end replaces these two: by the step function's parameter, and by a return from it.
Thread *gpucc_cpu_thread(void);
void gpucc_cpu_yield(Wait wait);

// Waits until no lane of the warp can still come to this place. Places are numbered in the order of
// the source. Returns the lanes that have come.
uint32_t gpucc_cpu_converge(uint32_t place);

// Waits for all 32 lanes to come to this place, and has one lane's function run.
void gpucc_cpu_share_job(Job *job);

// As the builtin tile_multiply_add, with the two factors one after the other.
void gpucc_cpu_multiply(float *sum, const void *factors, uint32_t is_bfloat16);

// Each passes its arguments on to the runtime's CpuChecks.
void gpucc_cpu_check_block(const CpuChecks *runtime, const CpuObjects *objects, uint64_t block);
void gpucc_cpu_check_access(const CpuSite *site, const void *base, const void *address,
                            uint64_t size);
void gpucc_cpu_check_reach(const CpuSite *site);

// Stands where a barrier did. Without it, the alias scopes of `restrict` would let LLVM move one
// thread's accesses past another's.
#define END_OF_STEP() __atomic_signal_fence(__ATOMIC_SEQ_CST)

// Runs blocks of a launch, one after another. `checked` is null unless the kernel is.
CpuResult gpucc_cpu_run_blocks(const CpuLaunch *launch, uint64_t first, uint64_t count,
                               const char *arguments, RunBlock *run_block, uint32_t lanes,
                               const CpuObjects *checked);

// Takes every thread of a block one step from `state`, when all are known to reach the same next
// state, and returns that.
uint32_t gpucc_cpu_run_in_step(Thread *thread, Step *step, uint32_t state);

// Runs a block to its end, however its threads wait for each other.
CpuResult gpucc_cpu_schedule(Thread *thread, Step *step);

#endif
