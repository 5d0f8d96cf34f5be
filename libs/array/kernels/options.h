// The options by which the host tells a kernel which of its operations to do.
#ifndef LIBS_ARRAY_KERNELS_OPTIONS_H
#define LIBS_ARRAY_KERNELS_OPTIONS_H

#include <gpucc/array_types.h>

#include <stdint.h>

typedef enum {
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_MINIMUM,
  OPERATOR_MAXIMUM,
  OPERATOR_NEGATE, // these two ignore the second input
  OPERATOR_ABS,
} Operator;

typedef enum { FUNCTION_SQRT, FUNCTION_EXP, FUNCTION_LOG } Function;

// For conversions and sums.
#define TYPE_PAIR(from, to) ((unsigned)(from) | (unsigned)(to) << GPUCC_TYPE_BITS)
#define TYPE_IN(option) ((gpucc_type)((option) & ((1U << GPUCC_TYPE_BITS) - 1)))
#define RESULT_TYPE_IN(option) ((gpucc_type)((option) >> GPUCC_TYPE_BITS))

// The sizes of the source and of the target for which there is a kernel. Integers of one size need
// none, and nor do two doubles.
// clang-format off
#define EACH_CONVERSION(X)                                                                         \
               X(1, 2)      X(1, 4)      X(1, 8)      X(1, double)                                 \
  X(2, 1)      X(2, 2)      X(2, 4)      X(2, 8)      X(2, double)                                 \
  X(4, 1)      X(4, 2)      X(4, 4)      X(4, 8)      X(4, double)                                 \
  X(8, 1)      X(8, 2)      X(8, 4)                   X(8, double)                                 \
  X(double, 1) X(double, 2) X(double, 4) X(double, 8)
// clang-format on

// For extremes, one of these is added to the array's type.
enum { SEEKS_GREATEST = 0, SEEKS_LEAST = 1 << GPUCC_TYPE_BITS };

// The kernels that make values write a contiguous array, a pack for each thread.
typedef struct {
  char *data;
  int64_t count;
  int type; // a gpucc_type, which a generated header would declare a second time
  int element_bytes;
  int skipped_lanes; // of the first pack, which lie before the array
} Output;

#endif
