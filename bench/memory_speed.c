// Compares pinned copies and the pool with the CUDA runtime's, in turns, on one GPU.
#include "bench/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From cuda_runtime_api.h, so that this file can be checked without it. 0 is success.
typedef struct CUstream_st *CudaStream;
typedef struct CUmemPoolHandle_st *CudaPool;
enum { COPY_ANY_DIRECTION = 4, POOL_RELEASE_THRESHOLD = 4 };
int cudaMalloc(void **pointer, size_t bytes);
int cudaMallocHost(void **pointer, size_t bytes);
int cudaMallocAsync(void **pointer, size_t bytes, CudaStream stream);
int cudaFreeAsync(void *pointer, CudaStream stream);
int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, CudaStream stream);
int cudaStreamCreate(CudaStream *stream);
int cudaStreamSynchronize(CudaStream stream);
int cudaDeviceGetDefaultMemPool(CudaPool *pool, int device);
int cudaMemPoolSetAttribute(CudaPool pool, int attribute, void *value);

#define CUDA(call) require((call) == 0, #call " has failed")

enum { ROUNDS = 41, MAX_COPY_BYTES = 256 << 20, COPIES = 8, LIVE = 64, PAIRS = 20 * LIVE };

typedef enum { THEIRS, OURS, SIDES } Side;

static CudaStream their_stream;
static gpucc_stream our_stream;
static void *on_host[SIDES], *on_device[SIDES];

static void wait_for(Side side) {
  if (side == OURS) {
    MUST(gpucc_stream_sync(our_stream));
  } else {
    CUDA(cudaStreamSynchronize(their_stream));
  }
}

static double time_copies(Side side, bool is_upload, size_t bytes) {
  void *to = is_upload ? on_device[side] : on_host[side];
  const void *from = is_upload ? on_host[side] : on_device[side];
  double start = host_microseconds();
  for (int i = 0; i < COPIES; i++) {
    if (side == OURS) {
      MUST(gpucc_copy_async(to, from, bytes, our_stream));
    } else {
      CUDA(cudaMemcpyAsync(to, from, bytes, COPY_ANY_DIRECTION, their_stream));
    }
  }
  wait_for(side);
  return (host_microseconds() - start) / COPIES;
}

static void compare_copies(bool is_upload, size_t bytes) {
  double times[SIDES][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (Side side = 0; side < SIDES; side++) {
      times[side][round] = time_copies(side, is_upload, bytes);
    }
  }
  double theirs = (double)bytes / median(times[THEIRS], ROUNDS) / 1e3;
  double ours = (double)bytes / median(times[OURS], ROUNDS) / 1e3;
  printf("pinned copy %s, %9zu bytes: CUDA %6.2f GB/s, gpucc %6.2f GB/s, ratio %.3f\n",
         is_upload ? "in " : "out", bytes, theirs, ours, ours / theirs);
}

typedef struct {
  double allocation, pair; // an allocation alone, and with its free
} Cost;

static void allocate(Side side, void **pointer, size_t bytes) {
  if (side == THEIRS) {
    CUDA(cudaMallocAsync(pointer, bytes, their_stream));
  } else if (gpucc_alloc_async(pointer, bytes, our_stream) != GPUCC_OK) {
    give_up(gpucc_last_error());
  }
}

static void release(Side side, void *pointer) {
  if (side == THEIRS) {
    CUDA(cudaFreeAsync(pointer, their_stream));
  } else if (gpucc_free_async(pointer, our_stream) != GPUCC_OK) {
    give_up(gpucc_last_error());
  }
}

static Cost time_pool(Side side, const size_t *sizes) {
  Cost cost = {0, 0};
  void *pointers[LIVE];
  for (int done = 0; done < PAIRS; done += LIVE) {
    double start = host_microseconds();
    for (int i = 0; i < LIVE; i++) {
      allocate(side, &pointers[i], sizes[i]);
    }
    cost.allocation += (host_microseconds() - start) / PAIRS;
    for (int i = 0; i < LIVE; i++) {
      release(side, pointers[i]);
    }
    cost.pair += (host_microseconds() - start) / PAIRS;
  }
  wait_for(side);
  return cost;
}

// Without `bytes`, the sizes are spread evenly over the powers of two up to 32 MiB.
static void compare_pools(const char *name, size_t bytes) {
  size_t sizes[LIVE];
  for (int i = 0; i < LIVE; i++) {
    sizes[i] = bytes > 0 ? bytes : (size_t)((1 + random_fraction()) * (256 << i % 17));
  }
  double allocations[SIDES][ROUNDS];
  double pairs[SIDES][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (Side side = 0; side < SIDES; side++) {
      Cost cost = time_pool(side, sizes);
      allocations[side][round] = cost.allocation;
      pairs[side][round] = cost.pair;
    }
  }
  double theirs = median(allocations[THEIRS], ROUNDS);
  double ours = median(allocations[OURS], ROUNDS);
  printf("warm pool, %s: cudaMallocAsync %.3f us, gpucc %.3f us, ratio %.3f; with the free %.3f\n",
         name, theirs, ours, ours / theirs,
         median(pairs[OURS], ROUNDS) / median(pairs[THEIRS], ROUNDS));
}

int main(void) {
  setenv("GPUCC_BACKEND", "cuda", 1);
  print_device();
  MUST(gpucc_stream_create(&our_stream, 0, 0));
  MUST(gpucc_alloc_pinned(&on_host[OURS], MAX_COPY_BYTES));
  MUST(gpucc_alloc(&on_device[OURS], MAX_COPY_BYTES));
  CUDA(cudaStreamCreate(&their_stream));
  CUDA(cudaMallocHost(&on_host[THEIRS], MAX_COPY_BYTES));
  CUDA(cudaMalloc(&on_device[THEIRS], MAX_COPY_BYTES));
  for (size_t i = 0; i < MAX_COPY_BYTES / sizeof(double); i++) {
    ((double *)on_host[OURS])[i] = ((double *)on_host[THEIRS])[i] = random_fraction();
  }
  for (size_t bytes = 64 << 10; bytes <= MAX_COPY_BYTES; bytes <<= 4) {
    compare_copies(true, bytes);
    compare_copies(false, bytes);
  }

  // Otherwise CUDA's pool would be cold again after each wait.
  CudaPool pool = NULL;
  CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA(cudaMemPoolSetAttribute(pool, POOL_RELEASE_THRESHOLD, &(unsigned long long){~0ULL}));
  compare_pools("1 KiB", 1 << 10);
  compare_pools("1 MiB", 1 << 20);
  compare_pools("64 MiB", 64 << 20);
  compare_pools("mixed", 0);
}
