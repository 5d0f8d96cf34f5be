// Prints kernel_speed's results. speed_report.py reads them.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/contest.h"

typedef struct {
  Case row;
  Size size;
  Contest contest;
} Result;

typedef struct {
  char *const *paths; // of the programs
  int program_count;
  double copy_bandwidth; // in bytes a microsecond
  size_t count;
  Result results[SIZE_COUNT * MAX_CASES];
} Report;

extern const char *const SIZE_NAMES[SIZE_COUNT];

bool needs_copy_bandwidth(const Report *report);

void print_heading(const Report *report);
void print_result(const Report *report, const Result *result);
void print_variants(const Report *report, const Result *result);
void print_summary(const Report *report);

// Names what failed or gave wrong outputs, and returns whether anything did.
bool print_faults(const Report *report, const Result *result);

#endif
