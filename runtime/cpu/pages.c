// Maps memory between inaccessible margins.
#include "runtime/cpu/pages.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  MARGIN_BYTES = 64 * 1024,  // a whole number of pages on every system
  MAX_MAPPED_BUFFERS = 4096, // Linux allows a process about 65,000 mappings
  // A buffer on the heap starts at an odd multiple of this, which tells it from a mapped one.
  BUFFER_ALIGNMENT = 256,
  HEAP_ALIGNMENT = 2 * BUFFER_ALIGNMENT,
};

static atomic_size_t mapped_buffers;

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

void *pages_allocate_buffer(size_t bytes) {
  void *memory = NULL;
  if (mapped_buffers >= MAX_MAPPED_BUFFERS) {
    return posix_memalign(&memory, HEAP_ALIGNMENT, BUFFER_ALIGNMENT + bytes) == 0
               ? (char *)memory + BUFFER_ALIGNMENT
               : NULL;
  }
  memory = pages_map(bytes);
  mapped_buffers += memory != NULL;
  return memory;
}

void pages_release_buffer(void *pointer, size_t bytes) {
  if ((uintptr_t)pointer % HEAP_ALIGNMENT != 0) {
    free((char *)pointer - BUFFER_ALIGNMENT);
  } else {
    pages_unmap(pointer, bytes);
    mapped_buffers--;
  }
}

// With MS_ASYNC, msync does nothing but this check.
bool pages_exist(const void *start, size_t bytes) {
  size_t offset = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
  return msync((char *)start - offset, offset + bytes, MS_ASYNC) == 0 || errno != ENOMEM;
}
