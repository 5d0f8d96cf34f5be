// The radix sort: its checks, its buffers, and a pass for each byte of a key, from the lowest.
#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/kernels/sort_pass.h"
#include "libs/array/key_order.h"
#include "libs/array/scan_lines.h"
#include "libs/array/temporary.h"
#include "sort_narrow_kernels.h"
#include "sort_serial_kernels.h"
#include "sort_wide_kernels.h"

#include <string.h>

// ---- Passes ----

// `count` has a block for each span, and `move` one for each tile.
typedef struct {
  gpucc_status (*count)(gpucc_config, SortPass);
  gpucc_status (*move)(gpucc_config, SortPass);
  unsigned threads;
  int64_t tile_keys, span_tiles;
  size_t staged_bytes; // for each key of a tile
} Method;

static Method choose_method(const SortPass *pass, const gpucc_device_info *device) {
  if (!device->is_gpu) {
    return (Method){sort_count_serial_launch, sort_move_serial_launch, 1, SORT_SERIAL_SPAN, 1, 0};
  }
  bool is_large = strcmp(device->backend, "cuda") == 0;
  unsigned threads = is_large ? SORT_LARGE_THREADS : SORT_SMALL_THREADS;
  if (pass->key_bytes > sizeof(uint32_t) || pass->value_bytes > sizeof(uint32_t)) {
    int64_t keys = is_large ? SORT_LARGE_WIDE_KEYS : SORT_SMALL_WIDE_KEYS;
    return (Method){sort_count_wide_launch, sort_move_wide_launch, threads,
                    threads * keys,         SORT_SPAN_TILES,       sizeof(uint64_t)};
  }
  int64_t keys = is_large ? SORT_LARGE_NARROW_KEYS : SORT_SMALL_NARROW_KEYS;
  return (Method){sort_count_narrow_launch, sort_move_narrow_launch, threads,
                  threads * keys,           SORT_SPAN_TILES,         sizeof(uint32_t)};
}

static gpucc_config blocks_on(const Method *method, int64_t blocks, gpucc_stream stream) {
  gpucc_config config = gpucc_cover_1d((size_t)blocks * method->threads, method->threads);
  config.stream = stream;
  return config;
}

static gpucc_status run_pass(const Method *method, SortPass pass, const gpucc_device_info *device,
                             gpucc_stream stream) {
  if (pass.places) {
    Lines counts = {.to = pass.places,
                    .from = pass.places,
                    .type = GPUCC_UINT64,
                    .reduction = GPUCC_SUM,
                    .is_exclusive = true,
                    .outer = 1,
                    .length = SORT_DIGITS * pass.spans,
                    .inner = 1};
    TRY(method->count(blocks_on(method, pass.spans, stream), pass));
    TRY(scan_lines(&counts, device, stream));
  }
  gpucc_config config = blocks_on(method, divide_up(pass.count, method->tile_keys), stream);
  config.shared_bytes = (size_t)method->tile_keys * method->staged_bytes;
  return method->move(config, pass);
}

// ---- Buffers ----

// The keys, or the values. Passes write to `even` and `odd` in turn, and the last to `even`.
typedef struct {
  const gpucc_array *result, *input; // null for values that are not there
  gpucc_array even, odd;
  bool owns_even;
  const gpucc_array *source; // what the next pass reads
} Column;

typedef struct {
  Column keys, values;
  gpucc_array places, earlier_keys;
  int passes;
  gpucc_stream stream;
} Sort;

static bool overlaps_input(const gpucc_array *result, const Sort *sort) {
  return may_overlap(result, sort->keys.input) ||
         (sort->values.input && may_overlap(result, sort->values.input));
}

// Only the first pass reads the inputs. Unless it is also the last, it writes to `odd`, and then no
// overlap of inputs and results matters.
static gpucc_status make_buffers(Column *column, const Sort *sort) {
  if (!column->input) {
    return GPUCC_OK;
  }
  bool has_gaps = !is_contiguous(column->input);
  column->owns_even = !is_contiguous(column->result) ||
                      ((sort->passes == 1 || has_gaps) && overlaps_input(column->result, sort));
  if (column->owns_even) {
    TRY(temporary_like(&column->even, column->input, sort->stream));
  } else {
    column->even = *column->result;
  }
  return sort->passes > 1 || has_gaps ? temporary_like(&column->odd, column->input, sort->stream)
                                      : GPUCC_OK;
}

static const gpucc_array *target_of_pass(const Column *column, const Sort *sort, int pass) {
  return (sort->passes - 1 - pass) % 2 == 0 ? &column->even : &column->odd;
}

// An input with gaps is copied to the buffer that the first pass does not write.
static gpucc_status gather(Column *column, const Sort *sort) {
  if (!column->input) {
    column->source = &column->even;
    return GPUCC_OK;
  }
  if (is_contiguous(column->input)) {
    column->source = column->input;
    return GPUCC_OK;
  }
  column->source = target_of_pass(column, sort, -1);
  return copy_array(column->source, column->input, sort->stream);
}

static gpucc_status deliver(const Column *column, const Sort *sort) {
  return column->owns_even ? copy_array(column->result, &column->even, sort->stream) : GPUCC_OK;
}

static gpucc_status free_buffers(const Column *column, const Sort *sort, gpucc_status status) {
  status = temporary_free(&column->odd, sort->stream, status);
  return column->owns_even ? temporary_free(&column->even, sort->stream, status) : status;
}

// ---- The sort ----

// A GPU's block sorts a single tile without them.
static gpucc_status make_tables(Sort *sort, const Method *method, SortPass *pass, bool is_gpu) {
  if (is_gpu && pass->count <= method->tile_keys) {
    return GPUCC_OK;
  }
  pass->spans = divide_up(pass->count, method->tile_keys * method->span_tiles);
  TRY(temporary_create(&sort->places, GPUCC_UINT64, GPUCC_SHAPE(SORT_DIGITS, pass->spans),
                       sort->stream));
  pass->places = sort->places.data;
  if (is_gpu) {
    TRY(temporary_create(&sort->earlier_keys, GPUCC_UINT32,
                         GPUCC_SHAPE(pass->spans, SORT_SPAN_TILES, SORT_DIGITS), sort->stream));
    pass->earlier_keys = sort->earlier_keys.data;
  }
  return GPUCC_OK;
}

static gpucc_status run_passes(Sort *sort, const Method *method, SortPass pass,
                               const gpucc_device_info *device) {
  for (int index = 0; index < sort->passes; index++) {
    pass.keys = sort->keys.source->data;
    pass.values = sort->values.source->data;
    sort->keys.source = target_of_pass(&sort->keys, sort, index);
    sort->values.source = target_of_pass(&sort->values, sort, index);
    pass.sorted_keys = sort->keys.source->data;
    pass.sorted_values = sort->values.source->data;
    pass.shift = (unsigned)index * SORT_DIGIT_BITS;
    pass.is_first = index == 0;
    pass.is_last = index == sort->passes - 1;
    TRY(run_pass(method, pass, device, sort->stream));
  }
  return GPUCC_OK;
}

// The caller frees the temporaries, whatever happens.
static gpucc_status run_sort(Sort *sort, bool is_descending) {
  const gpucc_array *keys = sort->keys.input;
  const gpucc_array *values = sort->values.input;
  const gpucc_device_info *device = NULL;
  TRY(gpucc_get_device_info(keys->device, &device));
  SortPass pass = {.count = keys->shape[0],
                   .code = is_descending ? descending_code(keys->type) : ascending_code(keys->type),
                   .key_bytes = (unsigned)gpucc_type_size(keys->type),
                   .value_bytes = values ? (unsigned)gpucc_type_size(values->type) : 0};
  Method method = choose_method(&pass, device);
  sort->passes = (int)pass.key_bytes;
  TRY(make_tables(sort, &method, &pass, device->is_gpu));
  TRY(make_buffers(&sort->keys, sort));
  TRY(make_buffers(&sort->values, sort));
  TRY(gather(&sort->keys, sort));
  TRY(gather(&sort->values, sort));
  TRY(run_passes(sort, &method, pass, device));
  TRY(deliver(&sort->keys, sort));
  return deliver(&sort->values, sort);
}

static gpucc_status sort_checked(Column keys, Column values, unsigned flags, gpucc_stream stream) {
  if (flags & ~(unsigned)GPUCC_SORT_DESCENDING) {
    return INVALID("'flags' is %#x, and must be 0 or GPUCC_SORT_DESCENDING", flags);
  }
  TRY(resolve_stream(&stream, keys.input->device));
  if (keys.input->shape[0] == 0) {
    return GPUCC_OK;
  }
  Sort sort = {.keys = keys, .values = values, .stream = stream};
  gpucc_status status = run_sort(&sort, flags & GPUCC_SORT_DESCENDING);
  status = free_buffers(&sort.keys, &sort, status);
  status = free_buffers(&sort.values, &sort, status);
  status = temporary_free(&sort.earlier_keys, stream, status);
  return temporary_free(&sort.places, stream, status);
}

// ---- Checks ----

static gpucc_status check_column(const gpucc_array *result, const char *result_name,
                                 const gpucc_array *input, const char *input_name) {
  TRY(check_result(result, result_name));
  TRY(check_array(input, input_name));
  if (input->rank != 1) {
    return INVALID("'%s' has the shape %s, and must have rank 1", input_name, shape_of(input).text);
  }
  TRY(check_same_device(result, result_name, input, input_name));
  TRY(check_same_type(result, result_name, input, input_name));
  return check_same_shape(result, result_name, input, input_name);
}

// Whether two arrays of rank 1 take turns in memory, as the members of an array of structs do.
static bool are_interleaved(const gpucc_array *first, const gpucc_array *second) {
  uintptr_t first_size = gpucc_type_size(first->type);
  uintptr_t second_size = gpucc_type_size(second->type);
  uintptr_t period = (uintptr_t)magnitude(first->strides[0]) * first_size;
  if (period == 0 || period != (uintptr_t)magnitude(second->strides[0]) * second_size) {
    return false;
  }
  uintptr_t distance =
      ((uintptr_t)second->data % period + period - (uintptr_t)first->data % period) % period;
  return distance >= first_size && distance + second_size <= period;
}

static gpucc_status sort_keys(const gpucc_array *sorted, const gpucc_array *keys, unsigned flags,
                              gpucc_stream stream) {
  TRY(check_column(sorted, "sorted", keys, "keys"));
  return sort_checked((Column){.result = sorted, .input = keys}, (Column){0}, flags, stream);
}

static gpucc_status sort_pairs(const gpucc_array *sorted_keys, const gpucc_array *sorted_values,
                               const gpucc_array *keys, const gpucc_array *values, unsigned flags,
                               gpucc_stream stream) {
  TRY(check_column(sorted_keys, "sorted_keys", keys, "keys"));
  TRY(check_column(sorted_values, "sorted_values", values, "values"));
  TRY(check_same_device(keys, "keys", values, "values"));
  TRY(check_same_shape(keys, "keys", values, "values"));
  if (may_overlap(sorted_keys, sorted_values) && !are_interleaved(sorted_keys, sorted_values)) {
    return INVALID("'sorted_keys' and 'sorted_values' overlap");
  }
  return sort_checked((Column){.result = sorted_keys, .input = keys},
                      (Column){.result = sorted_values, .input = values}, flags, stream);
}

gpucc_status gpucc_array_sort(const gpucc_array *sorted, const gpucc_array *keys, unsigned flags,
                              gpucc_stream stream) {
  return NAMED(sort_keys(sorted, keys, flags, stream));
}

gpucc_status gpucc_array_sort_pairs(const gpucc_array *sorted_keys,
                                    const gpucc_array *sorted_values, const gpucc_array *keys,
                                    const gpucc_array *values, unsigned flags,
                                    gpucc_stream stream) {
  return NAMED(sort_pairs(sorted_keys, sorted_values, keys, values, flags, stream));
}
