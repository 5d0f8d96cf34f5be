// The checks of arguments, and with them most of the library's messages.
#include "libs/array/checks.h"

#include "libs/array/storage.h"

#include <string.h>

enum { MAX_COUNT_BITS = 59 };

gpucc_status check_type(gpucc_type type, const char *name) {
  return gpucc_type_size(type) > 0
             ? GPUCC_OK
             : INVALID("the type of '%s' is %d, which is no type of element", name, (int)type);
}

gpucc_status check_shape(int rank, const int64_t *shape, const char *name) {
  if (rank < 0 || rank > GPUCC_ARRAY_MAX_RANK) {
    return INVALID("the rank of '%s' is %d, and must be from 0 to %d", name, rank,
                   GPUCC_ARRAY_MAX_RANK);
  }
  if (rank > 0 && !shape) {
    return INVALID("the shape of '%s' is null", name);
  }
  int64_t count = 1;
  for (int axis = 0; axis < rank; axis++) {
    if (shape[axis] < 0) {
      return INVALID("the shape of '%s' is %s, which has a negative length", name,
                     shape_text(rank, shape).text);
    }
    if (__builtin_mul_overflow(count, shape[axis] > 0 ? shape[axis] : 1, &count) ||
        count > (int64_t)1 << MAX_COUNT_BITS) {
      return INVALID("the shape of '%s' is %s, which is over the limit of 2^%d elements", name,
                     shape_text(rank, shape).text, MAX_COUNT_BITS);
    }
  }
  return GPUCC_OK;
}

gpucc_status check_description(const gpucc_array *array, const char *name, Span *span) {
  if (!array) {
    return INVALID("'%s' is null", name);
  }
  TRY(check_type(array->type, name));
  TRY(check_shape(array->rank, array->shape, name));
  if (gpucc_array_count(array) > 0 && !array->data) {
    return INVALID("the data of '%s' is null", name);
  }
  if ((uintptr_t)array->data & (gpucc_type_size(array->type) - 1)) {
    return INVALID("the data of '%s', at %p, is not aligned for %s", name, array->data,
                   gpucc_type_name(array->type));
  }
  return find_span(array, span)
             ? GPUCC_OK
             : INVALID("'%s', with the shape %s and the strides %s, does not fit in memory", name,
                       shape_of(array).text, shape_text(array->rank, array->strides).text);
}

gpucc_status check_array(const gpucc_array *array, const char *name) {
  if (array && array->storage == 0) {
    return INVALID(array->device == GPUCC_HOST
                       ? "'%s' is on the host, and must be an array on a device"
                       : "'%s' has no storage: it must be created or wrapped first",
                   name);
  }
  Span span;
  Storage storage;
  TRY(check_description(array, name, &span));
  if (!storage_find(array->storage, &storage)) {
    return INVALID("'%s' has been freed", name);
  }
  if (array->device != storage.device) {
    return INVALID("'%s' names device %d, but its storage is on device %d", name, array->device,
                   storage.device);
  }
  if (span.start < span.end && (span.start < storage.span.start || span.end > storage.span.end)) {
    return INVALID("'%s', with the shape %s and the strides %s, reaches outside its storage of %zu "
                   "bytes",
                   name, shape_of(array).text, shape_text(array->rank, array->strides).text,
                   (size_t)(storage.span.end - storage.span.start));
  }
  return GPUCC_OK;
}

gpucc_status check_result(const gpucc_array *array, const char *name) {
  TRY(check_array(array, name));
  if (array->is_read_only) {
    return INVALID("'%s' is read-only", name);
  }
  return may_repeat_elements(array)
             ? INVALID(
                   "'%s' cannot be written: with the shape %s and the strides %s, it may repeat "
                   "elements, as a broadcast view does",
                   name, shape_of(array).text, shape_text(array->rank, array->strides).text)
             : GPUCC_OK;
}

gpucc_status check_same_device(const gpucc_array *first, const char *first_name,
                               const gpucc_array *second, const char *second_name) {
  return first->device == second->device
             ? GPUCC_OK
             : INVALID("'%s' is on device %d, but '%s' is on device %d", first_name, first->device,
                       second_name, second->device);
}

gpucc_status check_same_type(const gpucc_array *first, const char *first_name,
                             const gpucc_array *second, const char *second_name) {
  return first->type == second->type
             ? GPUCC_OK
             : INVALID("'%s' has the type %s, but '%s' has the type %s", first_name,
                       gpucc_type_name(first->type), second_name, gpucc_type_name(second->type));
}

gpucc_status check_same_shape(const gpucc_array *first, const char *first_name,
                              const gpucc_array *second, const char *second_name) {
  return is_same_shape(first, second)
             ? GPUCC_OK
             : INVALID("'%s' has the shape %s, but '%s' has the shape %s", first_name,
                       shape_of(first).text, second_name, shape_of(second).text);
}

static gpucc_type accumulator_of(gpucc_type type) {
  if (is_float(type)) {
    return type == GPUCC_DOUBLE ? GPUCC_DOUBLE : GPUCC_FLOAT;
  }
  return is_signed_integer(type) ? GPUCC_INT64 : GPUCC_UINT64;
}

gpucc_status check_sum_type(const gpucc_array *result, const gpucc_array *array) {
  gpucc_type wide = accumulator_of(array->type);
  if (wide == array->type) {
    return check_same_type(result, "result", array, "array");
  }
  return result->type == array->type || result->type == wide
             ? GPUCC_OK
             : INVALID("'result' has the type %s, but a sum of %s has that type or %s",
                       gpucc_type_name(result->type), gpucc_type_name(array->type),
                       gpucc_type_name(wide));
}

gpucc_status check_arithmetic(gpucc_type type, int device) {
  if (type != GPUCC_DOUBLE) {
    return GPUCC_OK;
  }
  const gpucc_device_info *info = NULL;
  TRY(gpucc_get_device_info(device, &info));
  return strcmp(info->backend, "metal") != 0
             ? GPUCC_OK
             : FAIL(GPUCC_ERROR_UNSUPPORTED,
                    "device %d (%s) cannot compute with double, which Metal lacks", device,
                    info->name);
}

gpucc_status resolve_stream(gpucc_stream *stream, int device) {
  if (!*stream) {
    return gpucc_stream_default(stream, device);
  }
  int own = 0;
  TRY(gpucc_stream_device(*stream, &own));
  return own == device
             ? GPUCC_OK
             : INVALID("the stream is of device %d, but the arrays are on device %d", own, device);
}

gpucc_status resolve_axis(int *axis, const gpucc_array *array) {
  if (*axis < -array->rank || *axis >= array->rank) {
    return INVALID("there is no axis %d in the shape %s", *axis, shape_of(array).text);
  }
  *axis += *axis < 0 ? array->rank : 0;
  return GPUCC_OK;
}
