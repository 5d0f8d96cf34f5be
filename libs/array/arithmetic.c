// The library's own element-wise arithmetic.
#include "floats_kernels.h"
#include "integers_kernels.h"
#include "libs/array/checks.h"
#include "libs/array/kernels/options.h"
#include "libs/array/map.h"

static const gpucc_array_launcher OPERATORS[TYPE_LIMIT] = {
    [GPUCC_INT8] = array_operate_int8_launch,   [GPUCC_UINT8] = array_operate_uint8_launch,
    [GPUCC_INT16] = array_operate_int16_launch, [GPUCC_UINT16] = array_operate_uint16_launch,
    [GPUCC_INT32] = array_operate_int32_launch, [GPUCC_UINT32] = array_operate_uint32_launch,
    [GPUCC_INT64] = array_operate_int64_launch, [GPUCC_UINT64] = array_operate_uint64_launch,
    [GPUCC_HALF] = array_operate_half_launch,   [GPUCC_BFLOAT16] = array_operate_bfloat16_launch,
    [GPUCC_FLOAT] = array_operate_float_launch, [GPUCC_DOUBLE] = array_operate_double_launch,
};

static const gpucc_array_launcher FUNCTIONS[TYPE_LIMIT] = {
    [GPUCC_HALF] = array_function_half_launch,
    [GPUCC_BFLOAT16] = array_function_bfloat16_launch,
    [GPUCC_FLOAT] = array_function_float_launch,
    [GPUCC_DOUBLE] = array_function_double_launch,
};

static gpucc_status add_operand(Inputs *inputs, const gpucc_array *operand, const char *name,
                                const gpucc_array *result) {
  TRY(add_input(inputs, operand, name, result->type, result, "result"));
  return check_same_type(result, "result", &inputs->each[inputs->count - 1].array, name);
}

static gpucc_status operate(Operator chosen, const gpucc_array *result, const gpucc_array *a,
                            const gpucc_array *b, gpucc_stream stream) {
  Inputs inputs = {0};
  TRY(check_result(result, "result"));
  TRY(add_operand(&inputs, a, "a", result));
  TRY(add_operand(&inputs, b, "b", result));
  TRY(check_arithmetic(result->type, result->device));
  return run_map((Kernel){OPERATORS[result->type], .option = chosen}, result, "result", &inputs,
                 stream);
}

static gpucc_status apply(Function chosen, const gpucc_array *result, const gpucc_array *a,
                          gpucc_stream stream) {
  Inputs inputs = {0};
  TRY(check_result(result, "result"));
  if (!is_float(result->type)) {
    return INVALID("'result' has the type %s, and must have a floating type",
                   gpucc_type_name(result->type));
  }
  TRY(add_operand(&inputs, a, "a", result));
  TRY(check_arithmetic(result->type, result->device));
  return run_map((Kernel){FUNCTIONS[result->type], .option = chosen}, result, "result", &inputs,
                 stream);
}

gpucc_status gpucc_array_add(const gpucc_array *result, const gpucc_array *a, const gpucc_array *b,
                             gpucc_stream stream) {
  return NAMED(operate(OPERATOR_ADD, result, a, b, stream));
}

gpucc_status gpucc_array_subtract(const gpucc_array *result, const gpucc_array *a,
                                  const gpucc_array *b, gpucc_stream stream) {
  return NAMED(operate(OPERATOR_SUBTRACT, result, a, b, stream));
}

gpucc_status gpucc_array_multiply(const gpucc_array *result, const gpucc_array *a,
                                  const gpucc_array *b, gpucc_stream stream) {
  return NAMED(operate(OPERATOR_MULTIPLY, result, a, b, stream));
}

gpucc_status gpucc_array_divide(const gpucc_array *result, const gpucc_array *a,
                                const gpucc_array *b, gpucc_stream stream) {
  return NAMED(operate(OPERATOR_DIVIDE, result, a, b, stream));
}

gpucc_status gpucc_array_minimum(const gpucc_array *result, const gpucc_array *a,
                                 const gpucc_array *b, gpucc_stream stream) {
  return NAMED(operate(OPERATOR_MINIMUM, result, a, b, stream));
}

gpucc_status gpucc_array_maximum(const gpucc_array *result, const gpucc_array *a,
                                 const gpucc_array *b, gpucc_stream stream) {
  return NAMED(operate(OPERATOR_MAXIMUM, result, a, b, stream));
}

gpucc_status gpucc_array_negate(const gpucc_array *result, const gpucc_array *a,
                                gpucc_stream stream) {
  return NAMED(operate(OPERATOR_NEGATE, result, a, GPUCC_NUMBER(0), stream));
}

gpucc_status gpucc_array_abs(const gpucc_array *result, const gpucc_array *a, gpucc_stream stream) {
  return NAMED(operate(OPERATOR_ABS, result, a, GPUCC_NUMBER(0), stream));
}

gpucc_status gpucc_array_sqrt(const gpucc_array *result, const gpucc_array *a,
                              gpucc_stream stream) {
  return NAMED(apply(FUNCTION_SQRT, result, a, stream));
}

gpucc_status gpucc_array_exp(const gpucc_array *result, const gpucc_array *a, gpucc_stream stream) {
  return NAMED(apply(FUNCTION_EXP, result, a, stream));
}

gpucc_status gpucc_array_log(const gpucc_array *result, const gpucc_array *a, gpucc_stream stream) {
  return NAMED(apply(FUNCTION_LOG, result, a, stream));
}
