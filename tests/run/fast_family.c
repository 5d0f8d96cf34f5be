// The fast family, within the bounds and on the ranges of the CUDA programming guide.
#include <math.h>

enum { COUNT = 1024, EDGES = 8, EDGE_OF_SUBNORMALS = 1 };

// X(name, call, reference, least x, greatest x, absolute error, relative error)
#define EACH(X)                                                                                    \
  X(exp, __expf(x), exp(x), -80, 80, 0, (2 + 1.173 * fabs(x)) * 0x1p-23)                           \
  X(exp10, __exp10f(x), exp10(x), -30, 30, 0, (2 + 2.97 * fabs(x)) * 0x1p-23)                      \
  X(log, __logf(x), log(x), 0.01, 9, exp2(-21.41), 3 * 0x1p-23)                                    \
  X(log2, __log2f(x), log2(x), 0.01, 9, 0x1p-22, 2 * 0x1p-23)                                      \
  X(log10, __log10f(x), log10(x), 0.01, 9, 0x1p-24, 3 * 0x1p-23)                                   \
  X(sin, __sinf(x), sin(x), -3.14, 3.14, exp2(-21.41), 0x1p-23)                                    \
  X(cos, __cosf(x), cos(x), -3.14, 3.14, exp2(-21.19), 0x1p-23)                                    \
  X(sincos, difference(x), sin(x) - cos(x), -3.14, 3.14, 0x1p-20, 0)                               \
  X(tan, __tanf(x), tan(x), -1, 1, 0x1p-19, 0x1p-22)                                               \
  X(tanh, __tanhf(x), tanh(x), -9, 9, 0, 0x1p-11)                                                  \
  X(pow, __powf(x, 2.5F), pow(x, 2.5), 0.01, 9, 0, 0x1p-18)                                        \
  X(divide, __fdividef(3, x), 3 / x, 0.01, 9, 0, 2 * 0x1p-23)                                      \
  X(saturate, __saturatef(x), fmin(fmax(x, 0), 1), -2, 2, 0, 0)                                    \
  X(rsqrt, __frsqrt_rn(x), (float)(1 / sqrt(x)), 1, 4, 0, 0)                                       \
  X(tiny_rsqrt, __frsqrt_rn(x), (float)(1 / sqrt(x)), 1e-44, 3e-38, 0, 0)

#ifdef __GPUCC__

static float difference(float x) {
  float sine = 0;
  float cosine = 0;
  __sincosf(x, &sine, &cosine);
  return sine - cosine;
}

#define KERNEL(name, call, ...)                                                                    \
  __global__ void fast_##name(float *values) {                                                     \
    float x = values[threadIdx.x];                                                                 \
    values[threadIdx.x] = call;                                                                    \
  }
EACH(KERNEL)

__global__ void edges(float zero, int *out) {
  out[0] = __expf(zero - INFINITY) == 0 && __expf(zero + 100) == INFINITY && __expf(zero) == 1;
  out[EDGE_OF_SUBNORMALS] =
      __expf(zero - 100) > 0 && fabsf(__log2f(zero + 0x1p-140F) + 140) < 0.001F;
  out[2] = __logf(zero) == -INFINITY && isnan(__logf(zero - 1)) && isnan(__powf(zero - 2, 2));
  out[3] = isnan(__sinf(zero + INFINITY)) && __tanhf(zero - INFINITY) == -1;
  out[4] = __saturatef(zero + NAN) == 0 && __saturatef(NAN) == 0;
  out[5] = __frsqrt_rn(zero) == INFINITY && __frsqrt_rn(-zero) == -INFINITY;
  out[6] = __frsqrt_rn(zero + INFINITY) == 0 && isnan(__frsqrt_rn(zero - 1));
  out[7] = __fdividef(1, zero) == INFINITY;
}

#else
#include "fast_family.h"
#include "harness.h"

#define TEST(name, call, reference, least, greatest, absolute, relative)                           \
  static void test_##name(void) {                                                                  \
    float in[COUNT];                                                                               \
    float got[COUNT];                                                                              \
    for (int i = 0; i < COUNT; i++) {                                                              \
      in[i] = (float)((least) + ((greatest) - (least)) * (random_bits() * 0x1p-32));               \
    }                                                                                              \
    float *values = UPLOAD(in);                                                                    \
    OK(fast_##name##_launch(blocks_of(1, COUNT), values));                                         \
    DOWNLOAD(got, values);                                                                         \
    for (int i = 0; i < COUNT; i++) {                                                              \
      double x = in[i];                                                                            \
      double wanted = reference;                                                                   \
      EXPECT(may_flush(x) || fabs(got[i] - wanted) <= (absolute) + (relative) * fabs(wanted),      \
             "%s is %.9g, not %.9g, for %.9g", #call, got[i], wanted, x);                          \
    }                                                                                              \
  }
EACH(TEST)

int main(void) {
#define RUN(name, ...) test_##name();
  EACH(RUN)

  int got[EDGES];
  int *out = OUTPUT(got);
  OK(edges_launch(blocks_of(1, 1), 0, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < EDGES; i++) {
    if (i != EDGE_OF_SUBNORMALS || keeps_subnormals()) {
      SAME_AT(got, i, 1);
    }
  }
}
#endif
