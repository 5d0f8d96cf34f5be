// The functions of <math.h> whose results are approximate, at a few points and at their limits.
#include "maths.h"

enum { ULPS = 5 };

TEST(trigonometric) {
  ABOUT(0.6816387600233341, sin, 0.75);
  ABOUT(0.5063656411097588, sin, -100);
  ABOUT(0.7316888688738209, cos, 0.75);
  ABOUT(0.8623188722876839, cos, -100);
  ABOUT(0.9315964599440725, tan, 0.75);
  ABOUT(0.5872139151569291, tan, -100);
  GIVES(-0.0, sin, -0.0);
  GIVES(NAN, cos, INFINITY);
}

TEST(trigonometric_of_huge_angles) {
  ABOUT(-0.8721836054182673, sin, 0x1p100);
  ABOUT(-0.5864143667609552, cos, 0x1.8p40);
  ABOUT(-0.5583496378112418, tan, 1e10);
}

TEST(sine_and_cosine_together) {
  float reals[2];
  double precise[2];
  sincosf(FLOAT(2.5F), &reals[0], &reals[1]);
  sincos(DOUBLE(2.5), &precise[0], &precise[1]);
  NEAR(BINARY32, reals[0], 0.5984721441039565);
  NEAR(BINARY32, reals[1], -0.8011436155469337);
  NEAR(BINARY64, precise[0], 0.5984721441039565);
  NEAR(BINARY64, precise[1], -0.8011436155469337);
}

TEST(inverse_trigonometric) {
  ABOUT(-0.848062078981481, asin, -0.75);
  ABOUT(2.4188584057763776, acos, -0.75);
  ABOUT(1.1902899496825317, atan, 2.5);
  ABOUT(2.761086276477428, atan2, 1, -2.5);
  ABOUT(-0.24497866312686414, atan2, -0.75, 3);
  ABOUT(-M_PI, atan2, -0.0, -1);
  GIVES(NAN, asin, 1.5);
  GIVES(0.0, acos, 1);
}

TEST(hyperbolic) {
  ABOUT(-6.0502044810397875, sinh, -2.5);
  ABOUT(0.0009765626552204365, sinh, 0x1p-10);
  ABOUT(6.132289479663686, cosh, 2.5);
  ABOUT(0.6351489523872873, tanh, 0.75);
  ABOUT(-0.0009765621895592603, tanh, -0x1p-10);
  ABOUT(-1.6472311463710958, asinh, -2.5);
  ABOUT(1.566799236972411, acosh, 2.5);
  ABOUT(0.9729550745276566, atanh, 0.75);
  GIVES(-1, tanh, -1000);
  GIVES(INFINITY, atanh, 1);
  GIVES(NAN, acosh, 0.5);
}

TEST(exponentials) {
  ABOUT(12.182493960703473, exp, 2.5);
  ABOUT(1.8048513878454153e-35, exp, -80);
  ABOUT(0.0008211879055212056, exp2, -10.25);
  ABOUT(316.22776601683796, exp10, 2.5);
  ABOUT(9.536747711537455e-07, expm1, 0x1p-20);
  ABOUT(-0.9179150013761012, expm1, -2.5);
  GIVES(0.0, exp, -INFINITY);
  GIVES(INFINITY, exp, 1000);
  GIVES(0x1p-140, exp2, -140);
}

TEST(logarithms) {
  ABOUT(0.9162907318741551, log, 2.5);
  ABOUT(-97.04060527839235, log, 0x1p-140);
  ABOUT(-0.4150374992788438, log2, 0.75);
  ABOUT(0.3979400086720376, log10, 2.5);
  ABOUT(9.536738616591883e-07, log1p, 0x1p-20);
  GIVES(0.0, log, 1);
  GIVES(-INFINITY, log2, 0);
  GIVES(NAN, log10, -1);
  GIVES(-INFINITY, log1p, -1);
}

TEST(powers) {
  ABOUT(1.9881768219176266, pow, 2.5, 0.75);
  ABOUT(-287626.58884932613, pow, -1.5, 31);
  ABOUT(3600335967724.147, pow, 0.75, -100.5);
  GIVES(1, pow, NAN, 0);
  GIVES(1, pow, 1, NAN);
  GIVES(NAN, pow, -2, 0.5);
  GIVES(-INFINITY, pow, -0.0, -3);
  GIVES(1, pow, -1, INFINITY);
}

TEST(roots) {
  ABOUT(-1.3572088082974534, cbrt, -2.5);
  ABOUT(0.6324555320336759, rsqrt, 2.5);
  ABOUT(1.6696086816425962e+21, rsqrt, 0x1p-141);
  ABOUT(2.6100766272276377, hypot, 2.5, -0.75);
  ABOUT(2.285289619247792e+30, hypot, 0x1p100, 0x1.8p100);
  GIVES(INFINITY, rsqrt, 0);
  GIVES(INFINITY, hypot, NAN, -INFINITY);
}

TEST(error_functions) {
  ABOUT(-0.7111556336535151, erf, -0.75);
  ABOUT(0.28884436634648486, erfc, 0.75);
  ABOUT(1.1224297172982926e-29, erfc, 8);
  GIVES(1, erf, INFINITY);
  GIVES(2, erfc, -INFINITY);
}

TEST(results_follow_the_arguments) {
  HAS_TYPE(sqrt(1.0F), float);
  HAS_TYPE(exp(1.0F), float);
  HAS_TYPE(pow(1.0F, 2.0F), float);
  HAS_TYPE(sqrt(1.0), double);
  HAS_TYPE(sqrt(2), double);
  HAS_TYPE(pow(1.0F, 2.0), double);
  HAS_TYPE(sqrtf(1.0), float);
  EXACTLY(sqrt(FLOAT(2)), 0x1.6a09e6p0);
  EXACTLY(sqrt(INT(2)), 0x1.6a09e667f3bcdp0);
  EXACTLY(min(FLOAT(-0.5F), 0.25F), -0.5);
  EXACTLY(max(FLOAT(NAN), DOUBLE(0.1)), 0.1);
}
