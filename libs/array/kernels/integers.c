// Element-wise arithmetic on integers. It wraps round, and a quotient by zero is 0.
// FLAGS: -fno-specialize
#include "operators.h"

// For up to 16 bits. The margin outweighs the errors of rounding and of a fast division, so a whole
// quotient is never missed, and is too small to lift any other to the next. The scale cancels out,
// and lifts a lane high in its word, which is cheap and keeps NVIDIA's slow conversions of
// short integers away. As a * b / (b * b + tiny), a quotient by zero is 0 without a comparison.
#define SHORT_QUOTIENT(name, scale)                                                                \
  GPUCC_STEP int32_t name(int32_t a, int32_t b) {                                                  \
    const float margin = 1 + 0x1p-19F;                                                             \
    const float tiny = 1;                                                                          \
    float divisor = (float)(b * (scale));                                                          \
    return (int32_t)__fdividef((float)(a * (scale)) * margin * divisor, divisor * divisor + tiny); \
  }

SHORT_QUOTIENT(int8_quotient, 1 << 24)
SHORT_QUOTIENT(uint8_quotient, 1 << 16)
SHORT_QUOTIENT(int16_quotient, 1 << 16)
SHORT_QUOTIENT(uint16_quotient, 1 << 15)

GPUCC_STEP uint32_t uint32_quotient(uint32_t a, uint32_t b) {
  return b == 0 ? 0 : a / b;
}

#ifdef __GPUCC_CPU__
GPUCC_STEP uint64_t uint64_quotient(uint64_t a, uint64_t b) {
  return b == 0 ? 0 : a / b;
}
#else
// Long division, in fewer instructions than a GPU's own routine. The margin outweighs the errors,
// so an estimate is never too high, and it leaves under 2^-19 of the quotient, plus 1. That takes
// 64 bits to 45, 26 and 7, and the fourth leaves at most 1.
GPUCC_STEP uint64_t uint64_quotient(uint64_t a, uint64_t b) {
  const float margin = 1 - 0x1p-20F;
  float reciprocal = __fdividef(b == 0 ? 0 : margin, fmaxf((float)b, 1));
  uint64_t quotient = 0;
  GPUCC_UNROLLED(round, 4) {
    float estimate = (float)a * reciprocal;
    uint64_t part = round < 2 ? (uint64_t)estimate : (uint32_t)estimate;
    quotient += part;
    a -= part * b;
  }
  return quotient + (a >= b && b != 0);
}
#endif

// By magnitudes, since a CPU would fault on the least number over -1.
#define SIGNED_QUOTIENT(name, Type, Bits, unsigned_quotient)                                       \
  GPUCC_STEP Bits name(Type a, Type b) {                                                           \
    Bits size = unsigned_quotient(MAGNITUDE(Bits, a), MAGNITUDE(Bits, b));                         \
    return (a < 0) != (b < 0) ? -size : size;                                                      \
  }
#define MAGNITUDE(Bits, a) ((a) < 0 ? -(Bits)(a) : (Bits)(a))

SIGNED_QUOTIENT(int32_quotient, int32_t, uint32_t, uint32_quotient)
SIGNED_QUOTIENT(int64_quotient, int64_t, uint64_t, uint64_quotient)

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

INTEGER_OPERATORS(array_operate_int8, int8_t, int32_t, uint32_t, int8_quotient)
INTEGER_OPERATORS(array_operate_uint8, uint8_t, int32_t, uint32_t, uint8_quotient)
INTEGER_OPERATORS(array_operate_int16, int16_t, int32_t, uint32_t, int16_quotient)
INTEGER_OPERATORS(array_operate_uint16, uint16_t, int32_t, uint32_t, uint16_quotient)
INTEGER_OPERATORS(array_operate_int32, int32_t, int32_t, uint32_t, int32_quotient)
INTEGER_OPERATORS(array_operate_uint32, uint32_t, uint32_t, uint32_t, uint32_quotient)
INTEGER_OPERATORS(array_operate_int64, int64_t, int64_t, uint64_t, int64_quotient)
INTEGER_OPERATORS(array_operate_uint64, uint64_t, uint64_t, uint64_t, uint64_quotient)
