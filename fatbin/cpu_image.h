// How the runtime calls the code in a CPU image. This is part of the fat binary's format: a change
// that old images cannot follow needs a new version, and the runtime keeps the old one.
#ifndef FATBIN_CPU_IMAGE_H
#define FATBIN_CPU_IMAGE_H

#include <stdint.h>

enum {
  CPU_IMAGE_VERSION = 1,
  CPU_MAX_BLOCK_THREADS = 1024,
  CPU_MAX_SHARED_BYTES = 256 * 1024,
  CPU_MAX_PRIVATE_BYTES = 512 * 1024, // for one thread's variables
  CPU_MEMORY_ALIGNMENT = 4096,        // of `shared` and `scratch`
};

typedef struct {
  uint32_t grid[3], block[3];
  const void *arguments;         // the argument block
  char *shared;                  // static shared memory, then dynamic
  char *scratch;                 // the variant's scratch_bytes
  const volatile uint32_t *stop; // becomes nonzero when another block has failed
} CpuLaunch;

typedef enum {
  CPU_FINISHED = 0,
  CPU_DEADLOCK = 1, // a warp operation waits for a thread that waits elsewhere
} CpuResult;

// Runs `count` blocks, one after another, from number `first`; x varies fastest.
typedef CpuResult CpuEntry(const CpuLaunch *launch, uint64_t first, uint64_t count);

#endif
