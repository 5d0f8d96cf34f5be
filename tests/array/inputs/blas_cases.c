// Usage: blas_cases CASE
// Products on the stand-ins for cuBLAS and rocBLAS. The stand-ins for the drivers run no kernels,
// so where one is needed, only the calls can be seen.
#include "tests/array/matmul.h"

#include <dlfcn.h>
#include <pthread.h>

static const Case PLAIN = {5, 6, 7, GPUCC_FLOAT, GPUCC_FLOAT, .alpha = 1};

static void test_results(void) {
  static const gpucc_type TYPES[][2] = {
      {GPUCC_FLOAT, GPUCC_FLOAT},       {GPUCC_DOUBLE, GPUCC_DOUBLE}, {GPUCC_HALF, GPUCC_HALF},
      {GPUCC_BFLOAT16, GPUCC_BFLOAT16}, {GPUCC_HALF, GPUCC_FLOAT},    {GPUCC_BFLOAT16, GPUCC_FLOAT},
  };
  static const int64_t SHAPES[][3] = {{5, 6, 7}, {1, 6, 7}, {5, 1, 7}, {5, 6, 1}, {1, 1, 7}};
  for (size_t i = 0; i < LENGTH(TYPES) * LENGTH(SHAPES); i++) {
    const gpucc_type *types = TYPES[i / LENGTH(SHAPES)];
    const int64_t *shape = SHAPES[i % LENGTH(SHAPES)];
    for (int layouts = 0; layouts < SPREAD * SPREAD * SPREAD; layouts++) {
      check_product((Case){shape[0], shape[1], shape[2], types[0], types[1], layouts % SPREAD,
                           layouts / SPREAD % SPREAD, layouts / SPREAD / SPREAD, 2,
                           .beta = -(layouts % 3)});
    }
  }
}

static void report(const char *name, gpucc_status status) {
  printf("%s: %s\n", name, status == GPUCC_OK ? gpucc_array_last_matmul() : gpucc_last_error());
}

static void show(const char *name, Case test) {
  Matrix a = lay_out(test.device, test.factors, test.m, test.k, test.a);
  Matrix b = lay_out(test.device, test.factors, test.k, test.n, test.b);
  Matrix c = lay_out(test.device, test.result, test.m, test.n, test.c);
  report(name, gpucc_array_matmul(&c.view, &a.view, &b.view, test.alpha, test.beta, test.stream));
  free_matrix(&a);
  free_matrix(&b);
  free_matrix(&c);
}

static void show_twice(void) {
  gpucc_set_error(GPUCC_ERROR_SYSTEM, "an earlier message");
  show("first", PLAIN);
  show("second", PLAIN);
  printf("last error: %s\n", gpucc_last_error());
}

// The factors are one element, seen many times.
static void show_long_sum(const char *name, int64_t side, int64_t depth) {
  Matrix a = lay_out(0, GPUCC_FLOAT, 1, 1, BY_ROWS);
  Matrix c = lay_out(0, GPUCC_FLOAT, side, side, BY_ROWS);
  gpucc_array b;
  OK(gpucc_array_broadcast(&a.view, &a.view, GPUCC_SHAPE(side, depth)));
  OK(gpucc_array_transpose(&b, &a.view, NULL));
  report(name, gpucc_array_matmul(&c.view, &a.view, &b, 1, 0, NULL));
  free_matrix(&a);
  free_matrix(&c);
}

static void show_routes(void) {
  show("padded",
       (Case){5, 6, 7, GPUCC_FLOAT, GPUCC_FLOAT, PADDED_ROWS, PADDED_COLUMNS, .alpha = 1});
  show("spread factor", (Case){5, 6, 7, GPUCC_FLOAT, GPUCC_FLOAT, SPREAD, .alpha = 1});
  show("reversed result", (Case){5, 6, 7, GPUCC_FLOAT, GPUCC_FLOAT, .c = REVERSED, 1, 0});
  show("with beta", (Case){5, 6, 7, GPUCC_FLOAT, GPUCC_FLOAT, .c = REVERSED, 1, 1});
  show("integers", (Case){5, 6, 7, GPUCC_INT32, GPUCC_INT32, .alpha = 1});
  show("no depth", (Case){5, 6, 0, GPUCC_FLOAT, GPUCC_FLOAT, .alpha = 1});
  show_long_sum("beyond int", 1, (int64_t)1 << 31);
  show_long_sum("no room for a copy", 2, (int64_t)1 << 30);
  gpucc_array_allow_blas(false);
  show("forbidden", PLAIN);
}

static void show_streams(void) {
  enum { STREAM_COUNT = 5 };
  static const int ORDER[] = {0, 1, 2, 3, 0, 4, 1};
  gpucc_stream streams[STREAM_COUNT];
  for (int i = 0; i < STREAM_COUNT; i++) {
    OK(gpucc_stream_create(&streams[i], 0, GPUCC_STREAM_INDEPENDENT));
  }
  Case test = PLAIN;
  for (size_t i = 0; i < LENGTH(ORDER); i++) {
    test.stream = streams[ORDER[i]];
    check_product(test);
  }
  OK(gpucc_device_reset(0));
  check_product(PLAIN);
  check_product(PLAIN);
}

// The driver's current device, which the program has chosen for itself.
static int own_device(int wanted) {
  bool is_cuda = strcmp(device_info()->backend, "cuda") == 0;
  void *driver = dlopen(is_cuda ? "libcuda.so.1" : "libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD);
  unsigned (*get)(void *) = dlsym(driver, is_cuda ? "cuCtxGetCurrent" : "hipGetDevice");
  void *set = dlsym(driver, is_cuda ? "cuCtxSetCurrent" : "hipSetDevice");
  void *native = NULL;
  void *context = NULL;
  if (wanted >= 0) {
    OK(gpucc_device_native(wanted, &native, &context));
    SAME(is_cuda ? ((unsigned (*)(void *))set)(context) : ((unsigned (*)(int))set)(wanted), 0);
  }
  int device = 0;
  SAME(get(is_cuda ? (void *)&context : &device), 0);
  return is_cuda ? *(const int *)context : device;
}

static void *multiply_elsewhere(void *argument) {
  Case test = PLAIN;
  test.device = *(const int *)argument;
  own_device(1 - test.device);
  for (int i = 0; i < 20; i++) {
    OK(gpucc_stream_create(&test.stream, test.device, 0));
    check_product(test);
    OK(gpucc_stream_destroy(test.stream));
    SAME(own_device(-1), 1 - test.device);
  }
  return NULL;
}

static void test_threads(void) {
  pthread_t threads[8];
  int devices[] = {0, 1};
  for (size_t i = 0; i < LENGTH(threads); i++) {
    SAME(pthread_create(&threads[i], NULL, multiply_elsewhere, &devices[i % 2]), 0);
  }
  for (size_t i = 0; i < LENGTH(threads); i++) {
    SAME(pthread_join(threads[i], NULL), 0);
  }
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } CASES[] = {{"results", test_results},
               {"twice", show_twice},
               {"routes", show_routes},
               {"streams", show_streams},
               {"threads", test_threads}};
  for (size_t i = 0; i < LENGTH(CASES) && argc == 2; i++) {
    if (strcmp(argv[1], CASES[i].name) == 0) {
      CASES[i].run();
      return 0;
    }
  }
  return 2;
}
