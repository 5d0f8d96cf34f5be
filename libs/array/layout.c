// Arithmetic on shapes and strides.
#include "libs/array/layout.h"

#include <inttypes.h>
#include <string.h>

int64_t gpucc_array_count(const gpucc_array *array) {
  if (!array || array->rank < 0 || array->rank > GPUCC_ARRAY_MAX_RANK) {
    return 0;
  }
  int64_t count = 1;
  for (int axis = 0; axis < array->rank; axis++) {
    if (array->shape[axis] <= 0 || __builtin_mul_overflow(count, array->shape[axis], &count)) {
      return 0;
    }
  }
  return count;
}

bool find_span(const gpucc_array *array, Span *span) {
  *span = (Span){0};
  if (gpucc_array_count(array) == 0) {
    return true;
  }
  int64_t size = (int64_t)gpucc_type_size(array->type);
  int64_t below = 0;
  int64_t above = size;
  for (int axis = 0; axis < array->rank; axis++) {
    int64_t reach = 0;
    int64_t *side = array->strides[axis] < 0 ? &below : &above;
    if (__builtin_mul_overflow(array->strides[axis], (array->shape[axis] - 1) * size, &reach) ||
        __builtin_add_overflow(*side, reach, side)) {
      return false;
    }
  }
  return !__builtin_add_overflow((intptr_t)array->data, below, &span->start) &&
         !__builtin_add_overflow((intptr_t)array->data, above, &span->end);
}

void set_contiguous_strides(gpucc_array *array) {
  int64_t stride = 1;
  for (int axis = array->rank - 1; axis >= 0; axis--) {
    array->strides[axis] = stride;
    stride *= array->shape[axis] > 0 ? array->shape[axis] : 1;
  }
}

bool is_contiguous(const gpucc_array *array) {
  int64_t stride = 1;
  for (int axis = array->rank - 1; axis >= 0; axis--) {
    if (array->shape[axis] != 1 && array->strides[axis] != stride) {
      return gpucc_array_count(array) == 0;
    }
    stride *= array->shape[axis];
  }
  return true;
}

// The distance that is covered by the other axes whose steps are no longer than this one's.
static int64_t reach_within(const gpucc_array *array, int axis) {
  int64_t reach = 0;
  for (int other = 0; other < array->rank; other++) {
    int64_t step = array->shape[other] > 1 ? magnitude(array->strides[other]) : 0;
    if (other != axis && step <= magnitude(array->strides[axis])) {
      reach += step * (array->shape[other] - 1);
    }
  }
  return reach;
}

bool may_repeat_elements(const gpucc_array *array) {
  if (gpucc_array_count(array) == 0) {
    return false;
  }
  for (int axis = 0; axis < array->rank; axis++) {
    if (array->shape[axis] > 1 && magnitude(array->strides[axis]) <= reach_within(array, axis)) {
      return true;
    }
  }
  return false;
}

bool may_overlap(const gpucc_array *first, const gpucc_array *second) {
  Span one;
  Span other;
  return first->device == second->device && find_span(first, &one) && find_span(second, &other) &&
         one.start < other.end && other.start < one.end;
}

bool is_same_shape(const gpucc_array *first, const gpucc_array *second) {
  return first->rank == second->rank &&
         memcmp(first->shape, second->shape, (size_t)first->rank * sizeof *first->shape) == 0;
}

bool is_same_view(const gpucc_array *first, const gpucc_array *second) {
  bool is_same = first->data == second->data && first->device == second->device &&
                 gpucc_type_size(first->type) == gpucc_type_size(second->type) &&
                 is_same_shape(first, second);
  for (int axis = 0; is_same && axis < first->rank; axis++) {
    is_same = first->shape[axis] == 1 || first->strides[axis] == second->strides[axis];
  }
  return is_same;
}

bool broadcast_to(gpucc_array *view, const gpucc_array *array, int rank, const int64_t *shape) {
  if (rank < array->rank) {
    return false;
  }
  gpucc_array stretched = *array;
  stretched.rank = rank;
  for (int axis = 0; axis < rank; axis++) {
    int own = axis - (rank - array->rank);
    bool repeats = own < 0 || array->shape[own] == 1;
    if (!repeats && array->shape[own] != shape[axis]) {
      return false;
    }
    stretched.shape[axis] = shape[axis];
    stretched.strides[axis] = repeats ? 0 : array->strides[own];
  }
  *view = stretched;
  return true;
}

gpucc_array without_axis(const gpucc_array *array, int axis) {
  gpucc_array rest = *array;
  rest.rank--;
  for (int later = axis; later < rest.rank; later++) {
    rest.shape[later] = array->shape[later + 1];
    rest.strides[later] = array->strides[later + 1];
  }
  return rest;
}

ShapeText shape_text(int rank, const int64_t *shape) {
  ShapeText out = {"("};
  size_t length = 1;
  for (int axis = 0; axis < rank; axis++) {
    length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRId64,
                               axis > 0 ? ", " : "", shape[axis]);
  }
  out.text[length] = ')';
  return out;
}
