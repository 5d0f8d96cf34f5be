// Divides a reduction among teams of threads, blocks and passes. The division depends only on the
// shapes and the strides, so the order of the additions is the same in every run, on any device.
#include "libs/array/reduce.h"

#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/temporary.h"

// The thresholds are fitted on an H200.
enum {
  WARP = 32,
  SHORT_LENGTH = 8,    // outputs of up to so many elements need no team
  SMALL_TEAM = 4,      // its packs still fill a line of the cache
  USUAL_ITEMS = 32,    // a thread needs so many to outweigh what it does only once
  MOST_ITEMS = 128,    // more would lengthen the chain of roundings for no gain
  ENOUGH_BLOCKS = 512, // these about fill a large GPU
  AMPLE_BLOCKS = 1024
};

typedef struct {
  Kernel kernel;
  gpucc_array_work work;
  bool are_outputs_adjacent; // in the input, more so than the elements of one output
  gpucc_stream stream;
} Reduction;

// ---- The walks ----

// Moves the axes that are reduced out of `kept`, and numbers their elements in C's order.
static Axes take_reduced(Axes *kept, int axis) {
  Axes reduced = {.rank = kept->rank};
  int64_t index_stride = 1;
  for (int next = kept->rank - 1; next >= 0; next--) {
    reduced.axes[next].length = 1;
    if (axis == GPUCC_ALL_AXES || axis == next) {
      reduced.axes[next] = kept->axes[next];
      reduced.axes[next].strides[GPUCC_COLUMN_INDEX] = index_stride;
      index_stride *= kept->axes[next].length;
      kept->axes[next].length = 1;
    }
  }
  return reduced;
}

// The first input that changes along the reduced axes decides the order of the accesses.
static int leading_input(const Axes *reduced, int inputs) {
  for (int column = 0; column < inputs; column++) {
    for (int axis = 0; axis < reduced->rank; axis++) {
      if (reduced->axes[axis].strides[column] != 0) {
        return column;
      }
    }
  }
  return 0;
}

// The kernel's fast loops take the only input of a reduction to be an array.
static bool is_lone_number(const Inputs *inputs) {
  return inputs->count == 1 && inputs->each[0].is_number;
}

// A pack is aligned only if each output's start is too.
static void refine_accesses(gpucc_array_work *work, const Axes *kept, const Inputs *inputs,
                            int lanes) {
  work->pass.is_wide = true;
  for (int column = 0; column < inputs->count; column++) {
    gpucc_work_operand *input = &work->operands[column];
    for (int axis = 0; axis < kept->rank && input->access == GPUCC_ACCESS_WIDE; axis++) {
      if (kept->axes[axis].strides[column] % ((int64_t)input->element_bytes * lanes) != 0) {
        input->access = GPUCC_ACCESS_APART;
      }
    }
    work->pass.is_wide &=
        input->access == GPUCC_ACCESS_WIDE || input->access == GPUCC_ACCESS_NUMBER;
  }
  bool is_regular = work->packs.end_inner == 0 && !is_lone_number(inputs);
  work->pass.regular_items = is_regular ? work->long_packs : 0;
}

// The result has the inputs' rank here, with a length of 1 where they are reduced.
static void plan_reduction(Reduction *reduction, const gpucc_array *result, const Inputs *inputs,
                           int axis) {
  gpucc_array_work *work = &reduction->work;
  Axes kept = {0};
  plan_operand(work, &kept, GPUCC_COLUMN_RESULT, result);
  plan_inputs(work, &kept, inputs);
  Axes reduced = take_reduced(&kept, axis);
  int leader = leading_input(&reduced, inputs->count);
  simplify_axes(&reduced, leader);
  simplify_axes(&kept, leader);

  int lanes = lanes_of(work, false);
  int64_t inner_stride = magnitude(reduced.axes[0].strides[leader]);
  int64_t output_stride = magnitude(kept.axes[0].strides[leader]);
  reduction->are_outputs_adjacent = output_stride > 0 && output_stride < inner_stride;
  int64_t length = reduced.axes[0].length;
  bool is_short = reduced.rank == 1 && length <= SHORT_LENGTH && !is_lone_number(inputs);
  // Along one axis, adjacent lanes keep a thread's indices rising, which the kernel counts on.
  bool is_run = reduced.rank == 1 ||
                (inner_stride == work->operands[leader].element_bytes && length >= lanes);
  work->pass.short_length = is_short ? (int)length : 0;
  plan_lanes(work, &reduced, is_run ? 0 : longest_axis(&reduced), lanes, is_run);
  plan_walk(work, &work->packs, &reduced);
  plan_walk(work, &work->outputs, &kept);
  refine_accesses(work, &kept, inputs, lanes);
}

// ---- The passes ----

// The least power of two that reaches `count`, or else `limit`.
static unsigned covering_power(int64_t count, unsigned limit) {
  unsigned power = 1;
  while (power < count && power < limit) {
    power *= 2;
  }
  return power;
}

// Whichever lie closer in memory, the outputs or a team's items, go to neighbouring threads.
static void form_teams(gpucc_work_pass *pass, int64_t outputs, bool are_outputs_adjacent) {
  unsigned room = GPUCC_WORK_THREADS / (are_outputs_adjacent ? covering_power(outputs, WARP) : 1);
  pass->team_size = covering_power(divide_up((int64_t)pass->items, GPUCC_BATCH), room);
  // A small team is sooner done with joining its states, so it shrinks while blocks are ample.
  while (pass->team_size > (are_outputs_adjacent ? 1 : SMALL_TEAM) &&
         2 * pass->items <= (uint64_t)pass->team_size * USUAL_ITEMS &&
         outputs / (2 * GPUCC_WORK_THREADS / pass->team_size) >= 2L * AMPLE_BLOCKS) {
    pass->team_size /= 2;
  }
  pass->group_size = GPUCC_WORK_THREADS / pass->team_size;
  pass->member_shift = are_outputs_adjacent ? (unsigned)__builtin_ctz(pass->group_size) : 0;
  pass->team_shift = are_outputs_adjacent ? 0 : (unsigned)__builtin_ctz(pass->team_size);
  pass->groups = divisor_of((uint64_t)divide_up(outputs, pass->group_size));
}

// Each part leaves a state for another pass, so there are only as many as keep the device busy.
static int64_t items_of_thread(const gpucc_work_pass *pass) {
  int64_t all = divide_up((int64_t)pass->items, pass->team_size);
  if (all <= (pass->states_in ? USUAL_ITEMS : 2 * GPUCC_BATCH)) {
    return USUAL_ITEMS;
  }
  int64_t items = MOST_ITEMS;
  for (; items > GPUCC_BATCH; items /= 2) {
    int64_t blocks = items > USUAL_ITEMS ? AMPLE_BLOCKS : ENOUGH_BLOCKS;
    if (divide_up(all, items) >= divide_up(blocks, (int64_t)pass->groups.value)) {
      break;
    }
  }
  return items;
}

// Runs the pass over `items` for each output, and then the passes over the states that it leaves.
static gpucc_status run_passes(Reduction *reduction, uint64_t items) {
  gpucc_array_work *work = &reduction->work;
  gpucc_work_pass *pass = &work->pass;
  pass->items = items;
  form_teams(pass, (int64_t)work->outputs.count,
             reduction->are_outputs_adjacent || pass->states_in);
  pass->part_items = (uint64_t)items_of_thread(pass) * pass->team_size;
  uint64_t parts = items > 0 ? (uint64_t)divide_up((int64_t)items, (int64_t)pass->part_items) : 1;
  work->blocks = parts * pass->groups.value;
  gpucc_config config;
  TRY(cover_blocks(&config, work->blocks, reduction->stream));

  void *states = NULL;
  if (parts > 1) {
    size_t bytes = parts * work->outputs.count * reduction->kernel.state_bytes;
    TRY(gpucc_alloc_async(&states, bytes, reduction->stream));
  }
  pass->states_out = states;
  gpucc_status status = reduction->kernel.launch(config, *work, reduction->kernel.option);
  if (parts == 1) {
    return status;
  }
  pass->states_in = states;
  status = status == GPUCC_OK ? run_passes(reduction, parts) : status;
  return first_failure(status, gpucc_free_async(states, reduction->stream));
}

static gpucc_status launch_reduction(Kernel kernel, const gpucc_array *result, const Inputs *inputs,
                                     int axis, gpucc_stream stream) {
  Reduction reduction = {.kernel = kernel, .stream = stream};
  plan_reduction(&reduction, result, inputs, axis);
  if (reduction.work.pass.short_length == 0) {
    return run_passes(&reduction, reduction.work.packs.count);
  }
  gpucc_config config;
  int64_t blocks = divide_up(gpucc_array_count(result), (int64_t)GPUCC_WORK_THREADS * GPUCC_BATCH);
  TRY(cover_blocks(&config, (uint64_t)blocks, stream));
  return kernel.launch(config, reduction.work, kernel.option);
}

// ---- The arguments ----

// Gives a view of the result that has the input's rank, with a length of 1 where that is reduced.
static gpucc_status align_result(gpucc_array *aligned, const gpucc_array *result,
                                 const gpucc_array *input, int axis) {
  gpucc_array dropped = axis == GPUCC_ALL_AXES ? (gpucc_array){0} : without_axis(input, axis);
  *aligned = *result;
  aligned->rank = input->rank;
  for (int next = 0, own = 0; next < input->rank; next++) {
    bool is_reduced = axis == GPUCC_ALL_AXES || axis == next;
    aligned->shape[next] = is_reduced ? 1 : input->shape[next];
    aligned->strides[next] = is_reduced ? 0 : result->strides[own];
    own += !is_reduced || result->rank == input->rank;
  }
  return is_same_shape(result, aligned) || is_same_shape(result, &dropped)
             ? GPUCC_OK
             : INVALID("'result' has the shape %s, but reducing the shape %s gives %s or %s",
                       shape_of(result).text, shape_of(input).text, shape_of(&dropped).text,
                       shape_of(aligned).text);
}

gpucc_status run_reduction(Kernel kernel, bool has_identity, const gpucc_array *result,
                           const Inputs *inputs, int axis, gpucc_stream stream) {
  const gpucc_array *input = &inputs->each[0].array;
  if (axis != GPUCC_ALL_AXES) {
    TRY(resolve_axis(&axis, input));
  }
  gpucc_array aligned;
  TRY(align_result(&aligned, result, input, axis));
  TRY(resolve_stream(&stream, result->device));
  if (!has_identity &&
      (axis == GPUCC_ALL_AXES ? gpucc_array_count(input) : input->shape[axis]) == 0) {
    return INVALID("'array' has the shape %s, which leaves no element to choose",
                   shape_of(input).text);
  }
  if (gpucc_array_count(result) == 0) {
    return GPUCC_OK;
  }
  if (!overlaps_inputs(result, inputs, may_overlap)) {
    return launch_reduction(kernel, &aligned, inputs, axis, stream);
  }
  gpucc_array apart;
  TRY(temporary_like(&apart, &aligned, stream));
  return deliver_temporary(&aligned, &apart, stream,
                           launch_reduction(kernel, &apart, inputs, axis, stream));
}
