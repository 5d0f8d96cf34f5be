// The host's access to __device__ and __constant__ variables, and __launch_bounds__.
#ifdef __GPUCC__

typedef struct {
  char tag;
  long scale;
  float4 bias;
} Settings;

__constant__ float weights[4] = {1, 2, 3, 4};
__constant__ Settings settings;
static __device__ int counter = 10;
__device__ __constant__ short grid[2][3];
__device__ int *indirect = &counter;
__device__ long unused = 77;
__device__ int größe = 5;
const __constant__ int fixed[] = {7, 8};
// Together with the others, it is too large for a GPU's constant bank.
__constant__ int large[16384];

static int twice(int x) {
  return 2 * x;
}
__device__ int (*operation)(int) = twice;

__global__ void gather(float *out) {
  int t = threadIdx.x;
  const float *chosen = t % 2 ? weights : &settings.bias.x;
  out[t] =
      chosen[t] * settings.scale + settings.tag + grid[1][t % 3] + fixed[t % 2] + large[16383 - t];
}

__global__ void count(void) {
  atomicAdd(indirect, operation(größe));
}

__global__ void clear(int *place) {
  *place = 0;
}

enum { BOUND = 64 };
static const int BLOCKS = 2;
__global__ void __launch_bounds__(2 * BOUND, BLOCKS) bounded(void) {
}

#else
#include "variables.h"
#include "harness.h"

static int read_int(gpucc_variable variable) {
  int value = -1;
  OK(gpucc_variable_read(variable, 0, &value, sizeof value));
  return value;
}

static void test_constants(void) {
  float got[4];
  float *out = OUTPUT(got);
  const Settings settings = {.tag = 3, .scale = 10, .bias = {0.5F, 0, 1.5F, 0}};
  const short row[] = {100, 200, 300};
  const int last = 1000;
  OK(gpucc_variable_write(settings_variable(), 0, &settings, sizeof settings));
  OK(gpucc_variable_write(grid_variable(), sizeof row, row, sizeof row));
  OK(gpucc_variable_write(large_variable(), 16383 * sizeof last, &last, sizeof last));
  OK(gather_launch(blocks_of(1, 4), out));
  // It follows the launch, which must still see the first value.
  const float weight = -1;
  OK(gpucc_variable_write(weights_variable(), sizeof weight, &weight, sizeof weight));
  DOWNLOAD(got, out);
  const float wanted[] = {1115, 231, 325, 151};
  for (int i = 0; i < 4; i++) {
    SAME_AT(got, i, wanted[i]);
  }
  OK(gather_launch(blocks_of(1, 4), out));
  DOWNLOAD(got, out);
  SAME_AT(got, 1, 201);
}

static void test_device_variables(void) {
  SAME(read_int(unused_variable()), 77);
  SAME(read_int(größe_variable()), 5);
  OK(count_launch(blocks_of(3, 7)));
  SAME(read_int(counter_variable()), 220);

  void *address = NULL;
  size_t bytes = 0;
  OK(gpucc_variable_address(counter_variable(), &address, &bytes));
  SAME(bytes, sizeof(int));
  OK(clear_launch(blocks_of(1, 1), address));
  int got[2] = {-1, -1};
  OK(gpucc_copy(got, address, sizeof(int)));
  SAME_AT(got, 0, 0);
  FAILS(gpucc_copy(got, address, sizeof got), GPUCC_ERROR_INVALID_VALUE, "of 4 bytes");
  FAILS(gpucc_free(address), GPUCC_ERROR_INVALID_VALUE, "not from gpucc_alloc");
}

static void test_errors(void) {
  char bytes[32];
  FAILS(gpucc_variable_read(weights_variable(), 4, bytes, 13), GPUCC_ERROR_INVALID_VALUE,
        "'weights'", "has 16 bytes", "13 at offset 4");
  FAILS(gpucc_variable_write(weights_variable(), SIZE_MAX, bytes, 2), GPUCC_ERROR_INVALID_VALUE,
        "'weights'");
  FAILS(gpucc_variable_write(weights_variable(), 0, NULL, 4), GPUCC_ERROR_INVALID_VALUE, "null");
  FAILS(gpucc_variable_read((gpucc_variable){0}, 0, bytes, 1), GPUCC_ERROR_INVALID_VALUE, "null");
  OK(bounded_launch(blocks_of(1, 128)));
  FAILS(bounded_launch(blocks_of(1, 129)), GPUCC_ERROR_LAUNCH_SIZE, "__launch_bounds__ allow 128");
}

// A module that is loaded has variables of its own.
static void test_loaded(void) {
  gpucc_module module;
  const gpucc_embedded *fatbin = counter_variable().fatbin;
  OK(gpucc_module_load(&module, fatbin->bytes, fatbin->size));
  gpucc_variable counter = gpucc_module_variable(module, "counter");
  SAME(read_int(counter), 10);
  OK(gpucc_launch(module, "count", blocks_of(1, 1), NULL, 0));
  SAME(read_int(counter), 20);
  SAME(read_int(counter_variable()), 0);
  FAILS(gpucc_variable_address(gpucc_module_variable(module, "fixed"), NULL, NULL),
        GPUCC_ERROR_NO_VARIABLE, "'fixed'", "weights, settings");
  OK(gpucc_module_unload(module));
  FAILS(gpucc_variable_address(counter, NULL, NULL), GPUCC_ERROR_INVALID_VALUE, "unloaded");
}

int main(void) {
  test_constants();
  test_device_variables();
  test_errors();
  test_loaded();
}
#endif
