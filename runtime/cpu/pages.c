// Maps memory between inaccessible margins.
#include "runtime/cpu/pages.h"

#include "runtime/locks.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
  MARGIN_BYTES = 64 * 1024,  // a whole number of pages on every system
  MAX_MAPPED_BUFFERS = 4096, // Linux allows a process about 65,000 mappings
  // A buffer on the heap starts at an odd multiple of this, which tells it from a mapped one.
  BUFFER_ALIGNMENT = 256,
  HEAP_ALIGNMENT = 2 * BUFFER_ALIGNMENT,
  MAX_RELEASED_BUFFERS = 256,
  MIN_HUGE_BYTES = 4 << 20, // enough to hold a huge page wherever it starts
};

typedef struct {
  char *start;
  size_t bytes;
} Buffer;

static atomic_size_t mapped_buffers;

// A ring, guarded by tables_lock. They keep their addresses, and no memory.
static Buffer released[MAX_RELEASED_BUFFERS];
static size_t next_released;

static size_t with_margins(size_t bytes) {
  return MARGIN_BYTES + bytes + MARGIN_BYTES;
}

void *pages_map(size_t bytes) {
  char *mapping = bytes > SIZE_MAX / 2 ? MAP_FAILED
                                       : mmap(NULL, with_margins(bytes), PROT_NONE,
                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    return NULL;
  }
  if (mprotect(mapping + MARGIN_BYTES, bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping, with_margins(bytes));
    return NULL;
  }
  return mapping + MARGIN_BYTES;
}

void pages_unmap(void *pointer, size_t bytes) {
  munmap((char *)pointer - MARGIN_BYTES, with_margins(bytes));
}

// Takes the place of the oldest.
static void hold_addresses(Buffer buffer) {
  pthread_mutex_lock(&tables_lock);
  Buffer oldest = released[next_released];
  released[next_released] = buffer;
  next_released = (next_released + 1) % MAX_RELEASED_BUFFERS;
  pthread_mutex_unlock(&tables_lock);
  if (oldest.start) {
    pages_unmap(oldest.start, oldest.bytes);
  }
}

bool pages_find_released(uintptr_t address, uintptr_t *start, size_t *bytes) {
  bool is_found = false;
  pthread_mutex_lock(&tables_lock);
  for (size_t i = 0; !is_found && i < MAX_RELEASED_BUFFERS; i++) {
    *start = (uintptr_t)released[i].start;
    *bytes = released[i].bytes;
    is_found = address - *start < *bytes;
  }
  pthread_mutex_unlock(&tables_lock);
  return is_found;
}

// Under a limit on its address space, the process may not be able to spare those addresses.
static bool may_hold_addresses(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

void *pages_allocate_buffer(size_t bytes) {
  void *memory = NULL;
  if (mapped_buffers >= MAX_MAPPED_BUFFERS) {
    return posix_memalign(&memory, HEAP_ALIGNMENT, BUFFER_ALIGNMENT + bytes) == 0
               ? (char *)memory + BUFFER_ALIGNMENT
               : NULL;
  }
  memory = pages_map(bytes);
  mapped_buffers += memory != NULL;
#ifdef MADV_HUGEPAGE
  // A block of threads touches many rows of an array, each of which would need its own translation.
  if (memory && bytes >= MIN_HUGE_BYTES) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
#endif
  return memory;
}

void pages_release_buffer(void *pointer, size_t bytes) {
  if ((uintptr_t)pointer % HEAP_ALIGNMENT != 0) {
    free((char *)pointer - BUFFER_ALIGNMENT);
    return;
  }
  mapped_buffers--;
  if (may_hold_addresses() &&
      mmap(pointer, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1,
           0) != MAP_FAILED) {
    hold_addresses((Buffer){pointer, bytes});
  } else {
    pages_unmap(pointer, bytes);
  }
}

// With MS_ASYNC, msync makes this check, and waits for nothing.
bool pages_exist(const void *start, size_t bytes) {
  size_t offset = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
  uintptr_t released_start = 0;
  size_t released_bytes = 0;
  return !pages_find_released((uintptr_t)start, &released_start, &released_bytes) &&
         (msync((char *)start - offset, offset + bytes, MS_ASYNC) == 0 || errno != ENOMEM);
}

// A GPU's driver keeps its addresses mapped, without access.
bool pages_are_unreadable(const void *start, size_t bytes) {
#ifdef __linux__
  char byte = 0;
  if (process_vm_readv(getpid(), &(struct iovec){&byte, 1}, 1, &(struct iovec){(void *)start, 1}, 1,
                       0) < 0 &&
      errno == EFAULT) {
    return true;
  }
#endif
  return !pages_exist(start, bytes);
}
