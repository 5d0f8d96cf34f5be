// Measures the errors of the functions of functions.def, in units in the last place. docs/maths.md
// describes the method.
#ifndef TESTS_RUN_MATHS_MEASURE_H
#define TESTS_RUN_MATHS_MEASURE_H

#include "arguments.h"
#include "references.h"

typedef struct {
  const char *name;
  Long (*reference)(const Sample *sample, Type type);
  double bounds[TYPE_COUNT];
} Function;

#define FUNCTION(name, arguments, reference, float_ulps, double_ulps)                              \
  static Long reference_##name(const Sample *sample, Type type) {                                  \
    Long values[MAX_ARITY];                                                                        \
    for (int i = 0; i < MAX_ARITY; i++) {                                                          \
      values[i] = type == WIDE ? sample->wide[i] : sample->narrow[i];                              \
    }                                                                                              \
    NAME_ARGUMENTS(Long, values, sample->n);                                                       \
    return reference arguments;                                                                    \
  }
#define EXACT(name, arguments)                                                                     \
  static Long reference_##name(const Sample *sample, Type type) {                                  \
    if (type == WIDE) {                                                                            \
      NAME_ARGUMENTS(double, sample->wide, sample->n);                                             \
      return name arguments;                                                                       \
    }                                                                                              \
    NAME_ARGUMENTS(float, sample->narrow, sample->n);                                              \
    return name##f arguments;                                                                      \
  }
#include "functions.def"

static const Function FUNCTIONS[] = {
#define FUNCTION(name, arguments, reference, float_ulps, double_ulps)                              \
  {#name, reference_##name, {float_ulps, double_ulps}},
#define EXACT(name, arguments) {#name, reference_##name, {0, 0}},
#include "functions.def"
};

static inline double first_argument(const Sample *sample, Type type) {
  return type == WIDE ? sample->wide[0] : sample->narrow[0];
}

static inline double result_of(const Outcome *outcome, Type type) {
  return type == WIDE ? outcome->wide : outcome->narrow;
}

static inline bool is_named(const Function *function, const char *name) {
  return strcmp(function->name, name) == 0;
}

static inline bool is_bessel(const Function *function) {
  return strchr("jy", function->name[0]);
}

// No library keeps every digit close to each zero of these functions, so an ulp there is that of a
// result of this size.
static inline double least_size(const Function *function, const Sample *sample, Type type) {
  double x = first_argument(sample, type);
  if (is_named(function, "lgamma")) {
    return x < -2 ? 1 : 0;
  }
  if (!is_bessel(function)) {
    return 0;
  }
  bool has_order = function->name[1] == 'n';
  if (fabs(x) >= (has_order ? sample->n : 8)) {
    return sqrt(M_2_PI / fmax(fabs(x), 1)); // the height of the waves
  }
  return !has_order && fabs(x) > 0.5 ? 0x1p-8 : 0;
}

// An infinity counts as the next power of two after the largest finite number. The error is
// infinite if a NaN, an exact infinity or the sign of a zero argument's zero result is wrong.
static inline double error_in_ulps(const Function *function, const Sample *sample, Type type,
                                   double got, Long wanted) {
  if (isnan(got) || isnan(wanted)) {
    return isnan(got) && isnan(wanted) ? 0 : INFINITY;
  }
  if (isinf(wanted) || (got == 0 && wanted == 0)) {
    // C leaves open which of two zeros fmin and fmax give.
    bool is_signed = first_argument(sample, type) == 0 && !is_named(function, "fmin") &&
                     !is_named(function, "fmax");
    return got == wanted && (!is_signed || !signbit(got) == !signbit(wanted)) ? 0 : INFINITY;
  }
  Long top = ldexpl(1, type == WIDE ? DBL_MAX_EXP : FLT_MAX_EXP);
  wanted = fmaxl(-top, fminl(wanted, top));
  Long size = fmaxl(fabsl(wanted), least_size(function, sample, type));
  size = fmaxl(size, type == WIDE ? DBL_MIN : FLT_MIN);
  Long ulp = ldexpl(type == WIDE ? DBL_EPSILON : FLT_EPSILON, ilogbl(size));
  return (double)(fabsl(fmaxl(-top, fminl(got, top)) - wanted) / ulp);
}

static inline void print_call(const Function *function, const Sample *sample, Type type) {
  fprintf(stderr, "%s%s, with n = %d and", function->name, type == WIDE ? "" : "f", sample->n);
  for (int i = 0; i < MAX_ARITY; i++) {
    fprintf(stderr, " %.17g", type == WIDE ? sample->wide[i] : sample->narrow[i]);
  }
}

#endif
