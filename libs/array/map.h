// Runs element-wise kernels.
#ifndef LIBS_ARRAY_MAP_H
#define LIBS_ARRAY_MAP_H

#include "libs/array/inputs.h"

// For a checked result, and inputs of the kernel's sizes. It broadcasts them and resolves the
// stream, and goes through a temporary if they overlap the result other than element for element.
gpucc_status run_map(Kernel kernel, const gpucc_array *result, const char *result_name,
                     Inputs *inputs, gpucc_stream stream);

#endif
