// What variant_kernels.c shares with the programs that launch it.
#ifndef TESTS_RUNTIME_INPUTS_VARIANT_TYPES_H
#define TESTS_RUNTIME_INPUTS_VARIANT_TYPES_H

enum { GENERAL_CODE = 1, SPECIAL_CODE, MERGED_CODE };
enum { TRAPPING_TAIL = 99, SHARED_WORDS = 64 };

typedef struct {
  int count;
  char *data;
} View;

typedef struct {
  unsigned code, grid[3], added[3], tail;
} Seen;

#endif
