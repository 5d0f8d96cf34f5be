// What a compiled module calls. Each acts for the current thread.
#include "tests/metal/common/maths.h"
#include "tests/metal/executor/run.h"

#include <inttypes.h>

static void *read_memory(uint64_t address, uint64_t size, Space space, unsigned alignment) {
  return resolve_access(address, size, space, alignment, EXECUTOR_READ);
}

static void *write_memory(uint64_t address, uint64_t size, Space space, unsigned alignment) {
  return resolve_access(address, size, space, alignment, EXECUTOR_WRITE);
}

// Comes before whatever may tell a thread that another has stored.
static void count_poll(uint64_t unused) {
  (void)unused;
  if (++run.polls > run.patience) {
    abandon("is in a deadlock: no thread has ended during %" PRIu64 " polls of memory",
            run.patience);
  }
}

// Waits until no lane of the SIMD group is at an earlier place.
static void meet(uint64_t rank) {
  wait_at(rank, THREAD_WAITS);
}

static void barrier(uint64_t rank) {
  wait_at(rank, THREAD_AT_BARRIER);
}

static uint64_t simd(uint64_t rank, SimdOperation operation, NumberKind kind, uint64_t value,
                     unsigned operand) {
  run.current->offer = (Offer){.value = value, .operand = operand};
  meet(rank);
  return simd_result(operation, kind);
}

// Gives one of the thread's two elements of `sum + a * b`, for matrices of 8 by 8. It brings its
// own two of each factor.
static float multiply(uint64_t rank, unsigned index, float a0, float a1, float b0, float b1,
                      float sum) {
  run.current->offer = (Offer){.a = {a0, a1}, .b = {b0, b1}};
  meet(rank);
  return simd_matrix_product(index, sum);
}

// Comes before a call with the call's first rank, and after it with the negative of that.
static void shift_ranks(uint64_t distance) {
  run.current->first_rank += distance;
}

static void reach_unreachable(uint64_t unused) {
  (void)unused;
  abandon("reaches `unreachable`");
}

void offer_services(void **services) {
  services[SERVICE_READ] = (void *)read_memory;
  services[SERVICE_WRITE] = (void *)write_memory;
  services[SERVICE_POLL] = (void *)count_poll;
  services[SERVICE_MEET] = (void *)meet;
  services[SERVICE_BARRIER] = (void *)barrier;
  services[SERVICE_SIMD] = (void *)simd;
  services[SERVICE_MULTIPLY] = (void *)multiply;
  services[SERVICE_SHIFT_RANKS] = (void *)shift_ranks;
  services[SERVICE_MATHS] = (void *)compute_maths;
  services[SERVICE_UNREACHABLE] = (void *)reach_unreachable;
}
