// Views: other descriptions of an array's memory. None of them touches the device.
#include "libs/array/checks.h"

#include <inttypes.h>

static gpucc_status check_view(const gpucc_array *view, const gpucc_array *array) {
  return view ? check_array(array, "array") : INVALID("'view' is null");
}

// The address of the element with this index on one axis, and 0 on the others.
static void *data_at(const gpucc_array *array, int axis, int64_t index) {
  if (gpucc_array_count(array) == 0) {
    return array->data;
  }
  return (char *)array->data + index * array->strides[axis] * (int64_t)gpucc_type_size(array->type);
}

static bool slice_fits(int64_t length, int64_t start, int64_t count, int64_t step) {
  if (count <= 0 || start < 0) {
    return count == 0 && start >= 0 && start <= length;
  }
  int64_t last = 0;
  return !__builtin_mul_overflow(count - 1, step, &last) &&
         !__builtin_add_overflow(start, last, &last) && start < length && last >= 0 &&
         last < length;
}

static gpucc_status slice(gpucc_array *view, const gpucc_array *array, int axis, int64_t start,
                          int64_t count, int64_t step) {
  TRY(check_view(view, array));
  TRY(resolve_axis(&axis, array));
  if (step == 0) {
    return INVALID("'step' is 0");
  }
  if (!slice_fits(array->shape[axis], start, count, step)) {
    return INVALID("%" PRId64 " elements from index %" PRId64 " in steps of %" PRId64
                   " do not lie within axis %d of the shape %s",
                   count, start, step, axis, shape_of(array).text);
  }
  gpucc_array part = *array;
  part.shape[axis] = count;
  if (gpucc_array_count(&part) > 0) {
    part.data = data_at(array, axis, start);
    part.strides[axis] *= count > 1 ? step : 1;
  }
  *view = part;
  return GPUCC_OK;
}

gpucc_status gpucc_array_slice(gpucc_array *view, const gpucc_array *array, int axis, int64_t start,
                               int64_t count, int64_t step) {
  return NAMED(slice(view, array, axis, start, count, step));
}

static gpucc_status select_index(gpucc_array *view, const gpucc_array *array, int axis,
                                 int64_t index) {
  TRY(check_view(view, array));
  TRY(resolve_axis(&axis, array));
  if (index < 0 || index >= array->shape[axis]) {
    return INVALID("there is no index %" PRId64 " on axis %d of the shape %s", index, axis,
                   shape_of(array).text);
  }
  gpucc_array part = without_axis(array, axis);
  part.data = data_at(array, axis, index);
  *view = part;
  return GPUCC_OK;
}

gpucc_status gpucc_array_select(gpucc_array *view, const gpucc_array *array, int axis,
                                int64_t index) {
  return NAMED(select_index(view, array, axis, index));
}

static gpucc_status transpose(gpucc_array *view, const gpucc_array *array, const int *axes) {
  TRY(check_view(view, array));
  gpucc_array turned = *array;
  bool is_taken[GPUCC_ARRAY_MAX_RANK] = {false};
  for (int place = 0; place < array->rank; place++) {
    int axis = axes ? axes[place] : array->rank - 1 - place;
    TRY(resolve_axis(&axis, array));
    if (is_taken[axis]) {
      return INVALID("'axes' names axis %d twice", axis);
    }
    is_taken[axis] = true;
    turned.shape[place] = array->shape[axis];
    turned.strides[place] = array->strides[axis];
  }
  *view = turned;
  return GPUCC_OK;
}

gpucc_status gpucc_array_transpose(gpucc_array *view, const gpucc_array *array, const int *axes) {
  return NAMED(transpose(view, array, axes));
}

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it cannot see that the ranks have been checked
// Going outwards, each new axis is cut from a run of evenly spaced elements. Where what is left of
// the run is no multiple of its length, the next old axis must carry the run on.
static bool restride(int64_t *strides, int rank, const int64_t *shape, const gpucc_array *array) {
  int64_t left = 1;
  int64_t stride = 1;
  int old = array->rank;
  for (int axis = rank - 1; axis >= 0; axis--) {
    while (left % shape[axis] != 0 && old-- > 0) {
      if (left == 1) {
        stride = array->strides[old];
      } else if (array->shape[old] > 1 && array->strides[old] != stride * left) {
        return false;
      }
      left *= array->shape[old];
    }
    strides[axis] = stride;
    left /= shape[axis];
    stride *= shape[axis];
  }
  return true;
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

static gpucc_status reshape(gpucc_array *view, const gpucc_array *array, int rank,
                            const int64_t *shape) {
  TRY(check_view(view, array));
  TRY(check_shape(rank, shape, "view"));
  gpucc_array reshaped = *array;
  reshaped.rank = rank;
  for (int axis = 0; axis < rank; axis++) {
    reshaped.shape[axis] = shape[axis];
  }
  if (gpucc_array_count(&reshaped) != gpucc_array_count(array)) {
    return INVALID("the shapes %s and %s have different numbers of elements", shape_of(array).text,
                   shape_of(&reshaped).text);
  }
  if (is_contiguous(array)) {
    set_contiguous_strides(&reshaped);
  } else if (!restride(reshaped.strides, rank, shape, array)) {
    return INVALID(
        "with the shape %s and the strides %s, 'array' needs a copy to take the shape %s",
        shape_of(array).text, shape_text(array->rank, array->strides).text,
        shape_of(&reshaped).text);
  }
  *view = reshaped;
  return GPUCC_OK;
}

gpucc_status gpucc_array_reshape(gpucc_array *view, const gpucc_array *array, int rank,
                                 const int64_t *shape) {
  return NAMED(reshape(view, array, rank, shape));
}

static gpucc_status broadcast(gpucc_array *view, const gpucc_array *array, int rank,
                              const int64_t *shape) {
  TRY(check_view(view, array));
  TRY(check_shape(rank, shape, "view"));
  return broadcast_to(view, array, rank, shape)
             ? GPUCC_OK
             : INVALID("'array' has the shape %s, which cannot be broadcast to %s",
                       shape_of(array).text, shape_text(rank, shape).text);
}

gpucc_status gpucc_array_broadcast(gpucc_array *view, const gpucc_array *array, int rank,
                                   const int64_t *shape) {
  return NAMED(broadcast(view, array, rank, shape));
}
