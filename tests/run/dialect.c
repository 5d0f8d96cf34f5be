// Where the kernel language follows CUDA and not C.
#ifdef __GPUCC__
#include <math.h>
#include <stdlib.h>

#define TYPE_IS(expression, type) _Static_assert(_Generic(expression, type: 1, default: 0), #type)
TYPE_IS(sqrt(1.0F), float);
TYPE_IS(sqrt(1.0), double);
TYPE_IS(sqrt(2), double);
TYPE_IS(pow(2.0F, 2), float);
TYPE_IS(pow(2.0F, 2.0), double);
TYPE_IS(pow(2, 2L), double);
TYPE_IS(fma(1.0F, 2.0, 3), double);
TYPE_IS(fma(1.0F, 2, 3), float);
TYPE_IS(abs(1L), long);
TYPE_IS(abs((short)1), int);
TYPE_IS(min(1, 2U), unsigned);
TYPE_IS(min('a', (short)2), int);
TYPE_IS(max(1.0F, 2), float);
TYPE_IS(max(1.0F, 2.0), double);
TYPE_IS(max(sizeof(int), 2), size_t);

inline int plain_inline(int x) {
  return x + 1;
}

// The program's own definitions win, even of names that LLVM thinks it knows.
#ifdef __clang_analyzer__ // Other tools have no such rule.
#define cosf own_cosf
#define floor own_floor
#define fmaf own_fmaf
#endif
static float cosf(float x) {
  return x + 42;
}

static __noinline__ double floor(double x) {
  return trunc(x) + 1000;
}

static int max3(int min, int gridDim, int c) {
  return max(max(min, gridDim), c);
}

static __device__ int calls;

// Nothing reaches this, so it is not held to the subset.
static long double host_only(int n) {
  static _Thread_local int depth;
  long double values[n];
  values[0] = depth++;
  free(malloc(1));
  return n > 1 ? host_only(n - 1) : values[0];
}

__global__ void values(float x, float *out, int *saturated) {
  out[0] = abs(-x);
  out[1] = plain_inline(2);
  out[2] = cosf(0.0F);
  out[3] = (unsigned char)(x * 400) + 1000 * (signed char)(x * 200) + (unsigned short)-(x * 4);
  out[4] = max3(1, 5, 3);
  out[5] = min(x, NAN) + max(-1, -2);
  out[6] = min(-1, 7U) + abs(3U - 5U);
  out[7] = ++calls;
  saturated[0] = (int)(x * 1e20F);
  saturated[1] = (int)(unsigned)-(x * 4);
  saturated[2] = (int)sqrtf(-x);
#ifdef __GPUCC_PTX__
  unsigned sum = 0;
  __asm__("add.u32 %0, %1, %2;" : "=r"(sum) : "r"(40), "r"(2));
  out[8] = sum;
#else
  __asm__ volatile("" ::: "memory");
  out[8] = -42;
#endif
}

__global__ void own_floor_of(float x, double *out) {
  *out = floor(x) + __builtin_floor(x + 1.0);
}

// These names mean something to PTX or to the C library.
static __global__ void WARP_SZ(float *out) {
  out[0] = 1;
}

__global__ void größe(float *out) {
  out[1] = 2;
}

__global__ void fmaf(float *out) {
  out[2] = fma(out[0], out[1], 1.0F);
}

#else
#include "dialect.h"
#include "harness.h"

static void test_values(void) {
  float got[9];
  int saturated[3];
  float *out = OUTPUT(got);
  int *saturated_out = OUTPUT(saturated);
  OK(values_launch(blocks_of(1, 1), 0.75F, out, saturated_out));
  OK(values_launch(blocks_of(1, 1), 0.75F, out, saturated_out));
  DOWNLOAD(got, out);
  DOWNLOAD(saturated, saturated_out);
  bool runs_ptx = strcmp(device_info()->backend, "cuda") == 0;
  const float wanted[] = {0.75F, 3, 42, 44 - 106000, 5, -0.25F, 9, 2, runs_ptx ? 42 : -42};
  for (size_t i = 0; i < LENGTH(got); i++) {
    SAME_AT(got, i, wanted[i]);
  }
  for (size_t i = 0; i < LENGTH(saturated); i++) {
    SAME_AT(saturated, i, i == 0 ? INT32_MAX : 0);
  }
}

static void test_own_floor(void) {
  double got[1];
  double *out = OUTPUT(got);
  if (RUNS_UNLESS_ON_METAL(own_floor_of_launch(blocks_of(1, 1), 0.75F, out))) {
    DOWNLOAD(got, out);
    SAME(got[0], 1001);
  }
}

static void test_names(void) {
  float got[3];
  float *out = OUTPUT(got);
  OK(WARP_SZ_launch(blocks_of(1, 1), out));
  OK(größe_launch(blocks_of(1, 1), out));
  OK(fmaf_launch(blocks_of(1, 1), out));
  DOWNLOAD(got, out);
  for (int i = 0; i < 3; i++) {
    SAME_AT(got, i, i + 1);
  }
}

int main(void) {
  test_values();
  test_own_floor();
  test_names();
}
#endif
