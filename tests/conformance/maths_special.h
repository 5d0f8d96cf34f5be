// The tests of special_maths.c, which are alike for floats and doubles.
#include "maths.h"

TYPED_TEST(gamma) {
  ABOUT(11.631728396567448, tgamma, 4.5);
  ABOUT(-0.9453087204829419, tgamma, -2.5);
  ABOUT(72.104204742008, lgamma, 30.25);
  ABOUT(1.2880225246980774, lgamma, 0.25);
  GIVES(-INFINITY, tgamma, -0.0);
  GIVES(NAN, tgamma, -3);
  GIVES(0.0, lgamma, 1);
  GIVES(INFINITY, lgamma, -3);
}

TYPED_TEST(bessel) {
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
TYPED_TEST(bessel_of_any_order) {
  WITHIN(BY_TYPE(2.2e-6, 5e-12), TYPED(jn)(INT(3), NUMBER(2.5)), 0.21660039103911352);
  WITHIN(BY_TYPE(2.2e-6, 5e-12), TYPED(yn)(INT(3), NUMBER(2.5)), -0.756055496753671);
}

TYPED_TEST(inverse_and_scaled_error_functions) {
  ABOUT(-0.8134198475976185, erfinv, -0.75);
  ABOUT(3.465505025803331, erfcinv, 0x1p-20);
  ABOUT(0.01879588886141675, erfcx, 30);
  ABOUT(3.003171663627452, erfcx, -0.75);
  GIVES(INFINITY, erfinv, 1);
  GIVES(-INFINITY, erfcinv, 2);
}

TYPED_TEST(normal_distribution) {
  ABOUT(0.7733726476231318, normcdf, 0.75);
  ABOUT(2.866515718791939e-07, normcdf, -5);
  ABOUT(0.6744897501960817, normcdfinv, 0.75);
  ABOUT(-4.7630010342678135, normcdfinv, 0x1p-20);
  GIVES(0.0, normcdf, -INFINITY);
  GIVES(NAN, normcdfinv, 1.5);
}

TYPED_TEST(angles_in_half_turns) {
  ABOUT(0.3826834323650898, sinpi, 1000.125);
  ABOUT(0.3826834323650898, cospi, -0.375);
  GIVES(0.0, sinpi, 3);
  GIVES(-1, cospi, 3);
  Number results[2];
  TYPED(sincospi)(NUMBER(0.375), &results[0], &results[1]);
  NEAR(results[0], 0.9238795325112867);
  NEAR(results[1], 0.3826834323650898);
}

TYPED_TEST(lengths_and_reciprocal_roots) {
  ABOUT(-0.7368062997280773, rcbrt, -2.5);
  ABOUT(0.38313051408846055, rhypot, 2.5, 0.75);
  ABOUT(3.7416573867739413, norm3d, 1, -2, 3);
  ABOUT(1.7927286711931566e+30, norm3d, 0x1p100, 0x1p100, 1);
  ABOUT(0.2672612419124244, rnorm3d, 1, -2, 3);
  ABOUT(5.477225575051661, norm4d, 1, -2, 3, 4);
  ABOUT(0.18257418583505536, rnorm4d, 1, -2, 3, 4);
}

TYPED_TEST(lengths_of_arrays) {
  const Number numbers[] = {NUMBER(1), -2, 3, 4, 5};
  NEAR(TYPED(norm)(INT(5), numbers), 7.416198487095663);
  NEAR(TYPED(rnorm)(INT(5), numbers), 0.13483997249264842);
}
