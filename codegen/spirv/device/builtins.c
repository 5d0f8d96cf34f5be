// The builtins for indices and threads, in SPIR-V. LLVM makes an instruction of each call of a
// function with one of these mangled names. Address spaces still have their portable numbers.
#include "codegen/device/trap.h"
#include "codegen/spirv/device/instructions.h"
#include "fatbin/spirv_image.h"
#include "ir/device/count.h"
#include "ir/device/groups.h"
#include "ir/device/spaces.h"

#include <gpucc/device/builtins.h>

#define IN(space) __attribute__((address_space(space)))

uint64_t local_id(int axis) __asm__("_Z32__spirv_BuiltInLocalInvocationIdi");
uint64_t workgroup_id(int axis) __asm__("_Z26__spirv_BuiltInWorkgroupIdi");
uint64_t workgroup_count(int axis) __asm__("_Z28__spirv_BuiltInNumWorkgroupsi");
void control_barrier(int threads, int scope,
                     int semantics) __asm__("_Z22__spirv_ControlBarrieriii");
void memory_barrier(int scope, int semantics) __asm__("_Z21__spirv_MemoryBarrierii");
unsigned group_shuffle(int scope, unsigned value,
                       unsigned lane) __asm__("_Z30__spirv_GroupNonUniformShuffleijj");
unsigned group_ballot(int scope, bool predicate) __asm__(BALLOT_FUNCTION);
IN(SPACE_GLOBAL)
void *to_global(void *pointer,
                int storage) __asm__("_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPvi");
IN(SPACE_PRIVATE)
void *to_private(void *pointer,
                 int storage) __asm__("_Z42__spirv_GenericCastToPtrExplicit_ToPrivatePvi");

const SpirvLaunch *launch(void) __asm__(LAUNCH_FUNCTION);

// ---- What the back end's passes call ----

IN(SPACE_GLOBAL) void *data(void) __asm__(DATA_FUNCTION);
IN(SPACE_GLOBAL) void *data(void) {
  return (IN(SPACE_GLOBAL) void *)launch()->data; // NOLINT(performance-no-int-to-ptr)
}

void trap(void) __asm__(TRAP_FUNCTION);
void trap(void) {
  *(IN(SPACE_GLOBAL) uint32_t *)launch()->fault = 1; // NOLINT(performance-no-int-to-ptr)
}

// It does not ask about shared memory, whose first address may look like null.
unsigned space_of(void *pointer) __asm__(SPACE_FUNCTION);
unsigned space_of(void *pointer) {
  if ((uint64_t)to_global(pointer, STORAGE_CROSS_WORKGROUP) != 0) {
    return SPACE_GLOBAL;
  }
  return (uint64_t)to_private(pointer, STORAGE_FUNCTION) != 0 ? SPACE_PRIVATE : SPACE_SHARED;
}

// ---- Indices ----

static unsigned thread_number(void) {
  return (unsigned)local_id(0);
}

static unsigned row_number(void) {
  return thread_number() * launch()->row_reciprocal >> SPIRV_RECIPROCAL_BITS;
}

unsigned __gpucc_builtin_thread_index_x(void) {
  return thread_number() - row_number() * launch()->block_size[0];
}

unsigned __gpucc_builtin_thread_index_z(void) {
  return thread_number() * launch()->plane_reciprocal >> SPIRV_RECIPROCAL_BITS;
}

unsigned __gpucc_builtin_thread_index_y(void) {
  return row_number() - __gpucc_builtin_thread_index_z() * launch()->block_size[1];
}

#define AXIS(name, axis)                                                                           \
  unsigned __gpucc_builtin_block_index_##name(void) {                                              \
    return (unsigned)workgroup_id(axis);                                                           \
  }                                                                                                \
  unsigned __gpucc_builtin_block_size_##name(void) {                                               \
    return launch()->block_size[axis];                                                             \
  }                                                                                                \
  unsigned __gpucc_builtin_grid_size_##name(void) {                                                \
    return (unsigned)workgroup_count(axis);                                                        \
  }
AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)

// ---- Blocks ----

void __gpucc_builtin_block_barrier(void) {
  control_barrier(SCOPE_WORKGROUP, SCOPE_WORKGROUP, SEMANTICS_SEQUENTIAL | SEMANTICS_ALL_MEMORY);
}

// SPIR-V's own reduction would take shared memory that the runtime does not know of.
unsigned __gpucc_builtin_block_count(unsigned predicate) {
  return count_in_block(thread_number() == 0, predicate);
}

#define FENCE(name, scope)                                                                         \
  void __gpucc_builtin_##name##_fence(void) {                                                      \
    memory_barrier(scope, SEMANTICS_SEQUENTIAL | SEMANTICS_ALL_MEMORY);                            \
  }
FENCE(block, SCOPE_WORKGROUP)
FENCE(device, SCOPE_DEVICE)
FENCE(system, SCOPE_CROSS_DEVICE)

// ---- Warps ----

static unsigned own_lane(void) {
  return thread_number() % WARP_SIZE;
}

static unsigned read_lane(unsigned mask, unsigned value, unsigned source) {
  (void)mask;
  return group_shuffle(SCOPE_SUBGROUP, value, source);
}

DEFINE_SHUFFLES

static unsigned existing_lanes(void) {
  const uint16_t *size = launch()->block_size;
  unsigned count = (unsigned)(size[0] * size[1] * size[2]) - (thread_number() - own_lane());
  return count < WARP_SIZE ? (1U << count) - 1 : ALL_LANES;
}

// PoCL gives garbage for the lanes that a block's last warp lacks.
unsigned __gpucc_builtin_ballot(unsigned mask, unsigned predicate) {
  return group_ballot(SCOPE_SUBGROUP, predicate != 0) & mask & existing_lanes();
}

unsigned __gpucc_builtin_active_mask(void) {
  return __gpucc_builtin_ballot(ALL_LANES, 1);
}

// A subgroup's own barrier needs all its lanes. A ballot also brings together those that are there.
void __gpucc_builtin_warp_barrier(unsigned mask) {
  (void)mask;
  memory_barrier(SCOPE_SUBGROUP, SEMANTICS_ACQUIRE_RELEASE | SEMANTICS_ALL_MEMORY);
  group_ballot(SCOPE_SUBGROUP, true);
  memory_barrier(SCOPE_SUBGROUP, SEMANTICS_ACQUIRE_RELEASE | SEMANTICS_ALL_MEMORY);
}

unsigned __gpucc_builtin_match(unsigned mask, unsigned value) {
  return match_in_group(__gpucc_builtin_ballot(mask, 1), value);
}

unsigned __gpucc_builtin_warp_reduce(unsigned mask, unsigned value, unsigned operation) {
  return reduce_in_group(__gpucc_builtin_ballot(mask, 1), own_lane(), value, operation);
}
