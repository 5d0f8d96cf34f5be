// Checks, broadcasts and plans the inputs of an operation.
#include "libs/array/inputs.h"

#include "libs/array/checks.h"
#include "libs/array/numbers.h"

gpucc_status add_input(Inputs *inputs, const gpucc_array *array, const char *name, gpucc_type type,
                       const gpucc_array *result, const char *result_name) {
  Input *input = &inputs->each[inputs->count++];
  if (is_number(array)) {
    Number number;
    *input = (Input){name, {.type = type, .device = GPUCC_HOST}, .is_number = true};
    TRY(read_number(&number, array, name));
    return number_to_bits(&input->bits, number, type, name);
  }
  TRY(check_array(array, name));
  *input = (Input){.name = name, .array = *array};
  return check_same_device(result, result_name, array, name);
}

gpucc_status broadcast_inputs(Inputs *inputs, int rank, const int64_t *shape, const char *whose) {
  for (Input *input = inputs->each; input < inputs->each + inputs->count; input++) {
    if (!broadcast_to(&input->array, &input->array, rank, shape)) {
      return INVALID("'%s' has the shape %s, which cannot be broadcast to the shape %s of '%s'",
                     input->name, shape_of(&input->array).text, shape_text(rank, shape).text,
                     whose);
    }
  }
  return GPUCC_OK;
}

bool overlaps_inputs(const gpucc_array *result, const Inputs *inputs, OverlapTest *overlaps) {
  for (const Input *input = inputs->each; input < inputs->each + inputs->count; input++) {
    if (overlaps(result, &input->array)) {
      return true;
    }
  }
  return false;
}

void plan_inputs(gpucc_array_work *work, Axes *axes, const Inputs *inputs) {
  for (int column = 0; column < inputs->count; column++) {
    const Input *input = &inputs->each[column];
    plan_operand(work, axes, column, &input->array);
    if (input->is_number) {
      work->operands[column].access = GPUCC_ACCESS_NUMBER;
      work->operands[column].number = input->bits;
    }
  }
}
