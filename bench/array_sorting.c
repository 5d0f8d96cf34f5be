// The cases for scans and sorts.
#include "bench/array_contest.h"
#include "bench/array_peer.h"
#include "pattern_kernels.h"

#include <inttypes.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

// An input, and each side's result.
typedef struct {
  gpucc_array input, own, peers;
} Operand;

static Operand make_operand(gpucc_type type, Pattern pattern) {
  Operand operand = {make_vector(type), make_vector(type), make_vector(type)};
  size_t size = gpucc_type_size(type);
  MUST(make_input_launch(gpucc_cover_1d(ELEMENTS, 256), operand.input.data, (unsigned)size,
                         pattern));
  MUST(gpucc_fill(operand.own.data, "\xa5", 1, ELEMENTS * size));
  return operand;
}

static void free_operand(const Operand *operand) {
  MUST(gpucc_array_free(&operand->input));
  MUST(gpucc_array_free(&operand->own));
  MUST(gpucc_array_free(&operand->peers));
}

// ---- Scans ----

typedef struct {
  Operand data;
  gpucc_reduction reduction;
  int axis;
} Scan;

static void scan(const void *context, gpucc_stream stream) {
  const Scan *job = context;
  MUST(gpucc_array_scan(&job->data.own, &job->data.input, job->reduction, job->axis, 0, stream));
}

static void scan_with_cub(const void *context, gpucc_stream stream) {
  const Scan *job = context;
  peer_scan(&job->data.peers, &job->data.input, job->reduction, stream);
}

void time_scans(void) {
  const gpucc_type types[] = {GPUCC_UINT8, GPUCC_UINT16, GPUCC_INT32,
                              GPUCC_INT64, GPUCC_FLOAT,  GPUCC_DOUBLE};
  for (size_t i = 0; i < 2 * LENGTH(types); i++) {
    gpucc_type type = types[i / 2];
    Pattern pattern = type == GPUCC_FLOAT || type == GPUCC_DOUBLE ? SMALL_REALS : RANDOM_BITS;
    Scan job = {make_operand(type, pattern), i % 2 ? GPUCC_MAX : GPUCC_SUM, GPUCC_ALL_AXES};
    char name[64];
    snprintf(name, sizeof name, "%s of %s", i % 2 ? "max" : "sum", gpucc_type_name(type));
    contest(name, scan, scan_with_cub, &job);
    require_same(&job.data.own, &job.data.peers);
    free_operand(&job.data);
  }
}

static void copy(const void *context, gpucc_stream stream) {
  const Operand *data = &((const Scan *)context)->data;
  size_t bytes = (size_t)gpucc_array_count(&data->input) * gpucc_type_size(data->input.type);
  MUST(gpucc_copy_async(data->peers.data, data->input.data, bytes, stream));
}

static void make_matrix(gpucc_array *vector, int64_t rows, int64_t columns) {
  MUST(gpucc_array_slice(vector, vector, 0, 0, rows * columns, 1));
  MUST(gpucc_array_reshape(vector, vector, GPUCC_SHAPE(rows, columns)));
}

// CUB has no such scans. The tests check their results.
void time_scans_along_axes(void) {
  const int64_t widths[] = {3, 16, 100, 1000, 8192, 1000003, ELEMENTS / 4};
  for (size_t i = 0; i < 2 * LENGTH(widths); i++) {
    int64_t columns = widths[i % LENGTH(widths)];
    Scan job = {make_operand(GPUCC_FLOAT, SMALL_REALS), GPUCC_SUM, i < LENGTH(widths)};
    make_matrix(&job.data.input, ELEMENTS / columns, columns);
    make_matrix(&job.data.own, ELEMENTS / columns, columns);
    char name[64];
    snprintf(name, sizeof name, "sum of float, axis %d of (%" PRId64 ", %" PRId64 ")", job.axis,
             ELEMENTS / columns, columns);
    contest(name, scan, copy, &job);
    free_operand(&job.data);
  }
}

// ---- Sorts ----

typedef struct {
  Operand keys, values;
} Sort;

static void sort_keys(const void *context, gpucc_stream stream) {
  const Sort *job = context;
  MUST(gpucc_array_sort(&job->keys.own, &job->keys.input, 0, stream));
}

static void sort_keys_with_cub(const void *context, gpucc_stream stream) {
  const Sort *job = context;
  peer_sort(&job->keys.peers, &job->keys.input, stream);
}

static void sort_pairs(const void *context, gpucc_stream stream) {
  const Sort *job = context;
  MUST(gpucc_array_sort_pairs(&job->keys.own, &job->values.own, &job->keys.input,
                              &job->values.input, 0, stream));
}

static void sort_pairs_with_cub(const void *context, gpucc_stream stream) {
  const Sort *job = context;
  peer_sort_pairs(&job->keys.peers, &job->values.peers, &job->keys.input, &job->values.input,
                  stream);
}

// `values` is their type, or 0 for none.
static void time_sort(gpucc_type keys, unsigned values, Pattern pattern, const char *kind) {
  Sort job = {.keys = make_operand(keys, pattern)};
  char name[64];
  snprintf(name, sizeof name, "%s %s keys%s%s", kind, gpucc_type_name(keys), values ? " with " : "",
           values ? gpucc_type_name(values) : "");
  if (values) {
    job.values = make_operand(values, INDICES);
    contest(name, sort_pairs, sort_pairs_with_cub, &job);
    require_same(&job.values.own, &job.values.peers);
    free_operand(&job.values);
  } else {
    contest(name, sort_keys, sort_keys_with_cub, &job);
  }
  require_same(&job.keys.own, &job.keys.peers);
  free_operand(&job.keys);
}

void time_sorts(void) {
  const gpucc_type types[] = {GPUCC_UINT8, GPUCC_UINT16, GPUCC_UINT32, GPUCC_UINT64};
  for (size_t i = 0; i < LENGTH(types); i++) {
    time_sort(types[i], 0, RANDOM_BITS, "random");
  }
  time_sort(GPUCC_FLOAT, 0, RANDOM_FLOATS, "random");
  time_sort(GPUCC_UINT32, GPUCC_UINT32, RANDOM_BITS, "random");
  time_sort(GPUCC_UINT32, GPUCC_UINT64, RANDOM_BITS, "random");
  time_sort(GPUCC_UINT64, GPUCC_UINT32, RANDOM_BITS, "random");
  time_sort(GPUCC_UINT64, GPUCC_UINT64, RANDOM_BITS, "random");
}

void time_skewed_sorts(void) {
  const char *names[] = {[EQUAL_BITS] = "equal",
                         [FEW_VALUES] = "four distinct",
                         [SPARSE_BITS] = "sparse",
                         [INDICES] = "sorted"};
  for (Pattern pattern = EQUAL_BITS; pattern <= INDICES; pattern++) {
    time_sort(GPUCC_UINT32, 0, pattern, names[pattern]);
    time_sort(GPUCC_UINT64, GPUCC_UINT32, pattern, names[pattern]);
  }
}
