// gemm [M N K [identity|relu|gelu]]
//
// Multiplies random matrices with each kernel that suits the device, and checks the results.
#include "launch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Of a larger result, only so many elements are checked, evenly spread.
enum { MAX_CHECKS = 1 << 16, MAX_SIZE = 1 << 22 };

static const char *const ACTIVATIONS[] = {
    [IDENTITY] = "identity", [RELU] = "relu", [GELU] = "gelu"};

_Noreturn static void give_up(const char *message) {
  fprintf(stderr, "gemm: %s\n", message);
  exit(1);
}

static void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    give_up(gpucc_last_error());
  }
}

// ---- The problem ----

_Noreturn static void show_usage(void) {
  fprintf(stderr, "usage: gemm [M N K [identity|relu|gelu]], with sizes from 0 to %d\n", MAX_SIZE);
  exit(2);
}

static int read_size(const char *text) {
  char *end = NULL;
  long size = strtol(text, &end, 10);
  if (end == text || *end != '\0' || size < 0 || size > MAX_SIZE) {
    show_usage();
  }
  return (int)size;
}

static Activation read_activation(const char *text) {
  for (size_t i = 0; i < sizeof ACTIVATIONS / sizeof *ACTIVATIONS; i++) {
    if (strcmp(text, ACTIVATIONS[i]) == 0) {
      return (Activation)i;
    }
  }
  show_usage();
}

static Problem read_sizes(int count, char **arguments) {
  if (count == 1) {
    return (Problem){.m = 300, .n = 264, .k = 200, .activation = GELU};
  }
  if (count != 4 && count != 5) {
    show_usage();
  }
  return (Problem){.m = read_size(arguments[1]),
                   .n = read_size(arguments[2]),
                   .k = read_size(arguments[3]),
                   .activation = count == 5 ? read_activation(arguments[4]) : GELU};
}

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count > 0 ? count : 1, size);
  if (!memory) {
    give_up("the host has too little memory");
  }
  return memory;
}

static float random_number(void) {
  return (float)(2 * drand48() - 1);
}

static half *random_matrix(size_t count) {
  half *matrix = allocate(count, sizeof *matrix);
  for (size_t i = 0; i < count; i++) {
    matrix[i] = __float2half(random_number());
  }
  return matrix;
}

static void *upload(const void *data, size_t bytes) {
  void *copy = NULL;
  check(gpucc_alloc(&copy, bytes));
  check(gpucc_copy(copy, data, bytes));
  return copy;
}

// ---- Checking ----

static double activate(double x, Activation activation) {
  if (activation == GELU) {
    return x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
  }
  return activation == RELU ? fmax(x, 0) : x;
}

// The result is rounded to half, and each of the sums before it to float.
// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it takes an empty matrix to have elements.
static bool is_right(const Problem *host, size_t row, size_t column) {
  double sum = host->bias[column];
  double magnitude = 1;
  for (size_t i = 0; i < (size_t)host->k; i++) {
    double product = (double)__half2float(host->a[row * host->k + i]) *
                     __half2float(host->b[i * host->n + column]);
    sum += product;
    magnitude += fabs(product);
  }
  double wanted = activate(sum, host->activation);
  double got = __half2float(host->c[row * host->n + column]);
  return fabs(got - wanted) <= 0x1p-10 * fabs(wanted) + 0x1p-18 * magnitude;
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

static bool run(const char *name, gpucc_status (*multiply)(const Problem *), const Problem *host,
                const Problem *device) {
  size_t count = (size_t)host->m * host->n;
  half poison = __float2half(NAN);
  check(gpucc_fill(device->c, &poison, sizeof poison, count));
  check(multiply(device));
  check(gpucc_copy(host->c, device->c, count * sizeof(half)));

  size_t checks = count < MAX_CHECKS ? count : MAX_CHECKS;
  size_t wrong = 0;
  for (size_t i = 0; i < checks; i++) {
    size_t place = count - 1 - (count / checks | 1) * i % count;
    wrong += !is_right(host, place / host->n, place % host->n);
  }
  printf("%s: %zu elements checked, %zu wrong\n", name, checks, wrong);
  return wrong == 0;
}

int main(int count, char **arguments) {
  Problem host = read_sizes(count, arguments);
  size_t m = host.m;
  size_t n = host.n;
  size_t k = host.k;
  const gpucc_device_info *info = NULL;
  check(gpucc_get_device_info(0, &info));
  printf("%s(%zu x %zu times %zu x %zu, plus a bias) on %s\n", ACTIVATIONS[host.activation], m, k,
         k, n, info->name);

  half *a = random_matrix(m * k);
  half *b = random_matrix(k * n);
  float *bias = allocate(n, sizeof *bias);
  for (size_t i = 0; i < n; i++) {
    bias[i] = random_number();
  }
  host.a = a;
  host.b = b;
  host.bias = bias;
  host.c = allocate(m * n, sizeof(half));

  Problem device = host;
  device.a = upload(a, m * k * sizeof(half));
  device.b = upload(b, k * n * sizeof(half));
  device.bias = upload(bias, n * sizeof *bias);
  device.c = upload(host.c, m * n * sizeof(half));

  bool is_all_right = run("portable", multiply_portably, &host, &device);
  if (suits_hopper(&device)) {
    is_all_right &= run("hopper", multiply_on_hopper, &host, &device);
  }
  free(a);
  free(b);
  free(bias);
  free(host.c);
  return is_all_right ? 0 : 1;
}
