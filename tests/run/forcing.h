// For a run test that does the same with each variant forced. Both of its halves include this, the
// host's after the launchers.
#ifndef TESTS_RUN_FORCING_H
#define TESTS_RUN_FORCING_H

#ifdef __GPUCC__

static int global_x(void) {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

static int global_y(void) {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

// It can have every variant.
__global__ void probe(int width, const int *in, int *out) {
  int at = global_y() * width + global_x();
  out[at] = in[at];
}

#else
#include "harness.h"

static const char *forced;

static inline bool is_forced(const char *family) {
  return strncmp(forced, family, strlen(family)) == 0;
}

static inline bool is_merging(void) {
  return is_forced("blocks") || is_forced("threads");
}

// The launch must succeed, and take the forced variant or the general one as the condition says.
#define TAKEN_IF(condition, call)                                                                  \
  do {                                                                                             \
    OK(call);                                                                                      \
    EXPECT(strcmp(gpucc_last_variant(), (condition) ? forced : "general") == 0,                    \
           "with %s forced, %s took %s", forced, #call, gpucc_last_variant());                     \
  } while (0)
#define TAKEN(call) TAKEN_IF(true, call)
#define NOT_TAKEN(call) TAKEN_IF(false, call)

#define HOLDS_ALL(buffer, wanted)                                                                  \
  do {                                                                                             \
    static __typeof__(wanted) got;                                                                 \
    DOWNLOAD(got, buffer);                                                                         \
    for (size_t at = 0; at < LENGTH(got); at++) {                                                  \
      EXPECT(got[at] == (wanted)[at], "with %s forced, %s[%zu] is %ld, not %ld", forced, #buffer,  \
             at, (long)got[at], (long)(wanted)[at]);                                               \
    }                                                                                              \
  } while (0)

// Returns false, and says so, if this build has no such variant, as one at -O0 has not.
static inline bool force(const char *name) {
  enum { SIDE = 16, BLOCK_SIDE = 4 };
  static int square[SIDE * SIDE];
  forced = name;
  OK(gpucc_set_variant(name));
  const gpucc_config config = gpucc_cover_2d(SIDE, SIDE, BLOCK_SIDE, BLOCK_SIDE);
  OK(probe_launch(config, SIDE, ZEROS(square), ZEROS(square)));
  bool exists = strcmp(gpucc_last_variant(), name) == 0;
  if (!exists) {
    fprintf(stderr, "this build has no variant %s\n", name);
  }
  return exists;
}

#endif
#endif
