// Runs the kernels of a .metallib on the CPU, and refuses what a GPU need not allow. This is what
// the stand-in for Metal asks of it. Any thread may call any function; dispatches run one at a
// time.
//
// The environment is read at each dispatch:
//
//   METAL_EXECUTOR_ORDER=reverse   threads and threadgroups run from the last to the first
//   METAL_EXECUTOR_FLUSH=1         subnormal floats are flushed to zero, as on Apple's GPUs
//   METAL_EXECUTOR_PATIENCE=N      it is a deadlock if threads poll N times and none of them ends
#ifndef TESTS_METAL_EXECUTOR_H
#define TESTS_METAL_EXECUTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The executor's own tests call it from Python.
#pragma GCC visibility push(default)

enum {
  EXECUTOR_SLOTS = 31,
  EXECUTOR_SIMD_WIDTH = 32,
  EXECUTOR_MAX_THREADS = 1024,
  EXECUTOR_THREADGROUP_BYTES = 32768,
};

// A function that gives null or false has written the reason here.
typedef struct {
  char text[1024];
} ExecutorError;

typedef struct ExecutorLibrary ExecutorLibrary;
typedef struct ExecutorPipeline ExecutorPipeline;

// Copies the bytes, and checks the container.
ExecutorLibrary *executor_open_library(const void *bytes, size_t size, ExecutorError *error);
void executor_close_library(ExecutorLibrary *library);

// The major version of the oldest macOS that can load it. None of its functions needs a later one.
unsigned executor_library_macos(const ExecutorLibrary *library);
bool executor_has_function(const ExecutorLibrary *library, const char *name);

typedef struct {
  unsigned static_threadgroup_bytes;
  unsigned max_threads;
  unsigned macos; // the oldest that knows the function's version of AIR
} ExecutorLimits;

// Verifies and compiles a function's module. The pipeline may outlive the library.
ExecutorPipeline *executor_create_pipeline(const ExecutorLibrary *library, const char *name,
                                           ExecutorError *error);
void executor_destroy_pipeline(ExecutorPipeline *pipeline);
ExecutorLimits executor_pipeline_limits(const ExecutorPipeline *pipeline);

// As MTLResourceUsage.
enum { EXECUTOR_READ = 1, EXECUTOR_WRITE = 2 };

// A whole buffer. Kernels see only `address`, which must be at least 2^32 and below 2^46, so that
// it is no address of another kind. Ranges may repeat, and then their usages add up.
typedef struct {
  uint64_t address;
  void *memory;
  uint64_t size;
  unsigned usage;
} ExecutorRange;

// All zeros is an empty slot.
typedef struct {
  // From setBuffer:offset:atIndex:. Its usage is ignored: the kernel's metadata decides.
  ExecutorRange buffer;
  uint64_t offset;
  // Or from setBytes:length:atIndex:.
  const void *bytes;
  size_t length;
} ExecutorBinding;

typedef struct {
  ExecutorBinding bindings[EXECUTOR_SLOTS];
  uint64_t threadgroup_lengths[EXECUTOR_SLOTS];
  const ExecutorRange *resident; // from useResource:usage: and residency sets
  size_t resident_count;
  uint64_t groups[3], threads[3];
} ExecutorDispatch;

// Returns when the kernel has ended, or at its first violation. It also checks the dispatch itself:
// its sizes against the limits, and that each parameter has a binding that is long enough and
// aligned.
bool executor_dispatch(const ExecutorPipeline *pipeline, const ExecutorDispatch *dispatch,
                       ExecutorError *error);

#pragma GCC visibility pop

#endif
