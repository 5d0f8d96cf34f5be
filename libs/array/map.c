// Lays the threads of an element-wise kernel over its arrays.
#include "libs/array/map.h"

#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/temporary.h"

// The axis along which some input is contiguous, where it is not along the result's; or 0.
static int transposed_axis(const gpucc_array_work *work, const Axes *axes, int inputs, int lanes) {
  for (int column = 0; column < inputs; column++) {
    bool is_scattered = magnitude(axes->axes[0].strides[column]) > GPUCC_PACK_BYTES;
    for (int axis = 1; is_scattered && axis < axes->rank; axis++) {
      if (axes->axes[axis].strides[column] == work->operands[column].element_bytes &&
          axes->axes[axis].length >= lanes) {
        return axis;
      }
    }
  }
  return 0;
}

static void swap_axes(Axes *axes, int first, int second) {
  Axis kept = axes->axes[first];
  axes->axes[first] = axes->axes[second];
  axes->axes[second] = kept;
}

// Neighbouring threads always write neighbouring parts of the result. In a transposition a pack
// runs along the input instead, and the packs that share its cache line come soon after it.
static void choose_lanes(gpucc_array_work *work, Axes *axes, int inputs) {
  int lanes = lanes_of(work, true);
  int transposed = transposed_axis(work, axes, inputs, lanes);
  if (transposed > 0) {
    swap_axes(axes, 1, transposed);
    plan_lanes(work, axes, 1, lanes, true);
  } else if (axes->axes[0].length >= lanes &&
             is_aligned(work, axes, 0, GPUCC_COLUMN_RESULT, lanes)) {
    plan_lanes(work, axes, 0, lanes, true);
  } else {
    plan_lanes(work, axes, longest_axis(axes), lanes, false);
  }
}

static gpucc_status launch_map(Kernel kernel, const gpucc_array *result, const Inputs *inputs,
                               gpucc_stream stream) {
  gpucc_array_work work = {0};
  Axes axes = {0};
  plan_inputs(&work, &axes, inputs);
  plan_operand(&work, &axes, GPUCC_COLUMN_RESULT, result);
  simplify_axes(&axes, GPUCC_COLUMN_RESULT);
  choose_lanes(&work, &axes, inputs->count);
  plan_walk(&work, &work.packs, &axes);
  work.blocks = (uint64_t)divide_up((int64_t)work.packs.count, GPUCC_WORK_THREADS);
  gpucc_config config;
  TRY(cover_blocks(&config, work.blocks, stream));
  return kernel.launch(config, work, kernel.option);
}

gpucc_status run_map(Kernel kernel, const gpucc_array *result, const char *result_name,
                     Inputs *inputs, gpucc_stream stream) {
  TRY(broadcast_inputs(inputs, result->rank, result->shape, result_name));
  TRY(resolve_stream(&stream, result->device));
  if (gpucc_array_count(result) == 0) {
    return GPUCC_OK;
  }
  if (!overlaps_inputs(result, inputs, overlaps_out_of_step)) {
    return launch_map(kernel, result, inputs, stream);
  }
  gpucc_array apart;
  TRY(temporary_like(&apart, result, stream));
  return deliver_temporary(result, &apart, stream, launch_map(kernel, &apart, inputs, stream));
}
