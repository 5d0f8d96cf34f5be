// The table of maths functions.
#include "tests/metal/common/maths.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double reciprocal_root(double x) {
  return 1 / sqrt(x);
}

// Apple's is reported to lose the sign of a zero result.
static double round_to_positive_zero(double x) {
  double result = round(x);
  return result == 0 ? 0 : result;
}

static double clamp(double x, double low, double high) {
  return fmin(fmax(x, low), high);
}

static double saturate(double x) {
  return clamp(x, 0, 1);
}

static double fraction(double x) {
  return isnan(x) ? x : fmin(x - floor(x), 1 - FLT_EPSILON / 2);
}

static double sine_of_half_turns(double x) {
  double rest = remainder(x, 2);
  if (rest == trunc(rest)) {
    return copysign(0, x);
  }
  return sin(M_PI * (fabs(rest) > 0.5 ? copysign(1, rest) - rest : rest));
}

static double cosine_of_half_turns(double x) {
  return sin(M_PI * (0.5 - fabs(remainder(x, 2))));
}

static double tangent_of_half_turns(double x) {
  return sine_of_half_turns(x) / cosine_of_half_turns(x);
}

static double power_of_positive(double x, double y) {
  return x < 0 ? NAN : exp2(y * log2(x));
}

static double next_float(double x, double y) {
  return nextafterf((float)x, (float)y);
}

static double least_of_three(double x, double y, double z) {
  return fmin(fmin(x, y), z);
}

static double greatest_of_three(double x, double y, double z) {
  return fmax(fmax(x, y), z);
}

static const struct {
  const char *name;
  double (*of_one)(double);
  double (*of_two)(double, double);
  double (*of_three)(double, double, double);
} FUNCTIONS[] = {
    {"acos", .of_one = acos},
    {"acosh", .of_one = acosh},
    {"asin", .of_one = asin},
    {"asinh", .of_one = asinh},
    {"atan", .of_one = atan},
    {"atan2", .of_two = atan2},
    {"atanh", .of_one = atanh},
    {"ceil", .of_one = ceil},
    {"clamp", .of_three = clamp},
    {"cos", .of_one = cos},
    {"cosh", .of_one = cosh},
    {"cospi", .of_one = cosine_of_half_turns},
    {"exp", .of_one = exp},
    {"exp10", .of_one = exp10},
    {"exp2", .of_one = exp2},
    {"fabs", .of_one = fabs},
    {"floor", .of_one = floor},
    {"fma", .of_three = fma},
    {"fmax", .of_two = fmax},
    {"fmax3", .of_three = greatest_of_three},
    {"fmin", .of_two = fmin},
    {"fmin3", .of_three = least_of_three},
    {"fmod", .of_two = fmod},
    {"fract", .of_one = fraction},
    {"log", .of_one = log},
    {"log10", .of_one = log10},
    {"log2", .of_one = log2},
    {"nextafter", .of_two = next_float},
    {"pow", .of_two = pow},
    {"powr", .of_two = power_of_positive},
    {"rint", .of_one = rint},
    {"round", .of_one = round_to_positive_zero},
    {"rsqrt", .of_one = reciprocal_root},
    {"saturate", .of_one = saturate},
    {"sin", .of_one = sin},
    {"sinh", .of_one = sinh},
    {"sinpi", .of_one = sine_of_half_turns},
    {"sqrt", .of_one = sqrt},
    {"tan", .of_one = tan},
    {"tanh", .of_one = tanh},
    {"tanpi", .of_one = tangent_of_half_turns},
    {"trunc", .of_one = trunc},
    {0},
};

static unsigned arity(int function) {
  if (FUNCTIONS[function].of_one) {
    return 1;
  }
  return FUNCTIONS[function].of_two ? 2 : 3;
}

int find_maths(const char *name, unsigned argument_count) {
  for (int i = 0; FUNCTIONS[i].name; i++) {
    if (strcmp(FUNCTIONS[i].name, name) == 0 && arity(i) == argument_count) {
      return i;
    }
  }
  return -1;
}

double compute_maths(int function, double x, double y, double z) {
  switch (arity(function)) {
  case 1:
    return FUNCTIONS[function].of_one(x);
  case 2:
    return FUNCTIONS[function].of_two(x, y);
  default:
    return FUNCTIONS[function].of_three(x, y, z);
  }
}
