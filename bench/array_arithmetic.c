// The cases for reductions and element-wise operations. Where the peer is a copy, that reads and
// writes as many bytes in all as the operation must.
#include "bench/array_contest.h"
#include "bench/array_peer.h"
#include "kernels.h"

#include <inttypes.h>
#include <math.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

typedef gpucc_status Reduction(const gpucc_array *, const gpucc_array *, int, gpucc_stream);
typedef gpucc_status Binary(const gpucc_array *, const gpucc_array *, const gpucc_array *,
                            gpucc_stream);
typedef gpucc_status Unary(const gpucc_array *, const gpucc_array *, gpucc_stream);

// It has one of the three functions.
typedef struct {
  gpucc_array result, a, b;
  Reduction *reduction;
  Binary *binary;
  Unary *unary;
  int axis;
  gpucc_array spare; // the peer's result
} Job;

static gpucc_array make_random(gpucc_type type, int rank, const int64_t *shape) {
  static uint64_t seed;
  gpucc_array array;
  MUST(gpucc_array_create(&array, 0, type, rank, shape));
  MUST(gpucc_array_random(&array, type >= GPUCC_HALF ? GPUCC_RANDOM_UNIFORM : GPUCC_RANDOM_BITS,
                          seed++, 0, NULL));
  return array;
}

static gpucc_array make_whole(gpucc_type type) {
  return make_random(type, GPUCC_SHAPE(ELEMENTS));
}

static void run_job(const void *context, gpucc_stream stream) {
  const Job *job = context;
  if (job->reduction) {
    MUST(job->reduction(&job->result, &job->a, job->axis, stream));
  } else if (job->binary) {
    MUST(job->binary(&job->result, &job->a, &job->b, stream));
  } else {
    MUST(job->unary(&job->result, &job->a, stream));
  }
}

static void free_job(const Job *job) {
  MUST(gpucc_array_free(&job->result));
  MUST(gpucc_array_free(&job->a));
  MUST(gpucc_array_free(&job->b));
  MUST(gpucc_array_free(&job->spare));
}

static size_t bytes_in(const gpucc_array *array) {
  return array->storage ? (size_t)gpucc_array_count(array) * gpucc_type_size(array->type) : 0;
}

static void copy_half(const void *context, gpucc_stream stream) {
  const gpucc_array *spare = &((const Job *)context)->spare;
  size_t half = bytes_in(spare) / 2;
  MUST(gpucc_copy_async((char *)spare->data + half, spare->data, half, stream));
}

static void time_beside_copy(const char *what, Job job) {
  enum { GRAIN = 1024 };
  size_t bytes = (bytes_in(&job.result) + bytes_in(&job.a) + bytes_in(&job.b)) / GRAIN * GRAIN;
  job.spare = make_random(GPUCC_UINT8, GPUCC_SHAPE((int64_t)bytes));
  char name[96];
  snprintf(name, sizeof name, "%s: %s",
           gpucc_type_name(job.a.storage ? job.a.type : job.result.type), what);
  contest(name, run_job, copy_half, &job);
  free_job(&job);
}

// ---- Reductions ----

static void reduce_with_cub(const void *context, gpucc_stream stream) {
  const Job *job = context;
  if (job->reduction == gpucc_array_argmax) {
    peer_argmax(&job->spare, &job->a, stream);
  } else {
    peer_reduce(&job->spare, &job->a, job->reduction == gpucc_array_sum ? GPUCC_SUM : GPUCC_MAX,
                stream);
  }
}

static void require_close(const Job *job) {
  if (job->reduction != gpucc_array_sum || job->a.type < GPUCC_HALF) {
    require_same(&job->result, &job->spare);
    return;
  }
  double own = 0;
  double peers = 0;
  MUST(gpucc_array_get(&own, GPUCC_DOUBLE, &job->result, NULL, NULL));
  MUST(gpucc_array_get(&peers, GPUCC_DOUBLE, &job->spare, NULL, NULL));
  require(fabs(own / peers - 1) < 1e-5, "gpucc's sum is not the peer's");
}

static const struct {
  const char *name;
  Reduction *call;
} REDUCTIONS[] = {
    {"sum", gpucc_array_sum}, {"max", gpucc_array_max}, {"argmax", gpucc_array_argmax}};

static Job whole_reduction(gpucc_type type, Reduction *call) {
  return (Job){make_random(call == gpucc_array_argmax ? GPUCC_INT64 : type, 0, NULL),
               make_whole(type), .reduction = call, .axis = GPUCC_ALL_AXES};
}

void time_reductions(void) {
  const gpucc_type types[] = {GPUCC_INT32, GPUCC_INT64, GPUCC_FLOAT, GPUCC_DOUBLE};
  for (size_t type = 0; type < LENGTH(types); type++) {
    for (size_t kind = 0; kind < LENGTH(REDUCTIONS); kind++) {
      Job job = whole_reduction(types[type], REDUCTIONS[kind].call);
      job.spare = make_random(job.result.type, 0, NULL);
      char name[64];
      snprintf(name, sizeof name, "%s: %s", gpucc_type_name(types[type]), REDUCTIONS[kind].name);
      contest(name, run_job, reduce_with_cub, &job);
      require_close(&job);
      free_job(&job);
    }
  }
}

void time_short_reductions(void) {
  for (size_t kind = 0; kind < LENGTH(REDUCTIONS); kind++) {
    time_beside_copy(REDUCTIONS[kind].name, whole_reduction(GPUCC_INT8, REDUCTIONS[kind].call));
    time_beside_copy(REDUCTIONS[kind].name, whole_reduction(GPUCC_HALF, REDUCTIONS[kind].call));
  }
}

void time_reductions_along_axes(void) {
  const int64_t widths[] = {3, 16, 100, 1001, 8192, 1000003, ELEMENTS / 4};
  for (size_t i = 0; i < 2 * LENGTH(widths); i++) {
    int64_t shape[] = {ELEMENTS / widths[i % LENGTH(widths)], widths[i % LENGTH(widths)]};
    int axis = i < LENGTH(widths);
    char name[64];
    snprintf(name, sizeof name, "sum, axis %d of (%" PRId64 ", %" PRId64 ")", axis, shape[0],
             shape[1]);
    time_beside_copy(name, (Job){make_random(GPUCC_FLOAT, 1, &shape[1 - axis]),
                                 make_random(GPUCC_FLOAT, 2, shape), .reduction = gpucc_array_sum,
                                 .axis = axis});
  }
}

// ---- Element-wise operations ----

enum { SIDE = 1 << 13 };
static const int THREE = 3;

static Job broadcast_sum(gpucc_type type, int64_t columns, int rank, const int64_t *shape) {
  return (Job){make_random(type, GPUCC_SHAPE(ELEMENTS / columns, columns)),
               make_random(type, GPUCC_SHAPE(ELEMENTS / columns, columns)),
               make_random(type, rank, shape), .binary = gpucc_array_add};
}

static void time_type(gpucc_type type) {
  static const struct {
    const char *name;
    Binary *call;
  } BINARIES[] = {
      {"a + b", gpucc_array_add}, {"a / b", gpucc_array_divide}, {"maximum", gpucc_array_maximum}};
  for (size_t i = 0; i < LENGTH(BINARIES); i++) {
    time_beside_copy(BINARIES[i].name, (Job){make_whole(type), make_whole(type), make_whole(type),
                                             .binary = BINARIES[i].call});
  }
  time_beside_copy("a * 3",
                   (Job){make_whole(type), make_whole(type),
                         gpucc_array_number(&THREE, GPUCC_INT32), .binary = gpucc_array_multiply});
  time_beside_copy("matrix + row", broadcast_sum(type, SIDE, GPUCC_SHAPE(SIDE)));
  time_beside_copy("matrix + column", broadcast_sum(type, SIDE, GPUCC_SHAPE(SIDE, 1)));
  time_beside_copy("fill", (Job){make_whole(type), gpucc_array_number(&THREE, GPUCC_INT32),
                                 .unary = gpucc_array_fill});
  if (type >= GPUCC_HALF) {
    time_beside_copy("exp", (Job){make_whole(type), make_whole(type), .unary = gpucc_array_exp});
  }
  time_beside_copy(type == GPUCC_FLOAT ? "to half" : "to float",
                   (Job){make_whole(type == GPUCC_FLOAT ? GPUCC_HALF : GPUCC_FLOAT),
                         make_whole(type), .unary = gpucc_array_convert});
}

void time_elementwise(void) {
  const gpucc_type types[] = {GPUCC_INT8,     GPUCC_INT32, GPUCC_INT64, GPUCC_HALF,
                              GPUCC_BFLOAT16, GPUCC_FLOAT, GPUCC_DOUBLE};
  for (size_t type = 0; type < LENGTH(types); type++) {
    time_type(types[type]);
  }
}

static void time_layouts_of(gpucc_type type) {
  Job shifted = {make_whole(type), make_whole(type), make_whole(type), .binary = gpucc_array_add};
  MUST(gpucc_array_slice(&shifted.result, &shifted.result, 0, 1, ELEMENTS - 1, 1));
  MUST(gpucc_array_slice(&shifted.a, &shifted.a, 0, 0, ELEMENTS - 1, 1));
  MUST(gpucc_array_slice(&shifted.b, &shifted.b, 0, 1, ELEMENTS - 1, 1));
  time_beside_copy("a + b, not aligned", shifted);
  time_beside_copy("matrix + row of 1,001", broadcast_sum(type, 1001, GPUCC_SHAPE(1001)));
  time_beside_copy("matrix + row of 3", broadcast_sum(type, 3, GPUCC_SHAPE(3)));
  Job turned = {make_random(type, GPUCC_SHAPE(SIDE, SIDE)),
                make_random(type, GPUCC_SHAPE(SIDE, SIDE)), .unary = gpucc_array_copy};
  MUST(gpucc_array_transpose(&turned.a, &turned.a, NULL));
  time_beside_copy("transposed copy", turned);
}

void time_awkward_layouts(void) {
  time_layouts_of(GPUCC_HALF);
  time_layouts_of(GPUCC_FLOAT);
  time_layouts_of(GPUCC_DOUBLE);
}

// ---- The map and the reduction of examples/array ----

static gpucc_status score(const gpucc_array *result, const gpucc_array *a, const gpucc_array *b,
                          gpucc_stream stream) {
  return gpucc_array_map(GPUCC_OPERATION(standard_score), result,
                         GPUCC_INPUTS(a, b, GPUCC_NUMBER(2)), stream);
}

static gpucc_status sum_squares(const gpucc_array *result, const gpucc_array *a, int axis,
                                gpucc_stream stream) {
  return gpucc_array_reduce(GPUCC_OPERATION(squared_distance), result,
                            GPUCC_INPUTS(a, GPUCC_NUMBER(1)), axis, stream);
}

void time_own_operations(void) {
  time_beside_copy("standard_score", (Job){make_whole(GPUCC_FLOAT), make_whole(GPUCC_FLOAT),
                                           make_whole(GPUCC_FLOAT), .binary = score});
  time_beside_copy("squared_distance", whole_reduction(GPUCC_FLOAT, sum_squares));
}

// ---- Random numbers ----

static gpucc_status draw_uniform(const gpucc_array *array, const gpucc_array *unused,
                                 gpucc_stream stream) {
  (void)unused;
  return gpucc_array_random(array, GPUCC_RANDOM_UNIFORM, 1, 0, stream);
}

static gpucc_status draw_normal(const gpucc_array *array, const gpucc_array *unused,
                                gpucc_stream stream) {
  (void)unused;
  return gpucc_array_random(array, GPUCC_RANDOM_NORMAL, 1, 0, stream);
}

void time_random_numbers(void) {
  for (gpucc_type type = GPUCC_FLOAT; type <= GPUCC_DOUBLE; type++) {
    time_beside_copy("uniform", (Job){make_whole(type), .unary = draw_uniform});
    time_beside_copy("normal", (Job){make_whole(type), .unary = draw_normal});
  }
}
