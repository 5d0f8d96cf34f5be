// Chooses one of gpucc's own kernels for a matrix product, and shares the work out.
#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/matmul.h"
#include "libs/array/temporary.h"
#include "matmul_kernels.h"
#include "matmul_narrow_kernels.h"

#include "libs/array/kernels/matmul_product.h"

#include <string.h>

enum {
  MAX_THIN_SIDE = 4,
  MAX_THIN_RESULTS = 256,
  // The threads that keep a compute unit busy.
  BUSY_TILED_THREADS = 512,
  BUSY_THIN_THREADS = 2048,
  // Less than this is not worth a part of its own, or a lane.
  MIN_PART_STEPS = 128,
  MIN_LANE_STEPS = 4,
  MAX_PARTS = 1024,
  MAX_LAUNCH_BLOCKS = 1 << 23, // HIP counts a grid's threads in 32 bits
};

typedef struct {
  Product product;
  gpucc_type sum_type;
  double alpha, beta;
  int lanes;     // for each result of a thin product, and otherwise 0
  int64_t tasks; // in each part
  bool takes_matrix_units;
} Plan;

static int64_t smaller(int64_t first, int64_t second) {
  return first < second ? first : second;
}

static int encoding_of(gpucc_type type) {
  static const int ENCODINGS[TYPE_LIMIT] = {
      [GPUCC_INT8] = AS_8_BITS,       [GPUCC_UINT8] = AS_8_BITS,   [GPUCC_INT16] = AS_16_BITS,
      [GPUCC_UINT16] = AS_16_BITS,    [GPUCC_INT32] = AS_32_BITS,  [GPUCC_UINT32] = AS_32_BITS,
      [GPUCC_INT64] = AS_64_BITS,     [GPUCC_UINT64] = AS_64_BITS, [GPUCC_HALF] = AS_HALF,
      [GPUCC_BFLOAT16] = AS_BFLOAT16, [GPUCC_FLOAT] = AS_FLOAT,    [GPUCC_DOUBLE] = AS_DOUBLE,
  };
  return ENCODINGS[type];
}

// The stride of an axis that has no second element may be anything.
static int64_t step_along(const gpucc_array *array, int axis) {
  bool is_used = array->shape[axis] > 1 && gpucc_array_count(array) > 0;
  return is_used ? array->strides[axis] * (int64_t)gpucc_type_size(array->type) : 0;
}

static Factor factor_of(const gpucc_array *matrix, int line_axis) {
  return (Factor){matrix->data, matrix->shape[line_axis], step_along(matrix, line_axis),
                  step_along(matrix, 1 - line_axis)};
}

static void set_result(Product *product, const gpucc_array *result) {
  product->result = result->data;
  product->part_step = result->rank > 2 ? step_along(result, 0) : 0;
  product->row_step = step_along(result, result->rank - 2);
  product->column_step = step_along(result, result->rank - 1);
  product->result_encoding = encoding_of(result->type);
}

// ---- The plan ----

// Lanes share a result where that lets them read neighbouring elements of the larger factor.
static int choose_lanes(const Product *product) {
  const Factor *larger =
      product->left.lines > product->right.lines ? &product->left : &product->right;
  bool follows_depth = larger->lines < PRODUCT_MAX_LANES ||
                       magnitude(larger->depth_step) < magnitude(larger->line_step);
  int lanes = 1;
  while (follows_depth && lanes < PRODUCT_MAX_LANES && product->depth / lanes > MIN_LANE_STEPS) {
    lanes *= 2;
  }
  return lanes;
}

static void cut_depth(Plan *plan, unsigned compute_units) {
  Product *product = &plan->product;
  int64_t busy_tasks =
      (int64_t)compute_units *
      (plan->lanes > 0 ? BUSY_THIN_THREADS / plan->lanes : BUSY_TILED_THREADS / PRODUCT_THREADS);
  int64_t steps = product->depth / (plan->lanes > 0 ? plan->lanes : 1);
  int64_t parts = smaller(smaller(busy_tasks / plan->tasks, steps / MIN_PART_STEPS), MAX_PARTS);
  if (parts > 1) {
    product->part_depth =
        divide_up(divide_up(product->depth, parts), PRODUCT_PART_UNIT) * PRODUCT_PART_UNIT;
    product->parts = divide_up(product->depth, product->part_depth);
  }
}

static Plan plan_for(const Matmul *matmul) {
  gpucc_type type = matmul->a.type;
  Plan plan = {
      .product = {factor_of(&matmul->a, 0), factor_of(&matmul->b, 1), .depth = matmul->a.shape[1],
                  .part_depth = matmul->a.shape[1], .parts = 1,
                  .factor_encoding = encoding_of(type)},
      .sum_type = type == GPUCC_DOUBLE ? GPUCC_DOUBLE : GPUCC_FLOAT,
      .alpha = matmul->alpha,
      .beta = matmul->beta,
  };
  plan.sum_type = is_float(type) ? plan.sum_type : GPUCC_UINT64;
  set_result(&plan.product, &matmul->c);
  int64_t rows = matmul->c.shape[0];
  int64_t columns = matmul->c.shape[1];
  if (smaller(rows, columns) <= MAX_THIN_SIDE || rows * columns <= MAX_THIN_RESULTS) {
    plan.lanes = choose_lanes(&plan.product);
    plan.tasks = rows * columns;
  } else {
    int side = is_float(type) ? PRODUCT_TILE : PRODUCT_INTEGER_TILE;
    plan.tasks = divide_up(rows, side) * divide_up(columns, side);
  }
  cut_depth(&plan, matmul->device->compute_units);
  return plan;
}

// ---- The launches ----

// Launches the form of a kernel for the plan's sums, whose last arguments are alpha and beta.
#define LAUNCH(kernel, plan, ...)                                                                  \
  ((plan)->sum_type == GPUCC_FLOAT                                                                 \
       ? kernel##_float_launch(__VA_ARGS__, (float)(plan)->alpha, (float)(plan)->beta)             \
   : (plan)->sum_type == GPUCC_DOUBLE                                                              \
       ? kernel##_double_launch(__VA_ARGS__, (plan)->alpha, (plan)->beta)                          \
       : kernel##_integer_launch(__VA_ARGS__, (uint64_t)(int64_t)(plan)->alpha,                    \
                                 (uint64_t)(int64_t)(plan)->beta))

static gpucc_status launch_blocks(const Plan *plan, gpucc_config config, int64_t first) {
  if (plan->lanes > 0) {
    return LAUNCH(matmul_thin, plan, config, plan->product, first, plan->lanes);
  }
  if (plan->takes_matrix_units) {
    return (plan->product.factor_encoding == AS_HALF ? matmul_narrow_half_launch
                                                     : matmul_narrow_bfloat16_launch)(
        config, plan->product, first, (float)plan->alpha, (float)plan->beta);
  }
  return LAUNCH(matmul_tiled, plan, config, plan->product, first);
}

static gpucc_status launch_sums(const Plan *plan, const Matmul *matmul) {
  int64_t blocks = divide_up(plan->tasks * plan->product.parts,
                             plan->lanes > 0 ? PRODUCT_THREADS / plan->lanes : 1);
  int64_t limit = smaller(matmul->device->max_grid.x, MAX_LAUNCH_BLOCKS);
  gpucc_config config = {.block = {.x = PRODUCT_THREADS}, .stream = matmul->stream};
  for (int64_t first = 0; first < blocks; first += limit) {
    config.grid.x = (unsigned)smaller(blocks - first, limit);
    TRY(launch_blocks(plan, config, first));
  }
  return GPUCC_OK;
}

static gpucc_status launch_in_parts(const Plan *plan, const Matmul *matmul,
                                    const gpucc_array *parts) {
  Plan first_pass = *plan;
  first_pass.alpha = 1;
  first_pass.beta = 0;
  set_result(&first_pass.product, parts);
  TRY(launch_sums(&first_pass, matmul));
  gpucc_config config = gpucc_cover_1d((size_t)gpucc_array_count(&matmul->c), PRODUCT_THREADS);
  config.stream = matmul->stream;
  return LAUNCH(matmul_join, plan, config, plan->product, parts->data);
}

static gpucc_status launch(const Plan *plan, const Matmul *matmul) {
  if (plan->product.parts == 1) {
    return launch_sums(plan, matmul);
  }
  gpucc_array parts;
  TRY(temporary_create(&parts, plan->sum_type,
                       GPUCC_SHAPE(plan->product.parts, matmul->c.shape[0], matmul->c.shape[1]),
                       matmul->stream));
  return temporary_free(&parts, matmul->stream, launch_in_parts(plan, matmul, &parts));
}

// ---- The matrix units ----

static bool suits_matrix_units(const Plan *plan, const Matmul *matmul) {
  const char *backend = matmul->device->backend;
  return strcmp(backend, "cpu") != 0 && strcmp(backend, "opencl") != 0 &&
         (matmul->a.type == GPUCC_HALF || matmul->a.type == GPUCC_BFLOAT16) && plan->lanes == 0 &&
         plan->product.depth > 1;
}

static bool has_aligned_runs(const gpucc_array *matrix, int axis) {
  return matrix->strides[axis] == 1 && step_along(matrix, 1 - axis) % PRODUCT_CHUNK_BYTES == 0 &&
         (uintptr_t)matrix->data % PRODUCT_CHUNK_BYTES == 0;
}

// A copy with padded runs takes far less time than the product would without the matrix units.
static gpucc_status align_factor(Factor *factor, gpucc_array *copy, const gpucc_array *matrix,
                                 int line_axis, gpucc_stream stream) {
  if (has_aligned_runs(matrix, 0) || has_aligned_runs(matrix, 1)) {
    return GPUCC_OK;
  }
  int axis = magnitude(matrix->strides[0]) == 1 ? 0 : 1;
  int64_t chunk = PRODUCT_CHUNK_BYTES / (int64_t)gpucc_type_size(matrix->type);
  int64_t pitch = divide_up(matrix->shape[axis], chunk) * chunk;
  TRY(temporary_create(copy, matrix->type, GPUCC_SHAPE(matrix->shape[1 - axis], pitch), stream));
  memcpy(copy->shape, matrix->shape, sizeof copy->shape);
  copy->strides[axis] = 1;
  copy->strides[1 - axis] = pitch;
  TRY(copy_array(copy, matrix, stream));
  *factor = factor_of(copy, line_axis);
  return GPUCC_OK;
}

gpucc_status matmul_with_kernels(const Matmul *matmul) {
  Plan plan = plan_for(matmul);
  if (!suits_matrix_units(&plan, matmul)) {
    return launch(&plan, matmul);
  }
  gpucc_stream stream = matmul->stream;
  gpucc_array left = NO_COPY;
  gpucc_array right = NO_COPY;
  gpucc_status status = align_factor(&plan.product.left, &left, &matmul->a, 0, stream);
  if (status == GPUCC_OK) {
    status = align_factor(&plan.product.right, &right, &matmul->b, 1, stream);
  }
  plan.takes_matrix_units = status == GPUCC_OK;
  if (status == GPUCC_OK || status == GPUCC_ERROR_OUT_OF_MEMORY) {
    status = launch(&plan, matmul);
  }
  return temporary_free(&left, stream, temporary_free(&right, stream, status));
}
