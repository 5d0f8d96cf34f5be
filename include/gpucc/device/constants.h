// The numbers that the language passes to builtins, and that the back ends' libraries read.
#ifndef GPUCC_DEVICE_CONSTANTS_H
#define GPUCC_DEVICE_CONSTANTS_H
#ifdef __clang__ // The compiler's own source includes this too.
#pragma clang system_header
#endif

// The operation of warp_reduce.
enum {
  __GPUCC_REDUCE_ADD,
  __GPUCC_REDUCE_MIN,
  __GPUCC_REDUCE_MAX,
  __GPUCC_REDUCE_UNSIGNED_MIN,
  __GPUCC_REDUCE_UNSIGNED_MAX,
  __GPUCC_REDUCE_AND,
  __GPUCC_REDUCE_OR,
  __GPUCC_REDUCE_XOR,
};

// The hint of hinted_load and hinted_store. A target may ignore any but the last two, which ask for
// what other blocks have stored, and so make a load volatile.
enum {
  __GPUCC_CACHE_ALL,
  __GPUCC_CACHE_READ_ONLY,
  __GPUCC_CACHE_STREAMING,
  __GPUCC_CACHE_LAST_USE,
  __GPUCC_CACHE_GLOBAL,
  __GPUCC_CACHE_NONE,
};

// A tile's rows and columns, the elements that each lane has, and the bytes to which the lines of
// a matrix are best aligned.
enum { __GPUCC_TILE_SIZE = 16, __GPUCC_TILE_ELEMENTS = 8, __GPUCC_TILE_ALIGNMENT = 16 };

// A tile's role in `sum += a * b`, and the order of a matrix in memory.
enum { __GPUCC_TILE_A, __GPUCC_TILE_B, __GPUCC_TILE_SUM };
enum { __GPUCC_ROW_MAJOR, __GPUCC_COLUMN_MAJOR };

#endif
