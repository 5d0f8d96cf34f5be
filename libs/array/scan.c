// gpucc_array_scan: its checks, and the step from any layout to one without gaps.
#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/scan_lines.h"
#include "libs/array/temporary.h"

typedef struct {
  gpucc_array result, array;
  gpucc_reduction reduction;
  int axis;
  unsigned flags;
  gpucc_stream stream;
} Scan;

static void swap_with_previous_axis(gpucc_array *array, int axis) {
  gpucc_array old = *array;
  array->shape[axis] = old.shape[axis - 1];
  array->shape[axis - 1] = old.shape[axis];
  array->strides[axis] = old.strides[axis - 1];
  array->strides[axis - 1] = old.strides[axis];
}

// Puts the axes in the order of the result's memory, so that transposed views need no copy.
static void order_axes(Scan *scan) {
  const int64_t *strides = scan->result.strides;
  for (int next = 1; next < scan->result.rank; next++) {
    for (int axis = next; axis > 0 && magnitude(strides[axis - 1]) < magnitude(strides[axis]);
         axis--) {
      swap_with_previous_axis(&scan->result, axis);
      swap_with_previous_axis(&scan->array, axis);
      if (scan->axis == axis || scan->axis == axis - 1) {
        scan->axis = scan->axis == axis ? axis - 1 : axis;
      }
    }
  }
}

static Lines lines_of(const Scan *scan, void *to, const void *from) {
  Lines lines = {.to = to,
                 .from = from,
                 .type = scan->result.type,
                 .reduction = scan->reduction,
                 .is_exclusive = scan->flags & GPUCC_SCAN_EXCLUSIVE,
                 .outer = 1,
                 .length = 1,
                 .inner = 1};
  for (int axis = 0; axis < scan->result.rank; axis++) {
    int64_t *side = axis < scan->axis ? &lines.outer : &lines.inner;
    bool is_scanned = scan->axis == GPUCC_ALL_AXES || axis == scan->axis;
    *(is_scanned ? &lines.length : side) *= scan->result.shape[axis];
  }
  return lines;
}

static gpucc_status scan_into_contiguous(const Scan *scan, const gpucc_array *to) {
  const gpucc_device_info *device = NULL;
  TRY(gpucc_get_device_info(to->device, &device));
  const gpucc_array *from = &scan->array;
  if (from->type != to->type) {
    TRY(gpucc_array_convert(to, from, scan->stream));
    from = to;
  } else if (!is_contiguous(from)) {
    TRY(copy_array(to, from, scan->stream));
    from = to;
  }
  Lines lines = lines_of(scan, to->data, from->data);
  return scan_lines(&lines, device, scan->stream);
}

static gpucc_status run_scan(Scan scan) {
  if (scan.axis != GPUCC_ALL_AXES) {
    order_axes(&scan);
  }
  if (is_contiguous(&scan.result) && !overlaps_out_of_step(&scan.result, &scan.array)) {
    return scan_into_contiguous(&scan, &scan.result);
  }
  gpucc_array scanned;
  TRY(temporary_like(&scanned, &scan.result, scan.stream));
  return deliver_temporary(&scan.result, &scanned, scan.stream,
                           scan_into_contiguous(&scan, &scanned));
}

static gpucc_status scan_array(const gpucc_array *result, const gpucc_array *array,
                               gpucc_reduction reduction, int axis, unsigned flags,
                               gpucc_stream stream) {
  TRY(check_result(result, "result"));
  TRY(check_array(array, "array"));
  TRY(check_same_device(result, "result", array, "array"));
  TRY(check_same_shape(result, "result", array, "array"));
  if (reduction != GPUCC_SUM && reduction != GPUCC_MIN && reduction != GPUCC_MAX) {
    return INVALID("'reduction' is %d, and must be GPUCC_SUM, GPUCC_MIN or GPUCC_MAX",
                   (int)reduction);
  }
  TRY(reduction == GPUCC_SUM ? check_sum_type(result, array)
                             : check_same_type(result, "result", array, "array"));
  if (axis != GPUCC_ALL_AXES) {
    TRY(resolve_axis(&axis, array));
  }
  if (flags & ~(unsigned)GPUCC_SCAN_EXCLUSIVE) {
    return INVALID("'flags' is %#x, and must be 0 or GPUCC_SCAN_EXCLUSIVE", flags);
  }
  TRY(check_arithmetic(array->type, array->device));
  TRY(resolve_stream(&stream, array->device));
  return gpucc_array_count(array) == 0
             ? GPUCC_OK
             : run_scan((Scan){*result, *array, reduction, axis, flags, stream});
}

gpucc_status gpucc_array_scan(const gpucc_array *result, const gpucc_array *array,
                              gpucc_reduction reduction, int axis, unsigned flags,
                              gpucc_stream stream) {
  return NAMED(scan_array(result, array, reduction, axis, flags, stream));
}
