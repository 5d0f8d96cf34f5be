// Diffusion with decay on a graph. In each step cuSPARSE multiplies by the sparse matrix, and a
// kernel of gpucc's adds the rest. They take turns on one stream, in memory from gpucc's pool.
#include "kernels.h"

#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100000, ROW_ENTRIES = 3, ENTRIES = N * ROW_ENTRIES, STEPS = 20, BLOCK = 256 };
static const double DT = 0.1;
static const double TOLERANCE = 1e-12;

// The matrix, in compressed rows.
static int row_starts[N + 1];
static int columns[ENTRIES];
static double weights[ENTRIES];

static void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    fprintf(stderr, "cusparse: %s\n", gpucc_last_error());
    exit(1);
  }
}

// NVIDIA's functions all give 0 for success.
#define NVIDIA(call) check_nvidia((int)(call), #call)
static void check_nvidia(int result, const char *call) {
  if (result != 0) {
    check(gpucc_set_error(GPUCC_ERROR_SYSTEM, "%s gave %d", call, result));
  }
}

// NVIDIA's libraries have their own current device, and their own numbers for devices.
static const gpucc_device_info *use_first_device(void) {
  const gpucc_device_info *info = NULL;
  check(gpucc_get_device_info(0, &info));
  if (strcmp(info->backend, "cuda") != 0) {
    check(gpucc_set_error(GPUCC_ERROR_NO_DEVICE, "it needs an NVIDIA GPU, and device 0 is %s (%s)",
                          info->name, info->backend));
  }
  NVIDIA(cudaSetDevice(info->ordinal));
  return info;
}

// Each node is fed by two others.
static void make_matrix(void) {
  for (int row = 0; row < N; row++) {
    int start = row_starts[row];
    for (int i = 0; i < ROW_ENTRIES; i++) {
      columns[start + i] = (row + i * (1 + row % 997)) % N;
      weights[start + i] = i == 0 ? -2 : 1;
    }
    row_starts[row + 1] = start + ROW_ENTRIES;
  }
}

static void *upload(const void *values, size_t bytes, gpucc_stream stream) {
  void *memory = NULL;
  check(gpucc_alloc_async(&memory, bytes, stream));
  check(gpucc_copy_async(memory, values, bytes, stream));
  return memory;
}

static void run_steps(cusparseSpMatDescr_t matrix, double *u, double *flow, gpucc_stream stream) {
  void *native = NULL;
  cusparseHandle_t handle = NULL;
  cusparseDnVecDescr_t x = NULL;
  cusparseDnVecDescr_t y = NULL;
  check(gpucc_stream_native(stream, &native));
  NVIDIA(cusparseCreate(&handle));
  NVIDIA(cusparseSetStream(handle, native));
  NVIDIA(cusparseCreateDnVec(&x, N, u, CUDA_R_64F));
  NVIDIA(cusparseCreateDnVec(&y, N, flow, CUDA_R_64F));

  const double one = 1;
  const double zero = 0;
  size_t bytes = 0;
  void *workspace = NULL;
  NVIDIA(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero,
                                 y, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  check(gpucc_alloc_async(&workspace, bytes, stream));
  gpucc_config config = gpucc_cover_1d(N, BLOCK);
  config.stream = stream;
  for (int step = 0; step < STEPS; step++) {
    NVIDIA(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y,
                        CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, workspace));
    check(advance_launch(config, N, DT, u, flow));
  }
  check(gpucc_free_async(workspace, stream));
  NVIDIA(cusparseDestroyDnVec(x));
  NVIDIA(cusparseDestroyDnVec(y));
  NVIDIA(cusparseDestroy(handle));
}

static void solve_on_device(double *u) {
  gpucc_stream stream = NULL;
  check(gpucc_stream_create(&stream, 0, GPUCC_STREAM_INDEPENDENT));
  enum { ROW_STARTS, COLUMNS, WEIGHTS, U, FLOW, BUFFERS };
  void *buffers[BUFFERS] = {
      [ROW_STARTS] = upload(row_starts, sizeof row_starts, stream),
      [COLUMNS] = upload(columns, sizeof columns, stream),
      [WEIGHTS] = upload(weights, sizeof weights, stream),
      [U] = upload(u, N * sizeof *u, stream),
  };
  check(gpucc_alloc_async(&buffers[FLOW], N * sizeof *u, stream));
  cusparseSpMatDescr_t matrix = NULL;
  NVIDIA(cusparseCreateCsr(&matrix, N, N, ENTRIES, buffers[ROW_STARTS], buffers[COLUMNS],
                           buffers[WEIGHTS], CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  run_steps(matrix, buffers[U], buffers[FLOW], stream);
  check(gpucc_copy_async(u, buffers[U], N * sizeof *u, stream));
  NVIDIA(cusparseDestroySpMat(matrix));
  for (int i = 0; i < BUFFERS; i++) {
    check(gpucc_free_async(buffers[i], stream));
  }
  check(gpucc_stream_destroy(stream)); // This waits.
}

static void solve_on_host(double *u) {
  static double flow[N];
  for (int step = 0; step < STEPS; step++) {
    for (int row = 0; row < N; row++) {
      flow[row] = 0;
      for (int i = row_starts[row]; i < row_starts[row + 1]; i++) {
        flow[row] += weights[i] * u[columns[i]];
      }
    }
    for (int i = 0; i < N; i++) {
      u[i] += DT * (flow[i] - u[i] * u[i] * u[i]);
    }
  }
}

int main(void) {
  const gpucc_device_info *info = use_first_device();
  static double result[N];
  static double expected[N];
  for (int i = 0; i < N; i++) {
    result[i] = expected[i] = sin(i);
  }
  make_matrix();
  solve_on_device(result);
  solve_on_host(expected);
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    wrong += !(fabs(result[i] - expected[i]) < TOLERANCE);
  }
  printf("On %s, %d steps on %d nodes are %s\n", info->name, STEPS, N, wrong ? "WRONG" : "correct");
  return wrong != 0;
}
