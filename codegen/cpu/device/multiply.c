// The product of two tiles. The lanes wait once, and then it is done for all of them in one piece,
// which vectorises.
#include "codegen/cpu/device/thread.h"
#include "codegen/cpu/device/tiles/cpu.h"

typedef struct {
  Job job;
  float *sum;
  uint16_t a[ELEMENTS], b[ELEMENTS];
  bool is_bfloat16;
} Part;

typedef float Run __attribute__((ext_vector_type(ELEMENTS), aligned(sizeof(float))));

static void widen_run(float *to, const uint16_t *from, bool is_bfloat16) {
  for (unsigned i = 0; i < ELEMENTS; i++) {
    to[i] = widen(from[i], 0, is_bfloat16);
  }
}

static void multiply(Job *const *jobs) {
  float a[TILE_SIZE * TILE_SIZE];
  float b[TILE_SIZE * TILE_SIZE];
#pragma nounroll
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    const Part *part = (const Part *)jobs[lane];
    widen_run(&a[first_place(__GPUCC_TILE_A, lane)], part->a, part->is_bfloat16);
    widen_run(&b[first_place(__GPUCC_TILE_B, lane)], part->b, part->is_bfloat16);
  }
#pragma nounroll
  for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
    const Part *part = (const Part *)jobs[lane];
    unsigned row = first_place(__GPUCC_TILE_SUM, lane) / TILE_SIZE;
    unsigned column = first_place(__GPUCC_TILE_SUM, lane) % TILE_SIZE;
    Run total = *(Run *)part->sum;
    for (unsigned k = 0; k < TILE_SIZE; k++) {
      total += a[place_at(row, k)] * *(const Run *)&b[place_at(k, column)];
    }
    *(Run *)part->sum = total;
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the job writes it.
void gpucc_cpu_multiply(float *sum, const void *factors, uint32_t is_bfloat16) {
  Part part = {.job = {multiply}, .sum = sum, .is_bfloat16 = is_bfloat16};
  __builtin_memcpy(part.a, factors, sizeof part.a);
  __builtin_memcpy(part.b, (const char *)factors + sizeof part.a, sizeof part.b);
  gpucc_cpu_share_job(&part.job);
}
