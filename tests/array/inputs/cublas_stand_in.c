// Stands in for libcublas, on the stand-in for libcuda.
#include "libs/array/cublas_api.h"
#include "tests/array/inputs/blas_stand_in.h"

#define DECLARE(Result, name, ...) Result name(__VA_ARGS__);
CUBLAS_FUNCTIONS(DECLARE)

// That stand-in's context holds the number of its device.
unsigned cuCtxGetCurrent(const int **context);

static int current_device(void) {
  const int *context = NULL;
  EXPECT(cuCtxGetCurrent(&context) == 0 && context, "no context is current");
  return *context;
}

CublasStatus cublasCreate_v2(CublasHandle *handle) {
  return handle_create((void *)handle, current_device());
}

CublasStatus cublasDestroy_v2(CublasHandle handle) {
  return handle_destroy((Handle *)handle);
}

CublasStatus cublasSetMathMode(CublasHandle handle, unsigned mode) {
  return handle_set_mode((Handle *)handle,
                         mode == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
}

CublasStatus cublasSetStream_v2(CublasHandle handle, struct CUstream_st *stream) {
  ((Handle *)handle)->stream = (Stream *)stream;
  return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(UNUSED CublasStatus status) {
  return "a stand-in's error";
}

static Operand operand(const void *data, unsigned type, int leading, unsigned operation) {
  static const int TYPES[] = {
      [CUDA_R_16F] = GPUCC_HALF,
      [CUDA_R_16BF] = GPUCC_BFLOAT16,
      [CUDA_R_32F] = GPUCC_FLOAT,
      [CUDA_R_64F] = GPUCC_DOUBLE,
  };
  EXPECT(type < LENGTH(TYPES) && TYPES[type], "there is no type %u", type);
  EXPECT(operation <= CUBLAS_OP_T, "there is no operation %u", operation);
  return (Operand){unmarked((uintptr_t)data, NVIDIA_MARK), TYPES[type], leading,
                   operation == CUBLAS_OP_T};
}

CublasStatus cublasGemmEx(CublasHandle handle, unsigned a_operation, unsigned b_operation, int m,
                          int n, int k, const void *alpha, const void *a, unsigned a_type,
                          int a_leading, const void *b, unsigned b_type, int b_leading,
                          const void *beta, void *c, unsigned c_type, int c_leading,
                          unsigned compute_type, int algorithm) {
  SAME(algorithm, CUBLAS_GEMM_DEFAULT);
  EXPECT(compute_type == CUBLAS_COMPUTE_32F || compute_type == CUBLAS_COMPUTE_64F,
         "the sums of type %u are not exact", compute_type);
  return gemm((Handle *)handle, current_device(), m, n, k, alpha,
              operand(a, a_type, a_leading, a_operation),
              operand(b, b_type, b_leading, b_operation), beta,
              operand(c, c_type, c_leading, CUBLAS_OP_N),
              compute_type == CUBLAS_COMPUTE_64F ? GPUCC_DOUBLE : GPUCC_FLOAT);
}
