// Copies, for the library's own use.
#ifndef LIBS_ARRAY_COPY_H
#define LIBS_ARRAY_COPY_H

#include <gpucc/array.h>

// As gpucc_array_copy, but that a failure's message does not name that function.
gpucc_status copy_array(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream);

// Ends a detour: if `status` is a success, copies the temporary to the result. Then it frees it.
gpucc_status deliver_temporary(const gpucc_array *result, const gpucc_array *temporary,
                               gpucc_stream stream, gpucc_status status);

#endif
