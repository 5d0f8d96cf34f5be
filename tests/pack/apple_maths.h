// What the run tests' references use of glibc's maths, and Apple's lacks. These have only a
// double's precision, which is ample: Metal computes with floats.
#ifndef TESTS_PACK_APPLE_MATHS_H
#define TESTS_PACK_APPLE_MATHS_H
#ifdef __APPLE__

#include <math.h>

// The tests also paste this name into others, so it cannot be a macro.
static inline double exp10(double x) {
  return __exp10(x);
}

#define exp10l exp10
#define j0l j0
#define j1l j1
#define jnl jn
#define y0l y0
#define y1l y1
#define ynl yn
#define M_PIl M_PI
#define M_2_SQRTPIl M_2_SQRTPI
#define M_SQRT2l M_SQRT2
#define M_SQRT1_2l M_SQRT1_2

#endif
#endif
