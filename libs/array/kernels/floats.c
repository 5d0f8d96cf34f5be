// Element-wise arithmetic on floats. The 16-bit types compute in float, which is wide enough for
// the second rounding to do no harm.
// FLAGS: -fno-specialize
#include "operators.h"

// Two equal numbers differ only if they are zeros, and a sum passes a NaN on.
#define EXTREMES(Real, suffix)                                                                     \
  GPUCC_STEP Real minimum_##suffix(Real a, Real b) {                                               \
    Real tie = GPUCC_FROM_BITS(Real, GPUCC_TO_BITS(Real, a) | GPUCC_TO_BITS(Real, b));             \
    Real level = a == b ? tie : a + b;                                                             \
    Real other = b < a ? b : level;                                                                \
    return a < b ? a : other;                                                                      \
  }                                                                                                \
  GPUCC_STEP Real maximum_##suffix(Real a, Real b) {                                               \
    return -minimum_##suffix(-a, -b);                                                              \
  }

EXTREMES(float, float)
EXTREMES(double, double)

#define FLOAT_OPERATORS(name, Type, Wide)                                                          \
  GPUCC_STEP void name##_compute(gpucc_pack *result, const gpucc_pack *inputs, int lanes,          \
                                 unsigned option) {                                                \
    switch ((Operator)option) {                                                                    \
      LANE_CASE(OPERATOR_ADD, Type, Wide, a + b)                                                   \
      LANE_CASE(OPERATOR_SUBTRACT, Type, Wide, a - b)                                              \
      LANE_CASE(OPERATOR_MULTIPLY, Type, Wide, a * b)                                              \
      LANE_CASE(OPERATOR_DIVIDE, Type, Wide, a / b)                                                \
      LANE_CASE(OPERATOR_MINIMUM, Type, Wide, minimum_##Wide(a, b))                                \
      LANE_CASE(OPERATOR_MAXIMUM, Type, Wide, maximum_##Wide(a, b))                                \
      LANE_CASE(OPERATOR_NEGATE, Type, Wide, -a)                                                   \
      LANE_CASE(OPERATOR_ABS, Type, Wide, fabs(a))                                                 \
    }                                                                                              \
  }                                                                                                \
  GPUCC_MAP_FRAME(name, Type, name##_compute, (Type, a), (Type, b))

FLOAT_OPERATORS(array_operate_half, half, float)
FLOAT_OPERATORS(array_operate_bfloat16, nv_bfloat16, float)
FLOAT_OPERATORS(array_operate_float, float, float)
FLOAT_OPERATORS(array_operate_double, double, double)

#define FUNCTION_CASE(label, Type, Wide, function)                                                 \
  case label:                                                                                      \
    GPUCC_UNROLLED(lane, lanes) {                                                                  \
      GPUCC_SET_LANE(Type, result, lane, function((Wide)GPUCC_LANE(Type, inputs, lane)));          \
    }                                                                                              \
    break;

// These have kernels of their own, so that their registers do not slow the operators down.
#define FLOAT_FUNCTIONS(name, Type, Wide)                                                          \
  GPUCC_STEP void name##_compute(gpucc_pack *result, const gpucc_pack *inputs, int lanes,          \
                                 unsigned option) {                                                \
    switch ((Function)option) {                                                                    \
      FUNCTION_CASE(FUNCTION_SQRT, Type, Wide, sqrt)                                               \
      FUNCTION_CASE(FUNCTION_EXP, Type, Wide, exp)                                                 \
      FUNCTION_CASE(FUNCTION_LOG, Type, Wide, log)                                                 \
    }                                                                                              \
  }                                                                                                \
  GPUCC_MAP_FRAME(name, Type, name##_compute, (Type, a))

FLOAT_FUNCTIONS(array_function_half, half, float)
FLOAT_FUNCTIONS(array_function_bfloat16, nv_bfloat16, float)
FLOAT_FUNCTIONS(array_function_float, float, float)
FLOAT_FUNCTIONS(array_function_double, double, double)
