// The fast intrinsics, within the bounds of CUDA's programming guide. The reference is the ordinary
// function on doubles.
#include "maths.h"

#define SWEEP .blocks = 8, .threads = 128

static __device__ float sample_between(Test test, unsigned which, float least, float most) {
  return least + (most - least) * (float)(random_bits(test.thread, which) >> 40) * 0x1p-24F;
}

#define WITHIN_ULPS(count, got, wanted) WITHIN(last_place(wanted, BINARY32) * (count), got, wanted)

TEST(exponentials, SWEEP) {
  float x = sample_between(test, 0, -30, 30);
  WITHIN_ULPS(2 + floor(fabs(1.173 * x)) + 0.5, __expf(x), exp((double)x));
  WITHIN_ULPS(2 + floor(fabs(2.97 * x)) + 0.5, __exp10f(x), exp10((double)x));
  EXACTLY(__expf(FLOAT(-INFINITY)), 0.0);
  EXACTLY(__expf(FLOAT(100)), INFINITY);
}

TEST(logarithms, SWEEP) {
  float near_one = sample_between(test, 0, 0.5F, 2);
  WITHIN(exp2(-21.41), __logf(near_one), log((double)near_one));
  WITHIN(0x1p-22, __log2f(near_one), log2((double)near_one));
  WITHIN(0x1p-23, __log10f(near_one), log10((double)near_one));
  float large = sample_between(test, 1, 2, 1e6F);
  WITHIN_ULPS(3.5, __logf(large), log((double)large));
  WITHIN_ULPS(2.5, __log2f(large), log2((double)large));
  WITHIN_ULPS(3.5, __log10f(large), log10((double)large));
  EXACTLY(__logf(FLOAT(0)), -INFINITY);
  EXACTLY(__log2f(FLOAT(-1)), NAN);
}

TEST(trigonometric, SWEEP) {
  float x = sample_between(test, 0, -3.14F, 3.14F);
  float sine = 0;
  float cosine = 0;
  __sincosf(x, &sine, &cosine);
  WITHIN(exp2(-21.41), __sinf(x), sin((double)x));
  WITHIN(exp2(-21.19), __cosf(x), cos((double)x));
  WITHIN(exp2(-21.41), sine, sin((double)x));
  WITHIN(exp2(-21.19), cosine, cos((double)x));
  WITHIN(0x1p-18, __tanf(x / 4), tan(x / 4.0));
}

TEST(hyperbolic_tangent, SWEEP) {
  float x = sample_between(test, 0, -10, 10);
  WITHIN(0x1p-11 * fabs(tanh((double)x)), __tanhf(x), tanh((double)x));
  EXACTLY(__tanhf(FLOAT(-INFINITY)), -1);
}

// The guide defines the power as exp2f(y * __log2f(x)), whose error this allows for.
TEST(power_and_quotient, SWEEP) {
  float x = sample_between(test, 0, 0.1F, 10);
  float y = sample_between(test, 1, -4, 4);
  WITHIN_ULPS(64, __powf(x, y), pow((double)x, (double)y));
  WITHIN_ULPS(2.5, __fdividef(y, x), (double)y / x);
  WITHIN_ULPS(2.5, fdividef(y, x), (double)y / x);
}

TEST(saturation) {
  EXACTLY(__saturatef(FLOAT(0.25F)), 0.25);
  EXACTLY(__saturatef(FLOAT(1.5F)), 1);
  EXACTLY(__saturatef(FLOAT(-3)), 0.0);
  EXACTLY(__saturatef(FLOAT(-0.0F)), 0.0);
  EXACTLY(__saturatef(FLOAT(NAN)), 0.0);
}
