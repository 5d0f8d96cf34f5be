// Copies to the host, for the library's own use.
#ifndef LIBS_ARRAY_HOST_H
#define LIBS_ARRAY_HOST_H

#include <gpucc/array.h>

// For a checked array and a resolved stream. It waits.
gpucc_status download_array(void *to, const gpucc_array *array, gpucc_stream stream);

#endif
