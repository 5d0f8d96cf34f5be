// The state of the one dispatch that is running.
#ifndef TESTS_METAL_EXECUTOR_RUN_H
#define TESTS_METAL_EXECUTOR_RUN_H

#include "tests/metal/executor/pipeline.h"

typedef enum { THREAD_WAITS, THREAD_AT_BARRIER, THREAD_ENDED } ThreadState;

typedef struct Group Group;

// What a lane brings to a SIMD function.
typedef struct {
  uint64_t value;
  unsigned operand;
  float a[2], b[2]; // its elements of two matrices
} Offer;

typedef struct {
  Group *group;
  unsigned index;
  ThreadState state;
  uint64_t rank, first_rank; // where it waits, and where its current function's ranks start
  Offer offer;
  char *stack; // null until it starts
  void *context;
  const char *kernel_frames; // the end of the part of the stack that is the kernel's
} Thread;

typedef struct {
  Thread *lanes;
  unsigned lane_count;
  // The lanes that went on last, and their offers at that time.
  uint32_t active;
  Offer offers[EXECUTOR_SIMD_WIDTH];
} SimdGroup;

struct Group {
  uint64_t position[3];
  SimdGroup simd_groups[EXECUTOR_MAX_THREADS / EXECUTOR_SIMD_WIDTH];
  char *memory;
  Thread threads[];
};

typedef struct {
  ExecutorRange *items;
  size_t count, last_used;
} Ranges;

typedef struct {
  uint64_t address, size, offset; // the last is into a group's memory
} Window;

typedef struct {
  const ExecutorPipeline *pipeline;
  const ExecutorDispatch *dispatch;
  ExecutorError *error;
  bool is_reversed, has_failed;
  uint64_t patience, polls; // the second since a thread last ended
  unsigned thread_count, simd_group_count;

  uint64_t addresses[MAX_PARAMETERS];
  Ranges device, constant;
  Window windows[MAX_THREADGROUP_VARIABLES + EXECUTOR_SLOTS];
  uint64_t group_bytes;

  Thread *current;
  void *scheduler;
} Run;

extern Run run;

// ---- memory.c ----

// Sets out the address spaces. Free the ranges afterwards, even if it fails.
bool bind_memory(void);

// The host's address for an access by the current thread, which ends the dispatch if it is wrong.
void *resolve_access(uint64_t address, uint64_t size, Space space, unsigned alignment,
                     unsigned usage);

// ---- thread.c ----

// Runs a thread until it waits or ends.
void resume_thread(Thread *thread);

// For the current thread.
void wait_at(uint64_t rank, ThreadState state);
__attribute__((format(printf, 1, 2))) _Noreturn void abandon(const char *pattern, ...);

// Fails the dispatch, in a thread's name.
void blame(const Thread *thread, const char *text);

// ---- schedule.c ----

bool run_grid(void);

// ---- simd.c ----

// The current thread's result, once its SIMD group has its offers.
uint64_t simd_result(SimdOperation operation, NumberKind kind);
float simd_matrix_product(unsigned index, float sum);

#endif
