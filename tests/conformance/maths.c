// The functions of <math.h> whose results are approximate, at a few points and at their limits.
#include "maths.h"

enum { ULPS = 5 };

#define Number float
#include "maths_approximate.h"
#undef Number

#define Number double
#include "maths_approximate.h"
#undef Number

TEST(results_follow_the_arguments) {
  HAS_TYPE(sqrt(1.0F), float);
  HAS_TYPE(exp(1.0F), float);
  HAS_TYPE(pow(1.0F, 2.0F), float);
  HAS_TYPE(sqrt(1.0), double);
  HAS_TYPE(sqrt(2), double);
  HAS_TYPE(pow(1.0F, 2.0), double);
  HAS_TYPE(sqrtf(1.0), float);
  EXACTLY(sqrt(FLOAT(2)), 0x1.6a09e6p0);
  EXACTLY(min(FLOAT(-0.5F), 0.25F), -0.5);
}

TEST(results_follow_the_arguments_with_doubles) {
  EXACTLY(sqrt(INT(2)), 0x1.6a09e667f3bcdp0);
  EXACTLY(max(FLOAT(NAN), DOUBLE(0.1)), 0.1);
}
