// The library's own reductions: sums, extremes and their indices.
#include "extremes_kernels.h"
#include "libs/array/checks.h"
#include "libs/array/kernels/options.h"
#include "libs/array/reduce.h"
#include "sums_kernels.h"

#define REDUCER(name) {name##_launch, .state_bytes = name##_state_bytes}

static gpucc_status check_arguments(Inputs *inputs, const gpucc_array *result,
                                    const gpucc_array *array) {
  TRY(check_result(result, "result"));
  TRY(check_array(array, "array"));
  inputs->count = 1;
  inputs->each[0] = (Input){.name = "array", .array = *array};
  return check_same_device(result, "result", array, "array");
}

// ---- Sums ----

static const Kernel SUMS[TYPE_LIMIT] = {
    [GPUCC_INT8] = REDUCER(array_sum_1),      [GPUCC_UINT8] = REDUCER(array_sum_1),
    [GPUCC_INT16] = REDUCER(array_sum_2),     [GPUCC_UINT16] = REDUCER(array_sum_2),
    [GPUCC_INT32] = REDUCER(array_sum_4),     [GPUCC_UINT32] = REDUCER(array_sum_4),
    [GPUCC_INT64] = REDUCER(array_sum_8),     [GPUCC_UINT64] = REDUCER(array_sum_8),
    [GPUCC_HALF] = REDUCER(array_sum_half),   [GPUCC_BFLOAT16] = REDUCER(array_sum_bfloat16),
    [GPUCC_FLOAT] = REDUCER(array_sum_float), [GPUCC_DOUBLE] = REDUCER(array_sum_double),
};

static gpucc_status sum(const gpucc_array *result, const gpucc_array *array, int axis,
                        gpucc_stream stream) {
  Inputs inputs;
  TRY(check_arguments(&inputs, result, array));
  TRY(check_sum_type(result, array));
  TRY(check_arithmetic(array->type, array->device));
  Kernel kernel = SUMS[array->type];
  kernel.option = TYPE_PAIR(array->type, result->type);
  return run_reduction(kernel, true, result, &inputs, axis, stream);
}

gpucc_status gpucc_array_sum(const gpucc_array *result, const gpucc_array *array, int axis,
                             gpucc_stream stream) {
  return NAMED(sum(result, array, axis, stream));
}

// ---- Extremes. Their kernels are indexed by the size of an element ----

static const Kernel EXTREMES[] = {[1] = REDUCER(array_extreme_1),
                                  [2] = REDUCER(array_extreme_2),
                                  [4] = REDUCER(array_extreme_4),
                                  [8] = REDUCER(array_extreme_8)};
static const Kernel PLACES[] = {[1] = REDUCER(array_place_1),
                                [2] = REDUCER(array_place_2),
                                [4] = REDUCER(array_place_4),
                                [8] = REDUCER(array_place_8)};
static const Kernel PLACE_OF_DOUBLE = REDUCER(array_place_double);

static gpucc_status seek(const Kernel *kernels, unsigned direction, const gpucc_array *result,
                         const gpucc_array *array, int axis, gpucc_stream stream) {
  Inputs inputs;
  TRY(check_arguments(&inputs, result, array));
  if (kernels == EXTREMES) {
    TRY(check_same_type(result, "result", array, "array"));
  } else if (result->type != GPUCC_INT64) {
    return INVALID("'result' has the type %s, but an index has the type int64",
                   gpucc_type_name(result->type));
  }
  bool has_own_kernel = kernels == PLACES && array->type == GPUCC_DOUBLE;
  Kernel kernel = has_own_kernel ? PLACE_OF_DOUBLE : kernels[gpucc_type_size(array->type)];
  kernel.option = array->type | direction;
  return run_reduction(kernel, false, result, &inputs, axis, stream);
}

gpucc_status gpucc_array_min(const gpucc_array *result, const gpucc_array *array, int axis,
                             gpucc_stream stream) {
  return NAMED(seek(EXTREMES, SEEKS_LEAST, result, array, axis, stream));
}

gpucc_status gpucc_array_max(const gpucc_array *result, const gpucc_array *array, int axis,
                             gpucc_stream stream) {
  return NAMED(seek(EXTREMES, SEEKS_GREATEST, result, array, axis, stream));
}

gpucc_status gpucc_array_argmin(const gpucc_array *result, const gpucc_array *array, int axis,
                                gpucc_stream stream) {
  return NAMED(seek(PLACES, SEEKS_LEAST, result, array, axis, stream));
}

gpucc_status gpucc_array_argmax(const gpucc_array *result, const gpucc_array *array, int axis,
                                gpucc_stream stream) {
  return NAMED(seek(PLACES, SEEKS_GREATEST, result, array, axis, stream));
}
