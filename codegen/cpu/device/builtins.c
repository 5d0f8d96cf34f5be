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

static unsigned exchange(unsigned mask, unsigned value, unsigned source_lane) {
  return with_lanes(WARP_SHUFFLE, mask, value, source_lane % WARP_SIZE);
}

// The shuffles follow PTX's shfl.sync. A warp falls into segments of `width` lanes, only the low
// five bits of an operand count, and a lane whose source is out of bounds keeps its own value.
static unsigned first_lane(unsigned width) {
  return own_lane() & (WARP_SIZE - width);
}

static unsigned last_lane(unsigned width) {
  return own_lane() | (width - 1);
}

unsigned __gpucc_builtin_shuffle(unsigned mask, unsigned value, unsigned lane, unsigned width) {
  return exchange(mask, value, first_lane(width) | (lane & (width - 1)));
}

unsigned __gpucc_builtin_shuffle_up(unsigned mask, unsigned value, unsigned delta, unsigned width) {
  delta %= WARP_SIZE;
  return exchange(mask, value, own_lane() - (own_lane() >= first_lane(width) + delta ? delta : 0));
}

unsigned __gpucc_builtin_shuffle_down(unsigned mask, unsigned value, unsigned delta,
                                      unsigned width) {
  unsigned source = own_lane() + delta % WARP_SIZE;
  return exchange(mask, value, source <= last_lane(width) ? source : own_lane());
}

unsigned __gpucc_builtin_shuffle_xor(unsigned mask, unsigned value, unsigned flip, unsigned width) {
  unsigned source = own_lane() ^ (flip % WARP_SIZE);
  return exchange(mask, value, source <= last_lane(width) ? source : own_lane());
}
