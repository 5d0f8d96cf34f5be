// What a Metal library and the runtime expect of each other. This is part of the fat binary's
// format.
//
// A variant's symbol is the name of a function of the library, which takes those that it uses of:
//
// - in buffer N, the kernel's Nth pointer parameter, if N is below AIR_POINTER_SLOTS. The pointer's
//   value is the bound address plus the 64-bit number at its own place in the argument block. That
//   number is most often 0; with another, any buffer can stand for null or for a stray address;
// - in buffer AIR_ARGUMENT_SLOT, the argument block. Any other pointer in it is an address as
//   `gpuAddress` gives them;
// - in buffer AIR_LAUNCH_SLOT, an AirLaunch;
// - in threadgroup buffer AIR_SHARED_SLOT, the dynamic shared memory. It
//   must be longer by the variant's `scratch_bytes`, which the kernel may skip for alignment, and
//   which the variant's `shared_bytes` include. Static shared memory is the function's own.
//
// A block is a threadgroup of the same three dimensions, and a warp is a SIMD group.
#ifndef FATBIN_AIR_IMAGE_H
#define FATBIN_AIR_IMAGE_H

#include <stdint.h>

enum {
  AIR_IMAGE_VERSION = 1,
  AIR_POINTER_SLOTS = 29,
  AIR_ARGUMENT_SLOT = 29,
  AIR_LAUNCH_SLOT = 30,
  AIR_SHARED_SLOT = 0,
  AIR_SHARED_ALIGNMENT = 16,
  AIR_SIMD_WIDTH = 32,
};

// An image's processor is this, and the major version of the oldest macOS that can load it.
#define AIR_PROCESSOR_PREFIX "macos"

typedef struct {
  uint64_t data;  // the address of the block that FatbinData describes, or 0
  uint64_t fault; // with FATBIN_REPORTS_TRAPS, the address of 32 bits that a trap sets to 1
} AirLaunch;

#endif
