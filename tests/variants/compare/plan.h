// A plan is a text file of launches. Each has these lines, and ends with the last:
//
//   buffer CONTENTS BYTES [WORD]...   random, apart from the words that it starts with
//   pointer WORD                      an argument; so are the next three
//   integer WORD                      of 32 bits
//   float WORD                        its bits
//   struct WORD...
//   launch KERNEL GRID_X GRID_Y GRID_Z BLOCK_X BLOCK_Y BLOCK_Z SHARED_BYTES
//
// A word has 64 bits. It is a number, or the address @BUFFER+OFFSET in an earlier buffer of the
// launch. The contents are `bits`, `floats`, `doubles`, or `mixed` for floats and integers.
#ifndef TESTS_VARIANTS_COMPARE_PLAN_H
#define TESTS_VARIANTS_COMPARE_PLAN_H

#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
  MAX_BUFFERS = 32,
  MAX_ARGUMENTS = 48,
  MAX_WORDS = 32,
  MAX_NAME_BYTES = 64,
  // On each side of a buffer, in the same allocation.
  CANARY_BYTES = 4096,
};

typedef enum { BITS, FLOATS, DOUBLES, MIXED, CONTENTS_COUNT } Contents;

// The size and the three copies include the canaries.
typedef struct {
  Contents contents;
  size_t size;
  unsigned char *device, *initial, *wanted;
} Buffer;

typedef struct {
  char kernel[MAX_NAME_BYTES];
  gpucc_config config;
  size_t buffer_count, argument_count;
  Buffer buffers[MAX_BUFFERS];
  gpucc_argument arguments[MAX_ARGUMENTS];
  uint64_t words[MAX_ARGUMENTS][MAX_WORDS];
} Launch;

// Reads the next launch and allocates its buffers, with the same contents in every run. Returns
// false at the end of the file, and exits if it is malformed.
bool read_launch(FILE *plan, Launch *launch);
void release_launch(Launch *launch);

#endif
