// Copies between arrays and the host's memory.
#include "libs/array/host.h"

#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/numbers.h"
#include "libs/array/temporary.h"

#include <inttypes.h>
#include <string.h>

static gpucc_status check_buffer(const void *buffer, const char *name, size_t bytes,
                                 const gpucc_array *array) {
  if (bytes != bytes_of(array)) {
    return INVALID("'bytes' is %zu, but the shape %s of %s takes %zu", bytes, shape_of(array).text,
                   gpucc_type_name(array->type), bytes_of(array));
  }
  return buffer || bytes == 0 ? GPUCC_OK : INVALID("'%s' is null", name);
}

static gpucc_status upload(const gpucc_array *array, const void *from, size_t bytes,
                           gpucc_stream stream) {
  TRY(check_result(array, "array"));
  TRY(check_buffer(from, "from", bytes, array));
  TRY(resolve_stream(&stream, array->device));
  if (is_contiguous(array)) {
    TRY(gpucc_copy_async(array->data, from, bytes, stream));
  } else {
    gpucc_array packed;
    TRY(temporary_like(&packed, array, stream));
    TRY(deliver_temporary(array, &packed, stream,
                          gpucc_copy_async(packed.data, from, bytes, stream)));
  }
  return gpucc_stream_sync(stream);
}

gpucc_status gpucc_array_upload(const gpucc_array *array, const void *from, size_t bytes,
                                gpucc_stream stream) {
  return NAMED(upload(array, from, bytes, stream));
}

gpucc_status download_array(void *to, const gpucc_array *array, gpucc_stream stream) {
  if (is_contiguous(array)) {
    TRY(gpucc_copy_async(to, array->data, bytes_of(array), stream));
    return gpucc_stream_sync(stream);
  }
  gpucc_array packed;
  TRY(temporary_like(&packed, array, stream));
  gpucc_status status = copy_array(&packed, array, stream);
  status = status == GPUCC_OK ? download_array(to, &packed, stream) : status;
  return temporary_free(&packed, stream, status);
}

static gpucc_status download(void *to, size_t bytes, const gpucc_array *array,
                             gpucc_stream stream) {
  TRY(check_array(array, "array"));
  TRY(check_buffer(to, "to", bytes, array));
  TRY(resolve_stream(&stream, array->device));
  return download_array(to, array, stream);
}

gpucc_status gpucc_array_download(void *to, size_t bytes, const gpucc_array *array,
                                  gpucc_stream stream) {
  return NAMED(download(to, bytes, array, stream));
}

static gpucc_status find_element(gpucc_array *element, const gpucc_array *array,
                                 const int64_t *indices) {
  if (!indices && array->rank > 0) {
    return INVALID("'indices' is null");
  }
  *element = *array;
  element->rank = 0;
  for (int axis = 0; axis < array->rank; axis++) {
    if (indices[axis] < 0 || indices[axis] >= array->shape[axis]) {
      return INVALID("there is no element %s in the shape %s",
                     shape_text(array->rank, indices).text, shape_of(array).text);
    }
  }
  for (int axis = 0; axis < array->rank; axis++) {
    element->data =
        (char *)element->data + indices[axis] * array->strides[axis] * (int64_t)bytes_of(element);
  }
  return GPUCC_OK;
}

static gpucc_status get(void *value, gpucc_type type, const gpucc_array *array,
                        const int64_t *indices, gpucc_stream stream) {
  if (!value) {
    return INVALID("'value' is null");
  }
  gpucc_array element;
  uint64_t bits = 0;
  TRY(check_type(type, "value"));
  TRY(check_array(array, "array"));
  TRY(find_element(&element, array, indices));
  TRY(resolve_stream(&stream, array->device));
  TRY(download_array(&bits, &element, stream));
  if (type != array->type) {
    TRY(number_to_bits(&bits, number_at(&bits, array->type), type, "value"));
  }
  memcpy(value, &bits, gpucc_type_size(type));
  return GPUCC_OK;
}

gpucc_status gpucc_array_get(void *value, gpucc_type type, const gpucc_array *array,
                             const int64_t *indices, gpucc_stream stream) {
  return NAMED(get(value, type, array, indices, stream));
}
