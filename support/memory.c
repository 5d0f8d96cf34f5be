// The arena.
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
  size_t bytes = align_up(count * size, _Alignof(max_align_t));
  if (!newest || bytes > newest->size - newest->used) {
    size_t chunk_size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    Chunk *chunk = calloc(1, sizeof *chunk + chunk_size);
    if (!chunk) {
      run_out();
    }
    chunk->previous = newest;
    chunk->size = chunk_size;
    newest = chunk;
  }
  newest->used += bytes;
  return newest->bytes + newest->used - bytes;
}

void *make_room(void *items, size_t count, size_t *capacity, size_t size) {
  if (items && count < *capacity) {
    return items;
  }
  *capacity = count > 0 ? 2 * count : FIRST_CAPACITY;
  void *larger = allocate(*capacity, size);
  if (items) {
    memcpy(larger, items, count * size);
  }
  return larger;
}
