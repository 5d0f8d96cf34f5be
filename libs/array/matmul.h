// The two ways to multiply matrices: with a vendor's library, and with gpucc's own kernels.
#ifndef LIBS_ARRAY_MATMUL_H
#define LIBS_ARRAY_MATMUL_H

#include <gpucc/array.h>

// c = alpha * a * b + beta * c. All has been checked, and c is not empty and overlaps neither
// factor. It has been turned so that the elements of a row are the closer, or it is one column.
typedef struct {
  gpucc_array c, a, b;
  double alpha, beta;
  gpucc_stream stream;
  const gpucc_device_info *device;
} Matmul;

// A temporary that has not been needed.
static const gpucc_array NO_COPY;

// Sets `library` to the name of the one that has done the work. If that is null and the status is
// GPUCC_OK, there is none for this product, and c is as it was.
gpucc_status matmul_with_blas(const Matmul *matmul, const char **library);

gpucc_status matmul_with_kernels(const Matmul *matmul);

#endif
