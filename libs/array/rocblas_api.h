// The part of rocBLAS that the library calls, declared here so that building needs no SDK. The
// names and values are those of rocblas.h, and tests/array/rocblas.test compares them.
#ifndef LIBS_ARRAY_ROCBLAS_API_H
#define LIBS_ARRAY_ROCBLAS_API_H

typedef unsigned RocblasStatus;
typedef struct _rocblas_handle *RocblasHandle; // NOLINT(*-reserved-identifier,cert-dcl*): AMD's tag
struct ihipStream_t;

#define ROCBLAS_CONSTANTS(X)                                                                       \
  X(rocblas_status_success, 0)                                                                     \
  X(rocblas_status_not_implemented, 2)                                                             \
  X(rocblas_status_memory_error, 5)                                                                \
  X(rocblas_status_perf_degraded, 7)                                                               \
  X(rocblas_status_arch_mismatch, 15)                                                              \
  X(rocblas_operation_none, 111)                                                                   \
  X(rocblas_operation_transpose, 112)                                                              \
  X(rocblas_datatype_f16_r, 150)                                                                   \
  X(rocblas_datatype_f32_r, 151)                                                                   \
  X(rocblas_datatype_f64_r, 152)                                                                   \
  X(rocblas_datatype_bf16_r, 168)                                                                  \
  X(rocblas_atomics_not_allowed, 0)                                                                \
  X(rocblas_gemm_algo_standard, 0)                                                                 \
  X(rocblas_gemm_flags_none, 0)

#define ROCBLAS_FUNCTIONS(X)                                                                       \
  X(RocblasStatus, rocblas_create_handle, RocblasHandle *handle)                                   \
  X(RocblasStatus, rocblas_destroy_handle, RocblasHandle handle)                                   \
  X(RocblasStatus, rocblas_set_atomics_mode, RocblasHandle handle, unsigned mode)                  \
  X(RocblasStatus, rocblas_set_stream, RocblasHandle handle, struct ihipStream_t *stream)          \
  X(const char *, rocblas_status_to_string, RocblasStatus status)                                  \
  X(RocblasStatus, rocblas_gemm_ex, RocblasHandle handle, unsigned a_operation,                    \
    unsigned b_operation, int m, int n, int k, const void *alpha, const void *a, unsigned a_type,  \
    int a_leading, const void *b, unsigned b_type, int b_leading, const void *beta, const void *c, \
    unsigned c_type, int c_leading, void *d, unsigned d_type, int d_leading,                       \
    unsigned compute_type, unsigned algorithm, int solution, unsigned flags)

#ifndef ROCBLAS_H
#define ROCBLAS_CONSTANT(name, value) name = (value),
enum { ROCBLAS_CONSTANTS(ROCBLAS_CONSTANT) };
#endif

#endif
