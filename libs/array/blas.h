// Vendors' BLAS libraries, which are opened when a product first needs one.
#ifndef LIBS_ARRAY_BLAS_H
#define LIBS_ARRAY_BLAS_H

#include <gpucc/array.h>

#include <stdbool.h>

// A matrix in BLAS's terms: by columns, `leading` elements apart.
typedef struct {
  void *data;
  int leading;
  bool is_transposed;
} BlasMatrix;

// c = alpha * a * b + beta * c, where c has m rows and n columns, and is not transposed.
typedef struct {
  int m, n, k;
  BlasMatrix a, b, c;
  gpucc_type factor_type, result_type, sum_type;
  const void *alpha, *beta; // on the host, of the sums' type
} Gemm;

// What a thread had as its current device before.
typedef union {
  void *context;
  int ordinal;
} Displaced;

// All but `open` and `enter` must be called between `enter` and `leave`. `create` and `multiply`
// give GPUCC_ERROR_UNSUPPORTED if the library does not serve the device or the product.
typedef struct {
  const char *name;
  const char *backend;
  const char *variable;                   // of the environment, which names the library's file
  gpucc_status (*open)(const char *file); // null searches for one
  gpucc_status (*enter)(int device, Displaced *displaced);
  void (*leave)(Displaced displaced);
  gpucc_status (*create)(void **handle);
  gpucc_status (*multiply)(void *handle, void *native_stream, const Gemm *gemm);
} BlasVendor;

extern const BlasVendor CUBLAS, ROCBLAS;

// These two give GPUCC_ERROR_UNSUPPORTED where gpucc's own kernels should do the work. A file that
// the user has named and that cannot be used is another error.
gpucc_status blas_open(int device, const BlasVendor **vendor);
gpucc_status blas_multiply(int device, gpucc_stream stream, const Gemm *gemm);

// ---- For the vendors' files ----

typedef struct {
  const char *name;
  void **slot;
} BlasSymbol;

// Fills the slots, up to the first without a name.
gpucc_status blas_bind(void *library, const char *description, const BlasSymbol *symbols);

// Null unless the variable has a value, and the program may trust it.
const char *blas_setting(const char *variable);

#endif
