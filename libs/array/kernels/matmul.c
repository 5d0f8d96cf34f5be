// The matrix products that use no matrix unit, once for each type in which sums are kept.
// FLAGS: -fno-specialize
#include "libs/array/kernels/matmul_elements.h"

// A block's threads form a square. Each has runs of neighbouring rows and columns, which it reads
// from shared memory at once.
enum { SIDE_THREADS = 16, RUN = 4, RUN_DISTANCE = SIDE_THREADS * RUN };

// A slab is what a block holds of one factor at a time. Its padding keeps the stores to it in
// different banks.
enum { SLAB_DEPTH = 8, SLAB_PADDING = 4, LINES_AT_ONCE = PRODUCT_THREADS / SLAB_DEPTH };

// Unrolling hides the latency of a GPU's memory. On the CPU it would only lengthen the build.
#ifdef __GPUCC_CPU__
enum { SLAB_STEPS_AT_ONCE = 1, BATCH = 1 };
#else
enum { SLAB_STEPS_AT_ONCE = SLAB_DEPTH, BATCH = 8 };
#endif

enum { THIN_RESIDENT_BLOCKS = 4 };
static const unsigned ALL_LANES = 0xffffffff;

// What one thread brings to each slab: the elements at one depth of every LINES_AT_ONCE-th line.
typedef struct {
  const char *next;
  int line, depth; // in the slab
  int lines_left;
} Reader;

// Neighbouring threads read neighbouring elements, whichever way the factor lies.
static Reader start_reader(const Factor *factor, int64_t line, int64_t depth, int side) {
  bool follows_depth = llabs(factor->depth_step) < llabs(factor->line_step);
  Reader reader = {
      .line = follows_depth ? threadIdx.x / SLAB_DEPTH : threadIdx.x % LINES_AT_ONCE,
      .depth = follows_depth ? threadIdx.x % SLAB_DEPTH : threadIdx.x / LINES_AT_ONCE,
  };
  reader.lines_left = (int)min(factor->lines - line, side) - reader.line;
  reader.next = element_at(factor, line + reader.line, depth + reader.depth);
  return reader;
}

// Where the index-th row or column of a thread lies in the tile.
static int place_in_tile(int thread, int index) {
  return index / RUN * RUN_DISTANCE + thread * RUN + index % RUN;
}

#define NAME(stem) stem##_float
#define Sum float
#define FIRST_ENCODING AS_HALF
#define LAST_ENCODING AS_FLOAT
#define USUAL_ENCODING AS_FLOAT
#define TILE PRODUCT_TILE
#define RESIDENT_BLOCKS 2
#include "libs/array/kernels/matmul.inc"

#define NAME(stem) stem##_double
#define Sum double
#define FIRST_ENCODING AS_DOUBLE
#define LAST_ENCODING AS_DOUBLE
#define USUAL_ENCODING AS_DOUBLE
#define TILE PRODUCT_TILE
#define RESIDENT_BLOCKS 1
#include "libs/array/kernels/matmul.inc"

#define NAME(stem) stem##_integer
#define Sum uint64_t
#define FIRST_ENCODING AS_8_BITS
#define LAST_ENCODING AS_64_BITS
#define USUAL_ENCODING AS_32_BITS
#define TILE PRODUCT_INTEGER_TILE
#define RESIDENT_BLOCKS 2
#include "libs/array/kernels/matmul.inc"
