// Arrays that serve one operation. They come from the pool, so neither end waits for the device.
#ifndef LIBS_ARRAY_TEMPORARY_H
#define LIBS_ARRAY_TEMPORARY_H

#include <gpucc/array.h>

// Makes a contiguous array for work on a stream, which must have been resolved. After a failure
// the array is zeroed.
gpucc_status temporary_create(gpucc_array *array, gpucc_type type, int rank, const int64_t *shape,
                              gpucc_stream stream);

// The same, with another array's type and shape.
static inline gpucc_status temporary_like(gpucc_array *array, const gpucc_array *model,
                                          gpucc_stream stream) {
  return temporary_create(array, model->type, model->rank, model->shape, stream);
}

// Gives it back once the stream has come this far, through any view of it. A zeroed array is
// ignored. It returns `status` if that is a failure, and otherwise its own.
gpucc_status temporary_free(const gpucc_array *array, gpucc_stream stream, gpucc_status status);

#endif
