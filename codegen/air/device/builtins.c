// The builtins for indices and threads, in AIR.
#include "codegen/air/device/air.h"
#include "codegen/device/trap.h"
#include "ir/device/count.h"
#include "ir/device/groups.h"
#include "ir/device/spaces.h"

#include <gpucc/device/builtins.h>

#define IN(space) __attribute__((address_space(space)))
#define INPUT(type) __asm__(INPUT_PREFIX type) __attribute__((const))

unsigned position(Input input, unsigned axis) INPUT("number");
IN(AIR_SPACE_CONSTANT) const AirLaunch *launch(Input input) INPUT("launch");

void group_barrier(int memory, int scope) __asm__("air.wg.barrier");
void simd_barrier(int memory, int scope) __asm__("air.simdgroup.barrier");
void fence(int memory, int order, int scope) __asm__(FENCE_FUNCTION);

typedef uint16_t Lane;
unsigned simd_shuffle(unsigned value, Lane lane) __asm__("air.simd_shuffle.u.i32");
unsigned simd_shuffle_up(unsigned value, Lane delta) __asm__("air.simd_shuffle_up.u.i32");
unsigned simd_shuffle_down(unsigned value, Lane delta) __asm__("air.simd_shuffle_down.u.i32");
unsigned simd_shuffle_xor(unsigned value, Lane flip) __asm__("air.simd_shuffle_xor.u.i32");
uint64_t simd_ballot(bool predicate) __asm__("air.simd_ballot.i64");
unsigned simd_sum(unsigned value) __asm__("air.simd_sum.u.i32");
unsigned simd_min(unsigned value) __asm__("air.simd_min.s.i32");
unsigned simd_max(unsigned value) __asm__("air.simd_max.s.i32");
unsigned simd_unsigned_min(unsigned value) __asm__("air.simd_min.u.i32");
unsigned simd_unsigned_max(unsigned value) __asm__("air.simd_max.u.i32");

// ---- What the back end's passes call ----

IN(SPACE_GLOBAL) void *data(void) __asm__(DATA_FUNCTION);
IN(SPACE_GLOBAL) void *data(void) {
  return (IN(SPACE_GLOBAL) void *)launch(INPUT_LAUNCH)->data; // NOLINT(performance-no-int-to-ptr)
}

void trap(void) __asm__(TRAP_FUNCTION);
void trap(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  *(IN(SPACE_GLOBAL) uint32_t *)launch(INPUT_LAUNCH)->fault = 1;
}

// ---- Indices ----

#define AXES(name, input)                                                                          \
  unsigned __gpucc_builtin_##name##_x(void) {                                                      \
    return position(input, 0);                                                                     \
  }                                                                                                \
  unsigned __gpucc_builtin_##name##_y(void) {                                                      \
    return position(input, 1);                                                                     \
  }                                                                                                \
  unsigned __gpucc_builtin_##name##_z(void) {                                                      \
    return position(input, 2);                                                                     \
  }
AXES(thread_index, INPUT_THREAD_INDEX)
AXES(block_index, INPUT_BLOCK_INDEX)
AXES(block_size, INPUT_BLOCK_SIZE)
AXES(grid_size, INPUT_GRID_SIZE)

// ---- Blocks ----

void __gpucc_builtin_block_barrier(void) {
  group_barrier(AIR_ALL_MEMORY, AIR_SCOPE_THREADGROUP);
}

unsigned __gpucc_builtin_block_count(unsigned predicate) {
  return count_in_block(position(INPUT_THREAD_NUMBER, 0) == 0, predicate);
}

// Metal has no wider scope than the device.
#define FENCE(name, scope)                                                                         \
  void __gpucc_builtin_##name##_fence(void) {                                                      \
    fence(AIR_ALL_MEMORY, AIR_SEQUENTIAL, scope);                                                  \
  }
FENCE(block, AIR_SCOPE_THREADGROUP)
FENCE(device, AIR_SCOPE_DEVICE)
FENCE(system, AIR_SCOPE_DEVICE)

// ---- Warps ----

#define IS_KNOWN_TO_BE(value, wanted) (__builtin_constant_p(value) && (value) == (wanted))

static unsigned own_lane(void) {
  return position(INPUT_LANE, 0);
}

unsigned __gpucc_builtin_shuffle(unsigned mask, unsigned value, unsigned lane, unsigned width) {
  (void)mask;
  return simd_shuffle(value, (Lane)source_by_index(own_lane(), lane, width));
}

// Metal's forms have no segments, and need the same operand in all lanes.
#define RELATIVE_SHUFFLE(name)                                                                     \
  unsigned __gpucc_builtin_shuffle_##name(unsigned mask, unsigned value, unsigned operand,         \
                                          unsigned width) {                                        \
    (void)mask;                                                                                    \
    return IS_KNOWN_TO_BE(width, WARP_SIZE) && __builtin_constant_p(operand)                       \
               ? simd_shuffle_##name(value, (Lane)(operand % WARP_SIZE))                           \
               : simd_shuffle(value, (Lane)source_##name(own_lane(), operand, width));             \
  }
RELATIVE_SHUFFLE(up)
RELATIVE_SHUFFLE(down)
RELATIVE_SHUFFLE(xor)

unsigned __gpucc_builtin_ballot(unsigned mask, unsigned predicate) {
  return (unsigned)simd_ballot(predicate != 0) & mask;
}

unsigned __gpucc_builtin_active_mask(void) {
  return __gpucc_builtin_ballot(ALL_LANES, 1);
}

void __gpucc_builtin_warp_barrier(unsigned mask) {
  (void)mask;
  simd_barrier(AIR_ALL_MEMORY, AIR_SCOPE_THREADGROUP);
}

unsigned __gpucc_builtin_match(unsigned mask, unsigned value) {
  return match_in_group(__gpucc_builtin_ballot(mask, 1), value);
}

// Metal's reductions take in every lane that is there.
unsigned __gpucc_builtin_warp_reduce(unsigned mask, unsigned value, unsigned operation) {
  if (IS_KNOWN_TO_BE(mask, ALL_LANES)) {
    switch (operation) {
    case __GPUCC_REDUCE_ADD:
      return simd_sum(value);
    case __GPUCC_REDUCE_MIN:
      return simd_min(value);
    case __GPUCC_REDUCE_MAX:
      return simd_max(value);
    case __GPUCC_REDUCE_UNSIGNED_MIN:
      return simd_unsigned_min(value);
    case __GPUCC_REDUCE_UNSIGNED_MAX:
      return simd_unsigned_max(value);
    default:
      break;
    }
  }
  return reduce_in_group(__gpucc_builtin_ballot(mask, 1), own_lane(), value, operation);
}
