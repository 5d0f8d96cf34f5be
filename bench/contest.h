// Checks and times one case, as nvcc and as gpucc compiled it. Any failure ends the program.
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "bench/cases.h"

enum { MAX_FATBINS = 8, MAX_CONTENDERS = 128, MAX_VARIANT_NAME = 32 };

// The programs. gpucc's fat binaries follow nvcc's two cubins.
enum { NVCC, NVCC_RESTRICT, FIRST_FATBIN };
enum { MAX_PROGRAMS = FIRST_FATBIN + MAX_FATBINS };

typedef struct {
  int program;
  char variant[MAX_VARIANT_NAME]; // that it took
  bool is_wrong;
  double microseconds; // 0 if it was not timed
} Contender;

// It holds no pointers, so that another process can read it.
typedef struct {
  // First each program as it launches by itself, and then each variant that it can be made to take.
  Contender contenders[MAX_CONTENDERS];
  int count;
  int running; // the contender that was launched last
  bool is_finished;
} Contest;

void contest_open(char *const *paths, int count);

// In bytes read and written a microsecond, for a large copy within the device.
double measure_copy_bandwidth(void);

// The variants are always checked, and timed only on request.
void contest_run(Contest *contest, const Case *row, bool times_variants);

#endif
