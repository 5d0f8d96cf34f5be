// PoCL's device for the host's processor, called directly. Any failure ends the program.
#ifndef BENCH_CPU_PEER_H
#define BENCH_CPU_PEER_H

#include "bench/cases.h"

// Builds a file of OpenCL C. Returns the number of threads that PoCL uses.
unsigned pocl_open(const char *source_path);

bool pocl_has_kernel(const char *name);

// Makes a case the current one. `data` has the first contents of each of its buffers.
void pocl_prepare(const Case *row, void *const *data);

// Launches the current case, and waits for it.
void pocl_run(void);

void pocl_read(size_t argument, void *data);
void pocl_release(void);

#endif
