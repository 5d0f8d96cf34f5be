// The arena. AddressSanitizer is told which of its bytes are in use, so that it sees overruns.
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
enum { GAP_BYTES = 0 };
#endif

enum { CHUNK_BYTES = 256 * 1024, FIRST_CAPACITY = 8 };

// The links keep every chunk reachable, so that leak checkers stay quiet.
typedef struct Chunk {
  struct Chunk *previous;
  size_t used, size;
  _Alignas(max_align_t) char bytes[];
} Chunk;

static Chunk *newest;

static _Noreturn void run_out(void) {
  fputs("gpucc: error: out of memory\n", stderr);
  exit(1);
}

void *allocate(size_t count, size_t size) {
  if (size > 0 && count > SIZE_MAX / 2 / size) {
    run_out();
  }
  size_t bytes = align_up(count * size + GAP_BYTES, _Alignof(max_align_t));
  if (!newest || bytes > newest->size - newest->used) {
    size_t chunk_size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    Chunk *chunk = calloc(1, sizeof *chunk + chunk_size);
    if (!chunk) {
      run_out();
    }
    chunk->previous = newest;
    chunk->size = chunk_size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk_size);
    newest = chunk;
  }
  void *start = newest->bytes + newest->used;
  newest->used += bytes;
  ASAN_UNPOISON_MEMORY_REGION(start, count * size);
  return start;
}

void release_arena(void) {
  while (newest) {
    Chunk *previous = newest->previous;
    free(newest);
    newest = previous;
  }
}

void *make_room(void *items, size_t count, size_t *capacity, size_t size) {
  if (!items || count >= *capacity) {
    *capacity = count > 0 ? 2 * count : FIRST_CAPACITY;
    void *larger = allocate(*capacity, size);
    items = items ? memcpy(larger, items, count * size) : larger;
    ASAN_POISON_MEMORY_REGION((char *)items + count * size, (*capacity - count) * size);
  }
  ASAN_UNPOISON_MEMORY_REGION((char *)items + count * size, size);
  return items;
}
