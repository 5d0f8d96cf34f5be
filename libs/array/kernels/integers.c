// Element-wise arithmetic on integers. It wraps round, and a quotient by zero is 0.
// FLAGS: -fno-specialize
#include "operators.h"

// For up to 16 bits. The added half keeps the quotient further from a whole number than a fast
// division can err.
GPUCC_STEP uint32_t divide_short(uint32_t a, uint32_t b) {
  return (uint32_t)__fdividef((float)a + 0.5F, (float)b);
}

GPUCC_STEP uint32_t divide_32(uint32_t a, uint32_t b) {
  return a / b;
}

GPUCC_STEP uint64_t divide_64(uint64_t a, uint64_t b) {
  return a / b;
}

// Wide has at least 32 bits and the type's sign. Bits is the same without a sign.
#define INTEGER_OPERATORS(name, Type, Wide, Bits, divide)                                          \
  GPUCC_STEP Bits name##_magnitude(Wide a) {                                                       \
    return a < 0 ? -(Bits)a : (Bits)a;                                                             \
  }                                                                                                \
  GPUCC_STEP Bits name##_quotient(Wide a, Wide b) {                                                \
    Bits size = divide(name##_magnitude(b == 0 ? 0 : a), name##_magnitude(b == 0 ? 1 : b));        \
    return (a < 0) != (b < 0) ? -size : size;                                                      \
  }                                                                                                \
  GPUCC_STEP void name##_compute(gpucc_pack *result, const gpucc_pack *inputs, int lanes,          \
                                 unsigned option) {                                                \
    switch ((Operator)option) {                                                                    \
      LANE_CASE(OPERATOR_ADD, Type, Bits, a + b)                                                   \
      LANE_CASE(OPERATOR_SUBTRACT, Type, Bits, a - b)                                              \
      LANE_CASE(OPERATOR_MULTIPLY, Type, Bits, a * b)                                              \
      LANE_CASE(OPERATOR_DIVIDE, Type, Wide, name##_quotient(a, b))                                \
      LANE_CASE(OPERATOR_MINIMUM, Type, Wide, min(a, b))                                           \
      LANE_CASE(OPERATOR_MAXIMUM, Type, Wide, max(a, b))                                           \
      LANE_CASE(OPERATOR_NEGATE, Type, Bits, -a)                                                   \
      LANE_CASE(OPERATOR_ABS, Type, Wide, name##_magnitude(a))                                     \
    }                                                                                              \
  }                                                                                                \
  GPUCC_MAP_FRAME(name, Type, name##_compute, (Type, a), (Type, b))

INTEGER_OPERATORS(array_operate_int8, int8_t, int32_t, uint32_t, divide_short)
INTEGER_OPERATORS(array_operate_uint8, uint8_t, uint32_t, uint32_t, divide_short)
INTEGER_OPERATORS(array_operate_int16, int16_t, int32_t, uint32_t, divide_short)
INTEGER_OPERATORS(array_operate_uint16, uint16_t, uint32_t, uint32_t, divide_short)
INTEGER_OPERATORS(array_operate_int32, int32_t, int32_t, uint32_t, divide_32)
INTEGER_OPERATORS(array_operate_uint32, uint32_t, uint32_t, uint32_t, divide_32)
INTEGER_OPERATORS(array_operate_int64, int64_t, int64_t, uint64_t, divide_64)
INTEGER_OPERATORS(array_operate_uint64, uint64_t, uint64_t, uint64_t, divide_64)
