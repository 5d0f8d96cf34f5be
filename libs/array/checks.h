// The checks of the public functions' arguments. A `name` is the parameter's, as in the header.
#ifndef LIBS_ARRAY_CHECKS_H
#define LIBS_ARRAY_CHECKS_H

#include "libs/array/errors.h"
#include "libs/array/layout.h"
#include "libs/array/types.h"

gpucc_status check_type(gpucc_type type, const char *name);

// Leaving out lengths of 0, a shape may have 2^59 elements, so its size in bytes cannot overflow.
gpucc_status check_shape(int rank, const int64_t *shape, const char *name);

// The array is not null, and has a type, a shape, aligned data and strides that give it a span.
gpucc_status check_description(const gpucc_array *array, const char *name, Span *span);

// Also, its storage is alive, is on its device, and holds all its elements.
gpucc_status check_array(const gpucc_array *array, const char *name);

// Also, it is not read-only, and no two of its indices lead to one element.
gpucc_status check_result(const gpucc_array *array, const char *name);

// These compare arrays that have been checked.
gpucc_status check_same_device(const gpucc_array *first, const char *first_name,
                               const gpucc_array *second, const char *second_name);
gpucc_status check_same_type(const gpucc_array *first, const char *first_name,
                             const gpucc_array *second, const char *second_name);
gpucc_status check_same_shape(const gpucc_array *first, const char *first_name,
                              const gpucc_array *second, const char *second_name);

// A sum's result has the type of 'array', or that in which it is added up.
gpucc_status check_sum_type(const gpucc_array *result, const gpucc_array *array);

// Fails for arithmetic on doubles where the device has none.
gpucc_status check_arithmetic(gpucc_type type, int device);

// Replaces null by the device's default stream, and refuses another device's.
gpucc_status resolve_stream(gpucc_stream *stream, int device);

// Replaces a negative axis by its place from the first. GPUCC_ALL_AXES is refused.
gpucc_status resolve_axis(int *axis, const gpucc_array *array);

#endif
