// The builtins that are defined before optimisation, on AMD GPUs. waits.c has the rest.
#include "codegen/amdgcn/device/processor.h"

#include <gpucc/device/builtins.h>
#include <gpucc/device/constants.h>

#include <stdint.h>

#define GLOBAL __attribute__((address_space(1)))
#define CONSTANT __attribute__((address_space(4)))

// ---- Indices ----

// What HIP puts after a kernel's arguments, from code object version 5 on.
typedef struct {
  uint32_t grid_size[3];
  uint16_t block_size[3];
} HiddenArguments;

static const CONSTANT HiddenArguments *hidden_arguments(void) {
  return (const CONSTANT HiddenArguments *)__builtin_amdgcn_implicitarg_ptr();
}

#define INDICES(axis, number)                                                                      \
  unsigned __gpucc_builtin_block_index_##axis(void) {                                              \
    return __builtin_amdgcn_workgroup_id_##axis();                                                 \
  }                                                                                                \
  unsigned __gpucc_builtin_block_size_##axis(void) {                                               \
    return hidden_arguments()->block_size[number];                                                 \
  }                                                                                                \
  unsigned __gpucc_builtin_grid_size_##axis(void) {                                                \
    return hidden_arguments()->grid_size[number];                                                  \
  }
INDICES(x, 0)
INDICES(y, 1)
INDICES(z, 2)

// ---- Fences and the clock ----

// forbid_scalar_loads_after, in lower_atomics.c, has the reason for the empty statement.
#define FENCE(name, scope)                                                                         \
  void __gpucc_builtin_##name##_fence(void) {                                                      \
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope);                                               \
    __asm__ volatile("" ::: "memory");                                                             \
  }
FENCE(block, "workgroup")
FENCE(device, "agent")
FENCE(system, "")

// The counter that LLVM prefers on these has 20 bits, and wraps within a millisecond.
enum { WITH_TWO_COUNTERS = 10, WITH_SHORT_COUNTER = 11 };

uint64_t read_clock(void) __asm__(CLOCK_SYMBOL);
uint64_t read_clock(void) {
  switch (generation()) {
  case WITH_TWO_COUNTERS:
    return __builtin_amdgcn_s_memtime();
  case WITH_SHORT_COUNTER:
    return __builtin_readsteadycounter();
  default:
    return __builtin_readcyclecounter();
  }
}

// ---- Hints for the caches. Sizes and hints are constants after inlining ----

typedef uint32_t Words4 __attribute__((ext_vector_type(4)));

// A volatile access goes past the caches that are not coherent.
#define HINTED(name, T)                                                                            \
  static void load_##name(void *value, const T *address, unsigned hint) {                          \
    if (hint == __GPUCC_CACHE_GLOBAL || hint == __GPUCC_CACHE_NONE) {                              \
      *(T *)value = *(const volatile GLOBAL T *)address;                                           \
    } else if (hint == __GPUCC_CACHE_STREAMING || hint == __GPUCC_CACHE_LAST_USE) {                \
      *(T *)value = __builtin_nontemporal_load(address);                                           \
    } else {                                                                                       \
      *(T *)value = *address;                                                                      \
    }                                                                                              \
  }                                                                                                \
  static void store_##name(const void *value, T *address, unsigned hint) {                         \
    if (hint == __GPUCC_CACHE_GLOBAL || hint == __GPUCC_CACHE_NONE) {                              \
      *(volatile GLOBAL T *)address = *(const T *)value;                                           \
    } else if (hint == __GPUCC_CACHE_STREAMING) {                                                  \
      __builtin_nontemporal_store(*(const T *)value, address);                                     \
    } else {                                                                                       \
      *address = *(const T *)value;                                                                \
    }                                                                                              \
  }
HINTED(1, uint8_t)
HINTED(2, uint16_t)
HINTED(4, uint32_t)
HINTED(8, uint64_t)
HINTED(16, Words4)

#define BY_SIZE(access)                                                                            \
  switch (size) {                                                                                  \
  case 1:                                                                                          \
    return access##_1(value, address, hint);                                                       \
  case 2:                                                                                          \
    return access##_2(value, address, hint);                                                       \
  case 4:                                                                                          \
    return access##_4(value, address, hint);                                                       \
  case 8:                                                                                          \
    return access##_8(value, address, hint);                                                       \
  default:                                                                                         \
    return access##_16(value, address, hint);                                                      \
  }

void __gpucc_builtin_hinted_load(void *value, const void *address, unsigned size, unsigned hint) {
  BY_SIZE(load)
}

void __gpucc_builtin_hinted_store(const void *value, void *address, unsigned size, unsigned hint) {
  BY_SIZE(store)
}
