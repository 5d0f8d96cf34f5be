// Copies between arrays.
#include "libs/array/copy.h"

#include "copy_kernels.h"
#include "libs/array/checks.h"

gpucc_status copy_array(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream) {
  TRY(check_result(to, "to"));
  TRY(check_array(from, "from"));
  TRY(check_same_type(to, "to", from, "from"));
  TRY(check_same_device(to, "to", from, "from"));
  TRY(resolve_stream(&stream, to->device));
  gpucc_array source;
  if (!broadcast_to(&source, from, to->rank, to->shape)) {
    return check_same_shape(to, "to", from, "from");
  }
  Strided plan = {
      to->data, source.data, gpucc_array_count(to), gpucc_type_size(to->type), to->rank, {0},
      {0},      {0}};
  for (int axis = 0; axis < to->rank; axis++) {
    plan.shape[axis] = to->shape[axis];
    plan.to_strides[axis] = to->strides[axis];
    plan.from_strides[axis] = source.strides[axis];
  }
  gpucc_config config = gpucc_cover_1d(plan.count, 256);
  config.stream = stream;
  return copy_strided_launch(config, plan);
}

gpucc_status gpucc_array_copy(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream) {
  return NAMED(copy_array(to, from, stream));
}
