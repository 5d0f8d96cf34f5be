// Element-wise arithmetic on integers. It wraps round, and a quotient by zero is 0.
// FLAGS: -fno-specialize
#include "operators.h"

// For up to 16 bits. The margin outweighs the error of a fast division, so a whole quotient is
// never missed, and is too small to lift any other to the next. The scale cancels out, and keeps
// NVIDIA's slow conversions of short integers away.
GPUCC_STEP int32_t short_quotient(int32_t a, int32_t b) {
  const int32_t scale = 1 << 15;
  const float margin = 1 + 0x1p-19F;
  float quotient = __fdividef((float)(a * scale) * margin, (float)(b * scale));
  return (int32_t)quotient & -(b != 0);
}

// A CPU would fault on the least number over -1.
#define QUOTIENT(name, Type, Bits)                                                                 \
  GPUCC_STEP Bits name(Type a, Type b) {                                                           \
    Bits size = b == 0 ? 0 : MAGNITUDE(Bits, a) / MAGNITUDE(Bits, b);                              \
    return (a < 0) != (b < 0) ? -size : size;                                                      \
  }
#define MAGNITUDE(Bits, a) ((a) < 0 ? -(Bits)(a) : (Bits)(a))

QUOTIENT(int32_quotient, int32_t, uint32_t)
QUOTIENT(uint32_quotient, uint32_t, uint32_t)
QUOTIENT(int64_quotient, int64_t, uint64_t)
QUOTIENT(uint64_quotient, uint64_t, uint64_t)

// Wide has at least 32 bits and holds the type's values. Bits is the same without a sign.
#define INTEGER_OPERATORS(name, Type, Wide, Bits, quotient)                                        \
  GPUCC_STEP void name##_compute(gpucc_pack *result, const gpucc_pack *inputs, int lanes,          \
                                 unsigned option) {                                                \
    switch ((Operator)option) {                                                                    \
      LANE_CASE(OPERATOR_ADD, Type, Bits, a + b)                                                   \
      LANE_CASE(OPERATOR_SUBTRACT, Type, Bits, a - b)                                              \
      LANE_CASE(OPERATOR_MULTIPLY, Type, Bits, a * b)                                              \
      LANE_CASE(OPERATOR_DIVIDE, Type, Wide, quotient(a, b))                                       \
      LANE_CASE(OPERATOR_MINIMUM, Type, Wide, min(a, b))                                           \
      LANE_CASE(OPERATOR_MAXIMUM, Type, Wide, max(a, b))                                           \
      LANE_CASE(OPERATOR_NEGATE, Type, Bits, -a)                                                   \
      LANE_CASE(OPERATOR_ABS, Type, Wide, MAGNITUDE(Bits, a))                                      \
    }                                                                                              \
  }                                                                                                \
  GPUCC_MAP_FRAME(name, Type, name##_compute, (Type, a), (Type, b))

INTEGER_OPERATORS(array_operate_int8, int8_t, int32_t, uint32_t, short_quotient)
INTEGER_OPERATORS(array_operate_uint8, uint8_t, int32_t, uint32_t, short_quotient)
INTEGER_OPERATORS(array_operate_int16, int16_t, int32_t, uint32_t, short_quotient)
INTEGER_OPERATORS(array_operate_uint16, uint16_t, int32_t, uint32_t, short_quotient)
INTEGER_OPERATORS(array_operate_int32, int32_t, int32_t, uint32_t, int32_quotient)
INTEGER_OPERATORS(array_operate_uint32, uint32_t, uint32_t, uint32_t, uint32_quotient)
INTEGER_OPERATORS(array_operate_int64, int64_t, int64_t, uint64_t, int64_quotient)
INTEGER_OPERATORS(array_operate_uint64, uint64_t, uint64_t, uint64_t, uint64_quotient)
