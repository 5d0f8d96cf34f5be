// Sums. Integers are added in 64 bits, and the 16-bit floats in float.
// FLAGS: -fno-specialize
#include "options.h"

#include <gpucc/array_kernels.h>

// ---- Integers: a kernel for each size ----

GPUCC_STEP bool has_sign(gpucc_type type) {
  return type == GPUCC_INT8 || type == GPUCC_INT16 || type == GPUCC_INT32;
}

// Turning its top bit over adds a bias to a signed number, and leaves it without a sign.
#define INTEGER_SUM(name, Type, PackSum)                                                           \
  GPUCC_STEP uint64_t name##_fold(uint64_t sum, const gpucc_lanes *all, unsigned option) {         \
    Type bias = sizeof(Type) < sizeof sum && has_sign(TYPE_IN(option)) ? ~((Type) - 1 >> 1) : 0;   \
    gpucc_pack biased = {gpucc_repeat(bias, sizeof(Type)).words ^ all->inputs->words};             \
    PackSum part = 0;                                                                              \
    GPUCC_UNROLLED(lane, all->lanes) {                                                             \
      part += lane < all->used ? GPUCC_LANE(Type, &biased, lane) : 0;                              \
    }                                                                                              \
    return sum + part - (uint64_t)bias * (unsigned)all->used;                                      \
  }                                                                                                \
  GPUCC_REDUCE_FRAME(name, uint64_t, uint64_t, 0, name##_fold, GPUCC_PLUS, keep_bits, (Type, a))

GPUCC_STEP uint64_t keep_bits(uint64_t sum, unsigned /*option*/) {
  return sum;
}

INTEGER_SUM(array_sum_1, uint8_t, uint32_t)
INTEGER_SUM(array_sum_2, uint16_t, uint32_t)
INTEGER_SUM(array_sum_4, uint32_t, uint64_t)
INTEGER_SUM(array_sum_8, uint64_t, uint64_t)

// ---- Floats ----

// A pack is added up by itself first, which shortens the chain of roundings.
#define FLOAT_SUM(name, Type, Sum)                                                                 \
  GPUCC_STEP Sum name##_fold(Sum sum, const gpucc_lanes *all, unsigned) {                          \
    Sum part = (Sum)GPUCC_LANE(Type, all->inputs, 0);                                              \
    GPUCC_UNROLLED(lane, all->lanes) {                                                             \
      part =                                                                                       \
          lane > 0 && lane < all->used ? part + (Sum)GPUCC_LANE(Type, all->inputs, lane) : part;   \
    }                                                                                              \
    return sum + part;                                                                             \
  }                                                                                                \
  GPUCC_STEP uint64_t name##_finish(Sum sum, unsigned option) {                                    \
    bool is_narrow = RESULT_TYPE_IN(option) == GPUCC_TYPE_OF(Type);                                \
    return is_narrow ? GPUCC_TO_BITS(Type, sum) : GPUCC_TO_BITS(Sum, sum);                         \
  }                                                                                                \
  GPUCC_REDUCE_FRAME(name, Sum, Sum, 0, name##_fold, GPUCC_PLUS, name##_finish, (Type, a))

FLOAT_SUM(array_sum_half, half, float)
FLOAT_SUM(array_sum_bfloat16, nv_bfloat16, float)
FLOAT_SUM(array_sum_float, float, float)
FLOAT_SUM(array_sum_double, double, double)
