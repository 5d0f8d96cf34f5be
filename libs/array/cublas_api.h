// The part of cuBLAS that the library calls, declared here so that building needs no SDK. The names
// and values are those of cublas_api.h, and tests/array/cublas.test compares them.
#ifndef LIBS_ARRAY_CUBLAS_API_H
#define LIBS_ARRAY_CUBLAS_API_H

typedef unsigned CublasStatus;
typedef struct cublasContext *CublasHandle;
struct CUstream_st;

#define CUBLAS_CONSTANTS(X)                                                                        \
  X(CUBLAS_STATUS_SUCCESS, 0)                                                                      \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3)                                                                 \
  X(CUBLAS_STATUS_ARCH_MISMATCH, 8)                                                                \
  X(CUBLAS_STATUS_NOT_SUPPORTED, 15)                                                               \
  X(CUBLAS_OP_N, 0)                                                                                \
  X(CUBLAS_OP_T, 1)                                                                                \
  X(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 16)                                          \
  X(CUBLAS_COMPUTE_32F, 68)                                                                        \
  X(CUBLAS_COMPUTE_64F, 70)                                                                        \
  X(CUBLAS_GEMM_DEFAULT, -1)                                                                       \
  X(CUDA_R_32F, 0)                                                                                 \
  X(CUDA_R_64F, 1)                                                                                 \
  X(CUDA_R_16F, 2)                                                                                 \
  X(CUDA_R_16BF, 14)

#define CUBLAS_FUNCTIONS(X)                                                                        \
  X(CublasStatus, cublasCreate_v2, CublasHandle *handle)                                           \
  X(CublasStatus, cublasDestroy_v2, CublasHandle handle)                                           \
  X(CublasStatus, cublasSetMathMode, CublasHandle handle, unsigned mode)                           \
  X(CublasStatus, cublasSetStream_v2, CublasHandle handle, struct CUstream_st *stream)             \
  X(const char *, cublasGetStatusString, CublasStatus status)                                      \
  X(CublasStatus, cublasGemmEx, CublasHandle handle, unsigned a_operation, unsigned b_operation,   \
    int m, int n, int k, const void *alpha, const void *a, unsigned a_type, int a_leading,         \
    const void *b, unsigned b_type, int b_leading, const void *beta, void *c, unsigned c_type,     \
    int c_leading, unsigned compute_type, int algorithm)

#ifndef CUBLAS_API_H_
#define CUBLAS_CONSTANT(name, value) name = (value),
enum { CUBLAS_CONSTANTS(CUBLAS_CONSTANT) };
#endif

#endif
