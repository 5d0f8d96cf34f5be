// gemm_speed WMMA_CUBIN
//
// Times the kernels of examples/gemm beside nvcc's build of the portable one, and beside cuBLAS,
// which adds no bias and applies no activation.
#include "bench/peer.h"
#include "examples/gemm/launch.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A GPU slows down as it warms up, so the contestants take many short turns.
enum { ROUNDS = 21, LAUNCHES = 10 };

static const int SHAPES[][3] = {
    {4096, 4096, 4096}, {2048, 2048, 2048}, {8192, 8192, 1024}, {4000, 4000, 4000}};

// ---- The peers ----

enum { NO_TRANSPOSE = 0, REAL_16F = 2, COMPUTE_32F = 68, DEFAULT_ALGORITHM = -1 };

static int (*cublas_gemm)(void *handle, int, int, int m, int n, int k, const void *alpha,
                          const void *a, int, int, const void *b, int, int, const void *beta,
                          void *c, int, int, int compute_type, int algorithm);
static void *cublas;
static CudaFunction wmma_kernel;

static void open_cublas(void) {
  static const char *const NAMES[] = {"libcublas.so.13", "libcublas.so.12",
                                      "/usr/local/cuda/lib64/libcublas.so"};
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof NAMES / sizeof *NAMES; i++) {
    library = dlopen(NAMES[i], RTLD_NOW);
  }
  require(library, "cuBLAS was not found");
  int (*create)(void **) = (int (*)(void **))dlsym(library, "cublasCreate_v2");
  *(void **)&cublas_gemm = dlsym(library, "cublasGemmEx");
  require(create && cublas_gemm && create(&cublas) == 0, "cuBLAS did not start");
}

// Its matrices are in Fortran's order, so it computes the transpose.
static gpucc_status multiply_with_cublas(const Problem *problem) {
  const float one = 1;
  const float zero = 0;
  require(cublas_gemm(cublas, NO_TRANSPOSE, NO_TRANSPOSE, problem->n, problem->m, problem->k, &one,
                      problem->b, REAL_16F, problem->n, problem->a, REAL_16F, problem->k, &zero,
                      problem->c, REAL_16F, problem->n, COMPUTE_32F, DEFAULT_ALGORITHM) == 0,
          "cuBLAS failed");
  return GPUCC_OK;
}

static gpucc_status multiply_with_wmma(const Problem *problem) {
  PortableLaunch launch = plan_portable_launch(problem);
  peer_launch(wmma_kernel, &launch.config, (void *[]){(void *)problem, &launch.stages});
  return GPUCC_OK;
}

// ---- The contest ----

enum { CUBLAS, WMMA, PORTABLE, HOPPER, CONTESTANTS };
static gpucc_status (*const MULTIPLY[CONTESTANTS])(const Problem *) = {
    multiply_with_cublas, multiply_with_wmma, multiply_portably, multiply_on_hopper};

static void *allocate(size_t bytes) {
  void *memory = bytes > 0 ? malloc(bytes) : NULL;
  require(memory, "out of memory");
  return memory;
}

static void *upload(const void *data, size_t bytes) {
  void *copy = NULL;
  MUST(gpucc_alloc(&copy, bytes));
  MUST(gpucc_copy(copy, data, bytes));
  return copy;
}

static half *random_matrix(size_t count) {
  half *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) {
    values[i] = __float2half((float)(2 * random_fraction() - 1));
  }
  half *matrix = upload(values, count * sizeof *values);
  free(values);
  return matrix;
}

static half *result_of(int contestant, const Problem *problem) {
  size_t count = (size_t)problem->m * problem->n;
  half poison = __float2half(NAN);
  half *result = allocate(count * sizeof *result);
  MUST(gpucc_fill(problem->c, &poison, sizeof poison, count));
  MUST(MULTIPLY[contestant](problem));
  MUST(gpucc_copy(result, problem->c, count * sizeof *result));
  return result;
}

static void check_results(const Problem *problem, const float *bias, int contestants) {
  half *product = result_of(CUBLAS, problem);
  for (int contestant = WMMA; contestant < contestants; contestant++) {
    half *result = result_of(contestant, problem);
    for (size_t i = 0; i < (size_t)problem->m * problem->n; i++) {
      float sum = __half2float(product[i]);
      float error = __half2float(result[i]) - fmaxf(sum + bias[i % problem->n], 0);
      require(fabsf(error) <= 0x1p-9F * (fabsf(sum) + 2), "a result differs from cuBLAS's");
    }
    free(result);
  }
  free(product);
}

static void time_and_print(const Problem *problem, int contestants) {
  double times[CONTESTANTS][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < contestants; i++) {
      int contestant = (i + round) % contestants;
      MUST(MULTIPLY[contestant](problem));
      timer_start();
      for (int launch = 0; launch < LAUNCHES; launch++) {
        MUST(MULTIPLY[contestant](problem));
      }
      times[contestant][round] = timer_stop() / LAUNCHES;
    }
  }
  double rates[CONTESTANTS] = {0};
  printf("%5d %5d %5d", problem->m, problem->n, problem->k);
  for (int i = 0; i < contestants; i++) {
    rates[i] = 2e-9 * problem->m * problem->n * problem->k / median(times[i], ROUNDS);
  }
  for (int i = 0; i < CONTESTANTS; i++) {
    printf(" %8.0f", rates[i]);
  }
  printf(" %14.3f %16.3f %14.3f\n", rates[PORTABLE] / rates[WMMA], rates[PORTABLE] / rates[CUBLAS],
         rates[HOPPER] / rates[CUBLAS]);
}

static void compare(const int *shape) {
  Problem problem = {.m = shape[0], .n = shape[1], .k = shape[2], .activation = RELU};
  float *bias = allocate(problem.n * sizeof *bias);
  for (int i = 0; i < problem.n; i++) {
    bias[i] = (float)(2 * random_fraction() - 1);
  }
  problem.a = random_matrix((size_t)problem.m * problem.k);
  problem.b = random_matrix((size_t)problem.k * problem.n);
  problem.bias = upload(bias, problem.n * sizeof *bias);
  MUST(gpucc_alloc((void **)&problem.c, (size_t)problem.m * problem.n * sizeof(half)));
  int contestants = suits_hopper(&problem) ? CONTESTANTS : HOPPER;
  check_results(&problem, bias, contestants);
  time_and_print(&problem, contestants);
  const void *buffers[] = {problem.a, problem.b, problem.bias, problem.c};
  for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
    MUST(gpucc_free((void *)buffers[i]));
  }
  free(bias);
}

int main(int count, char **arguments) {
  require(count == 2, "usage: gemm_speed WMMA_CUBIN");
  peer_open();
  open_cublas();
  wmma_kernel = peer_function(arguments[1], "gemm");
  peer_allow_shared(wmma_kernel, plan_portable_launch(&(Problem){0}).config.shared_bytes);
  printf("TFLOP/s and ratios, for half with sums in float\n");
  printf("%5s %5s %5s %8s %8s %8s %8s %14s %16s %14s\n", "m", "n", "k", "cuBLAS", "WMMA",
         "portable", "Hopper", "portable/WMMA", "portable/cuBLAS", "Hopper/cuBLAS");
  for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
    compare(SHAPES[i]);
  }
}
