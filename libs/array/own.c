// Runs the maps and reductions that a program has defined with <gpucc/array_kernels.h>.
#include "libs/array/checks.h"
#include "libs/array/map.h"
#include "libs/array/reduce.h"

static const char *const INPUT_NAMES[GPUCC_ARRAY_MAX_INPUTS] = {
    "inputs[0]", "inputs[1]", "inputs[2]", "inputs[3]", "inputs[4]", "inputs[5]"};

// Place 0 is the result's, and the inputs' follow. After them the type is 0.
static gpucc_type declared_type(const gpucc_array_operation *operation, int place) {
  return (gpucc_type)(operation->types >> GPUCC_TYPE_BITS * place & ((1U << GPUCC_TYPE_BITS) - 1));
}

static int declared_inputs(const gpucc_array_operation *operation) {
  int count = 0;
  while (count < GPUCC_ARRAY_MAX_INPUTS &&
         gpucc_type_size(declared_type(operation, count + 1)) > 0) {
    count++;
  }
  return count;
}

static gpucc_status check_operation(const gpucc_array_operation *operation, bool wants_reduction,
                                    int count) {
  int wanted = declared_inputs(operation);
  if (!operation->name || !operation->launch || wanted == 0 ||
      gpucc_type_size(declared_type(operation, 0)) == 0) {
    return INVALID("'operation' is not from GPUCC_OPERATION");
  }
  if ((operation->state_bytes > 0) != wants_reduction) {
    return INVALID("'%s' is a %s", operation->name,
                   wants_reduction ? "map, for gpucc_array_map"
                                   : "reduction, for gpucc_array_reduce");
  }
  return count == wanted ? GPUCC_OK
                         : INVALID("'%s' takes %d input%s, and got %d", operation->name, wanted,
                                   wanted == 1 ? "" : "s", count);
}

static gpucc_status check_declared(const gpucc_array_operation *operation, int place,
                                   const gpucc_array *array, const char *name) {
  gpucc_type type = declared_type(operation, place);
  return array->type == type
             ? GPUCC_OK
             : INVALID("'%s' has the type %s, where '%s' declares %s", name,
                       gpucc_type_name(array->type), operation->name, gpucc_type_name(type));
}

static gpucc_status gather(Inputs *inputs, const gpucc_array_operation *operation,
                           const gpucc_array *result, int count, const gpucc_array *const *arrays) {
  TRY(check_result(result, "result"));
  TRY(check_declared(operation, 0, result, "result"));
  if (!arrays) {
    return INVALID("'inputs' is null");
  }
  for (int input = 0; input < count; input++) {
    const char *name = INPUT_NAMES[input];
    TRY(add_input(inputs, arrays[input], name, declared_type(operation, input + 1), result,
                  "result"));
    TRY(check_declared(operation, input + 1, &inputs->each[input].array, name));
  }
  return GPUCC_OK;
}

static gpucc_status map(const gpucc_array_operation *operation, const gpucc_array *result,
                        int count, const gpucc_array *const *arrays, gpucc_stream stream) {
  Inputs inputs = {0};
  TRY(check_operation(operation, false, count));
  TRY(gather(&inputs, operation, result, count, arrays));
  return run_map((Kernel){.launch = operation->launch}, result, "result", &inputs, stream);
}

gpucc_status gpucc_array_map(gpucc_array_operation operation, const gpucc_array *result, int count,
                             const gpucc_array *const *inputs, gpucc_stream stream) {
  return NAMED(map(&operation, result, count, inputs, stream));
}

// Each length comes from the first input that has another than 1 there.
static gpucc_status broadcast_together(Inputs *inputs) {
  int rank = 0;
  int64_t lengths[GPUCC_ARRAY_MAX_RANK]; // they end at its end
  int64_t *end = lengths + GPUCC_ARRAY_MAX_RANK;
  for (int input = 0; input < inputs->count; input++) {
    const gpucc_array *array = &inputs->each[input].array;
    for (int back = 1; back <= array->rank; back++) {
      if (back > rank || end[-back] == 1) {
        end[-back] = array->shape[array->rank - back];
      }
    }
    rank = array->rank > rank ? array->rank : rank;
  }
  TRY(check_shape(rank, end - rank, "inputs"));
  return broadcast_inputs(inputs, rank, end - rank, "inputs");
}

static gpucc_status reduce(const gpucc_array_operation *operation, const gpucc_array *result,
                           int count, const gpucc_array *const *arrays, int axis,
                           gpucc_stream stream) {
  Inputs inputs = {0};
  TRY(check_operation(operation, true, count));
  TRY(gather(&inputs, operation, result, count, arrays));
  TRY(broadcast_together(&inputs));
  Kernel kernel = {operation->launch, .state_bytes = operation->state_bytes};
  return run_reduction(kernel, true, result, &inputs, axis, stream);
}

gpucc_status gpucc_array_reduce(gpucc_array_operation operation, const gpucc_array *result,
                                int count, const gpucc_array *const *inputs, int axis,
                                gpucc_stream stream) {
  return NAMED(reduce(&operation, result, count, inputs, axis, stream));
}
