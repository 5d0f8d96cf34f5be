// The matrix product: its checks, and the choice of who computes it.
#include "libs/array/matmul.h"

#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/temporary.h"

#include <string.h>

enum { KEPT_MESSAGE_BYTES = 4096 };
static const double LARGEST_WHOLE_SCALE = 0x1p53;

static _Thread_local bool is_blas_forbidden;
static _Thread_local const char *last_library = "";

// ---- Checks ----

static gpucc_status check_matrix(const gpucc_array *array, const char *name) {
  return array->rank == 2
             ? GPUCC_OK
             : INVALID("'%s' has the shape %s, and must have rank 2", name, shape_of(array).text);
}

static gpucc_status check_shapes(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b) {
  TRY(check_matrix(c, "c"));
  TRY(check_matrix(a, "a"));
  TRY(check_matrix(b, "b"));
  if (a->shape[1] != b->shape[0]) {
    return INVALID("'a' has the shape %s and 'b' the shape %s, but 'a' must have a column for each "
                   "row of 'b'",
                   shape_of(a).text, shape_of(b).text);
  }
  int64_t shape[] = {a->shape[0], b->shape[1]};
  if (c->shape[0] != shape[0] || c->shape[1] != shape[1]) {
    return INVALID("'c' has the shape %s, but the product of %s and %s has the shape %s",
                   shape_of(c).text, shape_of(a).text, shape_of(b).text, shape_text(2, shape).text);
  }
  return GPUCC_OK;
}

static gpucc_status check_types(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b) {
  TRY(check_same_type(a, "a", b, "b"));
  bool is_widened = c->type == GPUCC_FLOAT && (a->type == GPUCC_HALF || a->type == GPUCC_BFLOAT16);
  return is_widened ? GPUCC_OK : check_same_type(c, "c", a, "a");
}

static gpucc_status check_scale(double scale, const char *name, gpucc_type type) {
  bool is_whole = scale >= -LARGEST_WHOLE_SCALE && scale <= LARGEST_WHOLE_SCALE &&
                  scale == (double)(int64_t)scale;
  return is_whole || is_float(type)
             ? GPUCC_OK
             : INVALID("'%s' is %.17g, and for %s must be a whole number of at most 2^53", name,
                       scale, gpucc_type_name(type));
}

static gpucc_status check_arrays(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b) {
  TRY(check_result(c, "c"));
  TRY(check_array(a, "a"));
  TRY(check_array(b, "b"));
  TRY(check_same_device(c, "c", a, "a"));
  TRY(check_same_device(c, "c", b, "b"));
  TRY(check_shapes(c, a, b));
  TRY(check_types(c, a, b));
  return check_arithmetic(c->type, c->device);
}

// ---- The work ----

static gpucc_array transposed(const gpucc_array *matrix) {
  gpucc_array view = *matrix;
  for (int axis = 0; axis < 2; axis++) {
    view.shape[axis] = matrix->shape[1 - axis];
    view.strides[axis] = matrix->strides[1 - axis];
  }
  return view;
}

static void simplify(Matmul *matmul) {
  const gpucc_array *c = &matmul->c;
  if (c->shape[1] > 1 &&
      (c->shape[0] == 1 || magnitude(c->strides[0]) < magnitude(c->strides[1]))) {
    gpucc_array a = matmul->a;
    matmul->c = transposed(c);
    matmul->a = transposed(&matmul->b);
    matmul->b = transposed(&a);
  }
  // As in BLAS, an infinity or a NaN in the one must not reach c when the other is absent.
  if (matmul->alpha == 0 || matmul->a.shape[1] == 0) {
    matmul->alpha = 0;
    matmul->a.shape[1] = matmul->b.shape[0] = 0;
  }
}

static gpucc_status separate(gpucc_array *factor, gpucc_array *copy, const Matmul *matmul) {
  if (may_overlap(factor, &matmul->c)) {
    TRY(temporary_like(copy, factor, matmul->stream));
    TRY(copy_array(copy, factor, matmul->stream));
    *factor = *copy;
  }
  return GPUCC_OK;
}

static gpucc_status compute(Matmul *matmul, gpucc_array *a_copy, gpucc_array *b_copy) {
  TRY(separate(&matmul->a, a_copy, matmul));
  TRY(separate(&matmul->b, b_copy, matmul));
  const char *library = NULL;
  TRY(is_blas_forbidden ? GPUCC_OK : matmul_with_blas(matmul, &library));
  TRY(library ? GPUCC_OK : matmul_with_kernels(matmul));
  last_library = library ? library : "gpucc";
  return GPUCC_OK;
}

static gpucc_status multiply(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b,
                             double alpha, double beta, gpucc_stream stream) {
  TRY(check_arrays(c, a, b));
  TRY(check_scale(alpha, "alpha", c->type));
  TRY(check_scale(beta, "beta", c->type));
  TRY(resolve_stream(&stream, c->device));
  if (gpucc_array_count(c) == 0) {
    return GPUCC_OK;
  }
  Matmul matmul = {*c, *a, *b, alpha, beta, stream, NULL};
  TRY(gpucc_get_device_info(c->device, &matmul.device));
  simplify(&matmul);
  gpucc_array a_copy = NO_COPY;
  gpucc_array b_copy = NO_COPY;
  gpucc_status status = compute(&matmul, &a_copy, &b_copy);
  return temporary_free(&a_copy, stream, temporary_free(&b_copy, stream, status));
}

// What fails on the way to a success, such as the search for a library, leaves no message.
gpucc_status gpucc_array_matmul(const gpucc_array *c, const gpucc_array *a, const gpucc_array *b,
                                double alpha, double beta, gpucc_stream stream) {
  char earlier[KEPT_MESSAGE_BYTES];
  snprintf(earlier, sizeof earlier, "%s", gpucc_last_error());
  last_library = "";
  gpucc_status status = multiply(c, a, b, alpha, beta, stream);
  if (status == GPUCC_OK && strcmp(earlier, gpucc_last_error()) != 0) {
    gpucc_set_error(GPUCC_OK, "%s", earlier);
  }
  return NAMED(status);
}

void gpucc_array_allow_blas(int is_allowed) {
  is_blas_forbidden = !is_allowed;
}

const char *gpucc_array_last_matmul(void) {
  return last_library;
}
