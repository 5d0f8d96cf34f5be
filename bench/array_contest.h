// Times the array library beside a peer, and keeps the score of each group of cases.
#ifndef BENCH_ARRAY_CONTEST_H
#define BENCH_ARRAY_CONTEST_H

#include "bench/measure.h"

#include <gpucc/array.h>

enum { ELEMENTS = 1 << 26 };

// Queues one run of a case.
typedef void Contestant(const void *context, gpucc_stream stream);

// Prints both times and their ratio, and counts that for the present group.
void contest(const char *name, Contestant *own, Contestant *peer, const void *context);

// On device 0, with ELEMENTS elements that are not set.
gpucc_array make_vector(gpucc_type type);

// Ends the program unless the two contiguous arrays have the same bytes.
void require_same(const gpucc_array *own, const gpucc_array *peers);

// Runs the cases, and prints their mean and worst ratios.
void run_group(const char *name, const char *peer, void (*run_cases)(void));

// ---- The groups ----

void time_reductions(void);
void time_short_reductions(void);
void time_reductions_along_axes(void);
void time_elementwise(void);
void time_awkward_layouts(void);
void time_own_operations(void);
void time_random_numbers(void);
void time_scans(void);
void time_scans_along_axes(void);
void time_sorts(void);
void time_skewed_sorts(void);

#endif
