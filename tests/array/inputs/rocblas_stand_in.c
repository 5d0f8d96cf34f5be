// Stands in for librocblas, on the stand-in for libamdhip64. The numbers are those of AMD's header,
// and not taken from the library's own declarations.
#include "libs/array/rocblas_api.h"
#include "tests/array/inputs/blas_stand_in.h"

#define DECLARE(Result, name, ...) Result name(__VA_ARGS__);
ROCBLAS_FUNCTIONS(DECLARE)

enum { AS_IT_IS = 111, TRANSPOSED = 112, F16 = 150, F32 = 151, F64 = 152, BF16 = 168 };

unsigned hipGetDevice(int *device);

static int current_device(void) {
  int device = 0;
  SAME(hipGetDevice(&device), 0);
  return device;
}

RocblasStatus rocblas_create_handle(RocblasHandle *handle) {
  return handle_create((void *)handle, current_device());
}

RocblasStatus rocblas_destroy_handle(RocblasHandle handle) {
  return handle_destroy((Handle *)handle);
}

RocblasStatus rocblas_set_atomics_mode(RocblasHandle handle, unsigned mode) {
  return handle_set_mode((Handle *)handle, mode == 0);
}

RocblasStatus rocblas_set_stream(RocblasHandle handle, struct ihipStream_t *stream) {
  Handle *own = (Handle *)handle;
  EXPECT(!stream || !own->stream, "the handle has kept a stream, which may have been destroyed");
  own->stream = (Stream *)stream;
  return 0;
}

const char *rocblas_status_to_string(UNUSED RocblasStatus status) {
  return "a stand-in's error";
}

static gpucc_type type_of(unsigned type) {
  static const int TYPES[] = {
      [F16] = GPUCC_HALF, [BF16] = GPUCC_BFLOAT16, [F32] = GPUCC_FLOAT, [F64] = GPUCC_DOUBLE};
  EXPECT(type < LENGTH(TYPES) && TYPES[type], "there is no type %u", type);
  return TYPES[type];
}

static Operand operand(const void *data, unsigned type, int leading, unsigned operation) {
  EXPECT(operation == AS_IT_IS || operation == TRANSPOSED, "there is no operation %u", operation);
  return (Operand){unmarked((uintptr_t)data, AMD_MARK), type_of(type), leading,
                   operation == TRANSPOSED};
}

RocblasStatus rocblas_gemm_ex(RocblasHandle handle, unsigned a_operation, unsigned b_operation,
                              int m, int n, int k, const void *alpha, const void *a,
                              unsigned a_type, int a_leading, const void *b, unsigned b_type,
                              int b_leading, const void *beta, const void *c, unsigned c_type,
                              int c_leading, void *d, unsigned d_type, int d_leading,
                              unsigned compute_type, unsigned algorithm, int solution,
                              unsigned flags) {
  EXPECT(c == d && c_type == d_type && c_leading == d_leading, "the result is not in place");
  EXPECT(algorithm == 0 && solution == 0 && flags == 0, "the algorithm is not the usual one");
  return gemm((Handle *)handle, current_device(), m, n, k, alpha,
              operand(a, a_type, a_leading, a_operation),
              operand(b, b_type, b_leading, b_operation), beta,
              operand(d, d_type, d_leading, AS_IT_IS), type_of(compute_type));
}
