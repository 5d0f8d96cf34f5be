// The arguments and results of one call of a function in functions.def, in each type.
#ifndef TESTS_RUN_MATHS_SAMPLE_H
#define TESTS_RUN_MATHS_SAMPLE_H

enum { MAX_ARITY = 4 };

typedef struct {
  double wide[MAX_ARITY];
  float narrow[MAX_ARITY];
  int n;
} Sample;

typedef struct {
  double wide;
  float narrow;
} Outcome;

// Gives the arguments the names that functions.def uses.
#define NAME_ARGUMENTS(T, values, order)                                                           \
  __attribute__((unused)) const T x = (values)[0];                                                 \
  __attribute__((unused)) const T y = (values)[1];                                                 \
  __attribute__((unused)) const T z = (values)[2];                                                 \
  __attribute__((unused)) const T w = (values)[3];                                                 \
  __attribute__((unused)) const int n = (order)
#define ARRAY(...) ((const __typeof__(x)[]){__VA_ARGS__})

#endif
