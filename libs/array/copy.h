// Copies, for the library's own use.
#ifndef LIBS_ARRAY_COPY_H
#define LIBS_ARRAY_COPY_H

#include <gpucc/array.h>

// As gpucc_array_copy, but that a failure's message does not name that function.
gpucc_status copy_array(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream);

#endif
