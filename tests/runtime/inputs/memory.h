// The memory calls that the stand-ins for CUDA and HIP have in common.
#ifndef TESTS_RUNTIME_INPUTS_MEMORY_H
#define TESTS_RUNTIME_INPUTS_MEMORY_H

#include "tests/runtime/inputs/injection.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_ALIGNMENT = 256 };

typedef struct Block {
  struct Block *next;
  char *start;
  size_t bytes;
  const char *kind;
} Block;

static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;
static Block *blocks;

// It starts as garbage.
static inline void *block_allocate(const char *kind, size_t bytes) {
  Block *block = malloc(sizeof *block);
  void *start = NULL;
  if (!block || posix_memalign(&start, MEMORY_ALIGNMENT, bytes) != 0) {
    abort();
  }
  memset(start, 0xa5, bytes < MEMORY_ALIGNMENT ? bytes : MEMORY_ALIGNMENT);
  pthread_mutex_lock(&blocks_lock);
  *block = (Block){blocks, start, bytes, kind};
  blocks = block;
  pthread_mutex_unlock(&blocks_lock);
  count_object(kind, 1);
  return start;
}

static inline Block **block_link(const void *address) {
  Block **link = &blocks;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->start >= (*link)->bytes) {
    link = &(*link)->next;
  }
  return link;
}

static inline bool block_exists(const void *address) {
  pthread_mutex_lock(&blocks_lock);
  bool exists = *block_link(address) != NULL;
  pthread_mutex_unlock(&blocks_lock);
  return exists;
}

static inline size_t blocks_total(const char *kind) {
  size_t total = 0;
  pthread_mutex_lock(&blocks_lock);
  for (const Block *block = blocks; block; block = block->next) {
    total += strcmp(block->kind, kind) == 0 ? block->bytes : 0;
  }
  pthread_mutex_unlock(&blocks_lock);
  return total;
}

// It ends the program unless a block of that kind starts there.
static inline void block_free(const char *kind, void *start) {
  pthread_mutex_lock(&blocks_lock);
  Block **link = block_link(start);
  Block *block = *link;
  if (!block || block->start != start || strcmp(block->kind, kind) != 0) {
    abort();
  }
  *link = block->next;
  pthread_mutex_unlock(&blocks_lock);
  free(start);
  free(block);
  count_object(kind, -1);
}

// It ends the program at an address that is not a multiple of the unit.
static inline void set_units(char *to, const void *unit, size_t unit_bytes, size_t count) {
  if ((uintptr_t)to % unit_bytes != 0) {
    abort();
  }
  for (size_t i = 0; i < count; i++) {
    memcpy(to + i * unit_bytes, unit, unit_bytes);
  }
}

// As both vendors count it for a kernel with few registers.
static inline int resident_blocks(int threads, size_t shared_bytes) {
  enum { UNIT_THREADS = 1536, UNIT_BLOCKS = 16, UNIT_SHARED_BYTES = 1 << 16 };
  int count = UNIT_THREADS / threads < UNIT_BLOCKS ? UNIT_THREADS / threads : UNIT_BLOCKS;
  return shared_bytes * (size_t)count > UNIT_SHARED_BYTES ? (int)(UNIT_SHARED_BYTES / shared_bytes)
                                                          : count;
}

#endif
