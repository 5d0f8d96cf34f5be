// Turns the arrays' shapes and strides into what a kernel can follow with few instructions.
#include "libs/array/plan.h"

#include "libs/array/errors.h"
#include "libs/array/layout.h"

#include <inttypes.h>

// ---- Axes ----

void plan_operand(gpucc_array_work *work, Axes *axes, int column, const gpucc_array *array) {
  int bytes = (int)gpucc_type_size(array->type);
  work->operands[column] = (gpucc_work_operand){.data = array->data, .element_bytes = bytes};
  axes->rank = array->rank;
  for (int axis = 0; axis < array->rank; axis++) {
    bool moves = array->shape[axis] > 1 && gpucc_array_count(array) > 0;
    axes->axes[axis].length = array->shape[axis];
    axes->axes[axis].strides[column] = moves ? array->strides[axis] * bytes : 0;
  }
}

// A stride of 0 goes outermost, where it keeps no thread from its neighbour's bytes.
static uint64_t rank_of_stride(const Axis *axis, int column) {
  return (uint64_t)magnitude(axis->strides[column]) - 1;
}

// Among equals, the later axis of the array goes inside.
static void sort_axes(Axes *axes, int column) {
  Axes sorted = {0};
  for (int next = axes->rank - 1; next >= 0; next--) {
    const Axis *axis = &axes->axes[next];
    if (axis->length == 1) {
      continue;
    }
    int place = sorted.rank++;
    for (; place > 0 &&
           rank_of_stride(&sorted.axes[place - 1], column) > rank_of_stride(axis, column);
         place--) {
      sorted.axes[place] = sorted.axes[place - 1];
    }
    sorted.axes[place] = *axis;
  }
  *axes = sorted;
}

static bool continues(const Axis *inner, const Axis *outer) {
  for (int column = 0; column < GPUCC_COLUMNS; column++) {
    if ((uint64_t)outer->strides[column] !=
        (uint64_t)inner->strides[column] * (uint64_t)inner->length) {
      return false;
    }
  }
  return true;
}

void simplify_axes(Axes *axes, int leading_column) {
  sort_axes(axes, leading_column);
  if (axes->rank == 0) {
    axes->axes[0].length = 1;
  }
  int last = 0;
  for (int next = 1; next < axes->rank; next++) {
    if (continues(&axes->axes[last], &axes->axes[next])) {
      axes->axes[last].length *= axes->axes[next].length;
    } else {
      axes->axes[++last] = axes->axes[next];
    }
  }
  axes->rank = last + 1;
}

int longest_axis(const Axes *axes) {
  int longest = 0;
  for (int axis = 1; axis < axes->rank; axis++) {
    longest = axes->axes[axis].length >= axes->axes[longest].length ? axis : longest;
  }
  return longest;
}

// ---- Lanes ----

int lanes_of(const gpucc_array_work *work, bool counts_result) {
  int widest = 1;
  for (int column = 0; column < GPUCC_COLUMN_RESULT + counts_result; column++) {
    int bytes = work->operands[column].element_bytes;
    widest = bytes > widest ? bytes : widest;
  }
  return GPUCC_PACK_BYTES / widest;
}

bool is_aligned(const gpucc_array_work *work, const Axes *axes, int axis, int column, int lanes) {
  const gpucc_work_operand *operand = &work->operands[column];
  uint64_t offsets = (uintptr_t)operand->data;
  for (int other = 0; other < axes->rank; other++) {
    offsets |= other != axis ? (uint64_t)axes->axes[other].strides[column] : 0;
  }
  return axes->axes[axis].strides[column] == operand->element_bytes &&
         (offsets & (uint64_t)(operand->element_bytes * lanes - 1)) == 0;
}

static gpucc_work_access access_of(const gpucc_array_work *work, const Axes *axes, int axis,
                                   int column, int lanes, bool are_adjacent) {
  if (work->operands[column].access == GPUCC_ACCESS_NUMBER) {
    return GPUCC_ACCESS_NUMBER;
  }
  if (axes->axes[axis].strides[column] == 0) {
    return GPUCC_ACCESS_REPEATED;
  }
  return are_adjacent && is_aligned(work, axes, axis, column, lanes) ? GPUCC_ACCESS_WIDE
                                                                     : GPUCC_ACCESS_APART;
}

static void count_lanes(gpucc_array_work *work, int64_t length, int lanes, bool are_adjacent) {
  int64_t packs = divide_up(length, lanes);
  if (are_adjacent || packs == 0) {
    work->long_packs = (uint64_t)(length / lanes);
    work->long_lanes = lanes;
    work->short_lanes = (int)(length % lanes);
  } else {
    work->long_lanes = (int)divide_up(length, packs);
    work->short_lanes = work->long_lanes - 1;
    work->long_packs = (uint64_t)(length - packs * work->short_lanes);
  }
}

void plan_lanes(gpucc_array_work *work, Axes *axes, int axis, int lanes, bool are_adjacent) {
  Axis *cut = &axes->axes[axis];
  int64_t packs = divide_up(cut->length, lanes);
  int64_t lane_step = are_adjacent ? 1 : packs;
  for (int column = 0; column <= GPUCC_COLUMN_RESULT; column++) {
    work->operands[column].access = access_of(work, axes, axis, column, lanes, are_adjacent);
    work->operands[column].lane_stride = cut->strides[column] * lane_step;
  }
  work->lane_index_step = cut->strides[GPUCC_COLUMN_INDEX] * lane_step;
  count_lanes(work, cut->length, lanes, are_adjacent);
  for (int column = 0; column < GPUCC_COLUMNS; column++) {
    cut->strides[column] *= are_adjacent && packs > 1 ? lanes : 1;
  }
  cut->strides[GPUCC_COLUMN_PACK] = 1;
  cut->length = packs;
}

// ---- Walks and grids ----

gpucc_work_divisor divisor_of(uint64_t value) {
  __extension__ typedef unsigned __int128 Wide;
  enum { NUMBER_BITS = 63 };
  gpucc_work_divisor divisor = {.value = value > 0 ? value : 1};
  while ((uint64_t)1 << divisor.shift < value) {
    divisor.shift++;
  }
  Wide scale = (Wide)1 << (NUMBER_BITS + divisor.shift);
  divisor.multiplier = (uint64_t)((scale + divisor.value - 1) / divisor.value);
  return divisor;
}

void plan_walk(gpucc_array_work *work, gpucc_work_walk *walk, const Axes *axes) {
  walk->count = 1;
  walk->end_inner = work->packs.end_inner;
  for (int next = 0; next < axes->rank; next++) {
    const Axis *axis = &axes->axes[next];
    int64_t *strides = walk->outer_strides;
    if (next < axes->rank - 1) {
      gpucc_work_axis *inner = &work->axes[walk->end_inner++];
      inner->length = divisor_of((uint64_t)axis->length);
      strides = inner->strides;
    }
    for (int column = 0; column < GPUCC_COLUMNS; column++) {
      strides[column] = axis->strides[column];
    }
    walk->count *= (uint64_t)axis->length;
  }
}

gpucc_status cover_blocks(gpucc_config *config, uint64_t blocks, gpucc_stream stream) {
  // A row of this many has fewer than 2^32 threads, which AMD and Apple require.
  enum { ROW_BLOCKS = 1 << 19, MAX_ROWS = 65535 };
  int64_t rows = divide_up((int64_t)blocks, ROW_BLOCKS);
  if (rows > MAX_ROWS) {
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE, "the arrays need %" PRIu64 " blocks, which no grid has",
                blocks);
  }
  unsigned width = rows > 0 ? (unsigned)divide_up((int64_t)blocks, rows) : 0;
  *config = (gpucc_config){
      .grid = {width, (unsigned)rows, 1}, .block = {GPUCC_WORK_THREADS, 1, 1}, .stream = stream};
  return GPUCC_OK;
}
