// What the stand-ins for cuBLAS and rocBLAS have in common. They really multiply, in the memory of
// the stand-ins for the drivers, and end the program at a call that breaks BLAS's rules.
// CREATE_RESULT, MODE_RESULT and GEMM_RESULT in the environment make those calls fail.
#ifndef TESTS_ARRAY_INPUTS_BLAS_STAND_IN_H
#define TESTS_ARRAY_INPUTS_BLAS_STAND_IN_H

#include "tests/run/harness.h"
#include "tests/runtime/inputs/events.h"
#include "tests/runtime/inputs/stand_in.h"

#include <gpucc/array.h>
#include <gpucc/types.h>
#include <stdatomic.h>

enum { MAX_HANDLES = 16 };

typedef struct {
  const Stream *stream;
  int number, device;
  bool is_exact; // the mode has been set
  atomic_flag is_in_use;
} Handle;

typedef struct {
  void *data;
  gpucc_type type;
  int leading;
  bool is_transposed;
} Operand;

static inline unsigned handle_create(void *result, int device) {
  static Handle handles[MAX_HANDLES];
  static _Atomic int count;
  printf("create on %d\n", device);
  if (setting("CREATE_RESULT", 0) == 0) {
    int number = count++;
    EXPECT(number < MAX_HANDLES, "too many handles");
    handles[number].number = number;
    handles[number].device = device;
    *(Handle **)result = &handles[number];
  }
  return (unsigned)setting("CREATE_RESULT", 0);
}

static inline unsigned handle_destroy(const Handle *handle) {
  printf("destroy handle %d\n", handle->number);
  return 0;
}

static inline unsigned handle_set_mode(Handle *handle, bool is_exact) {
  handle->is_exact = is_exact;
  return (unsigned)setting("MODE_RESULT", 0);
}

static inline void *element_of(Operand matrix, int64_t row, int64_t column) {
  int64_t index =
      matrix.is_transposed ? column + row * matrix.leading : row + column * matrix.leading;
  size_t bytes = matrix.type == GPUCC_DOUBLE ? sizeof(double) : sizeof(half);
  return (char *)matrix.data + index * (matrix.type == GPUCC_FLOAT ? sizeof(float) : bytes);
}

static inline double read_number(const void *place, gpucc_type type) {
  switch (type) {
  case GPUCC_HALF:
    return __half2float(*(const half *)place);
  case GPUCC_BFLOAT16:
    return __bfloat162float(*(const nv_bfloat16 *)place);
  case GPUCC_FLOAT:
    return *(const float *)place;
  default:
    return *(const double *)place;
  }
}

static inline void write_number(void *place, gpucc_type type, double value) {
  switch (type) {
  case GPUCC_HALF:
    *(half *)place = __double2half(value);
    break;
  case GPUCC_BFLOAT16:
    *(nv_bfloat16 *)place = __double2bfloat16(value);
    break;
  case GPUCC_FLOAT:
    *(float *)place = (float)value;
    break;
  default:
    *(double *)place = value;
  }
}

static inline void multiply(int m, int n, int k, double alpha, Operand a, Operand b, double beta,
                            Operand c) {
  for (int row = 0; row < m; row++) {
    for (int column = 0; column < n; column++) {
      double sum = 0;
      for (int i = 0; i < k; i++) {
        sum += read_number(element_of(a, row, i), a.type) *
               read_number(element_of(b, i, column), b.type);
      }
      void *place = element_of(c, row, column);
      write_number(place, c.type, alpha * sum + (beta ? beta * read_number(place, c.type) : 0));
    }
  }
}

static inline unsigned gemm(Handle *handle, int device, int m, int n, int k, const void *alpha,
                            Operand a, Operand b, const void *beta, Operand c, gpucc_type sums) {
  EXPECT(!atomic_flag_test_and_set(&handle->is_in_use), "two threads use one handle");
  EXPECT(handle->device == device, "a handle of GPU %d is used on %d", handle->device, device);
  EXPECT(handle->is_exact, "the handle's mode allows shortcuts");
  EXPECT(a.leading >= (a.is_transposed ? k : m) && b.leading >= (b.is_transposed ? n : k) &&
             c.leading >= m,
         "a leading dimension is too small");
  EXPECT(a.type == b.type && (c.type == a.type || c.type == sums) &&
             sums == (a.type == GPUCC_DOUBLE ? GPUCC_DOUBLE : GPUCC_FLOAT),
         "the types do not go together");
  stream_use(handle->stream, device);
  printf("gemm on %d with handle %d: %c%c %dx%dx%d, leading %d %d %d\n", device, handle->number,
         "NT"[a.is_transposed], "NT"[b.is_transposed], m, n, k, a.leading, b.leading, c.leading);
  if (setting("GEMM_RESULT", 0) == 0) {
    multiply(m, n, k, read_number(alpha, sums), a, b, read_number(beta, sums), c);
  }
  atomic_flag_clear(&handle->is_in_use);
  return (unsigned)setting("GEMM_RESULT", 0);
}

#endif
