// Time on a GPU is dear, so random data is made once for all cases, and compared on the device.
#include "bench/buffers.h"

#include "bench/measure.h"
#include "harness_kernels.h"

#include <math.h>
#include <stdlib.h>

enum {
  MAX_POOLS = 64,
  STAGGER = 1021, // each argument starts this many elements further into its pool
  COMPARING_BLOCK = 256,
  MAX_COMPARING_THREADS = 1 << 17,
};

// Random elements of one content and bound.
typedef struct {
  Argument kind;
  char *elements;
} Pool;

static Pool *find_pool(const Argument *argument) {
  static Pool pools[MAX_POOLS];
  Pool *pool = pools;
  while (pool->elements &&
         (pool->kind.content != argument->content || pool->kind.value != argument->value)) {
    require(++pool < pools + MAX_POOLS, "the cases need too many kinds of data");
  }
  return pool;
}

// Fresh host memory is slow to touch, so one buffer serves all pools.
static void *host_buffer(size_t bytes) {
  static void *buffer;
  static size_t size;
  if (bytes > size) {
    free(buffer);
    buffer = malloc(bytes);
    size = bytes;
  }
  require(buffer, "out of memory");
  return buffer;
}

static const void *first_values(const Argument *argument, size_t position) {
  Pool *pool = find_pool(argument);
  size_t count = argument->count + (size_t)MAX_ARGUMENTS * STAGGER;
  if (pool->kind.count < count) {
    pool->kind = *argument;
    pool->kind.count = count;
    size_t bytes = buffer_bytes(&pool->kind);
    void *data = host_buffer(bytes);
    generate(&pool->kind, (unsigned)argument->content + (unsigned)argument->value, data);
    MUST(gpucc_free(pool->elements));
    MUST(gpucc_alloc((void **)&pool->elements, bytes));
    MUST(gpucc_copy(pool->elements, data, bytes));
  }
  size_t skipped = argument->content == OFFSETS ? 0 : position * STAGGER;
  return pool->elements + skipped * element_bytes(argument);
}

static void fill(const Buffers *buffers, size_t position) {
  const Argument *argument = &buffers->row->arguments[position];
  const void *values = first_values(argument, position);
  MUST(gpucc_copy(buffers->values[position].pointer, values, buffer_bytes(argument)));
}

void buffers_create(Buffers *buffers, const Case *row) {
  *buffers = (Buffers){.row = row, .count = argument_count(row)};
  for (size_t i = 0; i < buffers->count; i++) {
    const Argument *argument = &row->arguments[i];
    buffers->described[i] = describe_argument(argument, &buffers->values[i]);
    buffers->addresses[i] = (void *)buffers->described[i].value;
    if (is_buffer(argument)) {
      MUST(gpucc_alloc(&buffers->values[i].pointer, buffer_bytes(argument)));
      fill(buffers, i);
    }
  }
}

void buffers_release(Buffers *buffers) {
  for (size_t i = 0; i < buffers->count; i++) {
    if (is_buffer(&buffers->row->arguments[i])) {
      MUST(gpucc_free(buffers->values[i].pointer));
    }
  }
}

void buffers_reset(const Buffers *buffers) {
  for (size_t i = 0; i < buffers->count; i++) {
    if (buffers->row->arguments[i].use & OUTPUT) {
      fill(buffers, i);
    }
  }
}

Snapshot snapshot_take(const Buffers *buffers) {
  Snapshot snapshot = {0};
  for (size_t i = 0; i < buffers->count; i++) {
    const Argument *argument = &buffers->row->arguments[i];
    if (argument->use & OUTPUT) {
      MUST(gpucc_alloc(&snapshot.outputs[i], buffer_bytes(argument)));
      MUST(gpucc_copy(snapshot.outputs[i], buffers->values[i].pointer, buffer_bytes(argument)));
    }
  }
  return snapshot;
}

static Likeness compare(const Case *row, const Argument *argument, const void *got,
                        const void *expected) {
  static Distance *total;
  if (!total) {
    MUST(gpucc_alloc((void **)&total, sizeof *total));
  }
  Distance distance = {0};
  size_t threads =
      argument->count < MAX_COMPARING_THREADS ? argument->count : MAX_COMPARING_THREADS;
  MUST(gpucc_copy(total, &distance, sizeof distance));
  MUST(measure_distance_launch(gpucc_cover_1d(threads, COMPARING_BLOCK), argument->count,
                               (int)element_bytes(argument), is_real(argument), got, expected,
                               total));
  MUST(gpucc_copy(&distance, total, sizeof distance));
  if (!distance.has_other_bits) {
    return SAME_BITS;
  }
  double allowed = tolerance_of(row, argument) * sqrt(distance.norm);
  return sqrt(distance.difference) <= allowed ? CLOSE : FAR;
}

Likeness snapshot_compare(const Snapshot *snapshot, const Buffers *buffers) {
  Likeness worst = SAME_BITS;
  for (size_t i = 0; i < buffers->count; i++) {
    if (snapshot->outputs[i]) {
      Likeness likeness = compare(buffers->row, &buffers->row->arguments[i],
                                  buffers->values[i].pointer, snapshot->outputs[i]);
      worst = likeness < worst ? likeness : worst;
    }
  }
  return worst;
}

void snapshot_release(Snapshot *snapshot) {
  for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
    MUST(gpucc_free(snapshot->outputs[i]));
  }
}
