// The CUDA driver, called directly: to run nvcc's code, and to time both compilers' in one way.
// Any failure ends the program.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "bench/measure.h"
#include "runtime/cuda/api.h"

// Opens the driver, on the device and in the context that gpucc uses.
void peer_open(void);

CudaFunction peer_function(const char *cubin_path, const char *name);

// A launch with more than 48 KiB of dynamic shared memory needs this first.
void peer_allow_shared(CudaFunction function, size_t bytes);

void peer_launch(CudaFunction function, const gpucc_config *config, void **arguments);

// Queues a copy within the device.
void peer_copy(void *to, const void *from, size_t bytes);

// Measure the default stream's work between them, in milliseconds.
void timer_start(void);
double timer_stop(void);

#endif
