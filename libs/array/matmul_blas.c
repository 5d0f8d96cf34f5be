// Puts a matrix product into BLAS's terms, with a copy of each matrix that those cannot describe.
#include "libs/array/blas.h"
#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/matmul.h"
#include "libs/array/temporary.h"

#include <limits.h>

typedef struct {
  gpucc_array c, a, b;
} Copies;

// Whether the matrix has whole lines without gaps, which lie along `axis` and do not overlap.
static bool has_lines(const gpucc_array *matrix, int axis, int *leading) {
  int64_t length = matrix->shape[axis];
  int64_t distance = matrix->shape[1 - axis] > 1 ? matrix->strides[1 - axis] : length;
  *leading = (int)distance;
  return (length == 1 || matrix->strides[axis] == 1) && distance >= length && distance <= INT_MAX;
}

// BLAS takes each row for a column, and so sees the transposed matrix.
static bool describe(const gpucc_array *matrix, bool may_transpose, BlasMatrix *described) {
  described->data = matrix->data;
  described->is_transposed = !has_lines(matrix, 1, &described->leading);
  return !described->is_transposed || (may_transpose && has_lines(matrix, 0, &described->leading));
}

// Without room for a copy, gpucc's own kernels can still do the work.
static gpucc_status describe_or_copy(const Matmul *matmul, const gpucc_array *matrix,
                                     gpucc_array *copy, BlasMatrix *described) {
  bool is_result = matrix == &matmul->c;
  if (describe(matrix, !is_result, described)) {
    return GPUCC_OK;
  }
  gpucc_status status = temporary_like(copy, matrix, matmul->stream);
  TRY(status == GPUCC_ERROR_OUT_OF_MEMORY ? GPUCC_ERROR_UNSUPPORTED : status);
  *described = (BlasMatrix){copy->data, (int)copy->shape[1], false};
  return is_result && matmul->beta == 0 ? GPUCC_OK : copy_array(copy, matrix, matmul->stream);
}

// The transpose of a * b is the product of the transposes, in the other order.
static gpucc_status multiply(const Matmul *matmul, Copies *copies) {
  bool is_double = matmul->c.type == GPUCC_DOUBLE;
  float alpha = (float)matmul->alpha;
  float beta = (float)matmul->beta;
  Gemm gemm = {
      .m = (int)matmul->c.shape[1],
      .n = (int)matmul->c.shape[0],
      .k = (int)matmul->a.shape[1],
      .factor_type = matmul->a.type,
      .result_type = matmul->c.type,
      .sum_type = is_double ? GPUCC_DOUBLE : GPUCC_FLOAT,
      .alpha = is_double ? (const void *)&matmul->alpha : &alpha,
      .beta = is_double ? (const void *)&matmul->beta : &beta,
  };
  TRY(describe_or_copy(matmul, &matmul->b, &copies->b, &gemm.a));
  TRY(describe_or_copy(matmul, &matmul->a, &copies->a, &gemm.b));
  TRY(describe_or_copy(matmul, &matmul->c, &copies->c, &gemm.c));
  TRY(blas_multiply(matmul->c.device, matmul->stream, &gemm));
  return copies->c.data ? copy_array(&matmul->c, &copies->c, matmul->stream) : GPUCC_OK;
}

static bool suits_blas(const Matmul *matmul) {
  int64_t depth = matmul->a.shape[1];
  return is_float(matmul->c.type) && depth > 0 && depth <= INT_MAX &&
         matmul->c.shape[0] <= INT_MAX && matmul->c.shape[1] <= INT_MAX;
}

gpucc_status matmul_with_blas(const Matmul *matmul, const char **library) {
  const BlasVendor *vendor = NULL;
  gpucc_status status =
      suits_blas(matmul) ? blas_open(matmul->c.device, &vendor) : GPUCC_ERROR_UNSUPPORTED;
  Copies copies = {NO_COPY, NO_COPY, NO_COPY};
  status = status == GPUCC_OK ? multiply(matmul, &copies) : status;
  *library = status == GPUCC_OK ? vendor->name : NULL;
  status = status == GPUCC_ERROR_UNSUPPORTED ? GPUCC_OK : status;
  status = temporary_free(&copies.a, matmul->stream, status);
  status = temporary_free(&copies.b, matmul->stream, status);
  return temporary_free(&copies.c, matmul->stream, status);
}
