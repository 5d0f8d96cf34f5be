// What a SPIR-V image and the runtime expect of each other. This is part of the fat binary's
// format.
//
// An entry point's parameters are, in order:
//
// - a pointer to work-group memory, for the static and then the dynamic shared memory. It is the
//   kernel's only memory of that kind, and the variant's size includes any padding for alignment;
// - a SpirvLaunch, as 64-bit integers;
// - the argument block, padded and cut into 64-bit integers. If it is larger than
//   SPIRV_MAX_DIRECT_BYTES, one integer stands for it: the address of a copy in the device's
//   memory.
//
// Pointers travel as integers, because a driver may refuse one that is just past an allocation.
//
// A block is a work-group of one dimension, because OpenCL leaves open how it would cut others into
// subgroups. The grid keeps its three.
#ifndef FATBIN_SPIRV_IMAGE_H
#define FATBIN_SPIRV_IMAGE_H

#include <stdint.h>

enum {
  SPIRV_IMAGE_VERSION = 1,
  SPIRV_SUBGROUP_SIZE = 32,
  SPIRV_MAX_BLOCK_THREADS = 1024,
  SPIRV_MAX_DIRECT_BYTES = 512,
  SPIRV_RECIPROCAL_BITS = 20,
};

// The processors. A file's kernels are divided between the first two.
#define SPIRV_BASE "base"
#define SPIRV_FP64 "fp64"
// A second form of each kernel in which some warps of a block may skip a warp operation. It is for
// drivers that make such an operation from a barrier of the whole work-group, and may need double.
#define SPIRV_LOCKSTEP "lockstep"

typedef struct {
  uint64_t data;  // the address of the block that FatbinData describes, or 0
  uint64_t fault; // with FATBIN_REPORTS_TRAPS, the address of 32 bits that a trap sets to 1
  uint16_t block_size[3], unused;
  uint32_t row_reciprocal, plane_reciprocal; // of x, and of x * y
} SpirvLaunch;

// A thread's number times this, without the last SPIRV_RECIPROCAL_BITS bits, is its exact quotient.
static inline uint32_t spirv_reciprocal(uint32_t divisor) {
  return ((1U << SPIRV_RECIPROCAL_BITS) + divisor - 1) / divisor;
}

#endif
