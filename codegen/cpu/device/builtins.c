// The builtins that wait or order memory, on the CPU.
#include "codegen/cpu/device/thread.h"

#include <gpucc/device/builtins.h>

static unsigned own_lane(void) {
  return gpucc_cpu_thread()->number % WARP_SIZE;
}

static unsigned wait_for_result(Wait wait, unsigned value, unsigned operand) {
  gpucc_cpu_thread()->exchange->value = value;
  gpucc_cpu_thread()->exchange->operand = operand;
  gpucc_cpu_yield(wait);
  return gpucc_cpu_thread()->exchange->result;
}

static unsigned with_lanes(WarpOperation operation, unsigned mask, unsigned value,
                           unsigned operand) {
  gpucc_cpu_thread()->exchange->operation = operation;
  gpucc_cpu_thread()->exchange->mask = mask;
  return wait_for_result(WAIT_WARP, value, operand);
}

void __gpucc_builtin_block_barrier(void) {
  gpucc_cpu_yield(WAIT_BLOCK);
}

unsigned __gpucc_builtin_block_count(unsigned predicate) {
  return wait_for_result(WAIT_COUNT, predicate != 0, 0);
}

void __gpucc_builtin_warp_barrier(unsigned mask) {
  with_lanes(WARP_BARRIER, mask, 0, 0);
}

unsigned __gpucc_builtin_ballot(unsigned mask, unsigned predicate) {
  return with_lanes(WARP_BALLOT, mask, predicate != 0, 0);
}

unsigned __gpucc_builtin_match(unsigned mask, unsigned value) {
  return with_lanes(WARP_MATCH, mask, value, 0);
}

unsigned __gpucc_builtin_warp_reduce(unsigned mask, unsigned value, unsigned operation) {
  return with_lanes(WARP_REDUCE, mask, value, operation);
}

void gpucc_cpu_share_job(Job *job) {
  with_lanes(WARP_JOB, ~0U, (uint32_t)(uintptr_t)job, (uint32_t)((uintptr_t)job >> 32));
}

// The back end turns each call of active_mask into one of this.
uint32_t gpucc_cpu_converge(uint32_t place) {
  return wait_for_result(WAIT_CONVERGE, 0, place);
}

// One thread of the system runs a whole block.
void __gpucc_builtin_block_fence(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void __gpucc_builtin_device_fence(void) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __gpucc_builtin_system_fence(void) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static unsigned read_lane(unsigned mask, unsigned value, unsigned source) {
  return with_lanes(WARP_SHUFFLE, mask, value, source);
}

DEFINE_SHUFFLES
