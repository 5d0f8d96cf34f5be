// The gamma and Bessel functions, and the maths that CUDA adds to <math.h>.
#include "maths.h"

// CUDA's own bounds for these are up to 10.
enum { ULPS = 12 };

TEST(gamma) {
  ABOUT(11.631728396567448, tgamma, 4.5);
  ABOUT(-0.9453087204829419, tgamma, -2.5);
  ABOUT(72.104204742008, lgamma, 30.25);
  ABOUT(1.2880225246980774, lgamma, 0.25);
  GIVES(-INFINITY, tgamma, -0.0);
  GIVES(NAN, tgamma, -3);
  GIVES(0.0, lgamma, 1);
  GIVES(INFINITY, lgamma, -3);
}

TEST(bessel) {
  ABOUT(0.8642422751666486, j0, 0.75);
  ABOUT(-0.49709410246427405, j1, -2.5);
  ABOUT(0.4980703596152319, y0, 2.5);
  ABOUT(-1.0375945507692854, y1, 0.75);
  ABOUT(3.289839144050123, cyl_bessel_i0, 2.5);
  ABOUT(-2.5167162452886984, cyl_bessel_i1, -2.5);
  GIVES(0.0, j0, INFINITY);
  GIVES(-INFINITY, y0, 0);
  GIVES(NAN, y1, -1);
}

// CUDA bounds the absolute error of these.
TEST(bessel_of_any_order) {
  WITHIN(2.2e-6, jnf(INT(3), FLOAT(2.5F)), 0.21660039103911352);
  WITHIN(5e-12, jn(INT(3), DOUBLE(2.5)), 0.21660039103911352);
  WITHIN(2.2e-6, ynf(INT(3), FLOAT(2.5F)), -0.756055496753671);
  WITHIN(5e-12, yn(INT(3), DOUBLE(2.5)), -0.756055496753671);
}

TEST(inverse_and_scaled_error_functions) {
  ABOUT(-0.8134198475976185, erfinv, -0.75);
  ABOUT(3.465505025803331, erfcinv, 0x1p-20);
  ABOUT(0.01879588886141675, erfcx, 30);
  ABOUT(3.003171663627452, erfcx, -0.75);
  GIVES(INFINITY, erfinv, 1);
  GIVES(-INFINITY, erfcinv, 2);
}

TEST(normal_distribution) {
  ABOUT(0.7733726476231318, normcdf, 0.75);
  ABOUT(2.866515718791939e-07, normcdf, -5);
  ABOUT(0.6744897501960817, normcdfinv, 0.75);
  ABOUT(-4.7630010342678135, normcdfinv, 0x1p-20);
  GIVES(0.0, normcdf, -INFINITY);
  GIVES(NAN, normcdfinv, 1.5);
}

TEST(angles_in_half_turns) {
  ABOUT(0.3826834323650898, sinpi, 1000.125);
  ABOUT(0.3826834323650898, cospi, -0.375);
  GIVES(0.0, sinpi, 3);
  GIVES(-1, cospi, 3);
  float reals[2];
  double precise[2];
  sincospif(FLOAT(0.375F), &reals[0], &reals[1]);
  sincospi(DOUBLE(0.375), &precise[0], &precise[1]);
  NEAR(BINARY32, reals[0], 0.9238795325112867);
  NEAR(BINARY32, reals[1], 0.3826834323650898);
  NEAR(BINARY64, precise[0], 0.9238795325112867);
  NEAR(BINARY64, precise[1], 0.3826834323650898);
}

TEST(lengths_and_reciprocal_roots) {
  ABOUT(-0.7368062997280773, rcbrt, -2.5);
  ABOUT(0.38313051408846055, rhypot, 2.5, 0.75);
  ABOUT(3.7416573867739413, norm3d, 1, -2, 3);
  ABOUT(1.7927286711931566e+30, norm3d, 0x1p100, 0x1p100, 1);
  ABOUT(0.2672612419124244, rnorm3d, 1, -2, 3);
  ABOUT(5.477225575051661, norm4d, 1, -2, 3, 4);
  ABOUT(0.18257418583505536, rnorm4d, 1, -2, 3, 4);
}

TEST(lengths_of_arrays) {
  const float reals[] = {FLOAT(1), -2, 3, 4, 5};
  const double precise[] = {DOUBLE(1), -2, 3, 4, 5};
  NEAR(BINARY32, normf(INT(5), reals), 7.416198487095663);
  NEAR(BINARY64, norm(INT(5), precise), 7.416198487095663);
  NEAR(BINARY32, rnormf(INT(5), reals), 0.13483997249264842);
  NEAR(BINARY64, rnorm(INT(5), precise), 0.13483997249264842);
}
