// The product of two tiles. The lanes wait once, and then it is done for all of them in one piece,
// which vectorises.
#include "codegen/cpu/device/thread.h"

#include <gpucc/device/constants.h>

enum { SIZE = __GPUCC_TILE_SIZE, ELEMENTS = __GPUCC_TILE_ELEMENTS };

typedef struct {
  Job job;
  float *sum;
  uint16_t a[ELEMENTS], b[ELEMENTS];
  bool is_bfloat16;
} Part;

static void widen(float *to, const uint16_t *from, bool is_bfloat16) {
  for (unsigned i = 0; i < ELEMENTS; i++) {
    to[i] = is_bfloat16 ? __builtin_bit_cast(float, (uint32_t)from[i] << 16)
                        : (float)__builtin_bit_cast(_Float16, from[i]);
  }
}

// A lane that is missing brings NaNs, so that the mistake shows.
static void multiply(Job *const *jobs) {
  static const Part MISSING = {.a = {[0 ... ELEMENTS - 1] = UINT16_MAX},
                               .b = {[0 ... ELEMENTS - 1] = UINT16_MAX}};
  float a[WARP_SIZE][ELEMENTS];
  float b[WARP_SIZE][ELEMENTS];
#pragma nounroll
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    const Part *part = jobs[lane] ? (const Part *)jobs[lane] : &MISSING;
    widen(a[lane], part->a, part->is_bfloat16);
    widen(b[lane], part->b, part->is_bfloat16);
  }
#pragma nounroll
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    if (jobs[lane]) {
      typedef float Run __attribute__((ext_vector_type(ELEMENTS), aligned(sizeof(float))));
      Run *sum = (Run *)((const Part *)jobs[lane])->sum;
      Run total = *sum;
      for (unsigned k = 0; k < SIZE; k++) {
        total += a[(lane & ~1U) + k / ELEMENTS][k % ELEMENTS] * *(const Run *)b[2 * k + lane % 2];
      }
      *sum = total;
    }
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the job writes it.
void gpucc_cpu_multiply(float *sum, const void *factors, uint32_t is_bfloat16) {
  Part part = {.job = {multiply}, .sum = sum, .is_bfloat16 = is_bfloat16};
  __builtin_memcpy(part.a, factors, sizeof part.a);
  __builtin_memcpy(part.b, (const char *)factors + sizeof part.a, sizeof part.b);
  gpucc_cpu_share_job(&part.job);
}
