// Conversions between types. A kernel serves all pairs of types with two sizes, except that double
// has kernels of its own, since Metal refuses any kernel that computes with it.
// FLAGS: -fno-specialize
#include "options.h"

#include <gpucc/array_kernels.h>

// ---- One element ----

#define IS_REAL(Type) (GPUCC_TYPE_OF(Type) >= GPUCC_HALF)
#define IS_SIGNED(Type) ((Type) - 1 < 0)

// The language clamps only at 32 or 64 bits, and leaves a NaN's result to the processor.
#define CLAMPS(Real)                                                                               \
  GPUCC_STEP uint64_t clamp_##Real(Real value, int bytes, bool is_signed) {                        \
    Real number = value == value ? value : 0;                                                      \
    if (bytes == sizeof(uint64_t)) {                                                               \
      return is_signed ? (uint64_t)(int64_t)number : (uint64_t)number;                             \
    }                                                                                              \
    if (bytes == sizeof(uint32_t) && !is_signed) {                                                 \
      return (uint32_t)number;                                                                     \
    }                                                                                              \
    int32_t largest = (int32_t)((1ULL << (8 * bytes - is_signed)) - 1);                            \
    return (uint64_t)max(min((int32_t)number, largest), is_signed ? -largest - 1 : 0);             \
  }

CLAMPS(float)
CLAMPS(double)

#define CONVERTED(From, To, value)                                                                 \
  __builtin_choose_expr(IS_REAL(From) && !IS_REAL(To),                                             \
                        _Generic(value, double: clamp_double, default: clamp_float)(               \
                            value, sizeof(To), IS_SIGNED(To)),                                     \
                        value)

// ---- The kernels ----

// A list cannot be expanded inside itself, so sources and targets each have their own.
#define SOURCES_1(X, targets) X(int8_t, targets) X(uint8_t, targets)
#define SOURCES_2(X, targets)                                                                      \
  X(int16_t, targets) X(uint16_t, targets) X(half, targets) X(nv_bfloat16, targets)
#define SOURCES_4(X, targets) X(int32_t, targets) X(uint32_t, targets) X(float, targets)
#define SOURCES_8(X, targets) X(int64_t, targets) X(uint64_t, targets)
#define SOURCES_double(X, targets) X(double, targets)

#define TARGETS_1(From) PAIR(From, int8_t) PAIR(From, uint8_t)
#define TARGETS_2(From)                                                                            \
  PAIR(From, int16_t) PAIR(From, uint16_t) PAIR(From, half) PAIR(From, nv_bfloat16)
#define TARGETS_4(From) PAIR(From, int32_t) PAIR(From, uint32_t) PAIR(From, float)
#define TARGETS_8(From) PAIR(From, int64_t) PAIR(From, uint64_t)
#define TARGETS_double(From) PAIR(From, double)

// The host leaves the pairs that keep their bits to a copy, and asks for an integer result without
// a sign where that makes no difference.
#define IS_NEEDED(From, To)                                                                        \
  (IS_REAL(From) || IS_REAL(To) ? GPUCC_TYPE_OF(From) != GPUCC_TYPE_OF(To)                         \
                                : sizeof(From) != sizeof(To) && !IS_SIGNED(To))

#define PAIRS_FROM(From, targets) targets(From)
#define PAIR(From, To)                                                                             \
  if (IS_NEEDED(From, To) && option == TYPE_PAIR(GPUCC_TYPE_OF(From), GPUCC_TYPE_OF(To))) {        \
    GPUCC_UNROLLED(lane, lanes) {                                                                  \
      From value = GPUCC_LANE(From, inputs, lane);                                                 \
      GPUCC_SET_LANE(To, result, lane, CONVERTED(From, To, value));                                \
    }                                                                                              \
    return;                                                                                        \
  }

typedef uint8_t Bits_1;
typedef uint16_t Bits_2;
typedef uint32_t Bits_4;
typedef uint64_t Bits_8, Bits_double;

#define CONVERSION(from, to)                                                                       \
  GPUCC_STEP void convert_##from##_##to(gpucc_pack *result, const gpucc_pack *inputs, int lanes,   \
                                        unsigned option) {                                         \
    SOURCES_##from(PAIRS_FROM, TARGETS_##to);                                                      \
  }                                                                                                \
  GPUCC_MAP_FRAME(array_convert_##from##_##to, Bits_##to, convert_##from##_##to, (Bits_##from, a))

EACH_CONVERSION(CONVERSION)
