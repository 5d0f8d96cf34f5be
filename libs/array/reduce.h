// Runs the kernels of reductions.
#ifndef LIBS_ARRAY_REDUCE_H
#define LIBS_ARRAY_REDUCE_H

#include "libs/array/inputs.h"

// For a checked result, and inputs that have one shape and the kernel's sizes. It checks the axis,
// the result's shape and the stream. Without an identity, the axis must have elements.
gpucc_status run_reduction(Kernel kernel, bool has_identity, const gpucc_array *result,
                           const Inputs *inputs, int axis, gpucc_stream stream);

#endif
