// The numbers of AIR that the back end and its library both need, and the names that join the two.
#ifndef CODEGEN_AIR_DEVICE_AIR_H
#define CODEGEN_AIR_DEVICE_AIR_H

#include "fatbin/air_image.h"
#include "ir/device/spaces.h"

// AIR's spaces 1 and 3 are portable IR's, and its space 0 is the stack.
enum { AIR_SPACE_CONSTANT = SPACE_TABLE };

enum { AIR_ALL_MEMORY = 3 }; // the device's and the threadgroup's
enum { AIR_SCOPE_THREADGROUP = 1, AIR_SCOPE_DEVICE = 2 };
enum { AIR_RELAXED = 0, AIR_SEQUENTIAL = 5 };

enum { AIR_MATRIX_ELEMENTS = 64 };

// All that a kernel learns from its launch comes through parameters. Until the last stage, a call
// with one of these numbers stands for each. A buffer's number is its slot.
typedef enum { // NOLINT(cert-int09-c,readability-enum-initial-value)
  INPUT_FIRST_POINTER = 0,
  INPUT_ARGUMENTS = AIR_ARGUMENT_SLOT,
  INPUT_LAUNCH = AIR_LAUNCH_SLOT,
  INPUT_DYNAMIC_SHARED = AIR_LAUNCH_SLOT + 1,
  INPUT_THREAD_INDEX,
  INPUT_BLOCK_INDEX,
  INPUT_BLOCK_SIZE,
  INPUT_GRID_SIZE,
  INPUT_THREAD_NUMBER,
  INPUT_LANE,
  INPUT_COUNT
} Input;

// The rest of such a function's name only tells its type from the others'.
#define INPUT_PREFIX "gpucc_input."

#define FENCE_FUNCTION "air.atomic.fence"

#endif
