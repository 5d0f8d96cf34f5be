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

// ---- What a kernel that is built with --check tells the runtime ----

enum {
  CPU_READS = 1 << 0,
  CPU_WRITES = 1 << 1,
  CPU_SYNCHRONIZES =
      1 << 2,              // it is atomic or volatile, so the program expects others at its address
  CPU_COPIES = 1 << 3,     // some of the bytes may be padding
  CPU_KEEPS_BITS = 1 << 4, // it only passes bits on that may be padding, or beside a bit-field
  CPU_BASE_IS_OBJECT = 1 << 5, // the base is the start of the variable that the program means
  CPU_BLOCK_BARRIER = 1 << 6,
  CPU_FENCE = 1 << 7,
};

// An access, a barrier or a fence in the source. Each inlined copy has its own.
typedef struct {
  const char *place; // "file:line:column"
  uint32_t flags, alignment;
  uint64_t private_bytes; // the size of the thread's own variable at the base, or 0
} CpuSite;

typedef enum { CPU_GLOBAL, CPU_CONSTANT, CPU_SHARED, CPU_DYNAMIC_SHARED } CpuObjectKind;

typedef struct {
  const char *name;
  uint64_t kind;
  uint64_t start; // an address, or an offset in shared memory
  uint64_t size;  // of dynamic shared memory, the launch gives it
} CpuObject;

// The variables that a kernel can reach.
typedef struct {
  const CpuObject *items;
  uint64_t count;
} CpuObjects;

// One that finds a fault does not return.
typedef struct {
  void (*start_block)(const CpuObjects *objects, uint64_t block);
  void (*resume_thread)(uint32_t thread);
  void (*suspend_thread)(void);
  // `base` is the pointer that the address was computed from.
  void (*access)(const CpuSite *site, const void *base, const void *address, uint64_t size);
  void (*reach)(const CpuSite *site); // the block's barrier, or a fence
  void (*open_barrier)(void);
  void (*open_warp_barrier)(uint32_t first_thread, uint32_t lanes);
} CpuChecks;

// ---- Entry points ----

typedef struct {
  uint32_t grid[3], block[3];
  const void *arguments;         // the argument block
  char *shared;                  // static shared memory, then dynamic
  char *scratch;                 // the variant's scratch_bytes
  const volatile uint32_t *stop; // becomes nonzero when another block has failed
  const CpuChecks *checks;
} CpuLaunch;

typedef enum {
  CPU_FINISHED = 0,
  CPU_DEADLOCK = 1,           // a warp operation waits for a thread that waits elsewhere
  CPU_INCOMPLETE_PRODUCT = 2, // not all of a warp's 32 lanes come to a product of tiles
} CpuResult;

// Runs `count` blocks, one after another, from number `first`; x varies fastest.
typedef CpuResult CpuEntry(const CpuLaunch *launch, uint64_t first, uint64_t count);

#endif
